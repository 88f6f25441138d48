package browser

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
)

// connected implements the methods of Browser that are the same for a launched and an attached browser.
type connected struct {
	conn     *cdp.Conn
	observer Observer
	traits   Traits
}

// handshake subscribes listener to the browser's tabs and downloads, and reads the browser's version.
// If downloadFolder is "", the browser keeps its own download folder.
func (b *connected) handshake(ctx context.Context, downloadFolder string, listener func(*cdp.Event)) error {
	b.Root().Listen(listener)
	versionRequest := cdp.Post(b.Root(), browser.GetVersion, protocol.Empty{})
	if err := cdp.WaitAll(ctx, b.setDownloadFolder(downloadFolder, ""), b.autoAttach(false)); err != nil {
		return err
	}
	var version browser.GetVersionResult
	if err := versionRequest.Wait(ctx, &version); err != nil {
		return err
	}
	b.traits.Product = version.Product
	if strings.Contains(version.UserAgent, "HeadlessChrome") {
		b.traits.Headless = true
	}
	return nil
}

// setDownloadFolder turns on a partition's download events, and has each download saved in folder under its id.
// If folder is "", the browser names and places the files itself.
func (b *connected) setDownloadFolder(folder string, partition Partition) *cdp.Pending {
	params := browser.SetDownloadBehaviorParams{
		Behavior:         "allowAndName",
		DownloadPath:     folder,
		EventsEnabled:    new(true),
		BrowserContextID: partition,
	}
	if folder == "" {
		params.Behavior = "default"
	}
	return cdp.Post(b.Root(), browser.SetDownloadBehavior, params)
}

// autoAttach has the browser attach to every tab, and pause each new tab. If workers is true, the same goes for
// service workers and shared workers.
func (b *connected) autoAttach(workers bool) *cdp.Pending {
	return cdp.Post(b.Root(), target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach:             true,
		WaitForDebuggerOnStart: true,
		Flatten:                new(true),
		Filter: target.Filter{
			{Type: "page"},
			{Type: "service_worker", Exclude: !workers},
			{Type: "shared_worker", Exclude: !workers},
		},
	})
}

// onDownloadEvent passes a download's events to the Observer, and ignores any other event.
func (b *connected) onDownloadEvent(event *cdp.Event) {
	switch string(event.Method) {
	case browser.DownloadWillBegin.Method:
		b.observer.DownloadBegan(cdp.Params[browser.EventDownloadWillBegin](event))
	case browser.DownloadProgress.Method:
		progress := cdp.Params[browser.EventDownloadProgress](event)
		// A remote browser's file cannot be copied, and a launched browser's file need not be.
		if b.traits.Remote || b.traits.Via == "" {
			progress.FilePath = ""
		}
		b.observer.DownloadProgressed(progress)
	}
}

func (b *connected) NewPartition(ctx context.Context, downloadFolder string) (Partition, error) {
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	created, err := cdp.Call(ctx, b.Root(), target.CreateBrowserContext, params)
	if err != nil {
		return "", err
	}
	if b.traits.Remote {
		downloadFolder = ""
	}
	partition := created.BrowserContextID
	return partition, b.setDownloadFolder(downloadFolder, partition).Wait(ctx, nil)
}

func (b *connected) DropPartition(ctx context.Context, partition Partition) error {
	params := target.DisposeBrowserContextParams{BrowserContextID: partition}
	_, err := cdp.Call(ctx, b.Root(), target.DisposeBrowserContext, params)
	return err
}

func (b *connected) NewTab(ctx context.Context, placement Placement, partition Partition) (target.ID, error) {
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: partition}
	switch placement {
	case InOwnWindow:
		params.NewWindow = new(true)
	case Behind:
		params.Background = new(true)
	}
	if !b.traits.Headless {
		// A tab takes the desktop's focus when it opens in front, and whenever it is clicked while in front.
		params.Background = new(true)
		// In the person's browser, further tabs would not follow into a new window, but go to the one last focused.
		if b.traits.Via == catalog.ViaCDP {
			params.NewWindow = nil
		}
	}
	created, err := cdp.Call(ctx, b.Root(), target.CreateTarget, params)
	return created.TargetID, err
}

func (b *connected) CloseTab(ctx context.Context, id target.ID) error {
	_, err := cdp.Call(ctx, b.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: id})
	return err
}

func (b *connected) ShowTab(ctx context.Context, id target.ID) error {
	_, err := cdp.Call(ctx, b.Root(), target.ActivateTarget, target.ActivateTargetParams{TargetID: id})
	return err
}

func (b *connected) Tabs(ctx context.Context) ([]*target.Info, error) {
	params := target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}}
	listed, err := cdp.Call(ctx, b.Root(), target.GetTargets, params)
	return listed.TargetInfos, err
}

func (b *connected) Ping(ctx context.Context, _ Partition) error {
	_, err := cdp.Call(ctx, b.Root(), browser.GetVersion, protocol.Empty{})
	return err
}

func (b *connected) Root() *cdp.Session    { return b.conn.Browser() }
func (b *connected) Traits() Traits        { return b.traits }
func (b *connected) Sessions() int         { return b.conn.Sessions() }
func (b *connected) Done() <-chan struct{} { return b.conn.Done() }
