package page

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gateway/bridge/internal/urlmatch"
)

// A frame that is too busy to answer in this time is pictured as it is. What tools have entered there is dots already.
const concealLimit = time.Second

// secretHolders records where a tab's stored secrets have gone. It is guarded by the tab's lock.
type secretHolders struct {
	docs []*Doc
	// byOrigin has the secrets themselves. It is replaced, never changed.
	byOrigin map[string][]string
}

// NoteStoredSecret records that the document, which is of an origin, is given a stored secret.
func (d *Doc) NoteStoredSecret(origin, secret string) {
	given := []*Doc{d}
	// A parent of the same origin can keep the value after the frame has gone.
	for above := d.Parent(); above != nil; above = above.Parent() {
		if urlmatch.Origin(above.URL()) == origin {
			given = append(given, above)
		}
	}
	d.Tab.update(func() {
		holders := &d.Tab.secretHolders
		holders.docs = append(slices.DeleteFunc(holders.docs, func(doc *Doc) bool { return doc.gone }), given...)
		if known := holders.byOrigin[origin]; !slices.Contains(known, secret) {
			byOrigin := map[string][]string{}
			maps.Copy(byOrigin, holders.byOrigin)
			byOrigin[origin] = append(slices.Clip(known), secret)
			holders.byOrigin = byOrigin
		}
	})
}

// HoldsStoredSecret reports whether one of the tab's present documents has been given a stored secret.
func (t *Tab) HoldsStoredSecret(ctx context.Context) (bool, error) {
	holders := locked(t, func() secretHolders {
		return secretHolders{slices.Clone(t.secretHolders.docs), t.secretHolders.byOrigin}
	})
	for _, doc := range t.Docs() {
		if slices.Contains(holders.docs, doc) {
			return true, nil
		}
		if holders.byOrigin[urlmatch.Origin(doc.URL())] == nil {
			continue
		}
		// A page that comes back from the back-forward cache is a new Doc, and only its script knows what it was given.
		holds, err := Receive[bool](ctx, doc.Aside("holdsStoredSecret"))
		if holds || err != nil && !errors.Is(err, ErrGone) {
			return holds, err
		}
	}
	return false, nil
}

// ConcealSecrets has every secret field drawn as dots for a named camera, until the returned function is called.
// It covers the tab's present documents, and needs no turn in the queue.
func (t *Tab) ConcealSecrets(ctx context.Context, camera string) (reveal func()) {
	ctx, cancel := context.WithTimeout(ctx, concealLimit)
	defer cancel()
	docs := t.Docs()
	given := locked(t, func() map[string][]string { return t.secretHolders.byOrigin })
	var replies []Reply
	for _, doc := range docs {
		// A later page of a site that was given a secret may print it.
		sought := append([]string{}, given[urlmatch.Origin(doc.URL())]...)
		replies = append(replies, doc.Aside("startCamera", camera, sought))
	}
	for _, reply := range replies {
		_, _ = Receive[any](ctx, reply) // See concealLimit.
	}
	return func() {
		for _, doc := range docs {
			doc.Aside("stopCamera", camera)
		}
	}
}
