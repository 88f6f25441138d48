package hudtools

import (
	"context"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

type steerArgs struct {
	Action string `json:"action" is:"required" enum:"open new back forward reload close switch accept dismiss"`
	// Text is the address to open, which is optional for a new tab, or else the answer to a prompt.
	Text string `json:"text"`
}

// steer does what a browser's own toolbar and dialog buttons do, and takes the session over for the person. Unlike an
// agent's tools, it waits for nothing, and leaves consent banners alone.
func (t *Tools) steer(ctx context.Context, call tools.Call, args steerArgs) (_ *catalog.Status, err error) {
	var url string
	opensTab := args.Action == "new"
	if opensTab && args.Text != "" {
		args.Action = "open"
	}
	if args.Action == "open" {
		url, err = t.Access.URL(call, args.Text)
		if err != nil {
			return nil, err
		}
	}
	// A take-over passes the waiting prompts to the browser's window, so it comes after an answer to one of them.
	if args.Action == "accept" || args.Action == "dismiss" {
		defer t.Handoff.Hold(ctx, call.Session, catalog.TakenOver)
	} else {
		t.Handoff.Hold(ctx, call.Session, catalog.TakenOver)
	}
	if err := t.Tabs.Restore(ctx, call); err != nil {
		return nil, err
	}
	tab := call.ViewedTab
	if opensTab {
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
		err = answer(ctx, tab, args.Action == "accept", args.Text)
	}
	return &catalog.Status{}, err
}

// answer gives the person's answer to the tab's dialog, or else to its newest prompt.
func answer(ctx context.Context, tab *session.Tab, accept bool, text string) error {
	dialog := tab.Dialog()
	prompt, hasPrompt := tab.NewestPrompt(page.Prompt.IsHeld)
	switch {
	case dialog == nil && hasPrompt && accept:
		return tab.AcceptPrompt(ctx, prompt)
	case dialog == nil && hasPrompt:
		return tab.DismissPrompt(ctx, prompt)
	case dialog != nil && dialog.Type == catalog.PrintDialog && accept:
		// The person may be far from the browser's window, so they get a PDF as an agent does.
		if err := tab.Actor.SavePrintout(ctx); err != nil {
			return err
		}
		accept = false
	}
	params := pagedomain.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}
	_, err := cdp.Call(ctx, tab.Session, pagedomain.HandleJavaScriptDialog, params)
	return err
}
