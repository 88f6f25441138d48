package browser

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
)

// connected is what every browser on one connection has.
type connected struct {
	conn     *cdp.Conn
	observer Observer
	traits   Traits
}

// greet has downloads written into a folder, unless that is "".
func (b *connected) greet(ctx context.Context, downloads string, listener func(*cdp.Event)) error {
	b.Root().Listen(listener)
	var version browser.GetVersionResult
	asked := cdp.Post(b.Root(), browser.GetVersion, protocol.Empty{})
	err := cdp.WaitAll(ctx, b.downloadInto(downloads, ""), b.attach(false))
	if err == nil {
		err = asked.Wait(ctx, &version)
	}
	b.traits.Product, b.traits.Headless = version.Product, b.traits.Headless ||
		strings.Contains(version.UserAgent, "HeadlessChrome")
	return err
}

func (b *connected) downloadInto(folder string, in Partition) *cdp.Pending {
	params := browser.SetDownloadBehaviorParams{
		Behavior:         "allowAndName",
		DownloadPath:     folder,
		EventsEnabled:    new(true),
		BrowserContextID: in,
	}
	if folder == "" {
		params.Behavior = "default"
	}
	return cdp.Post(b.Root(), browser.SetDownloadBehavior, params)
}

func (b *connected) onDownload(event *cdp.Event) {
	switch string(event.Method) {
	case browser.DownloadWillBegin.Method:
		b.observer.DownloadBegan(cdp.Params[browser.EventDownloadWillBegin](event))
	case browser.DownloadProgress.Method:
		progress := cdp.Params[browser.EventDownloadProgress](event)
		if b.traits.Remote || b.traits.Via == "" {
			progress.FilePath = ""
		}
		b.observer.DownloadProgressed(progress)
	}
}

func (b *connected) NewPartition(ctx context.Context, downloads string) (Partition, error) {
	made, err := cdp.Call(
		ctx,
		b.Root(),
		target.CreateBrowserContext,
		target.CreateBrowserContextParams{DisposeOnDetach: new(true)},
	)
	if err != nil {
		return "", err
	} else if b.traits.Remote {
		downloads = ""
	}
	return made.BrowserContextID, b.downloadInto(downloads, made.BrowserContextID).Wait(ctx, nil)
}

func (b *connected) Ping(ctx context.Context, _ Partition) error {
	_, err := cdp.Call(ctx, b.Root(), browser.GetVersion, protocol.Empty{})
	return err
}

func (b *connected) attach(workers bool) *cdp.Pending {
	filter := target.Filter{
		{Type: "page"},
		{Type: "service_worker", Exclude: !workers},
		{Type: "shared_worker", Exclude: !workers},
	}
	return cdp.Post(
		b.Root(),
		target.SetAutoAttach,
		target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter},
	)
}

func (b *connected) Root() *cdp.Session { return b.conn.Browser() }

func (b *connected) DropPartition(ctx context.Context, id Partition) error {
	_, err := cdp.Call(
		ctx,
		b.Root(),
		target.DisposeBrowserContext,
		target.DisposeBrowserContextParams{BrowserContextID: id},
	)
	return err
}

func (b *connected) NewTab(ctx context.Context, where Placement, in Partition) (target.ID, error) {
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

func (b *connected) CloseTab(ctx context.Context, id target.ID) error {
	_, err := cdp.Call(ctx, b.conn.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: id})
	return err
}

func (b *connected) ShowTab(ctx context.Context, id target.ID) error {
	_, err := cdp.Call(ctx, b.conn.Browser(), target.ActivateTarget, target.ActivateTargetParams{TargetID: id})
	return err
}

func (b *connected) Tabs(ctx context.Context) ([]*target.Info, error) {
	listed, err := cdp.Call(
		ctx,
		b.conn.Browser(),
		target.GetTargets,
		target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}},
	)
	return listed.TargetInfos, err
}

func (b *connected) Traits() Traits { return b.traits }

func (b *connected) Sessions() int { return b.conn.Sessions() }

func (b *connected) Done() <-chan struct{} { return b.conn.Done() }
