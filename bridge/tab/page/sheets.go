package page

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
)

// supplySheets gives the page script the text of the style sheets that it may not read, because they are from other
// origins (see script/dom/foreignsheets.ts). The text comes from the browser's memory, so no request is made.
func (d *Doc) supplySheets(ctx context.Context) {
	requests := make([]*cdp.Pending, len(d.missingSheets))
	for i, url := range d.missingSheets {
		params := page.GetResourceContentParams{FrameID: d.Frame, URL: url}
		requests[i] = cdp.Post(d.session, page.GetResourceContent, params)
	}
	for i, request := range requests {
		var found struct {
			Content   string `json:"content"`
			IsEncoded bool   `json:"base64Encoded"`
		}
		// Without its text, a sheet only makes views slower.
		var text *string
		if request.Wait(ctx, &found) == nil && !found.IsEncoded && found.Content != "" {
			text = &found.Content
		}
		d.Prepend("learnSheet", d.missingSheets[i], text)
	}
	d.missingSheets = nil
}
