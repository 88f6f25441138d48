package screencast

import (
	"bytes"
	"image/jpeg"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
)

// The browser draws a tab that is behind another only about once a second, unless the tab has a screencast. While there
// is no viewer, a placeholder screencast serves for that. Its frames are too small to show anything, and are discarded.

// placeholderSide limits the width and height of the placeholder's frames, in pixels.
const placeholderSide = 16

// KeepDrawn has the browser draw the tab at its full rate until release is called.
func (s *Screencast) KeepDrawn() (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepers++
	if s.keepers == 1 && len(s.viewers) == 0 {
		s.startPlaceholder()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.keepers--
		if s.keepers == 0 && len(s.viewers) == 0 {
			s.stop()
		}
	}
}

func (s *Screencast) startPlaceholder() {
	params := pagedomain.StartScreencastParams{Format: "jpeg", MaxWidth: placeholderSide, MaxHeight: placeholderSide}
	cdp.Post(s.session, pagedomain.StartScreencast, params)
}

func (s *Screencast) stop() { cdp.Post(s.session, pagedomain.StopScreencast, protocol.Empty{}) }

// isPlaceholder reports whether a frame is the placeholder's. Such a frame can still arrive after a viewer has come.
func isPlaceholder(frame []byte) bool {
	size, err := jpeg.DecodeConfig(bytes.NewReader(frame))
	return err == nil && max(size.Width, size.Height) <= placeholderSide
}
