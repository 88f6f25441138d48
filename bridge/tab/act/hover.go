package act

import (
	"context"

	"gateway/bridge/tab/input"
)

// hover is the gesture that moves the pointer onto an element, and leaves it there.
type hover struct{ onTarget }

// resolveHover resolves hover and mousemove, which are the same. Both carry a held button along.
func (r *run) resolveHover(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locateAt(ctx, s, s.Target, s.Offset)
	if err != nil {
		return nil, err
	}
	if s.Action == "hover" {
		r.summarize(s, "hovered", "hover", "%s", t.place())
	} else {
		r.summarize(s, "moved the pointer", "move the pointer", "to %s", t.place())
	}
	if r.held.button != nil {
		return mouseMove{onTarget{r, s, t}}, nil
	}
	return hover{onTarget{r, s, t}}, nil
}

func (g hover) aim(ctx context.Context) error {
	return g.aimAt(ctx, g.step, g.target, toPoint)
}

func (g hover) send(ctx context.Context) error {
	// A paced pointer arrives during its glide, before move is called.
	if g.pace != nil {
		if err := g.target.Doc.Do(ctx, "beginHover", g.target.ID); err != nil {
			return err
		}
	}
	return g.sendUntilLanded(ctx, g.step, g.target, toPoint, g.move)
}

func (g hover) move(ctx context.Context, mouse *input.Mouse) error {
	if g.pace == nil {
		g.post(g.target.Doc, "beginHover", g.target.ID)
	}
	// With true, a control inside the target counts as the target.
	if err := g.guardPointer(ctx, g.target.hit().Ref, "pointermove", withParts); err != nil {
		return err
	}
	g.step.sent = true
	if err := mouse.Move(g.target.point).Wait(ctx, nil); err != nil {
		return err
	}
	seen, err := askGuard(ctx, g.target.hit().Doc)
	if err == nil && !seen.Landed {
		return errMissed
	}
	g.pace.Hold()
	return err
}
