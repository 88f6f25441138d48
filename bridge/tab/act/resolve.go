package act

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file is the resolve phase: it finds the element that a step names, and has the page script describe that
// element.

const (
	// readyTimeout is how long a target has to appear on an idle page, and then to become enabled, uncovered and still.
	readyTimeout = 3 * time.Second
	// recipeTimeout is how long a recipe's step waits for its target, and for its outcome. It is longer than
	// readyTimeout because a replay, unlike an agent, does not pause to think between steps.
	recipeTimeout = 10 * time.Second
	// changedTargetDelay is how long a control that differs from a recipe's target must have been the best match before
	// it is accepted. The exact control may still appear in that time.
	changedTargetDelay = 300 * time.Millisecond
	// retryDelay is the pause between two looks at a page that is not ready.
	retryDelay = 25 * time.Millisecond
)

// control is the page script's description of an element. Its fields are documented in script/act/control.ts.
type control struct {
	fieldFacts
	Brief      string         `json:"brief"`
	Role       string         `json:"role"`
	Tag        string         `json:"tag"`
	Name       string         `json:"name"`
	Kind       string         `json:"kind"`
	Type       string         `json:"type"`
	Multiline  bool           `json:"multiline"`
	Multiple   bool           `json:"multiple"`
	MaxLength  int            `json:"maxLength"`
	Disabled   bool           `json:"disabled"`
	ReadOnly   bool           `json:"readOnly"`
	Secret     bool           `json:"secret"`
	SentAs     []string       `json:"sentAs"`
	HearsKeys  bool           `json:"hearsKeys"`
	HearsPress bool           `json:"hearsPress"`
	TakesDrops bool           `json:"takesDrops"`
	Checked    string         `json:"checked"`
	Toggled    string         `json:"toggled"`
	Suggests   bool           `json:"suggests"`
	Submits    bool           `json:"submits"`
	Inner      int            `json:"inner"`
	Boxes      []int          `json:"boxes"`
	Ready      *catalog.Point `json:"ready"`
}

// target is an element that has been found.
type target struct {
	page.Ref
	control
	// point is a point on the element, in the tab's viewport. Aiming sets it.
	point catalog.Point
	// pointGiven is set if the caller named the target by its position, so that aiming must not move the point.
	pointGiven bool
	// offset, if set, fixes the point at that distance from the element's top left corner. Aiming then sets under to the
	// element at that point, which may be the target itself.
	offset *catalog.Point
	under  *target
	// keysOnly is set by aiming if the element is in a canvas's fallback content, where the pointer cannot reach it.
	keysOnly bool
	// soughtSince is when the step began to search for the target. It is zero for a mark or a position.
	soughtSince time.Time
}

// hit returns the element that input at the target's point reaches.
func (t *target) hit() *target { return cmp.Or(t.under, t) }

// place returns the target for a summary, together with its offset.
func (t *target) place() string {
	if t.offset == nil {
		return t.String()
	}
	return fmt.Sprintf("%s at %g,%g", t, t.offset.X, t.offset.Y)
}

// isDrawn reports whether the target is an SVG shape or an image map's area. A point near one may be off it.
func (t *target) isDrawn() bool {
	return slices.Contains([]string{"path", "line", "polyline", "polygon", "circle", "ellipse", "area"}, t.Tag)
}

// String returns the target as a view shows it, with its mark.
func (t *target) String() string { return t.Doc.Render(t.Brief) }

// locate waits for the one element that named describes. The first element that a step locates is its target.
func (r *run) locate(ctx context.Context, s *step, named catalog.Target) (*target, error) {
	find := r.findAsNamed
	if named.ByMeaning() {
		find = r.findByMeaning
	}
	began := time.Now()
	t, err := find(ctx, s, named)
	if err != nil {
		return nil, err
	}
	if named.Searches() {
		t.soughtSince = began
	}
	r.justLocated = t
	t.pointGiven = named.MarkID == nil && !named.Searches()
	if t.pointGiven {
		t.point = catalog.Point{X: *named.X, Y: *named.Y}
	}
	if s.result.Target == nil {
		mark := t.Number()
		s.element = t.Ref
		s.result.MarkID = mark
		s.result.Target = &catalog.StepTarget{
			ID:       mark,
			Role:     t.Role,
			Tag:      t.Tag,
			Name:     t.Name,
			Selector: named.Selector,
		}
	}
	return t, nil
}

// locateAt is locate for a gesture that can aim at an offset inside its target.
func (r *run) locateAt(ctx context.Context, s *step, named catalog.Target, offset catalog.JSONText) (*target, error) {
	t, err := r.locate(ctx, s, named)
	if err != nil {
		return nil, err
	}
	t.offset, err = catalog.ParseOffset(offset)
	return t, err
}

// findAsNamed waits for the element that an agent has named by a mark, a selector, a name or a position.
func (r *run) findAsNamed(ctx context.Context, s *step, named catalog.Target) (*target, error) {
	search := &targetSearch{run: r, step: s, named: named, verb: s.searchVerb(), patience: s.patienceToFind(named)}
	var t *target
	var meaning catalog.Target
	err := r.retryPatiently(ctx, search.patience, func() error {
		ref, err := search.look(ctx)
		if err != nil {
			return err
		}
		r.readAheadOfInput(s, ref)
		t, meaning, err = inspectWithMeaning(ctx, ref, named)
		return err
	})
	s.byMeaning = append(s.byMeaning, meaning)
	if problem.Is(err, problem.NoTarget) && named.Searches() && !s.Optional {
		err = r.Reader.WithNearest(ctx, err, named, search.verb)
	}
	return t, err
}

// searchVerb returns the action for which the step's next target is searched. A drag's second target is for "drop".
func (s *step) searchVerb() string {
	if s.Action == "drag" && len(s.byMeaning) > 0 {
		return "drop"
	}
	return s.Action
}

// findByMeaning waits for the one control that a recipe's target describes. If the control has changed since the recipe
// was made, the step's result says how.
func (r *run) findByMeaning(ctx context.Context, s *step, named catalog.Target) (*target, error) {
	patience := s.patienceToFind(named)
	var t *target
	var firstSeen time.Time
	for {
		began := time.Now()
		ref, changed, err := r.Reader.Recognise(ctx, named, s.Action)
		if err == nil {
			if t == nil || t.Ref != ref {
				firstSeen = began
			}
			t, err = inspect(ctx, ref)
		}
		switch {
		case err != nil:
			isTransient := view.IsRetryable(err) || problem.Is(err, problem.StaleRef)
			if isTransient && !r.isOutOfPatience(ctx, patience) {
				break
			}
			if problem.Is(err, problem.NoTarget) && !s.Optional {
				err = r.Reader.WithNearest(ctx, err, named, s.Action)
			}
			return nil, err
		case changed == nil:
			s.byMeaning = append(s.byMeaning, named)
			return t, nil
		case time.Since(firstSeen) >= changedTargetDelay:
			moved := catalog.Moved{Destination: len(s.byMeaning) > 0, Was: named, Now: *changed}
			s.result.Moved = append(s.result.Moved, moved)
			s.byMeaning = append(s.byMeaning, *changed)
			return t, nil
		}
		// A large page gets as much time for its own work as the search has taken.
		if err := page.Sleep(ctx, max(2*retryDelay, time.Since(began))); err != nil {
			return nil, err
		}
	}
}

// focusedElement finds the element that has the focus, in any frame. The ref's ID is 0 if there is none.
func (r *run) focusedElement(ctx context.Context) (page.Ref, error) {
	return r.Reader.Descend(ctx, func(doc *page.Doc, _ view.Place) (view.Place, error) {
		return page.Read[view.Place](ctx, doc, "focusPlace")
	})
}

// inspect asks the page to describe an element.
func inspect(ctx context.Context, ref page.Ref) (*target, error) {
	about, err := page.Call[control](ctx, ref.Doc, "control", ref.ID)
	return &target{Ref: ref, control: about}, err
}

// inspectWithMeaning is inspect, and also returns the element's description for a recipe. The caller's own target,
// named, serves as the description if it is a point on a drawing, if it is a search for an element that role, name and
// surroundings would not identify, or if the script cannot describe the element.
func inspectWithMeaning(ctx context.Context, ref page.Ref, named catalog.Target) (*target, catalog.Target, error) {
	type sightedControl struct {
		control
		Sight *match.Snapshot `json:"sight"`
	}
	about, err := page.Call[sightedControl](ctx, ref.Doc, "sightedControl", ref.ID)
	t := &target{Ref: ref, control: about.control}
	// On a drawing or a map, only the caller's coordinates say which part of the element is meant.
	isSurface := t.Tag == "canvas" || (t.Name == "" && t.Role == "generic")
	if err != nil || about.Sight == nil || (named.X != nil && isSurface) {
		return t, named, err
	}
	labels, err := view.FrameLabels(ctx, ref.Doc)
	frameLabel := ""
	if len(labels) > 0 {
		frameLabel = labels[0]
	}
	meaning := about.Sight.ToTarget(frameLabel)
	hasLookAlike := meaning.Twin && meaning.Fallback == nil
	isNameless := meaning.Name == "" && meaning.Role == "generic"
	if named.Searches() && (hasLookAlike || isNameless) {
		return t, named, err
	}
	return t, meaning, err
}

// DescribeMark returns the target by which a recipe would name a mark's element.
func DescribeMark(ctx context.Context, reader *view.Reader, mark int) (catalog.Target, error) {
	ref, err := reader.ResolveMark(mark)
	if err != nil {
		return catalog.Target{}, err
	}
	_, meaning, err := inspectWithMeaning(ctx, ref, catalog.Target{})
	return meaning, err
}
