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

// launched is a browser that is the host's own child.
type launched struct {
	connected
	cmd    *exec.Cmd
	exited chan struct{}
}

func (b *launched) Screen(ctx context.Context, globs []string, workers bool) error {
	var params fetch.EnableParams
	for _, glob := range globs {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{URLPattern: glob})
	}
	return cdp.WaitAll(ctx, cdp.Post(b.Root(), fetch.Enable, params), b.attach(workers))
}

func (b *launched) onEvent(event *cdp.Event) {
	switch string(event.Method) {
	case target.AttachedToTarget.Method:
		if attached := cdp.Params[target.EventAttachedToTarget](
			event,
		); attached.TargetInfo != nil &&
			attached.TargetInfo.Type == "page" {
			b.observer.TabOpened(b.Root().Child(attached.SessionID), attached.TargetInfo)
		} else if attached.TargetInfo != nil {
			b.observer.WorkerStarted(b.Root().Child(attached.SessionID), attached.TargetInfo)
		}
	case fetch.RequestPaused.Method:
		if paused := cdp.Params[fetch.EventRequestPaused](
			event,
		); paused.Request != nil &&
			b.observer.RequestPaused(paused) {
			cdp.Post(b.Root(), fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
		} else {
			// For this reason alone, a frame keeps the page that it has.
			cdp.Post(
				b.Root(),
				fetch.FailRequest,
				fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"},
			)
		}
	case target.DetachedFromTarget.Method:
		b.observer.TabClosed(cdp.Params[struct {
			ID target.ID `json:"targetId"`
		}](event).ID)
	default:
		b.onDownload(event)
	}
}

// Close asks first, because a kill loses the latest cookies.
func (b *launched) Close() {
	cdp.Post(b.conn.Browser(), browser.Close, protocol.Empty{})
	select {
	case <-b.exited:
	case <-time.After(closeLimit):
		killFamily(b.cmd)
		<-b.exited
	}
	_ = b.conn.Close() // The other end is gone already.
}
