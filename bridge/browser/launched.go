package browser

import (
	"context"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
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
	err := cdp.WaitAll(ctx,
		cdp.Post(root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allowAndName", DownloadPath: b.downloads, EventsEnabled: new(true)}),
		cdp.Post(root, target.SetAutoAttach, target.SetAutoAttachParams{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
		}),
	)
	if err == nil {
		err = asked.Wait(ctx, &version)
	}
	b.traits.Product = version.Product
	return err
}

func (b *launched) onEvent(event *cdp.Event) {
	switch string(event.Method) {
	case target.AttachedToTarget.Method:
		if attached := cdp.Params[target.EventAttachedToTarget](event); attached.TargetInfo != nil {
			b.observer.TabOpened(b.conn.Browser().Child(attached.SessionID), attached.TargetInfo)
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

func (b *launched) NewTab(ctx context.Context, where Placing) (target.ID, error) {
	params := target.CreateTargetParams{URL: "about:blank"}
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
