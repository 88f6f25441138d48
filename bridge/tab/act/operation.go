package act

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Operation lets another package change the page by its own means, and still have the page settled and the change
// described as for an action. The caller must hold the tab's queue.
type Operation struct{ run *run }

// Begin starts an operation. The caller must End it.
func (a *Actor) Begin() *Operation { return &Operation{run: a.begin()} }

// End stops following the tab. An observer must not end an operation that it was handed.
func (o *Operation) End() { o.run.end() }

// TakeBaseline reads the view that Effect compares with, and returns the top document of that view.
func (o *Operation) TakeBaseline(ctx context.Context) (*page.Doc, error) {
	if err := o.run.takeBaseline(ctx, false); err != nil {
		return nil, err
	}
	return o.run.before.Top, nil
}

// Change calls a function that may change the page. If the function reports that it did, Change lets the page settle.
func (o *Operation) Change(ctx context.Context, change func() (changed bool)) {
	r := o.run
	for _, doc := range r.docs() {
		// The argument says whether this is the call's first action.
		doc.Start("beginAction", r.before == nil)
	}
	r.activity.BeginAutomaticInput()
	changed := change()
	r.activity.EndInput()
	if changed {
		r.settle(ctx, settleFully)
	}
}

// Note adds a remark to the operation's effect.
func (o *Operation) Note(text string) { o.run.addNote(text) }

// Effect describes what has changed since the baseline, in at most budget characters.
func (o *Operation) Effect(ctx context.Context, budget int) catalog.Effect {
	effect, _ := o.run.effect(ctx, budget)
	return effect
}
