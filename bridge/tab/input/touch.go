package input

import (
	"github.com/chromedp/cdproto/input"

	"gateway/bridge/chromium/cdp"
)

// UseFinger makes the gesture a touch: Down puts a finger on the screen, Move slides it and Up lifts it. The browser
// recognises taps, long presses and swipes in these events, as it does on a touch screen. A finger cannot hover, so
// Move may be called only while it is down.
func (m *Mouse) UseFinger() { m.isFinger = true }

// IsFinger reports whether UseFinger has been called.
func (m *Mouse) IsFinger() bool { return m.isFinger }

// touchEvents maps each mouse event to the touch event that stands for it.
var touchEvents = map[input.DispatchMouseEventType]string{
	"mousePressed":  "touchStart",
	"mouseMoved":    "touchMove",
	"mouseReleased": "touchEnd",
}

// postTouch sends a touch event. The protocol wants the points that are on the screen after the event.
func (m *Mouse) postTouch(kind string) *cdp.Pending {
	points := []map[string]any{}
	if kind == "touchStart" || kind == "touchMove" {
		points = append(points, map[string]any{"x": m.at.X, "y": m.at.Y})
	}
	params := map[string]any{"type": kind, "touchPoints": points, "modifiers": m.modifiers()}
	return m.session.Start(input.DispatchTouchEvent.Method, params)
}
