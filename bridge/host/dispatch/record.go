package dispatch

import (
	"cmp"
	"context"
	"encoding/json"

	"gateway/bridge/host/tools"
	"gateway/bridge/recipe/record"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// recordStep adds the call to its session's recording, from which a recipe can be saved. Clicks and typing are not
// added here: the recorder observes those one action at a time.
func (d *Dispatcher) recordStep(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	// A step remembers where it began, and the call may navigate or change tabs.
	startTab := req.ExistingTab()
	startURL := ""
	if startTab != nil {
		startURL = startTab.URL()
	}
	result, err := next(ctx, req)
	if err != nil {
		d.recordFailure(req, err)
	} else if result != nil {
		d.recordSuccess(ctx, req, result, startTab, startURL)
	}
	return result, err
}

// recordFailure notes a failed call as missing from the recipe, if the call may have changed the page before it failed.
func (d *Dispatcher) recordFailure(req *request, err error) {
	if !req.tool.FailsPartway {
		return
	}
	switch code := problem.From(err).Code; code {
	case problem.BadRequest, problem.Forbidden, problem.NotFound, problem.HumanRequired:
		// The call was refused before it did anything.
	default:
		record.Of(req.Session).Add(record.Omission("a call of "+req.tool.Name, "it failed with "+string(code)))
	}
}

func (d *Dispatcher) recordSuccess(
	ctx context.Context,
	req *request,
	result catalog.Result,
	startTab *session.Tab,
	startURL string,
) {
	tool, args, omittedBecause := d.Registry.RecipeStep(req.Call, req.tool, req.args, result)
	if omittedBecause != "" {
		record.Of(req.Session).Add(record.Omission("a call of "+req.tool.Name, omittedBecause))
	}
	if tool.InRecipes == catalog.NotRecorded {
		return
	}
	var refs struct {
		Cursor string `json:"cursor"`
		Ref    *int   `json:"ref"`
		Mark   *int   `json:"mark_id"`
	}
	args, err := tool.Canonical(args)
	if err != nil || json.Unmarshal(args, &refs) != nil {
		return
	}
	if refs.Cursor != "" {
		// The call only fetched a further page of an earlier call's result.
		return
	}
	step := &record.Step{Tool: tool, Args: args, URL: startURL}
	if startTab != nil {
		step.Tab = startTab.ID()
	}
	if navigated, ok := result.(*catalog.Navigated); ok {
		step.Tab = cmp.Or(navigated.TabID, step.Tab)
	}
	if mark := cmp.Or(refs.Ref, refs.Mark); mark != nil && startTab != nil {
		step.At = describeMark(ctx, startTab, *mark)
	}
	record.Of(req.Session).Add(step)
}

// describeMark returns a target by which a later run can find a mark's element again, or nil if the element has gone.
func describeMark(ctx context.Context, tab *session.Tab, mark int) *catalog.Target {
	target, err := tools.WithQueue(ctx, tab, 0, func(ctx context.Context) (*catalog.Target, error) {
		target, err := act.DescribeMark(ctx, tab.Reader, mark)
		return &target, err
	})
	if err != nil {
		return nil
	}
	return target
}
