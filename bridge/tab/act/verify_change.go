package act

import (
	"context"
	"slices"

	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

// This file judges a step that has no value to read back, such as a drag, by whether the page has changed. The reply's
// own comparison cannot tell, because that covers all steps of a call together.

// noteViewBefore records the view just before a step's input. The run must have its baseline.
func (r *run) noteViewBefore(ctx context.Context, s *step) (err error) {
	switch {
	case s.start.hasView:
	case s.start.isFirstInput:
		s.start.view = r.before.Lines
	default:
		s.start.view, err = r.currentLines(ctx)
	}
	s.start.hasView = err == nil
	return err
}

// currentLines reads the part of the page that the baseline covers, and the lines that have changed elsewhere.
func (r *run) currentLines(ctx context.Context) ([]view.Line, error) {
	knownGate := r.Reader.Gate()
	now, err := r.Reader.Snapshot(ctx, view.SnapshotOptions{After: true, Screen: r.before.screenOnly})
	if err != nil {
		return nil, err
	}
	// The reply mentions a gate only if its own reading is the first to find that gate.
	if gate := r.Reader.Gate(); gate != nil && knownGate == nil {
		r.addNote(gate.Line())
	}
	return slices.Concat(now.Lines, now.Elsewhere), nil
}

// verifyChange returns the step's errIfUnchanged, unless something has followed from the step.
func (r *run) verifyChange(ctx context.Context, s *step) error {
	if s.errIfUnchanged == nil || !s.start.hasView {
		return nil
	}
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	if r.hasChanged(ctx, s) {
		return nil
	}
	if !s.isLast {
		// Between steps, the page has been settled only briefly.
		r.settle(ctx, settleFully)
		if r.hasChanged(ctx, s) {
			return nil
		}
	}
	return s.errIfUnchanged
}

// hasChanged reports whether a step has changed the view or caused an event. A page that cannot be read has changed.
func (r *run) hasChanged(ctx context.Context, s *step) bool {
	hasHappened := func(event string) bool { return r.happened(s, event) }
	hasEvent := slices.ContainsFunc([]string{catalog.DialogEvent, catalog.DownloadEvent, catalog.TabEvent}, hasHappened)
	hasNavigated := r.activity.Summary().Navigations > s.start.events.Navigations || r.tab.URL() != s.start.url
	hasMessage := r.tab.Messages.Count() > s.start.lastMessage
	if hasEvent || hasNavigated || hasMessage || r.tab.Closed() {
		return true
	}
	now, err := r.currentLines(ctx)
	if err != nil {
		return true
	}
	isUnchanged := view.Compare(s.start.view, now).Empty()
	return !isUnchanged && (s.explainsChange == nil || !s.explainsChange(ctx))
}
