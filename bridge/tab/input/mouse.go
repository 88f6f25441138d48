package input

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
)

var buttonBits = map[input.MouseButton]int64{"left": 1, "right": 2, "middle": 4}

// Mouse is one gesture's use of a tab's pointer. End it to let go of everything.
type Mouse struct {
	session *cdp.Session
	// Watch, if set, is told of each move and press.
	Watch   func(at catalog.Point, pressed bool)
	held    Modifiers
	release func() []*cdp.Pending
	at      catalog.Point
	button  input.MouseButton
	clicks  int64
}

// Gesture begins one, with the given keys held.
func Gesture(session *cdp.Session, held Modifiers) *Mouse {
	return &Mouse{session: session, held: held, release: hold(session, held), button: "none"}
}

func (m *Mouse) post(kind input.DispatchMouseEventType, buttons int64) *cdp.Pending {
	event := input.DispatchMouseEventParams{
		Type:      kind,
		X:         m.at.X,
		Y:         m.at.Y,
		Modifiers: int64(m.held),
		Button:    m.button,
		Buttons:   buttons,
	}
	if kind != "mouseMoved" {
		event.ClickCount = m.clicks
	}
	if buttons != 0 {
		event.Force = 0.5
	}
	if m.Watch != nil {
		m.Watch(m.at, kind == "mousePressed")
	}
	return cdp.Post(m.session, input.DispatchMouseEvent, event)
}

// Move sends the pointer to a point. It returns before the page has seen that.
func (m *Mouse) Move(to catalog.Point) *cdp.Pending {
	m.at = to
	return m.post("mouseMoved", buttonBits[m.button])
}

// Down presses a button: left, right or middle. A second press in one gesture is a double click.
func (m *Mouse) Down(button string) *cdp.Pending {
	m.button = input.MouseButton(button)
	m.clicks++
	return m.post("mousePressed", buttonBits[m.button])
}

// Up releases the button at a point, without a move that could begin a drag.
func (m *Mouse) Up(at catalog.Point) *cdp.Pending {
	m.at = at
	released := m.post("mouseReleased", 0)
	m.button = "none"
	return released
}

// End releases whatever is still held.
func (m *Mouse) End() {
	if m.button != "none" {
		m.Up(m.at)
	}
	m.release()
}

// Wheel turns the wheel where the pointer is.
func (m *Mouse) Wheel(ctx context.Context, by catalog.Point) error {
	// The protocol wants both deltas, even if one is zero.
	return m.session.Start(input.DispatchMouseEvent.Method, map[string]any{
		"type": "mouseWheel", "x": m.at.X, "y": m.at.Y, "deltaX": by.X, "deltaY": by.Y,
	}).Wait(ctx, nil)
}

// Carry sends a step of a native drag: dragEnter, dragOver, drop or dragCancel.
func (m *Mouse) Carry(ctx context.Context, step string, at catalog.Point, data *input.DragData) error {
	m.at = at
	_, err := cdp.Call(ctx, m.session, input.DispatchDragEvent, input.DispatchDragEventParams{
		Type: input.DispatchDragEventType(step), X: at.X, Y: at.Y, Data: data, Modifiers: int64(m.held),
	})
	return err
}
