package act

import (
	"context"
	"errors"
	"math"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// readyLimit is how long a target has to become shown, enabled, uncovered and still.
	readyLimit = 3 * time.Second
	retryDelay = 25 * time.Millisecond
	// To the middle, the bottom and the top of the screen, and back to the middle.
	mostReveals = 4
)

// control is what script/act/control.ts says of an element.
type control struct {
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

// target is an element that has been found and, once aimed at, a point on it in the tab's viewport.
type target struct {
	page.Ref
	control
	point catalog.Point
	// fixed is set if the caller gave the point.
	fixed bool
}

func (t *target) String() string { return t.Doc.Show(t.Brief) }

// patiently repeats an attempt for as long as it fails in a way that waiting may cure.
func patiently(ctx context.Context, attempt func() error) error {
	return within(ctx, readyLimit, attempt)
}

func within(ctx context.Context, limit time.Duration, attempt func() error) error {
	for deadline := time.Now().Add(limit); ; {
		err := attempt()
		if !view.MayPass(err) || time.Now().After(deadline) {
			return err
		}
		if err := page.Sleep(ctx, retryDelay); err != nil {
			return err
		}
	}
}

func inspect(ctx context.Context, ref page.Ref) (*target, error) {
	about, err := page.Call[control](ctx, ref.Doc, "control", ref.ID)
	return &target{Ref: ref, control: about}, err
}

// locate waits for the element that a step names, and notes it in the step's record.
func (r *run) locate(ctx context.Context, s *step, named catalog.Target) (t *target, err error) {
	if named.ByMeaning() {
		t, err = r.recognise(ctx, s, named)
	} else {
		var kept catalog.Target
		err = within(ctx, wait.Millis(s.WaitMs, readyLimit), func() error {
			ref, err := r.Reader.Locate(ctx, named, s.Action)
			if err == nil {
				t, kept, err = sight(ctx, ref, named)
			}
			return err
		})
		s.kept = append(s.kept, kept)
	}
	if err != nil {
		return nil, err
	}
	r.justLocated = t
	t.fixed = named.MarkID == nil && !named.Searches()
	if t.fixed {
		t.point = catalog.Point{X: *named.X, Y: *named.Y}
	}
	if s.done.Target == nil {
		s.aimedAt, s.done.MarkID = t.Ref, t.Number()
		s.done.Target = &catalog.Aimed{
			ID:       s.done.MarkID,
			Role:     t.Role,
			Tag:      t.Tag,
			Name:     t.Name,
			Selector: named.Selector,
		}
	}
	return t, nil
}

// reach says how much an action asks of its target.
type reach bool

const (
	// pressing needs an enabled target and a point on no other control inside it.
	pressing reach = false
	// pointing needs only a point anywhere on it.
	pointing reach = true
)

// aim waits until the target can be reached, scrolling to it if need be. If it cannot, or in a dry run, it scrolls back.
func (r *run) aim(ctx context.Context, s *step, t *target, how reach) error {
	var err error
	reveals := 0
	fresh := r.justLocated == t
	r.justLocated = nil
	switch {
	case t.fixed && t.Disabled && how == pressing:
		err = problem.New(problem.Disabled, "%s is disabled", t).Try("do what enables it first")
	case t.fixed:
	case fresh && t.Ready != nil:
		t.point = *t.Ready
	default:
		err = patiently(ctx, func() error {
			for {
				err := t.findPoint(ctx, how)
				refusal, refused := errors.AsType[*page.Refusal](err)
				if !refused || refusal.Code != problem.Covered && refusal.Code != problem.NotVisible ||
					reveals == mostReveals ||
					t.reveal(ctx, reveals) != nil {
					return err
				}
				reveals++
			}
		})
	}
	if reveals > 0 && (err != nil || r.dry) {
		for doc := t.Doc; doc != nil; doc = doc.Parent() {
			doc.Start("restoreScroll")
		}
	}
	if aimed := s.done.Target; err == nil && aimed != nil && aimed.Center == (catalog.Point{}) {
		aimed.Center = catalog.Point{X: math.Round(t.point.X), Y: math.Round(t.point.Y)}
	}
	return err
}

// ready finds a step's target and aims at it.
func (r *run) ready(ctx context.Context, s *step, how reach) (*target, error) {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return nil, err
	}
	return t, r.aim(ctx, s, t, how)
}

// findPoint hit-tests in the target's document and then in each one around it.
func (t *target) findPoint(ctx context.Context, how reach) error {
	at, err := page.Call[view.Points](ctx, t.Doc, "aim", t.ID, how)
	for doc, parent := t.Doc, t.Doc.Parent(); parent != nil && err == nil; doc, parent = parent, parent.Parent() {
		at, err = page.Call[view.Points](ctx, parent, "aimThrough", doc.Frame, at)
	}
	if err == nil {
		t.point = at.Points[0]
	}
	return err
}

func (t *target) reveal(ctx context.Context, attempt int) error {
	for doc, parent := t.Doc, t.Doc.Parent(); parent != nil && attempt == 0; doc, parent = parent, parent.Parent() {
		if err := parent.Do(ctx, "rememberScrollAround", doc.Frame); err != nil {
			return err
		}
	}
	err := t.Doc.Do(ctx, "reveal", t.ID, attempt)
	// A frame in another process asks its parent to scroll, which takes a moment.
	for parent := t.Doc.Parent(); parent != nil && err == nil; parent = parent.Parent() {
		err = parent.Do(ctx, "nextFrame")
	}
	return err
}

// Reveal scrolls an element into view, for a picture of it.
func Reveal(ctx context.Context, ref page.Ref) error { return (&target{Ref: ref}).reveal(ctx, 0) }
