package view

import (
	"context"
	"sync/atomic"
)

// SkippedFrames counts the frames that readings have skipped because the frames did not answer. If the count is not 0,
// an element that a reading did not find may still be on the page.
type SkippedFrames struct {
	count atomic.Int32
	// outer is the counter of the parent context, or nil. A skipped frame is counted there too.
	outer *SkippedFrames
}

type skippedKey struct{}

// CountSkippedFrames returns a context, and a counter of the frames that readings with that context skip.
func CountSkippedFrames(ctx context.Context) (context.Context, *SkippedFrames) {
	outer, _ := ctx.Value(skippedKey{}).(*SkippedFrames)
	skipped := &SkippedFrames{outer: outer}
	return context.WithValue(ctx, skippedKey{}, skipped), skipped
}

// Count returns how many frames have been skipped so far.
func (s *SkippedFrames) Count() int { return int(s.count.Load()) }

func noteSkippedFrame(ctx context.Context) {
	skipped, _ := ctx.Value(skippedKey{}).(*SkippedFrames)
	for ; skipped != nil; skipped = skipped.outer {
		skipped.count.Add(1)
	}
}
