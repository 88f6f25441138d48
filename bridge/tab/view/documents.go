package view

import (
	"context"
	"errors"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/tab/page"
)

// InFrame reads a frame's document, passing over a frame that has gone or does not answer.
// CountSkippedFrames tells a caller of the latter.
func (r *Reader) InFrame(ctx context.Context, id protocol.FrameID, read func(context.Context, *page.Doc) error) error {
	limited, cancel := r.Tab.WatchFrame(ctx, id)
	defer cancel()
	limited, cancel = context.WithTimeout(limited, frameLimit)
	defer cancel()
	doc, err := r.Tab.Doc(limited, id)
	if err == nil {
		err = read(limited, doc)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	// A frame whose document is being replaced has not said what it holds either.
	isReplaced := errors.Is(err, page.ErrGone) && r.Tab.HasFrame(id)
	if limited.Err() != nil || isReplaced {
		noteSkippedFrame(ctx)
		return nil
	}
	if errors.Is(err, page.ErrGone) {
		return nil
	}
	return err
}

// EachDoc reads the top document, and then those of the frames that each reading returns, depth first.
func (r *Reader) EachDoc(ctx context.Context, read func(context.Context, *page.Doc) ([]protocol.FrameID, error)) error {
	var visit func(context.Context, *page.Doc) error
	visit = func(ctx context.Context, doc *page.Doc) error {
		frames, err := read(ctx, doc)
		for i := 0; i < len(frames) && err == nil; i++ {
			err = r.InFrame(ctx, frames[i], visit)
		}
		return err
	}
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return err
	}
	return visit(ctx, top)
}
