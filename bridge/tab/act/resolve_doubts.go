package act

import (
	"context"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file decides whether the best match for a target is good enough to act on now. The caller may have named the
// target without having seen the page, and the page may not have caught up with the previous step.

// timerTimeout is how long an inexact match is held back for a timer of the page, if that is the only sign of work.
const timerTimeout = 2 * time.Second

// targetSearch is one step's search for one target.
type targetSearch struct {
	*run
	step     *step
	named    catalog.Target
	verb     string
	patience patience
	// rejected is an inexact match that has turned out to be no more than a candidate.
	rejected page.Ref
}

// look returns the element to act on. While the page is working, it waits rather than settle for a doubtful match.
func (t *targetSearch) look(ctx context.Context) (page.Ref, error) {
	for {
		began := time.Now()
		found, err := t.Reader.LocateWithDoubts(ctx, t.named, t.verb, t.option())
		isAmbiguous := problem.Is(err, problem.Ambiguous)
		switch {
		case !t.named.Searches() || (err != nil && !isAmbiguous):
			return found.Ref, err
		case t.step.Optional && t.isTooDoubtfulIfOptional(found):
			return page.Ref{}, view.NoMatchError(t.named)
		case !t.mayImprove(ctx, found, isAmbiguous):
			if err != nil {
				return page.Ref{}, err
			}
			return found.Ref, t.vet(ctx, found)
		}
		if err := page.Sleep(ctx, max(2*retryDelay, time.Since(began))); err != nil {
			return page.Ref{}, err
		}
	}
}

// option returns the first option that the step is to select, or "" for any other action.
func (t *targetSearch) option() string {
	switch {
	case t.verb != "select":
		return ""
	case t.step.Text == nil && len(t.step.Options) > 0:
		return t.step.Options[0]
	}
	return t.step.text()
}

// isTooDoubtfulIfOptional reports whether a match counts as absent for an optional step. A dropdown that the page draws
// itself often does not declare that it is one, so select is not asked to suit.
func (t *targetSearch) isTooDoubtfulIfOptional(found view.Located) bool {
	return found.Inexact || found.BehindDialog || (found.Unsuited && t.verb != "select")
}

// mayImprove reports whether it is worth waiting for a better match. That is so while the page is working, if the match
// is doubtful, or if it is left from before the previous step, whose work may yet replace it. A sure match costs no
// call to the page.
func (t *targetSearch) mayImprove(ctx context.Context, found view.Located, isAmbiguous bool) bool {
	isGuess := found.Inexact || found.Unsuited
	isDoubtful := isGuess || isAmbiguous || found.Disabled || found.BehindDialog
	mayBeOutdated := !found.IsNew && (found.Contested || t.mayBeWorking())
	if !isDoubtful && !mayBeOutdated {
		return false
	}
	waited := time.Since(t.patience.began)
	var timerHorizon time.Duration
	if isGuess {
		timerHorizon = min(timerTimeout, t.patience.working) - waited
	}
	return waited < t.patience.working && t.isWorking(ctx, timerHorizon)
}

// vet returns a retryable error if an inexact match is only one of several things that the caller may have meant.
func (t *targetSearch) vet(ctx context.Context, found view.Located) error {
	if found.Ref != t.rejected && t.Reader.IsLikelyMeant(ctx, found, t.named, t.vettedVerb()) {
		return nil
	}
	t.rejected = found.Ref
	return view.NoMatchError(t.named)
}

// vettedVerb returns the search's verb, or "point" for a click that may well be meant for a text or an area.
func (t *targetSearch) vettedVerb() string {
	s := t.step
	isPlainClick := (s.Button == "" || s.Button == "left") && len(s.Offset) == 0 && len(s.Modifiers) == 0
	if t.verb == "click" && !isPlainClick {
		return "point"
	}
	return t.verb
}

// withCandidates adds the other controls that a name may have meant to the refusal of the one that it has matched.
func (r *run) withCandidates(ctx context.Context, s *step, err error) error {
	isRefusedMatch := problem.Is(err, problem.NotEditable) || problem.Is(err, problem.Covered)
	// A drag may have been refused for its destination.
	if !isRefusedMatch || s.Action == "drag" || r.touched || s.Name == "" || s.MarkID != nil || s.Optional {
		return err
	}
	return r.Reader.WithNearest(ctx, err, s.Target, s.Action)
}
