package view

import (
	"context"
	"errors"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/tab/page"
)

// frameTimeout limits the reading of one frame. A frame in another process may hang, and the rest of the page must
// stay readable.
const frameTimeout = 5 * time.Second

// withFrameTimeout returns a context that ends after frameTimeout, or as soon as the frame is found to be busy.
func withFrameTimeout(ctx context.Context, tab *page.Tab, id protocol.FrameID) (context.Context, context.CancelFunc) {
	ctx, stopWatching := tab.WatchFrame(ctx, id)
	ctx, cancelTimeout := context.WithTimeout(ctx, frameTimeout)
	return ctx, func() {
		cancelTimeout()
		stopWatching()
	}
}

// InFrame calls read with a frame's document. A frame that has been removed or does not answer is skipped without an
// error. A caller that needs to know about frames that did not answer can use CountSkippedFrames.
func (r *Reader) InFrame(ctx context.Context, id protocol.FrameID, read func(context.Context, *page.Doc) error) error {
	frameCtx, cancel := withFrameTimeout(ctx, r.Tab, id)
	defer cancel()
	doc, err := r.Tab.Doc(frameCtx, id)
	if err == nil {
		err = read(frameCtx, doc)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	isGone := errors.Is(err, page.ErrGone)
	// The content of a frame whose document is being replaced is unknown, just as if the frame had not answered.
	isBeingReplaced := isGone && r.Tab.HasFrame(id)
	if frameCtx.Err() != nil || isBeingReplaced {
		noteSkippedFrame(ctx)
		return nil
	}
	if isGone {
		return nil
	}
	return err
}

// EachDoc calls read with the top document, and then, depth first, with the document of each frame that read returns.
func (r *Reader) EachDoc(ctx context.Context, read func(context.Context, *page.Doc) ([]protocol.FrameID, error)) error {
	var visit func(context.Context, *page.Doc) error
	visit = func(ctx context.Context, doc *page.Doc) error {
		frames, err := read(ctx, doc)
		if err != nil {
			return err
		}
		for _, id := range frames {
			if err := r.InFrame(ctx, id, visit); err != nil {
				return err
			}
		}
		return nil
	}
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return err
	}
	return visit(ctx, top)
}
