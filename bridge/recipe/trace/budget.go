package trace

import (
	"sync"
	"time"
)

// A replay that will leave a trace only if it fails may spend this much on reading pages for it: a fixed time, and a
// percentage of the time that its steps have taken.
const (
	readingAllowance = 100 * time.Millisecond
	readingPercent   = 3
)

// Budget limits the time that a replay spends on a trace that nobody has asked for. All its rows share one Budget.
type Budget struct {
	mu            sync.Mutex
	earned, spent time.Duration
}

// Earn records the time that a step has taken.
func (b *Budget) Earn(took time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.earned += took * readingPercent / 100
}

// Spend calls read and records its time, unless the budget is used up.
func (b *Budget) Spend(read func()) {
	b.mu.Lock()
	isUsedUp := b.spent >= readingAllowance+b.earned
	b.mu.Unlock()
	if isUsedUp {
		return
	}
	began := time.Now()
	read()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent += time.Since(began)
}
