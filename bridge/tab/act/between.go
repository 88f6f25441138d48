package act

import (
	"context"

	"gateway/bridge/tab/page"
)

// BetweenSteps is called after each step of a call of Act but the last, with the tab's queue held. It may read the
// page, as a trace does, but must not change it.
type BetweenSteps func(context.Context, *page.Tab)

type betweenStepsKey struct{}

// WithBetweenSteps returns a context in which Act calls between.
func WithBetweenSteps(ctx context.Context, between BetweenSteps) context.Context {
	return context.WithValue(ctx, betweenStepsKey{}, between)
}

func (r *run) pauseAfter(ctx context.Context, s *step) {
	if between, ok := ctx.Value(betweenStepsKey{}).(BetweenSteps); ok && !s.isLast {
		between(ctx, r.tab)
	}
}
