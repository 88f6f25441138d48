package tools

import (
	"context"
	"time"

	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// patienceOf is how long a call's arguments ask to wait, and so how long the call waits for a busy page.
func patienceOf(args any) time.Duration {
	switch args := args.(type) {
	case catalog.ActArgs:
		return act.Patience(args)
	case catalog.EvaluateArgs:
		return wait.Millis(args.TimeoutMs, 0)
	case catalog.RunScriptArgs:
		return wait.Millis(args.TimeoutMs, 0)
	case catalog.PageToolArgs:
		return wait.Millis(args.TimeoutMs, 0)
	}
	return 0
}

// busyFrameError replaces a NO_TARGET failure if a frame that might hold the target has not answered.
func busyFrameError(tab *session.Tab, notFound error) error {
	message := problem.From(notFound).Message
	return problem.New(problem.PageBusy, "%s, but a frame that is busy could not be searched", message).
		Try("%s", tab.BusyError().Hint)
}

// stopScript ends the script that keeps the page busy. It does so before taking its turn,
// because the call that holds the tab's queue may be waiting for that very script.
func stopScript(ctx context.Context, tab *session.Tab) (*catalog.Navigated, error) {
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
	if err := tab.AwaitAnswer(ctx); err != nil {
		return nil, err
	}
	about := catalog.Page{URL: tab.URL(), TabID: tab.ID()}
	return &catalog.Navigated{Page: about, Result: summary, Message: summary}, nil
}

// navigating runs a tool that leaves the tab's page. If another call holds the tab's queue,
// the script that it may be waiting for is stopped first.
func navigating(
	ctx context.Context, call Call, navigate func(context.Context, *session.Tab) (*catalog.Navigated, error),
) (*catalog.Navigated, error) {
	tab, err := call.usedTab(ctx)
	if err != nil {
		return nil, err
	}
	if tab.Busy() && tab.StopScripts(ctx).Script {
		call.Session.Notify(act.StoppedToLeave(tab.ID()))
	}
	return inTurn(ctx, tab, 0, func(ctx context.Context) (*catalog.Navigated, error) { return navigate(ctx, tab) })
}
