package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"gateway/bridge/recipe/record"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// setsUnsavedState reports whether a call changes cookies, storage, routes or the clipboard, which no recipe keeps.
func setsUnsavedState(tool *catalog.Entry, raw []byte) bool {
	changes := func(args catalog.Entrywise) bool { return args.Value != nil || args.Action == "clear" }
	// The arguments have been decoded once, so they decode.
	switch tool {
	case catalog.Cookies.Entry:
		args, _ := catalog.Cookies.Decode(raw)
		return changes(args.Entrywise)
	case catalog.Storage.Entry:
		args, _ := catalog.Storage.Decode(raw)
		return changes(args.Entrywise)
	case catalog.Clipboard.Entry:
		args, _ := catalog.Clipboard.Decode(raw)
		return args.Text != nil
	case catalog.RouteRequests.Entry:
		args, _ := catalog.RouteRequests.Decode(raw)
		return args.Remove || args.Does() != ""
	}
	return false
}

// traceFailure notes a failed call that may have changed the page before it failed. The actor notes its own steps.
func (c Call) traceFailure(tool *catalog.Entry, err error) {
	code := problem.From(err).Code
	if tool.FailsPartway &&
		!slices.Contains(
			[]problem.Code{problem.BadRequest, problem.Forbidden, problem.NotFound, problem.HumanRequired},
			code,
		) {
		record.Of(c.Session).Add(record.Omission("a call of "+tool.Name, "it failed with "+string(code)))
	}
}

// trace puts a call that has succeeded on its session's trail. before is the tab that it used, and url where that was.
func (c Call) trace(
	ctx context.Context,
	tool *catalog.Entry,
	raw []byte,
	result catalog.Result,
	before *session.Tab,
	url string,
) {
	step := &record.Step{Tool: tool, URL: url}
	if before != nil {
		step.Tab = before.ID()
	}
	switch result := result.(type) {
	case *catalog.Navigated:
		step.Tab = cmp.Or(result.TabID, step.Tab)
	case *catalog.Acted:
		// The actor has added the steps, which leaves the wait after them.
		if result.Awaited != nil {
			args, _ := catalog.Act.Decode(raw) // It has been decoded once.
			step.Tool = catalog.WaitFor.Entry
			raw, _ = json.Marshal(
				catalog.WaitArgs{Conditions: args.AwaitConditions, TimeoutMs: args.TimeoutMs},
			) // They have come from JSON.
		}
	}
	if setsUnsavedState(tool, raw) {
		record.Of(c.Session).Add(record.Omission("a call of "+tool.Name, "its arguments may be credentials"))
	}
	if !record.Keeps(step.Tool) {
		return
	}
	var err error
	var named struct {
		URL    string `json:"url"`
		Cursor string `json:"cursor"`
		Ref    *int   `json:"ref"`
		Mark   *int   `json:"mark_id"`
	}
	step.Args, err = step.Tool.Canonical(raw)
	if err != nil || json.Unmarshal(step.Args, &named) != nil || named.Cursor != "" {
		return
	}
	if whole, err := address(
		named.URL,
		c.Folders.Work,
	); err == nil &&
		(tool == catalog.NavigateTo.Entry || tool == catalog.NewTab.Entry) {
		var args catalog.NavigateArgs
		_ = json.Unmarshal(step.Args, &args) // It has just been written.
		args.URL = whole
		step.Args, _ = json.Marshal(args) // As above.
	}
	if mark := cmp.Or(named.Ref, named.Mark); mark != nil && before != nil {
		step.At, err = inTurn(ctx, before, 0, func(ctx context.Context) (*catalog.Target, error) {
			kept, err := act.Keep(ctx, before.Reader, *mark)
			return &kept, err
		})
		if err != nil {
			step.At = nil
		}
	}
	record.Of(c.Session).Add(step)
}
