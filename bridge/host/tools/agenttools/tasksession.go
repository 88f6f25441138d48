package agenttools

import (
	"context"
	"encoding/json"
	"time"

	"gateway/bridge/agent/decide"
	"gateway/bridge/host/tools"
	"gateway/bridge/person/handoff"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	holdPollInterval = 100 * time.Millisecond
	cleanUpTimeout   = 10 * time.Second
)

// taskSession is the temporary session in which a task's language model calls tools. It is a task.Session.
type taskSession struct {
	*Tools
	call     tools.Call
	giveBack func()
}

func (t *Tools) newTaskSession(call tools.Call) taskSession {
	// The task's paths come from a model and not from the person, and the task reports its own progress.
	call.Folders.Typed = false
	call.Progress = func(string) {}
	var giveBack func()
	call.Session, giveBack = call.Session.Borrow(false)
	return taskSession{Tools: t, call: call, giveBack: giveBack}
}

// Name returns the session's name.
func (s taskSession) Name() string { return s.call.Session.Name }

// Call runs a tool for the model. The result has the session's notices and any error, and its secrets are redacted.
func (s taskSession) Call(ctx context.Context, tool *catalog.Entry, args []byte) catalog.Result {
	// Wait while the person has the session, or the model would spend its budget on refusals.
	for s.Handoff.HoldMode(s.call.Session) != "" && ctx.Err() == nil {
		time.Sleep(holdPollInterval)
	}
	// The model has not read what the task's caller has, and forgets its own older views.
	result, err := s.Dispatcher.Dispatch(view.WithoutReceipt(ctx), s.call, tool, args)
	redacted := tool.NewResult()
	if result == nil {
		result = &catalog.Status{}
		redacted = &catalog.Status{}
	}
	result.Outcome().SetError(err)
	result.Outcome().Note(s.call.Session.TakeNotices()...)
	data := s.Redactor.ForReply(s.call.Session.Caller, "").JSON(decide.JSON(result))
	if err := json.Unmarshal(data, redacted); err != nil {
		redacted.Outcome().SetError(err)
	}
	return redacted
}

// Report adds an event of the task to the timeline.
func (s taskSession) Report(title, detail string) {
	detail = textfmt.Truncate(s.Redactor.Text(detail), maxSummaryChars)
	s.Handoff.Timeline.Add(handoff.Decision, s.call.Session, title, detail)
}

// Close closes the session's tabs, and frees the session for other work.
func (s taskSession) Close() {
	defer s.giveBack()
	ctx, cancel := context.WithTimeout(context.Background(), cleanUpTimeout)
	defer cancel()
	s.call.Session.CloseAllTabs(ctx)
	s.call.Session.SaveState()
}
