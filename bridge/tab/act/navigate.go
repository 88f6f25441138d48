package act

import (
	"cmp"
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
	// responseTimeout is how long a site has to answer a navigation.
	responseTimeout = 30 * time.Second
	// eventTimeout is how long the browser has to report a navigation or a download that it has accepted.
	eventTimeout = 2 * time.Second
	// diagnosisTimeout bounds the second request that finds out why a navigation has failed.
	diagnosisTimeout = 3 * time.Second
)

// failureCauses puts the browser's commonest network errors into words.
var failureCauses = map[string]string{
	"NameNotResolved":      "its host name is not known",
	"ConnectionRefused":    "the connection was refused",
	"InternetDisconnected": "the browser is offline",
	"AddressUnreachable":   "its address cannot be reached",
	"TimedOut":             "the connection timed out",
	"ConnectionReset":      "the connection was reset",
	"ConnectionClosed":     "the connection was closed",
}

// Open loads a URL, and returns a view of at most budget characters. If the site does not respond, the tab keeps the
// page that it had.
func (a *Actor) Open(ctx context.Context, url string, budget int) (*catalog.Navigated, error) {
	summary := "opened " + textfmt.Truncate(url, maxQuoted)
	return a.navigate(ctx, summary, budget, func(ctx context.Context, r *run) error { return r.load(ctx, url) })
}

// Arrive describes a tab that has just become the active one, as Open describes a new page.
func (a *Actor) Arrive(ctx context.Context, summary string) *catalog.Navigated {
	r := a.begin()
	defer r.end()
	r.tab.AwaitFirstPage(ctx, settleTimeout)
	r.awaitDrawing(ctx)
	r.notifyArrival(ctx)
	return r.describeArrival(ctx, summary, catalog.DefaultBudget)
}

// navigation starts a navigation, and returns once the browser has committed to it.
type navigation func(context.Context, *run) error

// navigate leaves the current page by a navigation, lets the new page settle, and describes it.
func (a *Actor) navigate(ctx context.Context, summary string, budget int, nav navigation) (*catalog.Navigated, error) {
	tab := a.Reader.Tab
	if err := a.prepareToLeave(ctx); err != nil {
		return nil, err
	}
	tab.ForgetCrash()
	responsive, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	if responsive.Err() != nil {
		return nil, context.Cause(responsive)
	}
	r := a.begin()
	defer r.end()
	if err := r.sendNavigation(responsive, nav); err != nil {
		return nil, err
	}
	r.settle(responsive, settleFully)
	if failure := r.activity.Summary().LoadFailure; failure != "" {
		return nil, loadFailure(tab.URL(), failure)
	}
	r.notifyArrival(ctx)

	result := r.describeArrival(ctx, summary, budget)
	if err := tab.Crash(); err != nil {
		return nil, err
	}
	if refused := r.activity.Summary().Refused; refused != nil {
		result.Notes = append(result.Notes, problem.From(refused).Message)
	}
	return result, busyAfterwards(ctx, summary)
}

// prepareToLeave stops a script that would hold the navigation back, and tells the observer that the page is going.
func (a *Actor) prepareToLeave(ctx context.Context) error {
	tab := a.Reader.Tab
	ctx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	stopped, err := tab.UnblockNavigation(ctx)
	if err != nil {
		return err
	}
	if stopped.Script {
		a.Notify(ScriptStoppedNotice(tab.ID()))
	}
	if a.Observers.Leave != nil {
		a.Observers.Leave.Leave(ctx)
	}
	return nil
}

// ScriptStoppedNotice returns the notice that a page's script was stopped to let a navigation go ahead.
func ScriptStoppedNotice(tabID string) string {
	return "a script that kept the page in " + tabID + " busy was stopped, to leave the page"
}

// sendNavigation runs a navigation within responseTimeout.
func (r *run) sendNavigation(ctx context.Context, nav navigation) error {
	// The current documents may stay, and only change their route. The argument says that this is the call's first
	// action.
	for _, doc := range r.docs() {
		doc.Start("beginAction", true)
	}
	r.activity.BeginInput()
	ctx, cancel := context.WithTimeout(ctx, responseTimeout)
	defer cancel()
	err := nav(ctx, r)
	r.activity.EndInput()

	timedOut := errors.Is(err, context.DeadlineExceeded)
	if timedOut || errors.Is(err, context.Canceled) {
		// The tab answers no call until its navigation is stopped.
		cdp.Post(r.tab.Session, pagedomain.StopLoading, protocol.Empty{})
	}
	if timedOut {
		return problem.New(problem.Timeout, "the site did not answer within %s", responseTimeout).
			Try("try again later; the tab is unchanged")
	}
	if refused := r.activity.Summary().Refused; refused != nil {
		return refused
	}
	// A dialog that the new page raises is part of its opening. The old page's warning against leaving is a failure.
	if dialog := r.tab.Dialog(); dialog != nil && dialog.Type != "beforeunload" {
		return nil
	}
	return err
}

// load is the navigation to a URL.
func (r *run) load(ctx context.Context, url string) error {
	stopKeepingPage := r.tab.KeepPageOnFailure()
	loaded, err := cdp.Call(ctx, r.tab.Session, pagedomain.Navigate, pagedomain.NavigateParams{URL: url})
	failure := stopKeepingPage()
	urlWasRejected := err != nil && ctx.Err() == nil && !problem.Is(err, problem.NoBrowser)
	switch {
	case urlWasRejected:
		return problem.New(problem.BadRequest, "the browser does not take %.300q as a URL", url).Try("correct it")
	case failure == "Failed":
		failedURL := cmp.Or(r.tab.AbortedURL(), url)
		return loadFailure(failedURL, r.diagnose(ctx, failedURL))
	case failure != "":
		return loadFailure(url, failure)
	case loaded.IsDownload:
		r.tab.Await(ctx, eventTimeout, func() bool { return len(r.activity.Summary().Downloads) > 0 })
	case loaded.ErrorText == "net::ERR_ABORTED":
		return problem.New(problem.NavigationFailed, "%s gave no page to show", textfmt.Truncate(url, maxQuoted)).
			Try("it may answer with no content; the tab is unchanged")
	case loaded.ErrorText != "" && !page.IsEmptyErrorResponse(loaded.ErrorText):
		return loadFailure(url, loaded.ErrorText)
	case err == nil:
		r.tab.Await(ctx, eventTimeout, r.hasNavigated)
	}
	return err
}

// hasNavigated reports whether any frame has navigated during the run.
func (r *run) hasNavigated() bool { return r.activity.Summary().Navigations > 0 }

// diagnose finds the cause of a failure that the browser has reported only as "Failed", by requesting the URL again.
func (r *run) diagnose(ctx context.Context, url string) string {
	ctx, cancel := context.WithTimeout(ctx, diagnosisTimeout)
	defer cancel()
	params := network.LoadNetworkResourceParams{
		FrameID: protocol.FrameID(r.tab.Target),
		URL:     url,
		Options: &network.LoadNetworkResourceOptions{DisableCache: true},
	}
	response, err := cdp.Call(ctx, r.tab.Session, network.LoadNetworkResource, params)
	if err != nil || response.Resource == nil || response.Resource.NetErrorName == "" {
		return "the connection failed"
	}
	return response.Resource.NetErrorName
}

// loadFailure returns the error for a URL that could not be loaded. reason is the browser's name for the failure.
func loadFailure(url, reason string) error {
	if untrusted := page.AsCertificateError(url, reason); untrusted != nil {
		return untrusted
	}
	if cause, ok := failureCauses[reason]; ok {
		reason = cause
	}
	hint := "check the address, and that its server is running"
	switch {
	case strings.Contains(reason, "SSL_PROTOCOL"):
		hint = "the server may speak only http://"
	case strings.Contains(reason, "offline"):
		hint = "if emulate has set offline, turn that off; otherwise check the network"
	}
	url = textfmt.Truncate(url, maxQuoted)
	return problem.New(problem.NavigationFailed, "%s could not be opened: %s", url, reason).Try("%s", hint)
}

// describeArrival returns the reply for the page that the tab has come to.
func (r *run) describeArrival(ctx context.Context, summary string, budget int) *catalog.Navigated {
	result := &catalog.Navigated{Result: summary, Message: summary}
	result.Effect, _ = r.effect(ctx, budget)
	result.Page = catalog.Page{URL: r.tab.URL(), TabID: r.tab.ID(), HTTPStatus: r.tab.HTTPStatus()}
	if result.View != nil {
		result.Page = result.View.Page
	} else if IsUnread(ctx) {
		result.Title = r.title(ctx)
	}
	return result
}
