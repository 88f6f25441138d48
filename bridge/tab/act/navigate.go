package act

import (
	"context"
	"errors"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	responseLimit  = 30 * time.Second
	historyLimit   = 2 * time.Second
	diagnosisLimit = 3 * time.Second
)

var failureCauses = map[string]string{
	"NameNotResolved":      "its host name is not known",
	"ConnectionRefused":    "the connection was refused",
	"InternetDisconnected": "the browser is offline",
	"AddressUnreachable":   "its address cannot be reached",
	"TimedOut":             "the connection timed out",
	"ConnectionReset":      "the connection was reset",
	"ConnectionClosed":     "the connection was closed",
}

func loadFailure(url, reason string) error {
	if cause := failureCauses[reason]; cause != "" {
		reason = cause
	}
	hint := "check the address, and that its server is running"
	switch {
	case strings.Contains(reason, "SSL_PROTOCOL"):
		hint = "the server may speak only http://"
	case strings.Contains(reason, "offline"):
		hint = "if emulate has set offline, turn that off; otherwise check the network"
	case strings.Contains(reason, "CERT"):
		hint = "its certificate is not trusted: check the address, or ask the person"
	}
	return problem.New(problem.NavigationFailed, "%s could not be opened: %s", textfmt.Truncate(url, 300), reason).
		Try("%s", hint)
}

// Open loads a URL. If there is no response, the tab keeps the page that it had.
func (a *Actor) Open(ctx context.Context, url string, budget int) (*catalog.Navigated, error) {
	return a.navigate(ctx, "opened "+textfmt.Truncate(url, 300), budget, func(ctx context.Context, r *run) error {
		undo := r.tab.KeepPageOnFailure()
		loaded, err := cdp.Call(ctx, r.tab.Session, pagedomain.Navigate, pagedomain.NavigateParams{URL: url})
		reason := undo()
		switch {
		case err != nil && ctx.Err() == nil && !problem.Is(err, problem.NoBrowser):
			return problem.New(problem.BadRequest, "the browser does not take %.300q as a URL", url).Try("correct it")
		case reason == "Failed":
			return loadFailure(url, r.diagnose(ctx, url))
		case reason != "":
			return loadFailure(url, reason)
		case loaded.IsDownload:
			r.tab.Await(ctx, historyLimit, func() bool { return len(r.activity.News().Downloads) > 0 })
		case loaded.ErrorText == "net::ERR_ABORTED":
			return problem.New(problem.NavigationFailed, "%s gave no page to show", textfmt.Truncate(url, 300)).
				Try("it may answer with no content; the tab is unchanged")
		case loaded.ErrorText != "" && !page.IsBareStatus(loaded.ErrorText):
			return loadFailure(url, loaded.ErrorText)
		case err == nil:
			r.tab.Await(ctx, historyLimit, func() bool { return r.activity.News().Moves > 0 })
		}
		return err
	})
}

// diagnose names a failure that the browser reported only as such, by asking for the URL once more.
func (r *run) diagnose(ctx context.Context, url string) string {
	ctx, cancel := context.WithTimeout(ctx, diagnosisLimit)
	defer cancel()
	again, err := cdp.Call(ctx, r.tab.Session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: protocol.FrameID(
			r.tab.Target,
		),
		URL:     url,
		Options: &network.LoadNetworkResourceOptions{DisableCache: true},
	})
	if err != nil || again.Resource == nil || again.Resource.NetErrorName == "" {
		return "the connection failed"
	}
	return again.Resource.NetErrorName
}

// Traverse goes back or forward, or reloads.
func (a *Actor) Traverse(ctx context.Context, direction string) (*catalog.Navigated, error) {
	summary := map[string]string{"back": "went back", "forward": "went forward", "reload": "reloaded"}[direction]
	if direction != "reload" {
		// With nowhere to go, a script that is running must be left alone.
		if _, err := historyEntry(ctx, a.Reader.Tab, direction); err != nil {
			return nil, err
		}
	}
	return a.navigate(ctx, summary, catalog.DefaultBudget, func(ctx context.Context, r *run) error {
		if err := StartTraversal(ctx, r.tab, direction); err != nil {
			return err
		}
		moved := func() bool { return r.activity.News().Moves > 0 }
		r.tab.Await(
			ctx,
			historyLimit,
			func() bool { return moved() || r.tab.Leaving() != "" || r.activity.News().Refused != nil },
		)
		r.tab.Await(ctx, responseLimit, func() bool { return moved() || r.tab.Leaving() == "" })
		// A page from the back/forward cache is told of only after its loading has stopped.
		if r.tab.Late && r.activity.News().Refused == nil {
			r.tab.Await(ctx, historyLimit, moved)
		}
		if ctx.Err() == nil && !moved() {
			return problem.New(problem.NavigationFailed, "the page did not go %s", direction).
				Try("open the URL that you want instead")
		}
		return context.Cause(ctx)
	})
}

// StartTraversal goes back or forward, or reloads, without waiting for the page.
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

// historyEntry returns the id of the entry that lies back or forward of the present one.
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

func (a *Actor) navigate(
	ctx context.Context,
	summary string,
	budget int,
	start func(context.Context, *run) error,
) (*catalog.Navigated, error) {
	tab := a.Reader.Tab
	if err := a.prepareToLeave(ctx); err != nil {
		return nil, err
	}
	tab.ForgetCrash()
	responsive, cancel := tab.Responsive(ctx)
	defer cancel()
	if responsive.Err() != nil {
		return nil, context.Cause(responsive)
	}
	r := a.begin()
	defer r.end()
	for _, doc := range r.docs() {
		// The page may stay, and only change its route.
		doc.Start("beginAction", true)
	}
	r.activity.Sending()
	limited, cancel := context.WithTimeout(responsive, responseLimit)
	defer cancel()
	err := start(limited, r)
	r.activity.Sent()
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		// Until it is stopped, the tab answers no call.
		cdp.Post(tab.Session, pagedomain.StopLoading, protocol.Empty{})
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, problem.New(problem.Timeout, "the site did not answer within %s", responseLimit).
			Try("try again later; the tab is unchanged")
	}
	if refused := r.activity.News().Refused; refused != nil {
		return nil, refused
	}
	// A dialog that the new page raises is part of its opening. A warning from the old one is not.
	if dialog := tab.Dialog(); err != nil && (dialog == nil || dialog.Type == "beforeunload") {
		return nil, err
	}
	r.settle(responsive, thoroughly)
	if failure := r.activity.News().LoadFailure; failure != "" {
		return nil, loadFailure(tab.URL(), failure)
	}
	r.notifyArrival(ctx)
	result := r.arrival(ctx, summary, budget)
	if err := tab.Crash(); err != nil {
		return nil, err
	}
	if refused := r.activity.News().Refused; refused != nil {
		result.Notes = append(result.Notes, problem.From(refused).Message)
	}
	return result, busyAfterwards(ctx, summary)
}

// StoppedToLeave is the notice for a script that a navigation has stopped.
func StoppedToLeave(tabID string) string {
	return "a script that kept the page in " + tabID + " busy was stopped, to leave the page"
}

// prepareToLeave stops a script that would hold the navigation back, and lets the memory read the page.
func (a *Actor) prepareToLeave(ctx context.Context) error {
	tab := a.Reader.Tab
	ctx, cancel := tab.Responsive(ctx)
	defer cancel()
	stopped, err := tab.ClearWay(ctx)
	if err != nil {
		return err
	}
	if stopped.Script {
		a.Notify(StoppedToLeave(tab.ID()))
	}
	if a.Observers.Leave != nil {
		a.Observers.Leave.Leave(ctx)
	}
	return nil
}

func (r *run) arrival(ctx context.Context, summary string, budget int) *catalog.Navigated {
	result := &catalog.Navigated{Result: summary, Message: summary}
	result.Effect, _ = r.effect(ctx, budget)
	result.Page = catalog.Page{URL: r.tab.URL(), TabID: r.tab.ID(), HTTPStatus: r.tab.HTTPStatus()}
	if result.View != nil {
		result.Page = result.View.Page
	}
	return result
}

// Arrive answers for a tab that has just become the active one.
func (a *Actor) Arrive(ctx context.Context, summary string) *catalog.Navigated {
	r := a.begin()
	defer r.end()
	r.tab.AwaitFirstPage(ctx, settleCap)
	r.notifyArrival(ctx)
	return r.arrival(ctx, summary, catalog.DefaultBudget)
}
