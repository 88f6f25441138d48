package act

import (
	"context"
	"math"
	"time"

	"gateway/bridge/tab/page"
)

// otherFrameTimeout is how long a pulse waits for a frame that the input did not go to.
const otherFrameTimeout = 500 * time.Millisecond

// pulse is a sample of what a document, or all of a tab's documents, are doing. script/act/activity.ts takes it.
type pulse struct {
	// Changes counts the DOM changes since the input, and Fresh those that came during this pulse.
	Changes   int  `json:"changes"`
	Fresh     int  `json:"fresh"`
	Animating bool `json:"animating"`
	// UnchangedMs is the time since the latest DOM change.
	UnchangedMs int `json:"unchangedMs"`
	// ChangedElements is set if the call's input has added or removed elements, and not only changed texts or attributes.
	ChangedElements bool `json:"changedElements"`
	// Busy is set while the page shows a sign that it is working, such as a spinner.
	Busy bool `json:"busy"`
	// MayBeBusy is set for a sign that counts only while a server is answering: an older one, or a vague one.
	MayBeBusy bool `json:"mayBeBusy"`
	// Undrawn is set if a new page or route looks as if its content were still to come. DrawsInMs is then the time until
	// its next timeout, or 0 if it has none.
	Undrawn   bool `json:"undrawn"`
	DrawsInMs int  `json:"drawsInMs"`
	// ReactionIsDue is set while a short timeout that the page has set since the input has yet to fire.
	ReactionIsDue bool `json:"reactionIsDue"`
	// DebounceIsDue is set while a short timer that the typing itself has set has yet to fire. Debouncing is set while
	// any timer may still be a debounce.
	DebounceIsDue bool `json:"debounceIsDue"`
	Debouncing    bool `json:"debouncing"`
	// Opening is set while a timer that the page set at a hover may still open something, such as a submenu.
	Opening bool `json:"opening"`
	// OnCanvas is set if the input went to a canvas, whose response is no change to the DOM.
	OnCanvas bool `json:"onCanvas"`
	// State is document.readyState, but stays "loading" until DOMContentLoaded.
	State string `json:"state"`
	// RefusedForm is the browser's message about a form that has failed validation.
	RefusedForm string `json:"refusedForm"`
}

// add merges one document's pulse into a tab's. The tab is "loading" only while a document that the input has loaded
// is. Otherwise it has the state of its top document.
func (p *pulse) add(doc pulse, isTop, loadedByInput bool) {
	p.Changes += doc.Changes
	p.Fresh += doc.Fresh
	p.UnchangedMs = min(p.UnchangedMs, doc.UnchangedMs)
	p.Animating = p.Animating || doc.Animating
	p.ChangedElements = p.ChangedElements || doc.ChangedElements
	p.Busy = p.Busy || doc.Busy
	p.MayBeBusy = p.MayBeBusy || doc.MayBeBusy
	p.Undrawn = p.Undrawn || doc.Undrawn
	if p.DrawsInMs == 0 || (doc.DrawsInMs > 0 && doc.DrawsInMs < p.DrawsInMs) {
		p.DrawsInMs = doc.DrawsInMs
	}
	p.ReactionIsDue = p.ReactionIsDue || doc.ReactionIsDue
	p.DebounceIsDue = p.DebounceIsDue || doc.DebounceIsDue
	p.Debouncing = p.Debouncing || doc.Debouncing
	p.Opening = p.Opening || doc.Opening
	p.OnCanvas = p.OnCanvas || doc.OnCanvas
	p.RefusedForm += doc.RefusedForm
	switch {
	case doc.State == "loading":
		if loadedByInput {
			p.State = doc.State
		}
	case isTop && p.State == "":
		p.State = doc.State
	}
}

// liveTab is the tabActivity of a real tab, during a run.
type liveTab struct{ run *run }

func (t liveTab) changed() <-chan struct{}      { return t.run.tab.Changed() }
func (t liveTab) outstanding() page.Outstanding { return t.run.activity.Outstanding() }
func (t liveTab) events() page.Summary          { return t.run.activity.Summary() }
func (t liveTab) ignoreStream(url string)       { t.run.activity.IgnoreStream(url) }
func (t liveTab) followRequests()               { t.run.activity.HoldWindow(true) }

func (t liveTab) pulse(ctx context.Context, brief bool) (pulse, error) {
	r := t.run
	ctx, cancel := r.tab.UntilNavigation(ctx)
	defer cancel()
	ctx, cancel = withExtendedTimeout(ctx, settleTimeout)
	defer cancel()
	top, err := r.tab.Top(ctx)
	if err != nil {
		return pulse{}, err
	}
	waitFor := "frame"
	if brief {
		waitFor = "turn"
	}
	arrived := r.activity.Outstanding().Arrived
	docs := r.docs()
	replies := make([]page.Reply, len(docs))
	for i, doc := range docs {
		replies[i] = doc.Start("pulse", waitFor, arrived)
	}

	otherFrameCtx, cancel := context.WithTimeout(ctx, otherFrameTimeout)
	defer cancel()
	total := pulse{UnchangedMs: math.MaxInt32}
	for i, doc := range docs {
		docCtx := otherFrameCtx
		if doc == top || doc == r.inputDoc {
			docCtx = ctx
		}
		sample, err := page.Receive[pulse](docCtx, replies[i])
		// A frame that has gone, or is slow, is left out.
		if err != nil && (doc == top || ctx.Err() != nil) {
			return total, err
		}
		total.add(sample, doc == top, r.activity.Navigated(doc))
	}
	r.activity.NoteSampled()
	return total, nil
}
