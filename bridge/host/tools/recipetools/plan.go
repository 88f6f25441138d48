package recipetools

import (
	"context"
	"encoding/json"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/recipe"
	"gateway/bridge/recipe/replay"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// minViewBudget is the room that the last page keeps in a plan's reply, however much its steps have read.
const minViewBudget = 3000

// plan runs the steps of a call of act as a recipe, and gives one reply for all of them.
func (t *Tools) plan(ctx context.Context, call tools.Call, args catalog.PlanArgs) (*catalog.Acted, error) {
	began := time.Now()
	planned, err := recipeOf(args)
	if err != nil {
		return nil, err
	}
	if err := t.validatePlan(ctx, call, planned); err != nil {
		return nil, err
	}

	steps := newReplaySession(t.Dispatcher, call)
	reply := &replay.Reply{}
	run := &replay.Run{Recipe: planned, Session: steps, Progress: call.Progress, Reply: reply}
	err = run.Do(ctx)
	result := &reply.Acted
	// Even a first step that only waited in vain may have seen the page change.
	if err != nil && !reply.HasBegun() && !problem.Is(err, problem.Timeout) {
		return nil, err
	}
	if args.Quiet && err == nil {
		result.Silence()
	} else {
		result.Quiet = args.Quiet
		result.Stopped = err != nil
		budget := max(minViewBudget, catalog.DefaultBudget-len(result.Text()))
		pending := result.Pending
		result.Follow(t.netEffect(ctx, call, steps.unread, budget))
		result.Pending = pending
	}
	if err == nil && len(args.AwaitConditions) > 0 {
		result.Awaited = &catalog.Awaited{OK: true, Checks: reply.LastWait}
	}
	result.DurationMs = int(time.Since(began).Milliseconds())
	return result, err
}

// recipeOf returns the recipe for a plan. The conditions that the call awaits become its last step.
func recipeOf(args catalog.PlanArgs) (*recipe.Recipe, error) {
	steps, err := args.Parse()
	if err != nil {
		return nil, err
	}
	if len(args.AwaitConditions) > 0 {
		wait, err := json.Marshal(catalog.WaitArgs{Conditions: args.AwaitConditions, TimeoutMs: args.TimeoutMs})
		if err != nil {
			return nil, err
		}
		steps = append(steps, catalog.PlanStep{Tool: catalog.WaitFor.Entry, Name: "wait", Args: wait})
	}
	return recipe.FromPlan(steps)
}

// validatePlan returns the first mistake that would stop a plan half way.
func (t *Tools) validatePlan(ctx context.Context, call tools.Call, planned *recipe.Recipe) (mistake error) {
	v := t.newValidation(ctx, call, planned, true)
	recipe.Walk(planned.Steps, func(step *recipe.Step) {
		if step.Tool == nil || mistake != nil {
			return
		}
		conditions, err := v.step(step, replay.Vars{})
		if err == nil {
			err = v.inBrowser(ctx, conditions)
		}
		if err != nil {
			mistake = planned.InStep(step, err)
		}
	})
	return mistake
}

// netEffect describes the page on which a plan has ended. A plan that has closed its last tab has none.
func (t *Tools) netEffect(ctx context.Context, call tools.Call, unread *act.Unread, budget int) catalog.Effect {
	tab := call.ExistingTab()
	if tab == nil || ctx.Err() != nil {
		return catalog.Effect{}
	}
	describe := func(ctx context.Context, _ tools.Call, tab *session.Tab, _ catalog.NoArgs) (*catalog.Effect, error) {
		return new(tab.Actor.NetEffect(ctx, unread, budget)), nil
	}
	effect, err := tools.OnPage(t.Tabs, describe)(ctx, call, catalog.NoArgs{})
	if effect == nil {
		return catalog.Effect{Notes: []string{"the page could not be read: " + problem.From(err).Message}}
	}
	return *effect
}
