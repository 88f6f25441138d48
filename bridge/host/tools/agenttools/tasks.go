package agenttools

import (
	"context"
	"time"

	"gateway/bridge/agent/task"
	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/pagetools"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const taskScreenshotTimeout = 5 * time.Second

// newMessage prepares an instruction for a task's model, with the current model and limits, and without stored secrets.
func (t *Tools) newMessage(text string) (task.Message, error) {
	client, err := t.Backends.taskModel()
	if err != nil {
		return task.Message{}, err
	}
	return task.Message{Text: t.Redactor.Stored().Text(text), Limits: t.Policy.Config().Tasks, Model: client.Ask}, nil
}

func (t *Tools) startTask(ctx context.Context, call tools.Call, args catalog.TaskArgs) (*catalog.TaskState, error) {
	text := args.Task
	if args.Context != "" {
		text += "\n\nValues and preferences to use:\n" + args.Context
	}
	message, err := t.newMessage(text)
	if err != nil {
		return nil, err
	}
	if args.URL != "" {
		message.URL, err = t.Access.URL(call, args.URL)
		if err != nil {
			return nil, err
		}
	}
	if err := t.Tabs.KeepBrowserOpen(ctx, call); err != nil {
		return nil, err
	}
	openSession := func() task.Session { return t.newTaskSession(call) }
	started, err := t.Tasks.Start(call.Session.Caller, args.Task, message, openSession)
	if err != nil {
		return nil, err
	}
	return awaitTask(ctx, call, started, args.TaskWait)
}

// messageTask gives a task a further instruction.
func (t *Tools) messageTask(
	ctx context.Context,
	call tools.Call,
	args catalog.TaskMessageArgs,
) (*catalog.TaskState, error) {
	message, err := t.newMessage(args.Message)
	if err != nil {
		return nil, err
	}
	found, err := t.Tasks.Find(call.Session.Caller, string(args.ID))
	if err != nil {
		return nil, err
	}
	if err := found.Send(message); err != nil {
		return nil, err
	}
	return awaitTask(ctx, call, found, args.TaskWait)
}

// awaitTask waits for a task to end. The task goes on if the wait times out.
func awaitTask(
	ctx context.Context,
	call tools.Call,
	running *task.Task,
	args catalog.TaskWait,
) (*catalog.TaskState, error) {
	seconds := tools.OrDefault(args.TimeoutSeconds, catalog.MaxTaskWaitSeconds)
	waitCtx, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer cancel()
	state, err := running.Await(waitCtx, call.Progress)
	// An interrupt from a command means stop. Any other client has only given up waiting, and can come back to the
	// task.
	if ctx.Err() != nil && call.Listening {
		running.Stop()
		state, err = running.Await(waitCtx, call.Progress)
	}
	if state.State == catalog.TaskRunning {
		state.State = catalog.TaskTimedOut
		err = problem.New(problem.Timeout, "the task has not ended in %d s, and is still running", seconds).
			Try("see browser_status %s", state.ID)
	}
	return &catalog.TaskState{Task: state}, err
}

// taskStatus reports on one task, or without an ID on all of the session's tasks.
func (t *Tools) taskStatus(_ context.Context, call tools.Call, args catalog.TaskRef) (*catalog.TaskStates, error) {
	if args.ID != "" {
		found, err := t.Tasks.Find(call.Session.Caller, string(args.ID))
		if err != nil {
			return nil, err
		}
		return &catalog.TaskStates{Task: found.State()}, nil
	}
	result := &catalog.TaskStates{Tasks: []catalog.Task{}}
	for _, found := range t.Tasks.List(call.Session.Caller) {
		result.Tasks = append(result.Tasks, found.State())
	}
	if _, err := t.Backends.taskModel(); err != nil {
		result.Note(problem.From(err).Text())
	}
	return result, nil
}

func (t *Tools) stopTask(_ context.Context, call tools.Call, args catalog.TaskStopArgs) (*catalog.TaskState, error) {
	found, err := t.Tasks.Find(call.Session.Caller, string(args.ID))
	if err != nil {
		return nil, err
	}
	found.Stop()
	if args.Remove {
		found.Remove()
	}
	return &catalog.TaskState{Task: found.State()}, nil
}

// taskScreenshot takes a picture of a task's tab, or without an ID of the caller's own tab.
func (t *Tools) taskScreenshot(ctx context.Context, call tools.Call, args catalog.TaskRef) (*catalog.Captured, error) {
	if args.ID != "" {
		found, err := t.Tasks.Find(call.Session.Caller, string(args.ID))
		if err != nil {
			return nil, err
		}
		call.Session = found.Session.(taskSession).call.Session
	}
	if err := t.Tabs.Restore(ctx, call); err != nil {
		return nil, err
	}
	timedOut := problem.New(problem.Timeout, "the tab has given no picture in %v", taskScreenshotTimeout).
		Try("try again after the task's current step")
	ctx, cancel := context.WithTimeoutCause(ctx, taskScreenshotTimeout, timedOut)
	defer cancel()
	return tools.ReadingPage(t.Tabs, pagetools.SaveScreenshot)(ctx, call, catalog.ScreenshotArgs{Format: "png"})
}
