package page

import (
	"context"

	networkdomain "github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
)

// noteSheetRequest remembers under which ID the browser keeps a style sheet's text. The caller has locked the tab.
func (t *Tab) noteSheetRequest(params networkParams) {
	if params.Type != "Stylesheet" {
		return
	}
	if len(t.network.sheetRequests) >= maxTrackedRequests {
		clear(t.network.sheetRequests)
	}
	t.network.sheetRequests[params.Request.URL] = params.ID
}

// supplySheets gives the page script the text of the style sheets that it may not read, because they are from other
// origins (see script/dom/foreignsheets.ts). The text comes from the browser's buffer of responses, and
// not from Page.getResourceContent, which requests a sheet again if it may not be cached.
func (d *Doc) supplySheets(ctx context.Context) {
	requests := make([]*cdp.Pending, len(d.missingSheets))
	for i, url := range d.missingSheets {
		id := locked(d.Tab, func() string { return d.Tab.network.sheetRequests[url] })
		params := networkdomain.GetResponseBodyParams{RequestID: networkdomain.RequestID(id)}
		requests[i] = cdp.Post(d.session, networkdomain.GetResponseBody, params)
	}
	for i, request := range requests {
		var found struct {
			Content   string `json:"body"`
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
