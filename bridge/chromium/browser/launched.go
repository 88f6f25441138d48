package browser

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/panics"
	"gateway/libs/chrome"
)

// launched is a browser that runs as the host's child process. The Observer hears about all of its tabs.
type launched struct {
	connected
	browser chrome.Browser
	plan    launchPlan
	process *process
	// staging is nil unless the browser is confined.
	staging *downloadStaging
	// handedBack has the tabs of links from other apps. Only listeners use it, and they run one at a time.
	handedBack map[target.ID]bool
}

// NewPartition implements Browser.
func (b *launched) NewPartition(ctx context.Context, downloadFolder string) (Partition, error) {
	folder, err := b.staging.folderFor(downloadFolder)
	if err != nil {
		return "", err
	}
	return b.connected.NewPartition(ctx, folder)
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
	case browser.DownloadProgress.Method:
		b.onDownloadProgress(event)
	default:
		b.onDownloadEvent(event)
	}
}

// onDownloadProgress reports a download as completed only once its file is in the host's folder.
func (b *launched) onDownloadProgress(event *cdp.Event) {
	progress := cdp.Params[browser.EventDownloadProgress](event)
	if b.staging == nil || progress.State != "completed" {
		b.onDownloadEvent(event)
		return
	}
	progress.FilePath = ""
	panics.Go("moving a download", func() {
		b.staging.deliver(progress.GUID)
		b.observer.DownloadProgressed(progress)
	})
}

func (b *launched) onTargetAttached(event target.EventAttachedToTarget) {
	if event.TargetInfo == nil || event.TargetInfo.Type == "browser" {
		return
	}
	if b.browser.GetsPersonsLinks && isLinkFromOtherApp(event) {
		b.handBackLink(event.TargetInfo)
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
	answerPaused(b.Root(), paused, paused.Request != nil && b.observer.RequestPaused(paused))
}

// answerPaused lets an intercepted request go on, or ends it.
func answerPaused(session *cdp.Session, paused fetch.EventRequestPaused, isAllowed bool) {
	if isAllowed {
		cdp.Post(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
		return
	}
	// "Aborted" is the only reason that leaves a frame's current page in place of an error page.
	cdp.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"})
}

// Close asks the browser to exit, because a kill loses the latest cookies. It kills the browser after closeTimeout.
func (b *launched) Close() {
	cdp.Post(b.Root(), browser.Close, protocol.Empty{})
	b.process.awaitExit(closeTimeout)
	b.staging.clear()
	_ = b.conn.Close() // The other end has gone already.
}
