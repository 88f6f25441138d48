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

// gesture is an event of the person's mouse or keyboard, with its place in the tab's CSS pixels.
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
	// Command is the editing command of a shortcut that macOS leaves to its menus.
	Command string `json:"command"`
}

// takesOver is false for looking: moving the pointer, and scrolling.
func (w wish) takesOver() bool { return w.Type == "down" || w.Type == "keydown" || w.Type == "insert" }

// A page that does not answer must not keep the person from its dialog, or from another tab.
const inputLimit = 250 * time.Millisecond

func (w wish) send(ctx context.Context, tab *session.Tab) {
	method := input.DispatchMouseEvent.Method
	params := map[string]any{"modifiers": w.Modifiers}
	switch w.Type {
	case "move", "down", "up", "wheel":
		params["type"] = map[string]string{"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased", "wheel": "mouseWheel"}[w.Type]
		params["x"], params["y"], params["deltaX"], params["deltaY"] = w.X, w.Y, w.DeltaX, w.DeltaY
		params["button"], params["buttons"], params["clickCount"] = cmp.Or(w.Button, "none"), w.Buttons, w.Clicks
		if w.Type == "down" {
			tab.Screencast.Point(w.Point, true)
		}
	case "keydown", "keyup":
		method, params["type"] = input.DispatchKeyEvent.Method, "keyUp"
		params["key"], params["code"], params["windowsVirtualKeyCode"] = w.Key, w.Code, w.KeyCode
		if w.Type == "keydown" {
			params["type"], params["text"], params["commands"] = "keyDown", w.Text, strings.Fields(w.Command)
		}
	case "insert":
		method = input.InsertText.Method
		params = map[string]any{"text": w.Text}
	default:
		return
	}
	// Keys, insertions and clicks take different ways through the browser, and must not overtake each other.
	if sent := tab.Session.Start(method, params); w.Type != "move" && w.Type != "wheel" {
		ctx, cancel := context.WithTimeout(ctx, inputLimit)
		defer cancel()
		_ = sent.Wait(ctx, nil) // The person sees what has come of it.
	}
}
