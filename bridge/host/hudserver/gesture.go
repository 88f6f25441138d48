package hudserver

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"

	"gateway/bridge/session"
	"gateway/libs/catalog"
)

// gesture is an event of the person's mouse or keyboard in the HUD. Its position is in the tab's CSS pixels.
type gesture struct {
	catalog.Point
	DeltaX    float64 `json:"deltaX"`
	DeltaY    float64 `json:"deltaY"`
	Button    string  `json:"button"`
	Buttons   int     `json:"buttons"`
	Clicks    int     `json:"clicks"`
	Modifiers int     `json:"modifiers"`
	Key       string  `json:"key"`
	Code      string  `json:"code"`
	KeyCode   int     `json:"keyCode"`
	Text      string  `json:"text"`
	// Command is the editing command of a shortcut, such as selectAll, that macOS handles in its menus and not in a
	// page.
	Command string `json:"command"`
}

// inputTimeout is how long an event waits for the page. A page that does not answer must not keep the person from its
// dialog, or from another tab.
const inputTimeout = 250 * time.Millisecond

var mouseEventTypes = map[string]string{
	"move":  "mouseMoved",
	"down":  "mousePressed",
	"up":    "mouseReleased",
	"wheel": "mouseWheel",
}

// takesOver reports whether the message takes the session over. Moving the pointer and scrolling only look at the page.
func (m message) takesOver() bool {
	return m.Type == "down" || m.Type == "keydown" || m.Type == "insert"
}

// inputCommand returns the CDP command that replays the message's gesture. The method is "" for an unknown type.
func (m message) inputCommand() (method string, params map[string]any) {
	switch m.Type {
	case "move", "down", "up", "wheel":
		return input.DispatchMouseEvent.Method, map[string]any{
			"type":       mouseEventTypes[m.Type],
			"modifiers":  m.Modifiers,
			"x":          m.X,
			"y":          m.Y,
			"deltaX":     m.DeltaX,
			"deltaY":     m.DeltaY,
			"button":     cmp.Or(m.Button, "none"),
			"buttons":    m.Buttons,
			"clickCount": m.Clicks,
		}
	case "keydown", "keyup":
		params = map[string]any{
			"type":                  "keyUp",
			"modifiers":             m.Modifiers,
			"key":                   m.Key,
			"code":                  m.Code,
			"windowsVirtualKeyCode": m.KeyCode,
		}
		if m.Type == "keydown" {
			params["type"] = "keyDown"
			params["text"] = m.Text
			params["commands"] = strings.Fields(m.Command)
		}
		return input.DispatchKeyEvent.Method, params
	case "insert":
		return input.InsertText.Method, map[string]any{"text": m.Text}
	}
	return "", nil
}

// sendTo replays the message's gesture in a tab.
func (m message) sendTo(ctx context.Context, tab *session.Tab) {
	method, params := m.inputCommand()
	if method == "" {
		return
	}
	if m.Type == "down" {
		tab.Screencast.AddPoint(m.Point, true)
	}
	pending := tab.Session.Start(method, params)
	if m.Type == "move" || m.Type == "wheel" {
		return
	}
	// Keys, inserted text and clicks take different paths through the browser, and must not overtake each other.
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	_ = pending.Wait(ctx, nil) // The person sees on the page whether it has worked.
}
