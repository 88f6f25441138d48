package recipetools

import (
	"context"

	"gateway/bridge/host/tools"
	"gateway/bridge/recipe/replay"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
)

// replaySession is the replay.Session through which a run makes its steps' calls.
type replaySession struct {
	dispatcher tools.Dispatcher
	call       tools.Call
	// unread collects the effect of the calls whose replies the caller does not get.
	unread *act.Unread
	// tracer is nil unless the run may leave a trace.
	tracer *tracer
}

func newReplaySession(dispatcher tools.Dispatcher, call tools.Call) replaySession {
	s := replaySession{dispatcher: dispatcher, call: call, unread: &act.Unread{}}
	s.notePageRead()
	return s
}

// notePageRead records that the caller knows the current page as it is now.
func (s replaySession) notePageRead() {
	if tab := s.call.ExistingTab(); tab != nil {
		s.unread.BeginIn(tab.Tab)
	}
}

// Call implements replay.Session.
func (s replaySession) Call(ctx context.Context, step replay.Call) (catalog.Result, error) {
	call := s.call
	if step.FromPage {
		// Text from a page must not count as typed by the person.
		call.Folders.Typed = false
	}
	if step.Unread {
		ctx = act.WithUnread(ctx, s.unread)
	}
	// A step that has several actions of its own is one step of the trace, and its reply is read.
	if s.tracer != nil && step.Unread {
		ctx = act.WithBetweenSteps(ctx, s.tracer.betweenSteps)
	}
	result, err := s.dispatcher.Dispatch(ctx, call, step.Tool, step.Args)
	if err == nil && showsWholePage(step) {
		s.notePageRead()
	}
	return result, err
}

// showsWholePage reports whether a call gives the caller the view that a plan would otherwise end with.
func showsWholePage(step replay.Call) bool {
	if step.Tool != catalog.Observe.Entry {
		return false
	}
	args, err := catalog.Observe.Decode(step.Args)
	return err == nil && args.Region == "" && args.Cursor == ""
}

// Tabs implements replay.Session.
func (s replaySession) Tabs() (all []string, current string) {
	all, _ = s.call.Session.TabIDs()
	if tab := s.call.ExistingTab(); tab != nil {
		current = tab.ID()
	}
	return all, current
}
