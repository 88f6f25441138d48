package act

import (
	"cmp"
	"context"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file has the parts of a click or a drag as actions of their own. held.go keeps the button between them.

// mouseDown is the gesture that presses a button on an element, and leaves the button down.
type mouseDown struct{ onTarget }

func (r *run) resolveMouseDown(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locateAt(ctx, s, s.Target, s.Offset)
	if err != nil {
		return nil, err
	}
	r.summarize(s, "pressed down", "press down", "on %s", t.place())
	return mouseDown{onTarget{r, s, t}}, nil
}

func (g mouseDown) send(ctx context.Context) error {
	s, t := g.step, g.target
	return g.sendUntilLanded(ctx, s, t, toPress, func(ctx context.Context, mouse *input.Mouse) error {
		permit, err := g.permitFor(ctx, s.element)
		if err != nil {
			return err
		}
		button := cmp.Or(s.Button, "left")
		_, err = g.pressButton(ctx, s, t, mouse, button)
		// The press may have raised a dialog or begun a navigation, and the button is then down despite the error.
		if mouse.IsDown() {
			g.held.top = g.tab.Current()
			g.held.button = &heldButton{mouse: mouse.Detach(), name: button, pressed: t.hit(), permit: permit}
			g.held.buttonLeftWithPage = false
		}
		return err
	})
}

// mouseMove is the gesture that moves the pointer while its button is down. With the button up, mousemove is hover.
type mouseMove struct{ onTarget }

func (g mouseMove) aim(ctx context.Context) error {
	return g.aimAt(ctx, g.step, g.target, toCarry)
}

func (g mouseMove) send(ctx context.Context) error {
	return g.sendTo(ctx, g.target.Doc, func(ctx context.Context) error {
		g.step.sent = true
		return g.moveHeld(ctx, g.target)
	})
}

// moveHeld takes the pointer to a target with its button down, which may begin a drag of either kind.
func (r *run) moveHeld(ctx context.Context, to *target) error {
	held := r.held.button
	held.mouse.SetAlreadyHeld(r.held.keys.Modifiers())
	if held.nativeData == nil {
		defer r.interceptDrags()()
		// This guard stops nothing. It only notes the start of a native drag.
		if err := r.guardPointer(ctx, to.Ref, "drop", withParts); err != nil {
			return err
		}
		source := held.pressed.Doc
		if source.Gone() {
			source = to.Doc
		}
		var err error
		held.nativeData, err = r.pickUp(ctx, held.mouse, source, to.point)
		if err != nil {
			return err
		}
	}
	if held.nativeData == nil {
		return r.carry(ctx, held.mouse, to)
	}
	_, err := r.dragOver(ctx, to, held.mouse, held.nativeData)
	return err
}

// mouseUp is the gesture that releases the held button, on a target or else where the pointer is.
type mouseUp struct{ onTarget }

func (r *run) resolveMouseUp(ctx context.Context, s *step) (gesture, error) {
	held := r.held.button
	switch {
	case held != nil:
	case r.dryRun:
		s.result.Summary = "would release the button"
		return nil, nil
	case r.held.buttonLeftWithPage:
		r.held.buttonLeftWithPage = false
		s.result.Summary = "the button was released already, because " + pageWasReplaced
		return nil, nil
	default:
		return nil, problem.New(problem.NoEffect, "no button is held, so nothing was released").
			Try("use mousedown first")
	}
	named := s.Target
	if !s.Given() {
		named = pointTarget(held.mouse.At())
	}
	t, err := r.locateAt(ctx, s, named, s.Offset)
	if err != nil {
		return nil, err
	}
	if !s.Given() {
		// A recipe releases wherever its own earlier steps have left the pointer.
		s.byMeaning = nil
	}
	r.summarize(s, "released", "release", "%s on %s", held, t.place())
	return mouseUp{onTarget{r, s, t}}, nil
}

func pointTarget(at catalog.Point) catalog.Target { return catalog.Target{X: &at.X, Y: &at.Y} }

func (g mouseUp) aim(ctx context.Context) error {
	if err := g.aimAt(ctx, g.step, g.target, toCarry); err != nil {
		return err
	}
	// A control that looks the same under a new ref may belong to another record by now, and must not be clicked.
	held := g.held.button
	isInPlace := g.target.point == held.mouse.PressedAt() && held.mouse.At() == held.mouse.PressedAt()
	isLookAlike := g.target.Ref != held.pressed.Ref && g.target.Name != "" && g.target.Name == held.pressed.Name
	if isInPlace && isLookAlike && !g.step.Given() {
		_, err := inspect(ctx, held.pressed.Ref)
		return err
	}
	return nil
}

func (g mouseUp) send(ctx context.Context) error {
	s, t, held := g.step, g.target, g.held.button
	if s.Given() && t.point != held.mouse.At() {
		// The move needs no permission. The release is authorized below, for the element that it then reaches.
		s.authorized = true
		err := g.sendTo(ctx, t.Doc, func(ctx context.Context) error { return g.moveHeld(ctx, t) })
		if err != nil {
			return err
		}
	}
	if err := g.authorizeRelease(ctx); err != nil {
		return err
	}
	return g.sendTo(ctx, t.Doc, func(ctx context.Context) error {
		g.lowerGuards()
		// The input must not overtake the calls that prepare for it. See sendTo in send.go.
		if err := t.Doc.Do(ctx, "ping"); err != nil {
			return err
		}
		g.held.button = nil
		held.mouse.SetAlreadyHeld(g.held.keys.Modifiers())
		defer held.mouse.End()
		if held.nativeData != nil {
			return g.dropElement(ctx, s, held.pressed, t, held.mouse, held.nativeData)
		}
		return releaseAt(ctx, s, held.mouse, t.point)
	})
}

// authorizeRelease applies the person's policy to the element under the pointer. That may be another than the target:
// a control inside the target, or one that covers it.
func (g mouseUp) authorizeRelease(ctx context.Context) error {
	s := g.step
	under, err := g.elementAt(ctx, g.target.point)
	if err != nil {
		return err
	}
	s.element = under
	if err := g.inheritPermit(ctx, s, g.held.button.permit); err != nil {
		return err
	}
	return g.authorize(ctx, under.Doc)
}

// elementAt returns the control or element at a point of the tab's viewport.
func (r *run) elementAt(ctx context.Context, at catalog.Point) (page.Ref, error) {
	return r.Reader.Locate(ctx, pointTarget(at), "click")
}
