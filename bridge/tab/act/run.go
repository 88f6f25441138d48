package act

import (
	"context"
	"slices"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

// run is the state of one call of an Actor's method, from begin to end.
type run struct {
	*Actor
	tab *page.Tab
	// activity collects the navigations, requests, tabs and downloads that follow from the run's input.
	activity *page.Activity
	// pace is nil for instant input.
	pace   *input.Pace
	dryRun bool
	// unread is set, by Act, if no caller will read the run's effect. See Unread.
	unread bool
	// awaits is set, by Act, if the caller has given conditions to wait for after the last step.
	awaits bool
	// endsSeries is set if the run only describes the net effect of a series of unread calls.
	endsSeries bool
	// observer and current are set only by Act.
	observer StepObserver
	current  *step

	// before is nil until the first input is about to be sent.
	before *baseline
	// sharesBaseline is set if before comes from an earlier unread call.
	sharesBaseline bool
	// earlierMessages is the number of the last message that came before the run's input.
	earlierMessages int
	// justLocated is the latest target, as long as nothing has been aimed at, scrolled or sent since it was described.
	justLocated *target

	// inputDoc is the document that the latest input went to.
	inputDoc *page.Doc
	// guarded are the documents whose guards are up. A guard stops input that would reach the wrong element (see
	// send.go).
	guarded []*page.Doc
	// sending is set while input is going out.
	sending bool
	// touched is set once the current step has begun to send input, and acted once any step has.
	touched, acted bool

	// changes counts the page's DOM changes since the latest input.
	changes int
	// changedElements is set if the call's input has added or removed elements.
	changedElements bool
	// refusedForm is the browser's message about a form that has failed validation, or "".
	refusedForm string
	// pending describes the work that the page had not finished when settling gave up.
	pending []string
	// notes are remarks for the reply.
	notes []string
	// scrolled is set if a step's summary says how far it has scrolled.
	scrolled bool
}

// baseline is the page as it was before a run's first input. The reply describes the changes since then.
type baseline struct {
	*view.Snapshot
	about catalog.Page
	facts page.Facts
	// screenOnly is set if the reply is to list what has come on screen, as after scrolling.
	screenOnly bool
	// latestStep is the last step that has sent input since the baseline was taken.
	latestStep *step
}

// texts returns the text of each line of the baseline's view.
func (b *baseline) texts() []string {
	var lines []string
	for _, line := range b.Lines {
		lines = append(lines, line.Text)
	}
	return lines
}

// begin starts a run. The caller must end it.
func (a *Actor) begin() *run {
	tab := a.Reader.Tab
	r := &run{Actor: a, tab: tab, activity: tab.StartActivity()}
	r.earlierMessages = tab.Messages.Count()
	if a.Paced() {
		r.pace = input.NewPace(&a.pointer)
	}
	return r
}

// end takes the guards down and stops following the tab. If a dialog is open, the action counts as interrupted rather
// than over, and the step that answers the dialog continues it.
func (r *run) end() {
	r.lowerGuards()
	r.activity.End()
	if r.tab.Dialog() == nil {
		r.interrupted = nil
		for _, doc := range r.tab.Docs() {
			doc.Start("endAction")
		}
		return
	}
	if r.inputDoc != nil {
		// lowerGuards has only queued its call to this document, and the ping sends that call. If the person answers
		// the dialog, the guard must not stop their further input.
		r.inputDoc.Start("ping")
	}
	if r.before != nil {
		r.interrupted = r.before
	}
}

// takeBaseline reads the page as it is now, unless the run has a baseline already.
func (r *run) takeBaseline(ctx context.Context, screenOnly bool) error {
	if r.before != nil {
		return nil
	}
	about, facts, err := r.Reader.Page(ctx)
	if err != nil {
		return err
	}
	snapshot, err := r.Reader.Snapshot(ctx, view.SnapshotOptions{Screen: screenOnly})
	if err != nil {
		return err
	}
	r.before = &baseline{Snapshot: snapshot, about: about, facts: facts, screenOnly: screenOnly}
	r.earlierMessages = r.tab.Messages.Count()
	return nil
}

// docs lists the documents that the run may change: the top document, the one that gets the input, those that showed
// before the input, and those that the input has loaded.
func (r *run) docs() []*page.Doc {
	return slices.DeleteFunc(r.tab.Docs(), func(doc *page.Doc) bool {
		wasShown := r.before != nil && slices.Contains(r.before.Docs, doc)
		mayChange := wasShown || doc == r.inputDoc || doc.Parent() == nil || r.activity.Navigated(doc)
		return !mayChange
	})
}

// addNote adds a remark to the reply.
func (r *run) addNote(text string) { r.notes = append(r.notes, text) }
