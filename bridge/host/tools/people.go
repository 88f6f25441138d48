package tools

import (
	"cmp"
	"context"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/person/desktop"
	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	defaultAsk, shortestAsk = 180, 5
	// longestAsk is in seconds.
	longestAsk = 1800
)

func (c Call) clean(text string) string { return c.Secrets.Scrubber.Text(text) }

func askPerson(ctx context.Context, call Call, args catalog.AskArgs) (*catalog.Asking, error) {
	if err := call.Restorer.Resume(ctx, call.Session); err != nil {
		return nil, err
	}
	seconds := max(shortestAsk, min(orDefault(args.TimeoutSeconds, defaultAsk), longestAsk))
	changes := call.Session.TrackChanges(ctx, call.existingTab())
	reached := false
	ending := call.Desk.Ask(
		ctx,
		call.Session,
		args.Reason,
		time.Duration(seconds)*time.Second,
		func(request catalog.HelpRequest) {
			call.Progress("waiting for the person: gw-browser hud, or gw-browser answer " + request.ID)
			notice := desktop.Notice{
				Title:   "Gateway: " + request.Session + " needs you",
				Message: call.clean(args.Reason) + "\nAnswer with: gw-browser hud",
				Urgency: "critical",
				Sound:   true,
			}
			reached = notice.Show(ctx) == nil
			if orDefault(args.BringToFront, true) && call.Session.ActiveTab() != nil {
				_, _ = setWindow(ctx, call, catalog.WindowArgs{}) // The HUD does as well as a window.
			}
		},
	)
	result := &catalog.Asking{Result: ending}
	if call.Session.ActiveTab() != nil && ctx.Err() == nil {
		result.Changes = changes(ctx)
	}
	switch {
	case ending.State == catalog.Resolved:
		return result, nil
	case ending.State == catalog.TimedOut && !reached && !call.Desk.Watched():
		return result, problem.New(problem.Timeout, "nobody has answered in %d s, and there is neither an open HUD nor a desktop for notices", seconds).
			Try("tell the user to run gw-browser hud, and ask again")
	case ending.State == catalog.TimedOut:
		return result, problem.New(problem.Timeout, "the person has not answered in %d s", seconds).
			Try("ask again, or tell the user")
	case ending.By == "person":
		return result, problem.New(problem.Cancelled, "the person has cancelled the request").
			Try("ask them what to do instead")
	}
	return result, problem.New(problem.Cancelled, "the request has ended unanswered").
		Try("ask again if it is still needed")
}

func endRequest(_ context.Context, call Call, args catalog.EndRequestArgs) (*catalog.RequestEnded, error) {
	if !call.Desk.Withdraw(call.Session, string(args.ID), args.Notes) {
		return &catalog.RequestEnded{}, problem.New(problem.NotFound, "no such request is open").
			Try("get_human_intervention_status gives this session's; only the person can grant a confirmation")
	}
	return &catalog.RequestEnded{Resolved: true, Said: catalog.Said{Message: "ended the request"}}, nil
}

func requestStatus(_ context.Context, call Call, _ catalog.NoArgs) (*catalog.RequestState, error) {
	result := &catalog.RequestState{Held: call.Desk.Held(call.Session) != ""}
	if open := call.Desk.Requests(call.Session); len(open) > 0 {
		result.Active = &open[0]
	}
	return result, nil
}

func notify(ctx context.Context, call Call, args catalog.NoticeArgs) (*catalog.NoticeSent, error) {
	notice := desktop.Notice{
		Title:   textfmt.Truncate(call.clean(cmp.Or(args.Title, "Gateway")), 200),
		Message: call.clean(args.Message),
		Urgency: cmp.Or(args.Urgency, "normal"),
		Sound:   orDefault(args.Sound, true),
	}
	call.Desk.Timeline.Add(handoff.Notice, call.Session, notice.Title, notice.Message)
	switch err := notice.Show(ctx); {
	case err == nil:
		return &catalog.NoticeSent{Sent: true, Said: catalog.Said{Message: "sent to the desktop"}}, nil
	case call.Desk.Watched():
		return &catalog.NoticeSent{
			Sent: true,
			Said: catalog.Said{Message: "shown in the HUD only: there is no desktop for notices"},
		}, nil
	default:
		return &catalog.NoticeSent{}, problem.New(problem.NotSupported, "no desktop has taken the notice (%v), and no HUD is open", err).
			Try("tell the user yourself")
	}
}

func setWindow(ctx context.Context, call Call, args catalog.WindowArgs) (*catalog.WindowSet, error) {
	result := &catalog.WindowSet{
		Visible: orDefault(args.Visible, true),
		Said:    catalog.Said{Message: "the window is hidden"},
	}
	if call.Supervisor.Headless() && result.Visible {
		return nil, problem.New(problem.NotSupported, "the browser is headless, and has no window").
			Try("the person can watch and work it with gw-browser hud")
	} else if call.Supervisor.Headless() {
		return result, nil
	}
	tab, err := call.usedTab(ctx)
	if err != nil {
		return nil, err
	}
	running, err := call.Supervisor.Browser(ctx)
	if err == nil {
		err = browser.SetWindow(ctx, tab.Session.Browser(), tab.Target, result.Visible)
	}
	result.Focused = result.Visible && orDefault(args.Focus, true)
	if result.Focused && err == nil {
		err = running.ShowTab(ctx, tab.Target)
	}
	if err != nil {
		return nil, err
	}
	if result.Visible {
		result.Message = "the window shows"
	}
	return result, nil
}

func configureTray(ctx context.Context, call Call, args catalog.TrayArgs) (*catalog.TraySet, error) {
	err := desktop.CheckTray(ctx)
	if err == nil && args.CloseToTray != nil {
		err = call.Tray.Set(*args.CloseToTray)
	}
	if err != nil {
		return nil, err
	}
	shown := call.Tray.Shown()
	return &catalog.TraySet{
		CloseToTray: shown,
		Said: catalog.Said{
			Message: map[bool]string{true: "the icon is in the tray", false: "there is no icon in the tray"}[shown],
		},
	}, nil
}
