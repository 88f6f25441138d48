package hudtools

import (
	"context"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/host/tools"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
)

type steerArgs struct {
	Action string `json:"action" is:"required" enum:"open new back forward reload close switch accept dismiss"`
	// Text is the address to open, or the answer to a prompt.
	Text string `json:"text"`
}

// steer does what a browser's own toolbar and dialog buttons do, and takes the session over for the person. Unlike an
// agent's tools, it waits for nothing, and leaves consent banners alone.
func (t *Tools) steer(ctx context.Context, call tools.Call, args steerArgs) (_ *catalog.Status, err error) {
	var url string
	if args.Action == "open" {
		url, err = t.Access.URL(call, args.Text)
		if err != nil {
			return nil, err
		}
	}
	t.Handoff.Hold(ctx, call.Session, catalog.TakenOver)
	if err := t.Tabs.Restore(ctx, call); err != nil {
		return nil, err
	}
	tab := call.ViewedTab
	if args.Action == "new" {
		tab, err = call.Session.OpenTab(ctx)
	} else if tab == nil {
		tab, err = call.Session.EnsureActiveTab(ctx)
	}
	if err != nil {
		return nil, err
	}
	switch args.Action {
	case "open":
		tab.StopScripts(ctx)
		tab.ForgetCrash()
		cdp.Post(tab.Session, pagedomain.Navigate, pagedomain.NavigateParams{URL: url})
	case "back", "forward", "reload":
		tab.StopScripts(ctx)
		tab.ForgetCrash()
		err = act.StartTraversal(ctx, tab.Tab, args.Action)
	case "close":
		err = call.Session.CloseTab(ctx, tab)
	case "switch":
		err = call.Session.SwitchTo(ctx, tab)
	case "accept", "dismiss":
		answer := pagedomain.HandleJavaScriptDialogParams{Accept: args.Action == "accept", PromptText: args.Text}
		_, err = cdp.Call(ctx, tab.Session, pagedomain.HandleJavaScriptDialog, answer)
	}
	return &catalog.Status{}, err
}
