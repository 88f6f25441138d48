package act

import (
	"context"
	"math"
	"strconv"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

const mostSliderSteps = 2000

// slide works a slider that the page draws, by its arrow keys, as its role promises it can be.
func (r *run) slide(ctx context.Context, s *step, t *target, text string) error {
	want, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return problem.New(problem.ValueMismatch, "%s takes a number, not %.40q", t, text).Try("give one")
	}
	if err := r.aim(ctx, s, t, pressing); err != nil || r.dry {
		return err
	}
	read := func(ctx context.Context) (float64, error) {
		now, err := page.Call[*float64](ctx, t.Doc, "sliderValue", t.ID)
		if now == nil {
			return math.NaN(), err
		}
		return *now, err
	}
	s.verify = func(ctx context.Context) error {
		now, err := read(ctx)
		s.done.Value = new(strconv.FormatFloat(now, 'f', -1, 64))
		if err == nil && !near(now, want) {
			return mismatch(t, *s.done.Value)
		}
		return err
	}
	return r.send(ctx, t.Doc, func(ctx context.Context) error {
		if err := t.Doc.Do(ctx, "focus", t.ID); err != nil {
			return err
		}
		now, err := read(ctx)
		rising := now < want
		key := map[bool]string{true: "ArrowUp", false: "ArrowDown"}[rising]
		spare := map[bool]string{true: "ArrowRight", false: "ArrowLeft"}[rising]
		for steps := 0; err == nil && steps < mostSliderSteps && key != "" && !near(now, want) && rising == (now < want); steps++ {
			before := now
			if err := input.Press(ctx, r.tab.Session, input.Named(key)); err != nil {
				return err
			}
			now, err = read(ctx)
			if err == nil && now == before && t.Doc.Do(ctx, "nextFrame") == nil {
				now, err = read(ctx)
			}
			if now == before || math.IsNaN(now) {
				key, spare = spare, ""
			}
		}
		return err
	})
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
