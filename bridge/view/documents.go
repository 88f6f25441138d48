package view

import (
	"context"
	"errors"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/page"
)

// InFrame reads a frame's document, passing over a frame that has gone or does not answer.
func (r *Reader) InFrame(ctx context.Context, id protocol.FrameID, read func(context.Context, *page.Doc) error) error {
	limited, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	doc, err := r.Tab.Doc(limited, id)
	if err == nil {
		err = read(limited, doc)
	}
	if ctx.Err() == nil && (limited.Err() != nil || errors.Is(err, page.ErrGone)) {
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
