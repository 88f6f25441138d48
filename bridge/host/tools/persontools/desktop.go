package persontools

import (
	"cmp"
	"context"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/host/tools"
	"gateway/bridge/person/desktop"
	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const maxTitleChars = 200

// notify shows the person a message on the desktop and in the HUD. It fails if neither can show the message.
func (t *Tools) notify(ctx context.Context, call tools.Call, args catalog.NoticeArgs) (*catalog.NoticeSent, error) {
	notification := desktop.Notification{
		Title:   textfmt.Truncate(t.Redactor.Text(cmp.Or(args.Title, "Gateway")), maxTitleChars),
		Message: t.Redactor.Text(args.Message),
		Urgency: cmp.Or(args.Urgency, "normal"),
		Sound:   tools.OrDefault(args.Sound, true),
	}
	t.Handoff.Timeline.Add(handoff.Notice, call.Session, notification.Title, notification.Message)
	result := &catalog.NoticeSent{}
	switch err := notification.Show(ctx); {
	case err == nil:
		result.Message = "sent to the desktop"
	case t.Handoff.HasViewers():
		result.Message = "shown in the HUD only: there is no desktop for notices"
	default:
		const message = "no desktop has taken the notice (%v), and no HUD is open"
		return result, problem.New(problem.NotSupported, message, err).Try("tell the user yourself")
	}
	result.Sent = true
	return result, nil
}

// setWindow shows or hides the browser's window. By default it also brings the call's tab to the front.
func (t *Tools) setWindow(ctx context.Context, call tools.Call, args catalog.WindowArgs) (*catalog.WindowSet, error) {
	result := &catalog.WindowSet{Visible: tools.OrDefault(args.Visible, true)}
	result.Message = "the window is hidden"
	if result.Visible {
		result.Message = "the window shows"
	}
	if t.Supervisor.Headless() {
		if result.Visible {
			return nil, problem.New(problem.NotSupported, "the browser is headless, and has no window").
				Try("the person can watch and work it with gw-browser hud")
		}
		return result, nil
	}
	tab, err := t.Tabs.Ensure(ctx, call)
	if err != nil {
		return nil, err
	}
	running, err := t.Supervisor.Browser(ctx)
	if err != nil {
		return nil, err
	}
	if err := browser.SetWindow(ctx, tab.Session.Browser(), tab.Target, result.Visible); err != nil {
		return nil, err
	}
	result.Focused = result.Visible && tools.OrDefault(args.Focus, true)
	if result.Focused {
		if err := running.ShowTab(ctx, tab.Target); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// configureTray shows or removes the tray icon if the call says which, and reports whether the icon is there.
func (t *Tools) configureTray(ctx context.Context, _ tools.Call, args catalog.TrayArgs) (*catalog.TraySet, error) {
	if err := desktop.CheckTray(ctx); err != nil {
		return nil, err
	}
	if args.CloseToTray != nil {
		if err := t.Tray.Set(*args.CloseToTray); err != nil {
			return nil, err
		}
	}
	result := &catalog.TraySet{CloseToTray: t.Tray.Shown()}
	result.Message = "there is no icon in the tray"
	if result.CloseToTray {
		result.Message = "the icon is in the tray"
	}
	return result, nil
}
