package hudtools

import (
	"cmp"
	"context"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/pagetools"
	"gateway/bridge/session"
	"gateway/bridge/tab/screenshot"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const highlightDuration = 1500 * time.Millisecond

// marksOnScreen returns the marks that the HUD draws over its picture of a tab. It never makes an agent's call wait for
// long: it fails if the tab's queue is taken, and it gives the page only a second.
func marksOnScreen(ctx context.Context, call tools.Call, _ catalog.NoArgs) (*catalog.Found, error) {
	tab := cmp.Or(call.ViewedTab, call.Session.ActiveTab())
	if tab == nil {
		return &catalog.Found{}, nil
	}
	release, ok := tab.TryEnqueue()
	if !ok {
		return nil, problem.New(problem.PageBusy, "the agent is working on this tab")
	}
	defer release()
	ctx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, time.Second)
	defer cancel()
	marks, err := screenshot.MarksOnScreen(ctx, tab.Reader)
	return &catalog.Found{Marks: marks}, err
}

// inspect returns an element's details, and highlights the element on the page for a moment.
func inspect(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ElementArgs,
) (*catalog.Element, error) {
	element, err := pagetools.GetElement(ctx, call, tab, args)
	if err != nil {
		return nil, err
	}
	box := element.Box
	tab.Session.Start("DOM.enable", struct{}{})
	tab.Session.Start("Overlay.enable", struct{}{})
	tab.Session.Start("Overlay.highlightRect", map[string]any{
		"x":      int(box.X),
		"y":      int(box.Y),
		"width":  int(box.Width),
		"height": int(box.Height),
		"color":  map[string]float64{"r": 10, "g": 117, "b": 104, "a": 0.4},
	})
	time.AfterFunc(highlightDuration, func() { tab.Session.Start("Overlay.disable", struct{}{}) })
	return element, nil
}
