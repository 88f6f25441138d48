package browser

import (
	"context"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
)

// launched is a browser that runs as the host's child process. The Observer hears about all of its tabs.
type launched struct {
	connected
	cmd *exec.Cmd
	// exited is closed when the process has ended.
	exited chan struct{}
}

// Screen implements Screener.
func (b *launched) Screen(ctx context.Context, globs []string, workers bool) error {
	var params fetch.EnableParams
	for _, glob := range globs {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{URLPattern: glob})
	}
	return cdp.WaitAll(ctx, cdp.Post(b.Root(), fetch.Enable, params), b.autoAttach(workers))
}

func (b *launched) onEvent(event *cdp.Event) {
	switch string(event.Method) {
	case target.AttachedToTarget.Method:
		b.onTargetAttached(cdp.Params[target.EventAttachedToTarget](event))
	case target.DetachedFromTarget.Method:
		// The protocol's own type lacks the target's id, which the browser still sends.
		type detached struct {
			TargetID target.ID `json:"targetId"`
		}
		b.observer.TabClosed(cdp.Params[detached](event).TargetID)
	case fetch.RequestPaused.Method:
		b.onRequestPaused(cdp.Params[fetch.EventRequestPaused](event))
	default:
		b.onDownloadEvent(event)
	}
}

func (b *launched) onTargetAttached(event target.EventAttachedToTarget) {
	if event.TargetInfo == nil {
		return
	}
	session := b.Root().Child(event.SessionID)
	if event.TargetInfo.Type == "page" {
		b.observer.TabOpened(session, event.TargetInfo)
	} else {
		b.observer.WorkerStarted(session, event.TargetInfo)
	}
}

func (b *launched) onRequestPaused(paused fetch.EventRequestPaused) {
	if paused.Request != nil && b.observer.RequestPaused(paused) {
		cdp.Post(b.Root(), fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
		return
	}
	// "Aborted" is the only reason that leaves a frame's current page in place of an error page.
	cdp.Post(b.Root(), fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"})
}

// Close asks the browser to exit, because a kill loses the latest cookies. It kills the browser after closeTimeout.
func (b *launched) Close() {
	cdp.Post(b.Root(), browser.Close, protocol.Empty{})
	select {
	case <-b.exited:
	case <-time.After(closeTimeout):
		killProcessTree(b.cmd)
		<-b.exited
	}
	_ = b.conn.Close() // The other end has gone already.
}
