package browser

import (
	"context"
	"log/slog"
	"os/exec"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
)

// macOS may deliver a link that the person opens in another app to the agents' copy of their default browser. Such a
// link is not for the agents, and in a headless browser it would be lost.

// isLinkFromOtherApp reports whether a new tab was opened from outside the browser. Only such a tab, or one for a
// bookmark, has a web address before it has run. The tabs of Gateway, of pages and of clicks begin blank.
func isLinkFromOtherApp(event target.EventAttachedToTarget) bool {
	info := event.TargetInfo
	isWebAddress := strings.HasPrefix(info.URL, "https://") || strings.HasPrefix(info.URL, "http://")
	return info.Type == "page" && event.WaitingForDebugger && info.OpenerID == "" && isWebAddress
}

// guardLinks keeps the tabs that are handed back from sending their request, which would use up a one-time link.
// Pausing such a tab does not reliably hold the request. So every document's request is intercepted, in a session
// that is independent of the one that screens requests.
func (b *launched) guardLinks(ctx context.Context) error {
	attached, err := cdp.Call(ctx, b.Root(), target.AttachToBrowserTarget, protocol.Empty{})
	if err != nil {
		return err
	}
	guard := b.Root().Child(attached.SessionID)
	guard.Listen(func(event *cdp.Event) {
		if string(event.Method) != fetch.RequestPaused.Method {
			return
		}
		paused := cdp.Params[fetch.EventRequestPaused](event)
		answerPaused(guard, paused, !b.handedBack[target.ID(paused.FrameID)])
	})
	documents := &fetch.RequestPattern{URLPattern: "http*", ResourceType: "Document"}
	_, err = cdp.Call(ctx, guard, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{documents}})
	return err
}

// handBackLink closes a tab that has not loaded yet, and opens its address in the person's own profile.
func (b *launched) handBackLink(info *target.Info) {
	b.handedBack[info.TargetID] = true
	cdp.Post(b.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})
	// Without a profile on its command line, the program passes the address to the person's browser, or becomes it.
	cmd := exec.Command(b.browser.Program, info.URL)
	go func() {
		if err := cmd.Run(); err != nil {
			slog.Warn("a link from another app could not be passed to the person's browser", "error", err)
		}
	}()
}
