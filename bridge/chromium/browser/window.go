package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/problem"
)

// SetWindow minimises a tab's window or restores it, and returns once the desktop has.
func SetWindow(ctx context.Context, root *cdp.Session, tab target.ID, visible bool) error {
	state := browser.WindowState("minimized")
	if visible {
		state = "normal"
	}
	for tries := range 40 {
		window, err := cdp.Call(ctx, root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: tab})
		if err != nil || (window.Bounds.WindowState != "minimized") == visible {
			return err
		}
		if tries == 0 {
			cdp.Post(
				root,
				browser.SetWindowBounds,
				browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}},
			)
		}
		time.Sleep(50 * time.Millisecond)
	}
	return problem.New(problem.NoEffect, "the desktop has not made the window %s", state).
		Try("it may have no window manager")
}
