package act

import (
	"context"
	"math"
	"strconv"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// maxSliderPresses limits the key presses that move one slider.
const maxSliderPresses = 2000

// sliderMove is the gesture for a slider that the page draws itself. It uses the arrow keys, which the ARIA slider role
// promises to support.
type sliderMove struct {
	onTarget
	want float64
}

func (r *run) gestureToSlide(s *step, slider *target, text string) (gesture, error) {
	want, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil, problem.New(problem.ValueMismatch, "%s takes a number, not %.40q", slider, text).Try("give one")
	}
	return sliderMove{onTarget{r, s, slider}, want}, nil
}

func (g sliderMove) send(ctx context.Context) error {
	g.step.verify = g.verify
	return g.sendTo(ctx, g.target.Doc, g.pressArrows)
}

// pressArrows presses an arrow key until the slider reaches or passes the wanted value. If the vertical key does not
// move the slider, it tries the horizontal one.
func (g sliderMove) pressArrows(ctx context.Context) error {
	if err := g.target.Doc.Do(ctx, "focus", g.target.ID); err != nil {
		return err
	}
	value, err := g.readValue(ctx)
	if err != nil {
		return err
	}
	rising := value < g.want
	keys := []string{"ArrowDown", "ArrowLeft"}
	if rising {
		keys = []string{"ArrowUp", "ArrowRight"}
	}
	for range maxSliderPresses {
		hasPassed := rising != (value < g.want)
		if len(keys) == 0 || g.isWanted(value) || hasPassed {
			break
		}
		before := value
		value, err = g.pressAndRead(ctx, keys[0], before)
		if err != nil {
			return err
		}
		if value == before || math.IsNaN(value) {
			keys = keys[1:]
		}
	}
	return nil
}

// pressAndRead presses a key and returns the slider's new value. A slider that has not moved at once gets one frame.
func (g sliderMove) pressAndRead(ctx context.Context, key string, before float64) (float64, error) {
	if err := g.pressKey(ctx, key); err != nil {
		return before, err
	}
	value, err := g.readValue(ctx)
	if err == nil && value == before && g.target.Doc.Do(ctx, "nextFrame") == nil {
		return g.readValue(ctx)
	}
	return value, err
}

func (g sliderMove) verify(ctx context.Context) error {
	value, err := g.readValue(ctx)
	text := strconv.FormatFloat(value, 'f', -1, 64)
	g.step.result.Value = &text
	if err == nil && !g.isWanted(value) {
		return mismatchError(g.target, text)
	}
	return err
}

// readValue returns the slider's value, or NaN if it has none.
func (g sliderMove) readValue(ctx context.Context) (float64, error) {
	value, err := page.Call[*float64](ctx, g.target.Doc, "sliderValue", g.target.ID)
	if value == nil {
		return math.NaN(), err
	}
	return *value, err
}

// isWanted allows for the rounding errors of a slider that adds fractional steps.
func (g sliderMove) isWanted(value float64) bool { return math.Abs(value-g.want) < 1e-9 }
