package tools

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"runtime/metrics"

	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/version"
)

func navigateTo(ctx context.Context, call Call, args catalog.NavigateArgs) (*catalog.Navigated, error) {
	url, err := call.address(args.URL)
	if err != nil {
		return nil, err
	}
	return navigating(ctx, call, func(ctx context.Context, tab *session.Tab) (*catalog.Navigated, error) {
		return open(ctx, call, tab, url, args.Opening)
	})
}

func open(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	url string,
	how catalog.Opening,
) (*catalog.Navigated, error) {
	if err := call.Session.Setup().Rules.Refuse(url); err != nil {
		return nil, err
	}
	tab.Consent.SetAutomatic(orDefault(how.AutoDismissConsent, true))
	return tab.Actor.Open(ctx, url, orDefault(how.Budget, catalog.DefaultBudget))
}

func navigateHistory(ctx context.Context, call Call, args catalog.HistoryArgs) (*catalog.Navigated, error) {
	if args.Direction == catalog.StopScript {
		tab, err := call.usedTab(ctx)
		if err != nil {
			return nil, err
		}
		return stopScript(ctx, tab)
	}
	return navigating(ctx, call, func(ctx context.Context, tab *session.Tab) (*catalog.Navigated, error) {
		return tab.Actor.Traverse(ctx, args.Direction)
	})
}

func newTab(ctx context.Context, call Call, args catalog.NewTabArgs) (*catalog.Navigated, error) {
	url, err := call.address(cmp.Or(args.URL, "about:blank"))
	if err != nil {
		return nil, err
	}
	former := call.existingTab()
	tab, err := call.openTab(ctx)
	if err != nil {
		return nil, err
	}
	result, err := inTurn(ctx, tab, 0, func(ctx context.Context) (*catalog.Navigated, error) {
		if url == "about:blank" {
			return tab.Actor.Arrive(ctx, "opened "+tab.ID()), nil
		}
		return open(ctx, call, tab, url, args.Opening)
	})
	if err != nil && former != nil && !problem.Is(err, problem.PageBusy) {
		// A tab that got no page is taken back. The failure to report is the first one.
		_ = call.goTo(ctx, former)
		_ = call.Session.CloseTab(ctx, tab)
	}
	return withTab(result), err
}

func withTab(result *catalog.Navigated) *catalog.Navigated {
	if result != nil {
		result.Tab = &catalog.Tab{ID: result.TabID, URL: result.URL, Title: result.Title, IsActive: true}
	}
	return result
}

func switchTab(ctx context.Context, call Call, args catalog.SwitchTabArgs) (*catalog.Navigated, error) {
	tab, err := call.Session.FindTab(string(args.TabID))
	if err == nil {
		err = call.goTo(ctx, tab)
	}
	if err != nil {
		return nil, err
	}
	summary := "switched to " + tab.ID()
	if blocked := tab.CheckBlocked(); blocked != nil {
		return &catalog.Navigated{
			Result:  summary,
			Message: summary,
			Effect:  catalog.Effect{Notes: []string{problem.From(blocked).Message}},
		}, nil
	}
	return inTurn(ctx, tab, 0, func(ctx context.Context) (*catalog.Navigated, error) {
		if err := call.Restorer.ReloadIfCrashed(ctx, tab); err != nil {
			return nil, err
		}
		return withTab(tab.Actor.Arrive(ctx, summary)), nil
	})
}

// closeTab does not wait for the tab's queue, because it is also the way out of a tab that is stuck.
func closeTab(ctx context.Context, call Call, args catalog.CloseTabArgs) (_ *catalog.Navigated, err error) {
	tab := call.existingTab()
	if args.TabID != "" {
		tab, err = call.Session.FindTab(string(args.TabID))
	} else if tab == nil {
		if ended, err := call.Session.CloseWithoutTabs(ctx); ended {
			const summary = "ended the isolated session, which had no tab"
			return &catalog.Navigated{Result: summary, Message: summary}, err
		}
		err = problem.New(problem.NoTab, "this session has no tab to close").Try("open a URL first")
	}
	if err == nil {
		err = call.Session.CloseTab(ctx, tab)
	}
	if err != nil {
		return nil, err
	}
	summary := map[bool]string{false: "closed ", true: "handed back "}[tab.BelongsToPerson()] + tab.ID()
	return &catalog.Navigated{
		Page:    catalog.Page{TabID: tab.ID(), URL: tab.URL()},
		Result:  summary,
		Message: summary,
	}, nil
}

func listTabs(ctx context.Context, call Call, _ catalog.NoArgs) (*catalog.Tabs, error) {
	return &catalog.Tabs{Tabs: call.Session.ListTabs(ctx)}, nil
}

func health(ctx context.Context, call Call, _ catalog.NoArgs) (*catalog.Health, error) {
	result := &catalog.Health{
		State:   "ok",
		Version: version.Version,
		PID:     os.Getpid(),
		Session: call.Session.Name,
		Calls:   call.Counts(),
	}
	result.Input.Transport, result.Via = "cdp", call.Supervisor.Attachment().Via
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	result.Resources = catalog.Resources{HeapBytes: int(heap[0].Value.Uint64()), Goroutines: runtime.NumGoroutine()}
	for _, entry := range catalog.All() {
		result.Capabilities = append(result.Capabilities, entry.Name)
	}
	if running := call.Supervisor.Running(); running != nil {
		result.Browser, result.Window.Visible = running.Traits().Product, !running.Traits().Headless
		result.Resources.CDPSessions = running.Sessions()
	}
	if tab := call.Session.ActiveTab(); tab != nil {
		result.Revision = tab.Reader.Revision()
		if !tab.ActedAt().IsZero() {
			result.LastActionAt = tab.ActedAt().UnixMilli()
		}
	}
	for _, tab := range call.Session.ListTabs(ctx) {
		if tab.IsActive {
			result.Info = &catalog.ActiveTab{
				URL:         tab.URL,
				Title:       tab.Title,
				IsLoading:   tab.IsLoading,
				ActiveTabID: tab.ID,
			}
		}
	}
	return result, nil
}
