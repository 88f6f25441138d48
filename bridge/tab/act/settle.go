package act

import (
	"context"
	"slices"
	"strings"

	"gateway/bridge/tab/page"
)

// suggestionKeys are the keys that choose among the suggestions for a text, and so must not come before those.
var suggestionKeys = []string{"enter", "return", "tab", "arrowdown", "arrowup", "down", "up"}

// settleStep lets the page settle after a step's input, and returns the step's error so far. sendErr is returned,
// unless it only says that the input has made the page navigate, close or open a dialog. Otherwise the error is a
// failure that the input has caused: a busy page, a page that the person's limits refuse, or a page that did not load.
func (r *run) settleStep(ctx context.Context, s *step, sendErr error) error {
	hasWorked := sendErr == nil || (s.sent && r.pageMovedOn(sendErr))
	if !hasWorked {
		if r.touched {
			// The reply must still describe what the partial input has changed.
			r.settle(ctx, settleFully)
		}
		return sendErr
	}
	if !r.touched {
		return nil
	}

	mode := s.settleMode()
	// If no script listens to the input, settling is skipped, but only where it would have been brief.
	s.hasNoListeners = s.hasNoListeners && mode.isBrief()
	if !s.hasNoListeners {
		r.settle(ctx, mode)
	}
	if busy := page.BusyCause(ctx); busy != nil {
		return busy
	}
	events := r.activity.Summary()
	if events.Refused != nil {
		return events.Refused
	}
	if events.NewPages == s.start.pagesAtInput {
		return nil
	}
	if events.LoadFailure != "" {
		return loadFailure(r.tab.URL(), events.LoadFailure)
	}
	r.notifyArrival(ctx)
	return nil
}

// settleMode returns how carefully the page is to be settled after the step.
func (s *step) settleMode() settleMode {
	// A key's verify function only notes where the focus has gone, so it proves nothing about the effect.
	verifiesItself := s.verify != nil && s.Action != "press"
	switch {
	case s.isLast:
		return settleFinally
	case verifiesItself && slices.Contains(suggestionKeys, strings.ToLower(s.nextKey)):
		return settleBeforeChoice
	case verifiesItself:
		return settleBriefly
	}
	return settleFully
}

// settle waits for the work that the latest input has started, and records what the page has done.
func (r *run) settle(ctx context.Context, mode settleMode) {
	outcome := awaitQuiet(ctx, liveTab{r}, systemClock{}, mode)
	r.activity.HoldWindow(false)
	r.pending = outcome.pending
	r.tab.NoteSettled(len(r.pending) == 0)
	if outcome.lastPulse != nil {
		r.changes = outcome.lastPulse.Changes
		r.changedElements = outcome.lastPulse.ChangedElements
		r.refusedForm = outcome.lastPulse.RefusedForm
	}
}
