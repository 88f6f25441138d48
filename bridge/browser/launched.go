package browser

import (
	"context"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/cdp"
)

// launched is a browser that is the host's own child.
type launched struct {
	cmd       *exec.Cmd
	exited    chan struct{}
	conn      *cdp.Conn
	observer  Observer
	traits    Traits
	downloads string
}

func (b *launched) greet(ctx context.Context) error {
	root := b.conn.Browser()
	root.Listen(b.onEvent)
	var version browser.GetVersionResult
	asked := cdp.Post(root, browser.GetVersion, protocol.Empty{})
	err := cdp.WaitAll(ctx, b.downloadInto(b.downloads, ""), b.attach(false))
	if err == nil {
		err = asked.Wait(ctx, &version)
	}
	b.traits.Product = version.Product
	return err
}

func (b *launched) downloadInto(folder string, in Partition) *cdp.Pending {
	return cdp.Post(b.Root(), browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allowAndName", DownloadPath: folder, EventsEnabled: new(true), BrowserContextID: in})
}

func (b *launched) attach(workers bool) *cdp.Pending {
	filter := target.Filter{{Type: "page"}, {Type: "service_worker", Exclude: !workers}, {Type: "shared_worker", Exclude: !workers}}
	return cdp.Post(b.Root(), target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter})
}

func (b *launched) Root() *cdp.Session { return b.conn.Browser() }

func (b *launched) Screen(ctx context.Context, globs []string, workers bool) error {
	var params fetch.EnableParams
	for _, glob := range globs {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{URLPattern: glob})
	}
	return cdp.WaitAll(ctx, cdp.Post(b.Root(), fetch.Enable, params), b.attach(workers))
}

func (b *launched) NewPartition(ctx context.Context, downloads string) (Partition, error) {
	made, err := cdp.Call(ctx, b.Root(), target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return "", err
	}
	return made.BrowserContextID, b.downloadInto(downloads, made.BrowserContextID).Wait(ctx, nil)
}

func (b *launched) DropPartition(ctx context.Context, id Partition) error {
	_, err := cdp.Call(ctx, b.Root(), target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: id})
	return err
}

func (b *launched) onEvent(event *cdp.Event) {
	switch string(event.Method) {
	case target.AttachedToTarget.Method:
		if attached := cdp.Params[target.EventAttachedToTarget](event); attached.TargetInfo != nil && attached.TargetInfo.Type == "page" {
			b.observer.TabOpened(b.Root().Child(attached.SessionID), attached.TargetInfo)
		} else if attached.TargetInfo != nil {
			b.observer.WorkerStarted(b.Root().Child(attached.SessionID), attached.TargetInfo)
		}
	case fetch.RequestPaused.Method:
		if paused := cdp.Params[fetch.EventRequestPaused](event); paused.Request != nil && b.observer.RequestPaused(paused) {
			cdp.Post(b.Root(), fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
		} else {
			// For this reason alone, a frame keeps the page that it has.
			cdp.Post(b.Root(), fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"})
		}
	case target.DetachedFromTarget.Method:
		b.observer.TabClosed(cdp.Params[struct {
			ID target.ID `json:"targetId"`
		}](event).ID)
	case browser.DownloadWillBegin.Method:
		b.observer.DownloadBegan(cdp.Params[browser.EventDownloadWillBegin](event))
	case browser.DownloadProgress.Method:
		b.observer.DownloadProgressed(cdp.Params[browser.EventDownloadProgress](event))
	}
}

func (b *launched) NewTab(ctx context.Context, where Placing, in Partition) (target.ID, error) {
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: in}
	switch where {
	case InOwnWindow:
		params.NewWindow = new(true)
	case Behind:
		params.Background = new(true)
	}
	created, err := cdp.Call(ctx, b.conn.Browser(), target.CreateTarget, params)
	return created.TargetID, err
}

func (b *launched) CloseTab(ctx context.Context, id target.ID) error {
	_, err := cdp.Call(ctx, b.conn.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: id})
	return err
}

func (b *launched) ShowTab(ctx context.Context, id target.ID) error {
	_, err := cdp.Call(ctx, b.conn.Browser(), target.ActivateTarget, target.ActivateTargetParams{TargetID: id})
	return err
}

func (b *launched) Tabs(ctx context.Context) ([]*target.Info, error) {
	listed, err := cdp.Call(ctx, b.conn.Browser(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
	return listed.TargetInfos, err
}

func (b *launched) Traits() Traits { return b.traits }

func (b *launched) Sessions() int { return b.conn.Sessions() }

func (b *launched) Done() <-chan struct{} { return b.conn.Done() }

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
