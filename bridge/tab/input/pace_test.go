package input

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gateway/libs/catalog"
)

func TestPathsCurveAndEndOnTheTarget(t *testing.T) {
	p := &Pace{random: rand.New(rand.NewPCG(1, 2))}
	curved := 0
	for range 200 {
		from := catalog.Point{X: 100, Y: 400}
		to := catalog.Point{X: 200 + p.random.Float64()*5000, Y: 400}
		path := p.path(from, to)
		if path[len(path)-1] != to || len(path) < 10 || time.Duration(len(path)-1)*moveInterval > maxGlideTime {
			t.Fatalf("the path to %v is too short, too long or ends elsewhere: %v", to, path)
		}
		if middle := len(path) / 2; path[1].X-path[0].X >= path[middle].X-path[middle-1].X {
			t.Fatalf("the pointer does not speed up toward the middle: %v", path)
		}
		if slices.ContainsFunc(path, func(point catalog.Point) bool { return math.Abs(point.Y-400) > 2 }) {
			curved++
		}
	}
	if curved < 190 {
		t.Errorf("only %d of 200 paths curve", curved)
	}
}

func TestKeyDelaysVaryWithinTheBudget(t *testing.T) {
	p := &Pace{random: rand.New(rand.NewPCG(1, 2))}
	for _, keys := range []int{20, 300} {
		delays := p.keyDelays(keys)
		total := time.Duration(0)
		for _, delay := range delays {
			total += delay
		}
		if total > textBudget || total < textBudget/3 || slices.Max(delays) < slices.Min(delays)*3/2 {
			t.Errorf("the pauses of %d keys are off budget or too even: they total %v in %v", keys, total, delays)
		}
	}
}
