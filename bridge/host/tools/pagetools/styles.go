package pagetools

import (
	"context"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/style"
	"gateway/libs/catalog"
)

// readStyles returns the styles of an element. target is the element's ref in doc, or the selector of a hidden element.
func readStyles(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	doc *page.Doc,
	target any,
	args catalog.ElementArgs,
) (_ *catalog.Styles, err error) {
	defer doc.Release()
	var element runtime.RemoteObjectID
	if _, isHidden := target.(string); isHidden {
		element, err = doc.Element(ctx, "hiddenElement", target, tools.OrDefault(args.Nth, 0))
	} else {
		element, err = doc.Element(ctx, "element", target)
	}
	if err != nil {
		return nil, err
	}
	resolver := tools.NewSourceResolver(call, tab)
	defer resolver.Close()
	fetch := func(ctx context.Context, url string) ([]byte, error) { return tools.FetchSource(ctx, call, url) }
	return style.Read(ctx, doc.Session(), element, args.Styles, style.Sources{Resolver: resolver, Fetch: fetch})
}
