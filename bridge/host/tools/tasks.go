package tools

import (
	"context"
	"encoding/json"
	"time"

	"gateway/bridge/agent/decide"
	"gateway/bridge/agent/task"
	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	taskShotLimit = 5 * time.Second
	heldPoll      = 100 * time.Millisecond
)

// workplace is a task.Workplace.
type workplace struct {
	tools    Table
	call     Call
	giveBack func()
}

func (w workplace) Name() string { return w.call.Session.Name }

func (w workplace) Call(ctx context.Context, tool *catalog.Entry, args []byte) catalog.Result {
	// While the person has the session, the model would only spend its budget on refusals.
	for w.call.Desk.Held(w.call.Session) != "" && ctx.Err() == nil {
		time.Sleep(heldPoll)
	}
	result, err := w.tools.inner(ctx, w.call, tool, args)
	clean := tool.NewResult()
	if result == nil {
		result = &catalog.Status{}
		clean = &catalog.Status{}
	}
	result.Outcome().Conclude(err)
	result.Outcome().Note(w.call.Session.TakeNotices()...)
	if err := json.Unmarshal(
		w.call.Secrets.Scrubber.ForReply(w.call.Session.Caller, "").JSON(decide.JSON(result)),
		clean,
	); err != nil {
		clean.Outcome().Conclude(err)
	}
	return clean
}

func (w workplace) Report(what, about string) {
	w.call.Desk.Timeline.Add(handoff.Decision, w.call.Session, what, textfmt.Truncate(w.call.clean(about), 500))
}

func (w workplace) Close() {
	defer w.giveBack()
	ctx, cancel := context.WithTimeout(context.Background(), tidyLimit)
	defer cancel()
	w.call.Session.CloseAllTabs(ctx)
	w.call.Session.SaveState()
}

func (c Call) order(text string) (task.Order, error) {
	client, err := c.taskModel()
	return task.Order{
		Text:   c.Secrets.Scrubber.Stored().Text(text),
		Limits: c.Policy.Config().Tasks,
		Model:  client.Ask,
	}, err
}

func (t Table) startTask(ctx context.Context, call Call, args catalog.TaskArgs) (*catalog.TaskState, error) {
	text := args.Task
	if args.Context != "" {
		text += "\n\nValues and preferences to use:\n" + args.Context
	}
	order, err := call.order(text)
	if err == nil && args.URL != "" {
		order.URL, err = call.address(args.URL)
	}
	if err == nil {
		err = call.keepWindow(ctx)
	}
	if err != nil {
		return nil, err
	}
	begun, err := call.Models.Tasks.Start(call.Session.Caller, args.Task, order, func() task.Workplace {
		place := workplace{tools: t, call: call}
		// Its paths come from a model, and its progress is its own.
		place.call.Folders.Typed, place.call.Progress = false, func(string) {}
		place.call.Session, place.giveBack = call.Session.Borrow(false)
		return place
	})
	if err != nil {
		return nil, err
	}
	return awaitTask(ctx, call, begun, args.TaskWait)
}

func messageTask(ctx context.Context, call Call, args catalog.TaskMessageArgs) (*catalog.TaskState, error) {
	order, err := call.order(args.Message)
	if err != nil {
		return nil, err
	}
	found, err := call.Models.Tasks.Find(call.Session.Caller, string(args.ID))
	if err == nil {
		err = found.Tell(order)
	}
	if err != nil {
		return nil, err
	}
	return awaitTask(ctx, call, found, args.TaskWait)
}

func awaitTask(ctx context.Context, call Call, running *task.Task, wait catalog.TaskWait) (*catalog.TaskState, error) {
	seconds := orDefault(wait.TimeoutSeconds, catalog.LongestTaskWait)
	waiting, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer cancel()
	state, err := running.Await(waiting, call.Progress)
	// An interrupt means stop. A client that has only given up waiting can come back to it.
	if ctx.Err() != nil && call.Listening {
		running.Stop()
		state, err = running.Await(waiting, call.Progress)
	}
	if state.State == catalog.TaskRunning {
		state.State, err = catalog.TaskTimedOut, problem.New(problem.Timeout, "the task has not ended in %d s, and is still running", seconds).
			Try("see browser_status %s", state.ID)
	}
	return &catalog.TaskState{Task: state}, err
}

func taskStatus(_ context.Context, call Call, args catalog.TaskRef) (*catalog.TaskStates, error) {
	if args.ID != "" {
		found, err := call.Models.Tasks.Find(call.Session.Caller, string(args.ID))
		if err != nil {
			return nil, err
		}
		return &catalog.TaskStates{Task: found.State()}, nil
	}
	result := &catalog.TaskStates{Tasks: []catalog.Task{}}
	for _, one := range call.Models.Tasks.Of(call.Session.Caller) {
		result.Tasks = append(result.Tasks, one.State())
	}
	if _, err := call.taskModel(); err != nil {
		result.Note(problem.From(err).Text())
	}
	return result, nil
}

func stopTask(_ context.Context, call Call, args catalog.TaskStopArgs) (*catalog.TaskState, error) {
	found, err := call.Models.Tasks.Find(call.Session.Caller, string(args.ID))
	if err != nil {
		return nil, err
	} else if found.Stop(); args.Remove {
		found.Remove()
	}
	return &catalog.TaskState{Task: found.State()}, nil
}

func taskScreenshot(ctx context.Context, call Call, args catalog.TaskRef) (*catalog.Captured, error) {
	if args.ID != "" {
		found, err := call.Models.Tasks.Find(call.Session.Caller, string(args.ID))
		if err != nil {
			return nil, err
		}
		call.Session = found.Place.(workplace).call.Session
	}
	if err := call.Restorer.Resume(ctx, call.Session); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		taskShotLimit,
		problem.New(problem.Timeout, "the tab has given no picture in %v", taskShotLimit).
			Try("try again after its present step"),
	)
	defer cancel()
	return reading(takeScreenshot)(ctx, call, catalog.ScreenshotArgs{Format: "png"})
}

// keepWindow gives the caller a tab before another session borrows a window, since a browser ends with its last one.
func (c Call) keepWindow(ctx context.Context) error {
	if err := c.Restorer.Resume(ctx, c.Session); err != nil || c.Supervisor.Attachment().Via != "" {
		return err
	}
	_, err := c.Session.EnsureActiveTab(ctx)
	return err
}
