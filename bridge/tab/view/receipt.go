package view

import (
	"context"
	"strings"
	"sync"
)

// Receipt tells the readings of one call whether they have reached the caller. Many readings never do: those of a
// replay, of a plan's earlier steps, and of a reply that is withheld. A reply may leave out only what the caller was
// really sent.
type Receipt struct {
	mu     sync.Mutex
	offers []offer
}

// offer is a text that a reply may come to have, and the function to call if it does.
type offer struct {
	text     string
	whenSent func()
}

// maxOffers is how many of a call's latest offers are kept. A long replay makes many, and sends none.
const maxOffers = 100

type receiptKey struct{}

// WithReceipt returns a context for a call whose reply a caller will read, and the call's receipt.
func WithReceipt(ctx context.Context) (context.Context, *Receipt) {
	receipt := &Receipt{}
	return context.WithValue(ctx, receiptKey{}, receipt), receipt
}

// WithoutReceipt returns a context for calls whose replies go to someone other than the caller. Such replies leave
// nothing out, and do not count as sent.
func WithoutReceipt(ctx context.Context) context.Context {
	return context.WithValue(ctx, receiptKey{}, (*Receipt)(nil))
}

// HasReceipt reports whether a context belongs to a call that has a receipt.
func HasReceipt(ctx context.Context) bool { return receiptIn(ctx) != nil }

func receiptIn(ctx context.Context) *Receipt {
	receipt, _ := ctx.Value(receiptKey{}).(*Receipt)
	return receipt
}

// onceSent arranges for a function to be called if the call's reply contains a text.
func onceSent(ctx context.Context, text string, whenSent func()) {
	receipt := receiptIn(ctx)
	if receipt == nil {
		return
	}
	receipt.mu.Lock()
	defer receipt.mu.Unlock()
	excess := max(0, len(receipt.offers)+1-maxOffers)
	receipt.offers = append(receipt.offers[excess:], offer{text: strings.TrimSpace(text), whenSent: whenSent})
}

// Sent reports the reply that the caller gets. It calls reply only if a reading is waiting to know.
func (r *Receipt) Sent(reply func() string) {
	r.mu.Lock()
	offers := r.offers
	r.offers = nil
	r.mu.Unlock()
	if len(offers) == 0 {
		return
	}
	text := reply()
	for _, offered := range offers {
		if strings.Contains(text, offered.text) {
			offered.whenSent()
		}
	}
}
