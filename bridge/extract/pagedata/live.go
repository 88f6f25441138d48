package pagedata

import (
	"context"

	"gateway/bridge/extract/dom"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/script"
)

// Read returns a tab's whole page, including the scripts and hidden elements that dom.Read omits. If withGlobals is
// true, it also returns the global variables that hold app state, as JSON by name, for Sources.
func Read(ctx context.Context, tab *page.Tab, withGlobals bool) (*dom.Page, map[string]string, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, nil, err
	}
	// true includes the content of shadow roots.
	source, err := page.Read[string](ctx, top, "pageHTML", true)
	if err != nil {
		return nil, nil, err
	}
	var globals struct {
		Result struct {
			Value map[string]string `json:"value"`
		} `json:"result"`
	}
	if withGlobals {
		if err := top.CallInPage(script.ReadGlobals).Wait(ctx, &globals); err != nil {
			return nil, nil, err
		}
	}
	p, err := dom.Parse([]byte(source), top.URL())
	return p, globals.Result.Value, err
}
