package act

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file describes an action's effect for the reply: its events, and how the view differs from the baseline, which
// is the view from before the first input (see run.go).

const (
	// readTimeout is how long a settled page has to be read. After that it is reported as unreadable.
	readTimeout = 10 * time.Second
	// pdfReadTimeout replaces readTimeout for a PDF, which Gateway itself must parse and perhaps draw.
	pdfReadTimeout = 40 * time.Second
	// newTabTimeout is how long a tab that the action has opened gets to load its title.
	newTabTimeout = time.Second
	// minViewBudget is the room that the view keeps in a reply, however long the rest is.
	minViewBudget = 1000
	// unseenBudget is the room for lines with controls that appeared before the action, and that no reply has shown.
	unseenBudget = 1500
	// maxReplacedLines is how many lines a route change may remove. Beyond that, the new view is clearer than a diff.
	maxReplacedLines = 8
	// maxPendingShown limits the list of unfinished work in a reply.
	maxPendingShown = 5
)

// effect describes what has followed from the run's input, in at most budget characters. A budget of 0 is unlimited.
func (r *run) effect(ctx context.Context, budget int) (catalog.Effect, catalog.Delta) {
	effect := r.events(ctx)
	if unread := unreadIn(ctx); unread != nil {
		unread.keep(r)
	} else if r.canRead() {
		if err := r.readChanges(ctx, &effect, budget); err != nil {
			// A dialog may have opened, or the tab closed, during the reading.
			prompts := effect.Prompts
			effect = r.events(ctx)
			effect.Prompts = append(prompts, effect.Prompts...)
			isExplained := effect.Dialog != nil || r.tab.Closed() || r.tab.CheckBlocked() != nil
			if !isExplained && page.BusyCause(ctx) == nil {
				effect.Notes = append(effect.Notes, "the page could not be read: "+problem.From(err).Error())
			}
		}
	}
	r.markRepeatedErrors(ctx, &effect, budget)
	effect.MissedMessages = r.tab.Messages.Take(effect.Text(), budget, r.earlierMessages)
	cameAfterInput := func(message catalog.PastMessage) bool { return !message.Earlier }
	if slices.ContainsFunc(effect.Messages, cameAfterInput) {
		effect.Unchanged = false
	}
	return effect, r.delta()
}

// delta compares the tab's URL and revision with the baseline's.
func (r *run) delta() catalog.Delta {
	delta := catalog.Delta{AfterURL: r.tab.URL(), RevisionAfter: r.Reader.Revision()}
	if r.before != nil {
		delta.BeforeURL = r.before.about.URL
		delta.RevisionBefore = r.before.about.Revision
	}
	delta.URLChanged = delta.AfterURL != delta.BeforeURL
	return delta
}

// events returns the part of the effect that needs no reading of the page: dialogs, downloads, tabs, errors and notes.
func (r *run) events(ctx context.Context) catalog.Effect {
	prompts := r.newPrompts(ctx)
	events := r.activity.Summary()
	effect := catalog.Effect{
		Prompts:        prompts,
		Dialog:         r.tab.Dialog(),
		PageErrors:     events.PageErrors,
		FailedRequests: events.FailedRequests,
		Pending:        r.pending[:min(len(r.pending), maxPendingShown)],
		Notes:          r.notes,
	}
	for _, file := range events.Downloads {
		if state := file.State(); state.State == catalog.DownloadFailed {
			effect.FailedRequests = append(effect.FailedRequests, "the download of "+state.String())
		} else {
			effect.Downloads = append(effect.Downloads, state.Path)
		}
	}
	for _, opened := range events.Tabs {
		opened.AwaitFirstPage(ctx, newTabTimeout)
		effect.Notes = append(effect.Notes, questionsIn(ctx, opened)...)
	}
	if frozen := r.tab.CheckBlocked(); frozen != nil && len(events.Tabs) == 0 {
		effect.Notes = append(effect.Notes, problem.From(frozen).Message+"; "+problem.From(frozen).Hint)
	}
	if len(events.Tabs) > 0 {
		effect.NewTabs = r.DescribeTabs(ctx, events.Tabs)
	}
	if events.ChooserOpen {
		effect.Notes = append(effect.Notes, "it opens a file chooser: use upload on it")
	}
	if r.refusedForm != "" {
		effect.Notes = append(effect.Notes, refusedFormNote(r.refusedForm))
	}
	if r.tab.Closed() {
		effect.Notes = append(effect.Notes, r.tab.ID()+" has closed")
	}
	return effect
}

// questionsIn names the dialog and the prompts that are open in a new tab. Many pages raise them once they have loaded.
func questionsIn(ctx context.Context, opened *page.Tab) []string {
	opened.AwaitFirstLoad(ctx, loadEventTimeout)
	opened.AwaitPromptOutcomes(ctx)
	var notes []string
	add := func(label, name, hint string) {
		notes = append(
			notes,
			fmt.Sprintf("%s open in %s: %s; with tab_id %[2]s (--tab), %[4]s", label, opened.ID(), name, hint),
		)
	}
	if dialog := opened.Dialog(); dialog != nil {
		add("dialog", dialog.String(), dialog.Hint())
	}
	for _, prompt := range opened.Prompts() {
		add("prompt", prompt.Text, prompt.Hint())
	}
	return notes
}

// readChanges calls describeChanges within readTimeout, and again if the page is replaced meanwhile.
func (r *run) readChanges(ctx context.Context, effect *catalog.Effect, budget int) error {
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	timeout := readTimeout
	if top := r.tab.Current(); top != nil && top.IsPDF() {
		timeout = pdfReadTimeout
	}
	ctx, cancel = withExtendedTimeout(ctx, timeout)
	defer cancel()
	_, err := view.RetryIfGone(func() (any, error) {
		return nil, r.describeChanges(ctx, effect, budget-r.tab.Messages.Room(budget))
	})
	return err
}

// describeChanges adds to an effect the lines that differ from the baseline or, for a new page, the whole view.
func (r *run) describeChanges(ctx context.Context, effect *catalog.Effect, budget int) error {
	if r.before == nil || r.before.Top.Gone() {
		return r.addWholeView(ctx, effect, budget)
	}
	about, facts, err := r.Reader.Page(ctx)
	if err != nil {
		return err
	}
	knownGate := r.Reader.Gate()
	unseen := r.Reader.NewControls(r.before.Snapshot)
	changes, err := r.compareWithBaseline(ctx, facts, effect)
	if err != nil {
		return err
	}
	hasNewURL := about.URL != r.before.about.URL
	hasScrolled := math.Abs(facts.ScrollY-r.before.facts.ScrollY) >= 1
	switch {
	case hasNewURL && len(changes.Removed) > maxReplacedLines:
		return r.addWholeView(ctx, effect, budget)
	case hasNewURL || about.Title != r.before.about.Title:
		effect.Notes = append(effect.Notes, "now: "+about.Header())
	case hasScrolled && changes.Empty() && !r.before.screenOnly:
		effect.Notes = append(effect.Notes, fmt.Sprintf("the page is scrolled to %.0f px", facts.ScrollY))
	}
	if knownGate == nil {
		effect.Gate = r.Reader.Gate()
	}
	effect.Changes = changes.Render(viewBudget(effect, budget))
	effect.Unchanged = changes.Empty() && effect.Events() == "" && !r.scrolled
	if err := r.addBriefChanges(ctx, effect, changes, budget); err != nil {
		return err
	}

	// Lines that came before the action are no effect of it, but the caller has no marks for their controls yet.
	earlierLines := unseen.Without(changes.Changes).Render(unseenBudget)
	showsView := effect.Brief != nil && changes.ReplacesPage()
	if len(earlierLines) > 0 && !showsView && len(effect.Text())+unseenBudget < budget {
		effect.Earlier = earlierLines
	}
	return nil
}

// viewBudget returns the part of a reply's budget that the effect's events leave for the view or the changed lines.
func viewBudget(effect *catalog.Effect, budget int) int {
	if budget == 0 {
		return 0
	}
	const separator = len("\n\n")
	return max(budget-len(effect.Events())-separator, min(budget, minViewBudget))
}

// compareWithBaseline reads the page again, and returns the lines that have changed. It may add a note to the effect.
func (r *run) compareWithBaseline(
	ctx context.Context,
	facts page.Facts,
	effect *catalog.Effect,
) (view.Comparison, error) {
	after, err := r.Reader.Snapshot(ctx, view.SnapshotOptions{After: true, Screen: r.before.screenOnly})
	if err != nil {
		return view.Comparison{}, err
	}
	r.Reader.SaveSnapshot(facts, after)
	changes, err := r.changesUpTo(ctx, after, effect)
	return view.Comparison{Before: r.before.Snapshot, After: after, Changes: changes}, err
}

// changesUpTo returns the changes from the baseline to a later snapshot, also outside the part that both cover.
func (r *run) changesUpTo(ctx context.Context, after *view.Snapshot, effect *catalog.Effect) (view.Changes, error) {
	changes := view.Compare(r.before.Lines, after.Lines).WithRemarks(after)
	// If the two snapshots cover different parts of the page, a missing line need not have been removed.
	if r.before.screenOnly || after.Whole != r.before.Whole {
		return changes.UpdatedOnly(), nil
	}
	if after.Removed && changes.Empty() && len(after.Elsewhere) == 0 {
		effect.Notes = append(effect.Notes, "the screen is the same, but something was removed elsewhere on the page")
	}
	if !after.Jumped {
		return changes.WithChanged(after.Elsewhere), nil
	}
	// The page has jumped to another place, so the caller needs the lines that are on screen there.
	screen, err := r.Reader.Snapshot(ctx, view.SnapshotOptions{Screen: true})
	if err != nil {
		return changes, err
	}
	return changes.WithUpdatesOf(view.Compare(after.Lines, screen.Lines)), nil
}
