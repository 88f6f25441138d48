package pagetools

import (
	"cmp"
	"context"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func (t *Tools) newTab(ctx context.Context, call tools.Call, args catalog.NewTabArgs) (*catalog.Navigated, error) {
	url, err := t.Access.URL(call, cmp.Or(addressToOpen(catalog.NavigateArgs(args)), "about:blank"))
	if err != nil {
		return nil, err
	}
	previous := call.ExistingTab()
	tab, err := call.OpenTab(ctx)
	if err != nil {
		return nil, err
	}
	result, err := tools.WithQueue(ctx, tab, 0, func(ctx context.Context) (*catalog.Navigated, error) {
		if url == "about:blank" {
			return tab.Actor.Arrive(ctx, "opened "+tab.ID()), nil
		}
		return OpenURL(ctx, call, tab, url, args.OpenOptions)
	})
	if err != nil && previous != nil && !problem.Is(err, problem.PageBusy) {
		// Close a tab that got no page. The navigation's error is the one to report.
		_ = call.MoveTo(ctx, previous)
		_ = call.Session.CloseTab(ctx, tab)
	}
	return withActiveTab(result), err
}

func recordNewTab(call tools.Call, args catalog.NewTabArgs, result *catalog.Navigated) tools.Recorded {
	return recordNavigateTo(call, catalog.NavigateArgs(args), result)
}

// withActiveTab fills in a result's Tab from its page. The result may be nil.
func withActiveTab(result *catalog.Navigated) *catalog.Navigated {
	if result != nil {
		result.Tab = &catalog.Tab{ID: result.TabID, URL: result.URL, Title: result.Title, IsActive: true}
	}
	return result
}

func (t *Tools) switchTab(
	ctx context.Context,
	call tools.Call,
	args catalog.SwitchTabArgs,
) (*catalog.Navigated, error) {
	tab, err := call.Session.FindTab(string(args.TabID))
	if err != nil {
		return nil, err
	}
	if err := call.MoveTo(ctx, tab); err != nil {
		return nil, err
	}
	summary := "switched to " + tab.ID()
	if blocked := tab.CheckBlocked(); blocked != nil {
		// The switch has worked, although the page cannot be read.
		effect := catalog.Effect{Notes: []string{problem.From(blocked).Message}}
		return &catalog.Navigated{Result: summary, Message: summary, Effect: effect}, nil
	}
	return tools.WithQueue(ctx, tab, 0, func(ctx context.Context) (*catalog.Navigated, error) {
		if err := t.Tabs.ReloadIfCrashed(ctx, tab); err != nil {
			return nil, err
		}
		return withActiveTab(tab.Actor.Arrive(ctx, summary)), nil
	})
}

// closeTab does not wait for the tab's queue, because closing is also the way out of a tab that is stuck.
func closeTab(ctx context.Context, call tools.Call, args catalog.CloseTabArgs) (_ *catalog.Navigated, err error) {
	tab := call.ExistingTab()
	if args.TabID != "" {
		tab, err = call.Session.FindTab(string(args.TabID))
		if err != nil {
			return nil, err
		}
	}
	if tab == nil {
		if ended, err := call.Session.CloseWithoutTabs(ctx); ended {
			const summary = "ended the isolated session, which had no tab"
			return &catalog.Navigated{Result: summary, Message: summary}, err
		}
		return nil, problem.New(problem.NoTab, "this session has no tab to close").Try("open a URL first")
	}
	if err := call.Session.CloseTab(ctx, tab); err != nil {
		return nil, err
	}
	summary := "closed " + tab.ID()
	if tab.BelongsToPerson() {
		summary = "handed back " + tab.ID()
	}
	about := catalog.Page{TabID: tab.ID(), URL: tab.URL()}
	return &catalog.Navigated{Page: about, Result: summary, Message: summary}, nil
}

func listTabs(ctx context.Context, call tools.Call, _ catalog.NoArgs) (*catalog.Tabs, error) {
	return &catalog.Tabs{Tabs: call.Session.ListTabs(ctx)}, nil
}
