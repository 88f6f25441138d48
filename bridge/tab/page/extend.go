package page

import (
	"context"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

// Extend runs one of Gateway's own scripts in the page script's world. It is for code that few pages ever need.
func (d *Doc) Extend(ctx context.Context, source string) error {
	params := runtime.EvaluateParams{Expression: source + "\n;undefined", UniqueContextID: d.uniqueID}
	_, err := awaitResult[any](ctx, Reply{doc: d, pending: cdp.Post(d.session, runtime.Evaluate, params)})
	return err
}
