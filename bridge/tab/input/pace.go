package input

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

const (
	// textBudget limits the total of the pauses within one text, and callBudget the total within one tool call.
	textBudget = 3 * time.Second
	callBudget = 30 * time.Second

	// meanKeyDelay and keyDelayDeviation describe the pauses between keys.
	meanKeyDelay      = 90 * time.Millisecond
	keyDelayDeviation = 30 * time.Millisecond

	// maxGlideTime limits the pointer's travel to a target, and moveInterval is the pause between its moves.
	maxGlideTime = 600 * time.Millisecond
	moveInterval = 16 * time.Millisecond
	// restTime is how long the pointer rests on a target, so that a person can see what is about to be pressed.
	restTime = 120 * time.Millisecond
)

// Pointer is the state of a tab's paced pointer, which lasts from one call to the next. The zero value is ready.
type Pointer struct {
	// at is the pointer's position, and previous its position before the latest glide.
	at, previous catalog.Point
	// holdsMenu is set while the pointer may be keeping a hover menu open, which a glide would close on its way.
	holdsMenu bool
}

// Pace slows the input of one call, so that a person can follow it. A nil Pace is valid, and sends input at once.
type Pace struct {
	random  *rand.Rand
	pointer *Pointer
	// budget is the time that is left for pauses.
	budget time.Duration
}

// NewPace returns the pace for one call.
func NewPace(pointer *Pointer) *Pace {
	return &Pace{random: rand.New(rand.NewPCG(rand.Uint64(), 0)), pointer: pointer, budget: callBudget}
}

// Glide moves the pointer to a point along a curve. A nil Pace does nothing, so the caller still sends its own move.
func (p *Pace) Glide(ctx context.Context, mouse *Mouse, to catalog.Point) error {
	isOffScreen := mouse.IsFinger() && !mouse.IsDown()
	if p == nil || p.budget == 0 || isOffScreen {
		return nil
	}
	if mouse.IsDown() {
		p.pointer.at = mouse.At()
	}
	points := []catalog.Point{to}
	if !p.pointer.holdsMenu {
		points = p.path(p.pointer.at, to)
	}
	p.pointer.previous = p.pointer.at
	p.pointer.holdsMenu = false
	var lastMove *cdp.Pending
	for _, point := range points {
		lastMove = mouse.Move(point)
		p.pointer.at = point
		if err := p.pause(ctx, moveInterval); err != nil {
			return err
		}
	}
	if err := lastMove.Wait(ctx, nil); err != nil {
		return err
	}
	return p.pause(ctx, restTime)
}

// Hold makes the next glide a jump, because the pointer rests on something that may have opened a hover menu.
func (p *Pace) Hold() {
	if p != nil {
		p.pointer.holdsMenu = true
	}
}

// Retreat undoes a glide during which the target disappeared, and makes the next glide a jump.
func (p *Pace) Retreat(ctx context.Context, mouse *Mouse) error {
	if p == nil {
		return nil
	}
	p.pointer.at = p.pointer.previous
	p.pointer.holdsMenu = true
	return mouse.Move(p.pointer.at).Wait(ctx, nil)
}

// Type is the function Type, with a pause before each key.
func (p *Pace) Type(ctx context.Context, session *cdp.Session, text string) error {
	if p == nil {
		return Type(ctx, session, text)
	}
	chars := []rune(text)
	// The time that the page takes over a key counts toward the next pause.
	due := time.Now()
	for i, delay := range p.keyDelays(len(chars)) {
		due = due.Add(delay)
		if err := p.pause(ctx, max(0, time.Until(due))); err != nil {
			return err
		}
		if err := Type(ctx, session, string(chars[i])); err != nil {
			return err
		}
	}
	return nil
}

// pause sleeps for a duration, or for as much of it as the budget allows.
func (p *Pace) pause(ctx context.Context, duration time.Duration) error {
	duration = min(duration, p.budget)
	p.budget -= duration
	return page.Sleep(ctx, duration)
}

// path returns points along a cubic Bézier curve that stays near the straight line. The points are closer together at
// both ends, and the last one is exactly to.
func (p *Pace) path(from, to catalog.Point) []catalog.Point {
	dx := to.X - from.X
	dy := to.Y - from.Y
	// As in Fitts's law, the time grows with the logarithm of the distance.
	difficulty := math.Log2(1 + math.Hypot(dx, dy)/20)
	duration := min(time.Duration(difficulty*float64(100*time.Millisecond)), maxGlideTime)

	controlPoint := func(along float64) catalog.Point {
		aside := (p.random.Float64() - 0.5) * 0.5
		return catalog.Point{X: max(0, from.X+dx*along-dy*aside), Y: max(0, from.Y+dy*along+dx*aside)}
	}
	first := controlPoint(0.3)
	second := controlPoint(0.7)
	points := make([]catalog.Point, duration/moveInterval)
	for i := range points {
		progress := float64(i+1) / float64(len(points)+1)
		eased := (1 - math.Cos(math.Pi*progress)) / 2
		points[i] = catalog.Point{
			X: bezier(eased, from.X, first.X, second.X, to.X),
			Y: bezier(eased, from.Y, first.Y, second.Y, to.Y),
		}
	}
	return append(points, to)
}

// bezier evaluates one coordinate of a cubic Bézier curve at t, between 0 and 1.
func bezier(t, p0, p1, p2, p3 float64) float64 {
	u := 1 - t
	return u*u*u*p0 + 3*u*u*t*p1 + 3*u*t*t*p2 + t*t*t*p3
}

// keyDelays returns normally distributed pauses for some keys. If their total is over textBudget, it scales them down.
func (p *Pace) keyDelays(keys int) []time.Duration {
	delays := make([]time.Duration, keys)
	var total time.Duration
	for i := range delays {
		deviation := time.Duration(p.random.NormFloat64() * float64(keyDelayDeviation))
		delays[i] = max(meanKeyDelay+deviation, meanKeyDelay/4)
		total += delays[i]
	}
	if total <= textBudget {
		return delays
	}
	scale := float64(textBudget) / float64(total)
	for i := range delays {
		delays[i] = time.Duration(float64(delays[i]) * scale)
	}
	return delays
}
