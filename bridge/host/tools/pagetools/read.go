package pagetools

import (
	"context"
	"encoding/json"

	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// observe returns the view of the page, with any of the page's messages that the agent has missed.
func observe(
	ctx context.Context,
	_ tools.Call,
	tab *session.Tab,
	args catalog.ObserveArgs,
) (_ *catalog.View, err error) {
	budget := tools.OrDefault(args.Budget, catalog.DefaultBudget)
	request := view.Request{
		Form:     args.As,
		Limit:    args.Limit,
		Cursor:   string(args.Cursor),
		OnScreen: !tools.OrDefault(args.IncludeOffscreen, true),
	}
	if args.Region != "" {
		request.Region, err = tab.Reader.Locate(ctx, args.RegionTarget(), "read")
		if err != nil {
			return nil, err
		}
	}
	request.Budget = budget - tab.Messages.Room(budget)
	prompts := tab.ReportPrompts()
	if budget > 0 {
		request.Budget = max(request.Budget-len(prompts.Lines()), request.Budget/2)
	}
	reading, lines, err := tab.Reader.Observe(ctx, request)
	if err != nil {
		return nil, err
	}
	reading.Prompts = prompts
	reading.MissedMessages = tab.Messages.Take(reading.Printed(), budget, 0)
	result := &catalog.View{ViewPart: *reading}
	if reading.As == "ax" {
		result.NodeCount = len(lines)
	}
	if reading.As != "som" && reading.As != "components" {
		return result, nil
	}
	// These two forms also list their marks as structured data.
	elements, err := tab.Reader.Describe(ctx, lines)
	if err != nil {
		return nil, err
	}
	marks, err := view.Marks(ctx, elements)
	result.Count = len(marks)
	if reading.As == "som" {
		result.Marks = marks
	} else {
		result.Components = marks
	}
	return result, err
}

func pageState(
	ctx context.Context,
	_ tools.Call,
	tab *session.Tab,
	_ catalog.NoArgs,
) (*catalog.PageStateResult, error) {
	state, err := tab.Reader.State(ctx)
	if err != nil {
		return nil, err
	}
	return &catalog.PageStateResult{State: state}, nil
}

func diff(ctx context.Context, _ tools.Call, tab *session.Tab, args catalog.DiffArgs) (*catalog.Diffed, error) {
	return tab.Reader.Diff(ctx, args.Since)
}

// GetElement returns the details of one element, with its box in the coordinates of the tab's viewport.
func GetElement(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ElementArgs,
) (*catalog.Element, error) {
	maxFieldChars := tools.OrDefault(args.Budget, catalog.DefaultBudget)
	if args.Only == "" {
		// Several long fields share the budget, so each gets a quarter.
		maxFieldChars = (maxFieldChars + 3) / 4
	}
	verb := "read"
	if args.Styles != nil {
		verb = "inspect"
	}
	ref, err := tab.Reader.Locate(ctx, args.Target(), verb)
	var target any = ref.ID
	if problem.Is(err, problem.NotVisible) {
		// A hidden element has details too, and the page script can find it by its selector.
		target = args.Selector
		ref.Doc, err = tab.Top(ctx)
	}
	if err != nil {
		return nil, err
	}
	nth := tools.OrDefault(args.Nth, 0)
	element, err := page.Read[*catalog.Element](ctx, ref.Doc, "details", target, nth, maxFieldChars)
	if err != nil {
		return nil, err
	}
	placement, err := view.PlacementOf(ctx, ref.Doc)
	if err != nil {
		return nil, err
	}
	element.Box = placement.Rect(element.Box)
	element.Only = args.Only
	if args.Styles == nil {
		return element, nil
	}
	element.Styles, err = readStyles(ctx, call, tab, ref.Doc, target, args)
	if err != nil {
		return nil, err
	}
	return element, nil
}

// fingerprint reports how the browser appears to the page.
func fingerprint(ctx context.Context, call tools.Call, tab *session.Tab, _ catalog.NoArgs) (*catalog.Identity, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	profile, err := page.Call[map[string]json.RawMessage](ctx, top, "identity")
	if err != nil {
		return nil, err
	}
	// Both values always encode.
	profile["headless"], _ = json.Marshal(tab.Headless)
	profile["emulated"], _ = json.Marshal(call.Session.Setup().Emulation.Settings())
	return &catalog.Identity{Profile: profile}, nil
}
