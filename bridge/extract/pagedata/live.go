package pagedata

import (
	"context"

	"gateway/bridge/extract/dom"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/script"
)

// Read takes a tab's page with what does not show in it, and if asked the globals for Sources.
func Read(ctx context.Context, tab *page.Tab, withGlobals bool) (*dom.Page, map[string]string, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, nil, err
	}
	source, err := page.Read[string](ctx, top, "pageHTML", true)
	var globals struct {
		Result struct {
			Value map[string]string `json:"value"`
		} `json:"result"`
	}
	if err == nil && withGlobals {
		err = top.CallInPage(script.ReadGlobals).Wait(ctx, &globals)
	}
	if err != nil {
		return nil, nil, err
	}
	p, err := dom.Parse([]byte(source), top.URL())
	return p, globals.Result.Value, err
}
