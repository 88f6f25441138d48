package task

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gateway/bridge/model/llm"
	"gateway/libs/catalog"
	"gateway/libs/delimit"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// shift is the work on a task's latest order.
type shift struct {
	Order
	steps, tokens int
}

func (t *Task) work(ctx context.Context, ended chan struct{}) {
	defer close(ended)
	var now shift
	for finished := false; !finished; {
		answer, err := t.turn(ctx, &now)
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		t.change(func() {
			// A message that has come meanwhile may change the answer.
			finished = err != nil || answer != "" && len(t.inbox) == 0
			if finished {
				t.finish(answer, err, now.Limits.Idle.Duration)
			}
		})
	}
}

// finish runs with the board locked.
func (t *Task) finish(answer string, err error, idle time.Duration) {
	t.halt(nil)
	t.state.State, t.failure, t.idleSince = catalog.TaskComplete, err, time.Now()
	switch {
	case errors.Is(err, errStopped):
		t.state.State = catalog.TaskStopped
	case err != nil:
		t.state.State, t.state.Failure = catalog.TaskFailed, problem.From(err).Error()
	default:
		t.state.Answer = answer
	}
	t.Place.Report("task "+t.state.ID+": "+t.state.State, t.state.Answer+t.state.Failure)
	if since := t.idleSince; idle > 0 {
		t.expiry = time.AfterFunc(idle, func() { t.expire(since) })
	}
}

// turn reads what has come, asks the model once, and makes its calls. With none, it returns the model's answer.
func (t *Task) turn(ctx context.Context, now *shift) (answer string, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the task failed: %v", fault)
		}
	}()
	var orders []Order
	t.change(func() { orders, t.inbox = t.inbox, nil })
	for _, order := range orders {
		*now, t.turns = shift{Order: order}, append(t.turns, &llm.Turn{Text: order.Text})
		t.Place.Report("task "+t.State().ID, textfmt.Truncate(t.State().Task, 500))
		if order.URL != "" {
			if err := t.open(ctx, order.URL); err != nil {
				return "", err
			}
		}
	}
	const goOn = "browser_message gives it the same again; the person can raise tasks.%s in config.toml"
	if now.tokens >= now.Limits.MaxTokens {
		return "", problem.New(problem.OverBudget, "the task has used %d tokens, and its budget is %d", now.tokens, now.Limits.MaxTokens).
			Try(goOn, "max_tokens")
	}
	dropOld(t.turns)
	reply, err := now.Model(ctx, llm.Request{System: briefing(), Turns: t.turns, Tools: offered()})
	now.tokens += reply.Tokens
	t.change(func() { t.state.Tokens += reply.Tokens })
	if err != nil {
		return "", err
	}
	t.turns = append(t.turns, &reply.Turn)
	// Each call must have a result, also if the task ends before it.
	for _, call := range reply.Calls {
		call.Result = "not done: the task was halted, or an earlier call has failed"
		call.Failed = true
		if !json.Valid(call.Args) || !strings.HasPrefix(strings.TrimSpace(string(call.Args)), "{") {
			call.Args = json.RawMessage("{}")
			call.Malformed = true
		}
	}
	for _, call := range reply.Calls {
		now.steps++
		if now.steps > now.Limits.MaxSteps {
			return "", problem.New(problem.OverBudget, "the task has used its %s", textfmt.Count(now.Limits.MaxSteps, "step")).
				Try(goOn, "max_steps")
		} else if ctx.Err() != nil || t.call(ctx, call) != nil {
			break
		}
	}
	if len(reply.Calls) > 0 {
		return "", nil
	}
	return strings.TrimSpace(reply.Text), nil
}

// open shows the model its first page, as if it had asked for it.
func (t *Task) open(ctx context.Context, url string) error {
	args, _ := json.Marshal(catalog.NavigateArgs{URL: url}) // Strings always encode.
	call := &llm.Call{ID: "call_start", Name: catalog.NavigateTo.Name, Args: args}
	t.turns = append(t.turns, &llm.Turn{FromModel: true, Calls: []*llm.Call{call}})
	if failure := t.call(ctx, call); failure != nil {
		return failure
	}
	return nil
}

func (t *Task) call(ctx context.Context, call *llm.Call) *problem.Error {
	tool, args, err := resolve(call)
	var result catalog.Result = &catalog.Status{}
	name := textfmt.Truncate(call.Name, 60)
	if err != nil {
		result.Outcome().Conclude(err)
	} else {
		name, result = tool.Name, t.Place.Call(ctx, tool, args)
	}
	failure := result.Outcome().Error
	call.Result, call.Failed, call.View = textfmt.Truncate(
		delimit.Reply(result),
		longestResult,
	), failure != nil, catalog.IsReading(
		result,
	)
	said, _, _ := strings.Cut(result.Text(), "\n")
	if failure != nil {
		said = failure.Error()
	}
	t.change(func() {
		t.state.TotalSteps++
		recent := t.state.RecentSteps
		t.state.RecentSteps = append(
			slices.Clone(recent[max(0, len(recent)+1-recentSteps):]),
			fmt.Sprintf("%d %s: %s", t.state.TotalSteps, name, textfmt.Truncate(said, 160)),
		)
	})
	return failure
}
