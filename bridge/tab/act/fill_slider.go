package act

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

const (
	// maxSliderPresses limits the key presses that move one slider.
	maxSliderPresses = 2000
	// minStepsForJump is the distance, in steps of an arrow key, from which the thumb is dragged.
	minStepsForJump = 6
	// minStepsForPaging is the distance from which the Page Up and Page Down keys are tried.
	minStepsForPaging = 30
	// maxNamedValues limits the search for a value that is given by its name.
	maxNamedValues = 50
)

// sliderMove is the gesture for a slider that the page draws itself. It jumps near the value (see fill_slider_jump.go),
// and then steps with the arrow keys, which the ARIA slider role promises to support.
type sliderMove struct {
	onTarget
	goal sliderGoal
	// first is the reading before any input, and now is the latest one.
	first, now sliderReading
	// raising and lowering are the arrow keys for each direction.
	raising, lowering arrowKeys
	// stepSize is how far the latest arrow key has moved the value.
	stepSize float64
	// hasJumped is set once a jump has been tried, and pagingIsOver once the page keys have ceased to help.
	hasJumped, pagingIsOver bool
}

func (r *run) gestureToSlide(ctx context.Context, s *step, slider *target, text string) (gesture, error) {
	g := &sliderMove{onTarget: onTarget{r, s, slider}}
	if err := g.read(ctx); err != nil {
		return nil, err
	}
	g.first = g.now
	g.resetArrows()
	var err error
	g.goal, err = newSliderGoal(slider, text, g.first)
	if err != nil || !g.goal.isNumber || !g.isRangeInput() {
		return g, err
	}
	// The browser knows which values a range input takes.
	return g, slider.Doc.Do(ctx, "pick", slider.ID, formatNumber(g.goal.number), previewOnly)
}

// arrowKeys has the keys that may move a slider in one direction.
type arrowKeys struct {
	// candidates are the keys that have not failed yet, the likeliest first.
	candidates []string
	hasWorked  bool
}

// resetArrows makes every arrow key a candidate again. The opposite key comes last, for a slider that is reversed.
func (g *sliderMove) resetArrows() {
	forward, back := "ArrowRight", "ArrowLeft"
	if g.first.RightToLeft {
		forward, back = back, forward
	}
	g.raising = arrowKeys{candidates: []string{forward, "ArrowUp", back}}
	g.lowering = arrowKeys{candidates: []string{back, "ArrowDown", forward}}
	if g.first.Vertical || g.target.Role != "slider" {
		g.raising.candidates = []string{"ArrowUp", forward, "ArrowDown"}
		g.lowering.candidates = []string{"ArrowDown", back, "ArrowUp"}
	}
}

func (g *sliderMove) arrows(rising bool) *arrowKeys {
	if rising {
		return &g.raising
	}
	return &g.lowering
}

func (g *sliderMove) send(ctx context.Context) error {
	g.step.verify = g.verify
	return g.sendTo(ctx, g.target.Doc, func(ctx context.Context) error {
		if g.goal.isMetBy(g.now) {
			return nil
		}
		err := g.target.Doc.Do(ctx, "focus", g.target.ID)
		switch {
		case problem.Is(err, problem.NoEffect) && g.target.Role == "slider" && g.goal.isNumber:
			// A slider that takes no focus can still be dragged.
			return g.jump(ctx)
		case err != nil:
			return err
		case g.goal.isNumber:
			return g.moveToNumber(ctx)
		}
		return g.moveToName(ctx)
	})
}

// remaining returns how far the value has yet to rise, or NaN if the slider has no value.
func (g *sliderMove) remaining() float64 { return g.goal.number - g.goal.positionOf(g.now) }

// moveToNumber moves the slider until it has the value, a single step has passed the value, or nothing moves it.
func (g *sliderMove) moveToNumber(ctx context.Context) error {
	for range maxSliderPresses {
		if g.goal.isMetBy(g.now) {
			return nil
		}
		before := g.remaining()
		rising := before > 0
		keysHaveFailed := len(g.arrows(rising).candidates) == 0
		isFartherThan := func(steps float64) bool { return g.stepSize > 0 && math.Abs(before) > steps*g.stepSize }
		mayJump := !g.hasJumped && (keysHaveFailed || isFartherThan(minStepsForJump) || g.isRangeInput())
		if mayJump {
			if err := g.jump(ctx); err != nil {
				return err
			}
		}
		var err error
		switch {
		case mayJump && g.hasJumped:
		case keysHaveFailed:
			return nil
		case isFartherThan(minStepsForPaging) && !g.pagingIsOver && len(g.now.Others) == 0:
			err = g.pressPageKey(ctx, rising)
		default:
			err = g.pressArrow(ctx, rising, g.goal.positionOf)
			hasPassed := before*g.remaining() <= 0
			if hasPassed {
				return err
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pressArrow presses the likeliest arrow key for a direction. A key that does not move the slider that way is not tried
// again. position says where on its scale the slider is.
func (g *sliderMove) pressArrow(ctx context.Context, rising bool, position func(sliderReading) float64) error {
	keys := g.arrows(rising)
	before := position(g.now)
	if err := g.pressAndRead(ctx, keys.candidates[0]); err != nil {
		return err
	}
	moved := position(g.now) - before
	if (rising && moved > 0) || (!rising && moved < 0) {
		g.stepSize = math.Abs(moved)
		keys.hasWorked = true
		return nil
	}
	keys.candidates = keys.candidates[1:]
	// A key that has worked, and now does not, has reached the slider's limit.
	if keys.hasWorked {
		keys.candidates = nil
	}
	return nil
}

// pressPageKey makes one large step. Paging ends if that step has not helped, or the next one would go too far.
func (g *sliderMove) pressPageKey(ctx context.Context, rising bool) error {
	key := "PageDown"
	if rising {
		key = "PageUp"
	}
	before := g.remaining()
	err := g.pressAndRead(ctx, key)
	after := g.remaining()
	hasHelped := math.Abs(after) < math.Abs(before)
	g.pagingIsOver = !hasHelped || math.Abs(after) < math.Abs(before-after)
	return err
}

// moveToName steps up and then down until the slider shows the wanted words. If it never does, it steps back.
func (g *sliderMove) moveToName(ctx context.Context) error {
	isAtGoal := func() bool { return g.goal.isMetBy(g.now) }
	for _, rising := range []bool{true, false} {
		if err := g.stepUntil(ctx, rising, isAtGoal); err != nil || isAtGoal() {
			return err
		}
	}
	g.resetArrows()
	start := g.first.number()
	return g.stepUntil(ctx, g.now.number() < start, func() bool { return g.now.number() == start })
}

func (g *sliderMove) stepUntil(ctx context.Context, rising bool, isDone func() bool) error {
	for range maxNamedValues {
		if isDone() || len(g.arrows(rising).candidates) == 0 || g.now.isAtEnd(rising) {
			break
		}
		if err := g.pressArrow(ctx, rising, sliderReading.number); err != nil {
			return err
		}
	}
	return nil
}

// pressAndRead presses a key and reads the slider. A slider that has not moved at once gets one frame.
func (g *sliderMove) pressAndRead(ctx context.Context, key string) error {
	before := g.now.number()
	if err := g.pressKey(ctx, key); err != nil {
		return err
	}
	if err := g.read(ctx); err != nil || g.now.number() != before {
		return err
	}
	return g.readAfterFrame(ctx)
}

func (g *sliderMove) read(ctx context.Context) (err error) {
	g.now, err = page.Call[sliderReading](ctx, g.target.Doc, "readSlider", g.target.ID)
	return err
}

func (g *sliderMove) readAfterFrame(ctx context.Context) error {
	if err := g.target.Doc.Do(ctx, "nextFrame"); err != nil {
		return err
	}
	return g.read(ctx)
}

func (g *sliderMove) verify(ctx context.Context) error {
	if err := g.read(ctx); err != nil {
		return err
	}
	text := g.now.Text
	if g.goal.isNumber && !g.goal.onShownScale {
		text = formatNumber(g.now.number())
	}
	g.step.result.Value = &text
	if !g.goal.isMetBy(g.now) {
		return mismatchError(g.target, text)
	}
	if !slices.Equal(g.now.Others, g.first.Others) {
		g.addNote("the page has moved another thumb of the slider too")
	}
	return nil
}

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
