package view

import (
	"context"
	"sync/atomic"
)

// SkippedFrames counts the frames that readings have passed over because they did not answer.
// What such a reading has not found may still be on the page.
type SkippedFrames struct {
	count atomic.Int32
	// outer is the counter of the context that this one's was made from, or nil.
	outer *SkippedFrames
}

type skippedKey struct{}

// CountSkippedFrames returns a context whose readings are counted.
func CountSkippedFrames(ctx context.Context) (context.Context, *SkippedFrames) {
	outer, _ := ctx.Value(skippedKey{}).(*SkippedFrames)
	skipped := &SkippedFrames{outer: outer}
	return context.WithValue(ctx, skippedKey{}, skipped), skipped
}

// Count returns how many frames have been passed over so far.
func (s *SkippedFrames) Count() int { return int(s.count.Load()) }

func noteSkippedFrame(ctx context.Context) {
	skipped, _ := ctx.Value(skippedKey{}).(*SkippedFrames)
	for ; skipped != nil; skipped = skipped.outer {
		skipped.count.Add(1)
	}
}
