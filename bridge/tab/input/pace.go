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
	// The pauses of one text, and of one whole call, come to no more than these.
	textBudget = 3 * time.Second
	callBudget = 30 * time.Second

	keyDelay, keySpread = 90 * time.Millisecond, 30 * time.Millisecond
	longestGlide        = 600 * time.Millisecond
	moveInterval        = 16 * time.Millisecond
	// Resting on the target lets a person see what is about to be pressed.
	rest = 120 * time.Millisecond
)

// Pointer is what lasts of paced input between calls.
type Pointer struct {
	at, before catalog.Point
	// holding is set while it may be what keeps a menu open, which would close on its way out.
	holding bool
}

// Pace slows one call's input, so that a person can follow. Its methods are safe on nil, which is instant.
type Pace struct {
	random  *rand.Rand
	pointer *Pointer
	left    time.Duration
}

// NewPace returns a pace for one call.
func NewPace(pointer *Pointer) *Pace {
	return &Pace{random: rand.New(rand.NewPCG(rand.Uint64(), 0)), pointer: pointer, left: callBudget}
}

func (p *Pace) pause(ctx context.Context, duration time.Duration) error {
	duration = min(duration, p.left)
	p.left -= duration
	return page.Sleep(ctx, duration)
}

// path returns points along a cubic Bézier curve, slow at both ends, that stays near the straight way and ends exactly at to.
func (p *Pace) path(from, to catalog.Point) []catalog.Point {
	dx := to.X - from.X
	dy := to.Y - from.Y
	distance := math.Hypot(dx, dy)
	// As in Fitts's law, the time grows with the logarithm of the distance.
	duration := min(time.Duration(math.Log2(1+distance/20)*float64(100*time.Millisecond)), longestGlide)
	handle := func(along float64) catalog.Point {
		aside := (p.random.Float64() - 0.5) * 0.5
		return catalog.Point{X: max(0, from.X+dx*along-dy*aside), Y: max(0, from.Y+dy*along+dx*aside)}
	}
	a := handle(0.3)
	b := handle(0.7)
	points := make([]catalog.Point, duration/moveInterval)
	for i := range points {
		t := (1 - math.Cos(math.Pi*float64(i+1)/float64(len(points)+1))) / 2
		blend := func(p0, p1, p2, p3 float64) float64 {
			return (1-t)*(1-t)*((1-t)*p0+3*t*p1) + t*t*(3*(1-t)*p2+t*p3)
		}
		points[i] = catalog.Point{X: blend(from.X, a.X, b.X, to.X), Y: blend(from.Y, a.Y, b.Y, to.Y)}
	}
	return append(points, to)
}

// Glide brings the pointer to a point. An instant pace leaves that to the move that follows.
func (p *Pace) Glide(ctx context.Context, mouse *Mouse, to catalog.Point) error {
	if p == nil || p.left == 0 {
		return nil
	}
	var moved *cdp.Pending
	points := p.path(p.pointer.at, to)
	if p.pointer.holding {
		points = []catalog.Point{to}
	}
	p.pointer.before = p.pointer.at
	p.pointer.holding = false
	for _, point := range points {
		moved = mouse.Move(point)
		p.pointer.at = point
		if err := p.pause(ctx, moveInterval); err != nil {
			return err
		}
	}
	if err := moved.Wait(ctx, nil); err != nil {
		return err
	}
	return p.pause(ctx, rest)
}

// Hold makes the next glide a jump, since the pointer rests on something that may show more.
func (p *Pace) Hold() {
	if p != nil {
		p.pointer.holding = true
	}
}

// Retreat undoes a glide on whose way the target went, and holds there.
func (p *Pace) Retreat(ctx context.Context, mouse *Mouse) error {
	if p == nil {
		return nil
	}
	p.pointer.at = p.pointer.before
	p.pointer.holding = true
	return mouse.Move(p.pointer.at).Wait(ctx, nil)
}

// keyDelays returns normally distributed pauses, shortened together if they would be over the budget.
func (p *Pace) keyDelays(keys int) []time.Duration {
	delays := make([]time.Duration, keys)
	total := time.Duration(0)
	for i := range delays {
		delays[i] = max(keyDelay+time.Duration(p.random.NormFloat64()*float64(keySpread)), keyDelay/4)
		total += delays[i]
	}
	for i := range delays {
		delays[i] = time.Duration(float64(delays[i]) * min(1, float64(textBudget)/float64(total)))
	}
	return delays
}

// Type enters text key by key.
func (p *Pace) Type(ctx context.Context, session *cdp.Session, text string) error {
	if p == nil {
		return Type(ctx, session, text)
	}
	keys := []rune(text)
	// The time that a key takes counts toward its pause.
	due := time.Now()
	for i, delay := range p.keyDelays(len(keys)) {
		due = due.Add(delay)
		if err := p.pause(ctx, max(0, time.Until(due))); err != nil {
			return err
		}
		if err := Type(ctx, session, string(keys[i])); err != nil {
			return err
		}
	}
	return nil
}
