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

// usage is the latest message to a task, and how much of that message's budgets has been spent.
type usage struct {
	Message
	steps, tokens int
}

// run takes turns until the model answers, the task fails or it is stopped. It closes ended when it returns.
func (t *Task) run(ctx context.Context, ended chan struct{}) {
	defer close(ended)
	var current usage
	for finished := false; !finished; {
		answer, err := t.turn(ctx, &current)
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		t.update(func() {
			// An answer is not final if a message has arrived meanwhile.
			finished = err != nil || (answer != "" && len(t.inbox) == 0)
			if finished {
				t.finish(answer, err, current.Limits.Idle.Duration)
			}
		})
	}
}

// finish records the end of a run, and schedules the task's removal after idleTimeout, unless that is 0. The registry
// must be locked.
func (t *Task) finish(answer string, err error, idleTimeout time.Duration) {
	t.cancel(nil)
	t.failure = err
	t.idleSince = time.Now()
	switch {
	case errors.Is(err, errStopped):
		t.state.State = catalog.TaskStopped
	case err != nil:
		t.state.State = catalog.TaskFailed
		t.state.Failure = problem.From(err).Error()
	default:
		t.state.State = catalog.TaskComplete
		t.state.Answer = answer
	}
	t.Session.Report("task "+t.state.ID+": "+t.state.State, t.state.Answer+t.state.Failure)
	if idleTimeout > 0 {
		since := t.idleSince
		t.expiry = time.AfterFunc(idleTimeout, func() { t.expire(since) })
	}
}

// overBudgetHint takes the name of the setting that was exceeded.
const overBudgetHint = "browser_message continues it with a fresh budget; the person can raise tasks.%s in config.toml"

// turn reads the inbox, asks the model once, and runs the tools that the model calls. If the model calls no tool, turn
// returns the model's answer.
func (t *Task) turn(ctx context.Context, current *usage) (answer string, err error) {
	// A run has its own goroutine, so a panic would otherwise end the host.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the task failed: %v", fault)
		}
	}()
	if err := t.readInbox(ctx, current); err != nil {
		return "", err
	}
	if current.tokens >= current.Limits.MaxTokens {
		const format = "the task has used %d tokens, and its budget is %d"
		return "", problem.New(problem.OverBudget, format, current.tokens, current.Limits.MaxTokens).
			Try(overBudgetHint, "max_tokens")
	}
	reply, err := t.ask(ctx, current.Model)
	current.tokens += reply.Tokens
	t.update(func() { t.state.Tokens += reply.Tokens })
	if err != nil {
		return "", err
	}
	t.turns = append(t.turns, &reply.Turn)
	if len(reply.Calls) > 0 {
		return "", t.runCalls(ctx, reply.Calls, current)
	}
	return strings.TrimSpace(reply.Text), nil
}

// ask returns the model's next turn. No API says whether a model takes images, so a request with new images that the
// server refuses is sent again without them. Otherwise every later request would fail too.
func (t *Task) ask(ctx context.Context, model Model) (llm.Reply, error) {
	dropOldResults(t.turns)
	request := llm.Request{System: systemPrompt(), Turns: t.turns, Tools: toolDefinitions()}
	reply, err := model(ctx, request)
	if llm.IsRejection(err) && dropUnreadImages(t.turns) {
		return model(ctx, request)
	}
	return reply, err
}

// readInbox adds the waiting messages to the conversation. Each message resets the budgets.
func (t *Task) readInbox(ctx context.Context, current *usage) error {
	var messages []Message
	t.update(func() {
		messages = t.inbox
		t.inbox = nil
	})
	for _, message := range messages {
		*current = usage{Message: message}
		if !message.Limits.IsSameModel(t.service) {
			handOver(t.turns)
			t.service = message.Limits.Service
		}
		turn := &llm.Turn{Text: message.Text}
		t.turns = append(t.turns, turn)
		t.Session.Report("task "+t.State().ID, textfmt.Truncate(t.State().Task, 500))
		if message.URL != "" {
			if err := t.open(ctx, turn, message.URL); err != nil {
				return err
			}
		}
	}
	return nil
}

// runCalls runs a reply's tool calls in order, and skips those after the first failure. The model sees that failure in
// its next turn, so runCalls itself fails only if the step budget runs out or ctx ends.
func (t *Task) runCalls(ctx context.Context, calls []*llm.Call, current *usage) error {
	// The models' APIs require valid arguments and a result for every call, even one that is never run.
	for _, call := range calls {
		call.Result = "not done: the task was halted, or an earlier call has failed"
		call.Failed = true
		isObject := json.Valid(call.Args) && strings.HasPrefix(strings.TrimSpace(string(call.Args)), "{")
		if !isObject {
			call.Args = json.RawMessage("{}")
			call.Malformed = true
		}
	}
	for _, call := range calls {
		current.steps++
		if current.steps > current.Limits.MaxSteps {
			budget := textfmt.Count(current.Limits.MaxSteps, "step")
			return problem.New(problem.OverBudget, "the task has used its %s", budget).Try(overBudgetHint, "max_steps")
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if failure := t.call(ctx, call); failure != nil {
			return nil //nolint:nilerr // The failure is in the call's result, for the model to handle.
		}
	}
	return nil
}

// open navigates to a message's URL, and adds that call to the message's turn.
func (t *Task) open(ctx context.Context, turn *llm.Turn, url string) error {
	args, _ := json.Marshal(catalog.NavigateArgs{URL: url}) // Strings always encode.
	call := &llm.Call{Name: catalog.NavigateTo.Name, Args: args}
	turn.Calls = append(turn.Calls, call)
	if failure := t.call(ctx, call); failure != nil {
		return failure
	}
	return nil
}

// call runs one tool call, stores the result in it, and records the step. It returns the tool's failure, or nil.
func (t *Task) call(ctx context.Context, call *llm.Call) *problem.Error {
	tool, args, err := resolve(call)
	var result catalog.Result = &catalog.Status{}
	name := textfmt.Truncate(call.Name, 60)
	if err != nil {
		result.Outcome().SetError(err)
	} else {
		name = tool.Name
		result = t.Session.Call(ctx, tool, args)
	}
	failure := result.Outcome().Error
	call.Result = textfmt.Truncate(delimit.Reply(result), maxResultLength)
	call.Failed = failure != nil
	call.View = catalog.HasContent(result)
	attachImages(call, result)

	summary, _, _ := strings.Cut(result.Text(), "\n")
	if failure != nil {
		summary = failure.Error()
	}
	t.recordStep(name, summary)
	return failure
}

// recordStep counts a step, and adds it to the task's recent steps.
func (t *Task) recordStep(tool, summary string) {
	t.update(func() {
		t.state.TotalSteps++
		line := fmt.Sprintf("%d %s: %s", t.state.TotalSteps, tool, textfmt.Truncate(summary, 160))
		// The slice is cloned because copies of the state that have been returned share it.
		excess := max(0, len(t.state.RecentSteps)+1-maxRecentSteps)
		t.state.RecentSteps = append(slices.Clone(t.state.RecentSteps[excess:]), line)
	})
}
