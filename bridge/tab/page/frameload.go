package page

import protocol "github.com/chromedp/cdproto/cdp"

// IsFrameLoading reports whether a frame is on its way to another document.
func (t *Tab) IsFrameLoading(id protocol.FrameID) bool {
	return locked(t, func() bool { return t.frames[id] != nil && t.frames[id].pendingURL != "" })
}
