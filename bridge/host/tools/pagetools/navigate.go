package pagetools

import (
	"context"
	"errors"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func (t *Tools) navigateTo(
	ctx context.Context,
	call tools.Call,
	args catalog.NavigateArgs,
) (*catalog.Navigated, error) {
	url, err := t.Access.URL(call, addressToOpen(args))
	if err != nil {
		return nil, err
	}
	return t.leavePage(ctx, call, func(ctx context.Context, tab *session.Tab) (*catalog.Navigated, error) {
		return OpenURL(ctx, call, tab, url, args.OpenOptions)
	})
}

// recordNavigateTo records the full URL, so that a recipe with a relative path also runs from another folder.
func recordNavigateTo(call tools.Call, args catalog.NavigateArgs, _ *catalog.Navigated) tools.Recorded {
	url, err := tools.ParseAddress(addressToOpen(args), call.Folders.Work)
	if err != nil {
		return tools.Recorded{}
	}
	args.URL = url
	return tools.Recorded{Args: args}
}

// OpenURL navigates a tab to a URL that Access.URL has returned. The caller must hold the tab's queue.
func OpenURL(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	url string,
	options catalog.OpenOptions,
) (*catalog.Navigated, error) {
	if err := call.Session.Setup().Rules.CheckNavigation(url); err != nil {
		return nil, err
	}
	tab.Consent.SetAutomatic(tools.OrDefault(options.AutoDismissConsent, true))
	budget := tools.OrDefault(options.Budget, catalog.DefaultBudget)
	result, err := tab.Actor.Open(ctx, url, budget)
	// The option covers the URL's own origin, and not one to which the URL redirects.
	untrusted, isUntrusted := errors.AsType[*page.CertificateError](err)
	if !options.AcceptCertificate || !isUntrusted || !policy.SameServer(url, untrusted.Origin) {
		return result, err
	}
	if err := call.Session.AcceptCertificate(ctx, tab, untrusted); err != nil {
		return nil, err
	}
	return tab.Actor.Open(ctx, url, budget)
}

// addressToOpen returns the address in a call's arguments. An address such as localhost:8443 would get the scheme http,
// so it gets https here if the caller expects a certificate.
func addressToOpen(args catalog.NavigateArgs) string {
	given := strings.TrimSpace(args.URL)
	if url, _ := tools.ParseAddress(given, ""); args.AcceptCertificate && url == "http://"+given {
		return "https://" + given
	}
	return args.URL
}

func (t *Tools) navigateHistory(
	ctx context.Context,
	call tools.Call,
	args catalog.HistoryArgs,
) (*catalog.Navigated, error) {
	if args.Direction == catalog.StopScript {
		return t.stopScript(ctx, call)
	}
	return t.leavePage(ctx, call, func(ctx context.Context, tab *session.Tab) (*catalog.Navigated, error) {
		return tab.Actor.Traverse(ctx, args.Direction)
	})
}

// leavePage runs a navigation with the queue of the call's tab held. If another call holds the queue, it first
// stops any script that keeps the page busy, because that call may be waiting for the script.
func (t *Tools) leavePage(
	ctx context.Context,
	call tools.Call,
	navigate func(context.Context, *session.Tab) (*catalog.Navigated, error),
) (*catalog.Navigated, error) {
	tab, err := t.Tabs.Ensure(ctx, call)
	if err != nil {
		return nil, err
	}
	if tab.InUse() && tab.StopScripts(ctx).Script {
		call.Session.Notify(act.ScriptStoppedNotice(tab.ID()))
	}
	return tools.WithQueue(ctx, tab, 0, func(ctx context.Context) (*catalog.Navigated, error) {
		return navigate(ctx, tab)
	})
}

// stopScript ends the script that keeps the page busy. It does not wait for the tab's queue, because the call that
// holds the queue may be waiting for that very script.
func (t *Tools) stopScript(ctx context.Context, call tools.Call) (*catalog.Navigated, error) {
	tab, err := t.Tabs.Ensure(ctx, call)
	if err != nil {
		return nil, err
	}
	if tab.Unstoppable {
		return nil, problem.New(problem.NotSupported, "an extension cannot stop a page's script").
			Try("wait for it, or close the tab")
	}
	if dialog := tab.Dialog(); dialog != nil {
		return nil, page.DialogError(dialog, tab.ID())
	}
	stopped := tab.StopScripts(ctx)
	if stopped.KeepsRestarting {
		return nil, problem.New(problem.PageBusy, "the script was stopped, but the page keeps starting it again").
			Try("reload the page, open another, or close the tab")
	}
	summary := "no script was keeping the page busy"
	switch {
	case stopped.Timers:
		summary = "stopped the script, and the page's timers, which started it again; the page may be half updated"
	case stopped.Script:
		summary = "stopped the script; the page may be half updated"
	}
	ctx, cancel := tab.Watch(ctx, 0)
	defer cancel()
	if err := tab.AwaitResponsive(ctx); err != nil {
		return nil, err
	}
	about := catalog.Page{URL: tab.URL(), TabID: tab.ID()}
	return &catalog.Navigated{Page: about, Result: summary, Message: summary}, nil
}
