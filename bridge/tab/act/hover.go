package act

import (
	"context"

	"gateway/bridge/tab/input"
)

// hover is the gesture that moves the pointer onto an element, and leaves it there.
type hover struct{ onTarget }

func (r *run) resolveHover(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return nil, err
	}
	r.summarize(s, "hovered", "hover", "%s", t)
	return hover{onTarget{r, s, t}}, nil
}

func (g hover) aim(ctx context.Context) error {
	return g.aimAt(ctx, g.step, g.target, toPoint)
}

func (g hover) send(ctx context.Context) error {
	return g.sendUntilLanded(ctx, g.step, g.target, toPoint, g.move)
}

func (g hover) move(ctx context.Context, mouse *input.Mouse) error {
	// With true, a control inside the target counts as the target.
	if err := g.guardPointer(ctx, g.target.Ref, "pointermove", true); err != nil {
		return err
	}
	g.step.sent = true
	if err := mouse.Move(g.target.point).Wait(ctx, nil); err != nil {
		return err
	}
	seen, err := askGuard(ctx, g.target.Doc)
	if err == nil && !seen.Landed {
		return errMissed
	}
	g.pace.Hold()
	return err
}
