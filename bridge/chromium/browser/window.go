package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/problem"
)

// The browser has no event for a window's state, so SetWindow polls.
const (
	windowPolls        = 40
	windowPollInterval = 50 * time.Millisecond
)

// SetWindow restores or minimises the window of a tab, and returns when the desktop has made the change.
func SetWindow(ctx context.Context, root *cdp.Session, tab target.ID, visible bool) error {
	state := browser.WindowState("minimized")
	if visible {
		state = "normal"
	}
	for poll := range windowPolls {
		window, err := cdp.Call(ctx, root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: tab})
		if err != nil {
			return err
		}
		isVisible := window.Bounds.WindowState != "minimized"
		if isVisible == visible {
			return nil
		}
		if poll == 0 {
			bounds := &browser.Bounds{WindowState: state}
			params := browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: bounds}
			cdp.Post(root, browser.SetWindowBounds, params)
		}
		time.Sleep(windowPollInterval)
	}
	return problem.New(problem.NoEffect, "the desktop has not made the window %s", state).
		Try("it may have no window manager")
}
