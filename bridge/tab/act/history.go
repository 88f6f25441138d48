package act

import (
	"context"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

var traversalSummaries = map[string]string{"back": "went back", "forward": "went forward", "reload": "reloaded"}

// Traverse goes "back" or "forward" in the tab's history, or does a "reload", and describes the page that it comes to.
func (a *Actor) Traverse(ctx context.Context, direction string) (*catalog.Navigated, error) {
	if direction != "reload" {
		// Navigating stops a running script. If there is nowhere to go, the script must be left alone.
		if _, err := historyEntry(ctx, a.Reader.Tab, direction); err != nil {
			return nil, err
		}
	}
	traverse := func(ctx context.Context, r *run) error { return r.traverse(ctx, direction) }
	return a.navigate(ctx, traversalSummaries[direction], catalog.DefaultBudget, traverse)
}

// traverse is the navigation of Traverse.
func (r *run) traverse(ctx context.Context, direction string) error {
	if err := StartTraversal(ctx, r.tab, direction); err != nil {
		return err
	}
	wasRefused := func() bool { return r.activity.Summary().Refused != nil }
	hasBegun := func() bool { return r.hasNavigated() || r.tab.PendingURL() != "" || wasRefused() }
	hasEnded := func() bool { return r.hasNavigated() || r.tab.PendingURL() == "" }
	r.tab.Await(ctx, eventTimeout, hasBegun)
	r.tab.Await(ctx, responseTimeout, hasEnded)
	// A browser that Gateway did not launch may restore the page from its back/forward cache, and reports such a page
	// only after it has reported that loading has stopped.
	if r.tab.AttachedLate && !wasRefused() {
		r.tab.Await(ctx, eventTimeout, r.hasNavigated)
	}
	if ctx.Err() == nil && !r.hasNavigated() {
		return problem.New(problem.NavigationFailed, "the page did not go %s", direction).
			Try("open the URL that you want instead")
	}
	return context.Cause(ctx)
}

// StartTraversal goes "back" or "forward", or does a "reload", without waiting for the page.
func StartTraversal(ctx context.Context, tab *page.Tab, direction string) error {
	if direction == "reload" {
		_, err := cdp.Call(ctx, tab.Session, pagedomain.Reload, pagedomain.ReloadParams{})
		return err
	}
	entry, err := historyEntry(ctx, tab, direction)
	if err != nil {
		return err
	}
	params := pagedomain.NavigateToHistoryEntryParams{EntryID: entry}
	_, err = cdp.Call(ctx, tab.Session, pagedomain.NavigateToHistoryEntry, params)
	return err
}

// historyEntry returns the id of the history entry that is one "back" or "forward" of the current entry.
func historyEntry(ctx context.Context, tab *page.Tab, direction string) (int64, error) {
	history, err := cdp.Call(ctx, tab.Session, pagedomain.GetNavigationHistory, protocol.Empty{})
	if err != nil {
		return 0, err
	}
	index := int(history.CurrentIndex) + 1
	if direction == "back" {
		index = int(history.CurrentIndex) - 1
	}
	if index < 0 || index >= len(history.Entries) {
		return 0, problem.New(problem.NavigationFailed, "%s has no page to go %s to", tab.ID(), direction).
			Try("open a URL instead")
	}
	return history.Entries[index].ID, nil
}
