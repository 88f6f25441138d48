package act

import (
	"context"
	"errors"
	"math"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// maxReveals limits how often a target is scrolled to get it out from under a sticky bar: to the middle, the bottom
// and the top of the screen, and back to the middle.
const maxReveals = 4

// purpose says what a gesture needs from the point that it aims at.
type purpose string

const (
	// toPress needs an enabled target, and a point that is on no other control inside the target.
	toPress purpose = "press"
	// toPoint needs only a point anywhere on the target.
	toPoint purpose = "point"
	// toDrop is toPoint for the destination of a drag, which is a container's body rather than its label.
	toDrop purpose = "drop"
	// toCarry is toDrop while a button is down. The target may then be covered, as by the dragged element.
	toCarry purpose = "carry"
)

// aimAt waits until the pointer can reach a target, scrolling if necessary, and sets the target's point. After a
// failure, and in a dry run, it scrolls back. A point that the caller gave is used as it is, without waiting.
func (r *run) aimAt(ctx context.Context, s *step, t *target, why purpose) error {
	isFresh := r.justLocated == t
	r.justLocated = nil
	switch {
	case t.pointGiven:
		if t.Disabled && why == toPress {
			return disabledError(t)
		}
	case isFresh && t.Ready != nil && t.offset == nil && (why == toPress || why == toPoint):
		// The page found a good point while it described the element, which saves a call.
		t.point = *t.Ready
	default:
		scrolled, err := r.awaitPoint(ctx, t, why, s.patienceToAim(t))
		if scrolled && (err != nil || r.dryRun) {
			t.restoreScroll()
		}
		if err != nil {
			return err
		}
	}
	if t.offset != nil {
		if err := r.inspectUnderOffset(ctx, s, t, why); err != nil {
			return err
		}
	}
	if aimed := s.result.Target; aimed != nil && aimed.Center == (catalog.Point{}) {
		aimed.Center = catalog.Point{X: math.Round(t.point.X), Y: math.Round(t.point.Y)}
	}
	return nil
}

// inspectUnderOffset finds the element at a target's offset. That element gets the input, and so it is the one that the
// guard expects and that the person's policy is asked about.
func (r *run) inspectUnderOffset(ctx context.Context, s *step, t *target, why purpose) error {
	ref, err := r.elementAt(ctx, t.point)
	if err != nil {
		return err
	}
	previous := t.hit().Ref
	under, err := inspect(ctx, ref)
	if err != nil {
		return err
	}
	t.under = under
	if why != toPress {
		return nil
	}
	if under.Disabled {
		return disabledError(under)
	}
	s.element = ref
	s.authorized = s.authorized && ref == previous
	isOtherControl := ref != t.Ref && under.Name != "" && under.Role != "generic"
	if isOtherControl && ref != previous {
		r.addNote("at that offset is " + under.String())
	}
	return nil
}

func disabledError(t *target) error {
	return problem.New(problem.Disabled, "%s is disabled", t).Try("do what enables it first")
}

// awaitPoint repeats findPoint until it succeeds or the patience is over. It reports whether it has scrolled.
func (r *run) awaitPoint(ctx context.Context, t *target, why purpose, p patience) (scrolled bool, err error) {
	reveals := 0
	err = r.retryPatiently(ctx, p, func() error {
		for {
			err := t.findPoint(ctx, why)
			if !scrollingMayHelp(err) || reveals == maxReveals || t.reveal(ctx, reveals) != nil {
				return err
			}
			reveals++
		}
	})
	return reveals > 0, err
}

// scrollingMayHelp reports whether the page has refused a target for being covered or out of view.
func scrollingMayHelp(err error) bool {
	refusal, ok := errors.AsType[*page.Refusal](err)
	return ok && (refusal.Code == problem.Covered || refusal.Code == problem.NotVisible)
}

// findPoint sets the target's point by hit-testing in the target's document, and then in each enclosing document.
func (t *target) findPoint(ctx context.Context, why purpose) error {
	type aimed struct {
		view.Points
		KeysOnly bool `json:"keysOnly"`
	}
	found, err := page.Call[aimed](ctx, t.Doc, "aim", t.ID, why, t.offset)
	if err != nil {
		return err
	}
	t.keysOnly = found.KeysOnly
	needsPlace := why == toDrop || why == toCarry || t.offset != nil
	if t.keysOnly && needsPlace {
		return noPlaceError(t)
	}
	candidates := found.Points
	for doc, parent := t.Doc, t.Doc.Parent(); parent != nil; doc, parent = parent, parent.Parent() {
		candidates, err = page.Call[view.Points](ctx, parent, "aimThrough", doc.Frame, candidates)
		if err != nil {
			return err
		}
	}
	t.point = candidates.Points[0]
	return nil
}

// reveal scrolls the target into view. Each attempt, counted from 0, puts it in another part of the screen.
func (t *target) reveal(ctx context.Context, attempt int) error {
	if attempt == 0 {
		for doc, parent := t.Doc, t.Doc.Parent(); parent != nil; doc, parent = parent, parent.Parent() {
			if err := parent.Do(ctx, "rememberScrollAround", doc.Frame); err != nil {
				return err
			}
		}
	}
	if err := t.Doc.Do(ctx, "reveal", t.ID, attempt, t.offset); err != nil {
		return err
	}
	// A frame in another process asks its parent to scroll, which takes a moment.
	for parent := t.Doc.Parent(); parent != nil; parent = parent.Parent() {
		if err := parent.Do(ctx, "nextFrame"); err != nil {
			return err
		}
	}
	return nil
}

// restoreScroll undoes reveal, without waiting for the page.
func (t *target) restoreScroll() {
	for doc := t.Doc; doc != nil; doc = doc.Parent() {
		doc.Start("restoreScroll")
	}
}

// Reveal scrolls an element into view, as a screenshot of the element needs.
func Reveal(ctx context.Context, ref page.Ref) error {
	return (&target{Ref: ref}).reveal(ctx, 0)
}
