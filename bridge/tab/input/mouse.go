package input

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
)

const (
	noButton input.MouseButton = "none"
	// pressedForce is the pressure that the Pointer Events standard gives a mouse with a button down.
	pressedForce = 0.5
)

// buttonBits has each button's bit in an event's set of held buttons.
var buttonBits = map[input.MouseButton]int64{"left": 1, "right": 2, "middle": 4}

// Mouse is the tab's pointer for the length of one gesture. Move, Down and Up return before the page has seen their
// event, so that several events can travel together. Wait for the command that they return.
type Mouse struct {
	// OnEvent, if set, is told of each move, press and release.
	OnEvent func(at catalog.Point, pressed bool)

	session *cdp.Session
	// held are the modifiers that the gesture holds, and alreadyHeld those that are down apart from it.
	held, alreadyHeld Modifiers
	releaseModifiers  func() []*cdp.Pending
	isFinger          bool
	at, pressedAt     catalog.Point
	// button is the button that is down, and clicks the number of presses so far.
	button input.MouseButton
	clicks int64
}

// NewMouse begins a gesture, and holds the modifier keys down until End.
func NewMouse(session *cdp.Session, held Modifiers) *Mouse { return NewMouseWhile(session, held, 0) }

// NewMouseWhile is NewMouse for a gesture during which some modifiers are down already. It leaves those down.
func NewMouseWhile(session *cdp.Session, held, alreadyHeld Modifiers) *Mouse {
	return &Mouse{
		session:          session,
		held:             held,
		alreadyHeld:      alreadyHeld,
		releaseModifiers: holdModifiers(session, held, alreadyHeld),
		button:           noButton,
	}
}

// SetAlreadyHeld says which modifiers are now down apart from the gesture.
func (m *Mouse) SetAlreadyHeld(down Modifiers) { m.alreadyHeld = down }

func (m *Mouse) modifiers() int64 { return int64(m.held | m.alreadyHeld) }

// At returns the pointer's position.
func (m *Mouse) At() catalog.Point { return m.at }

// PressedAt returns the position of the latest press.
func (m *Mouse) PressedAt() catalog.Point { return m.pressedAt }

// IsDown reports whether a button is down.
func (m *Mouse) IsDown() bool { return m.button != noButton }

// Detach hands the pressed button over to a new gesture, so that End leaves the button down.
func (m *Mouse) Detach() *Mouse {
	detached := *m
	detached.held = 0
	detached.releaseModifiers = func() []*cdp.Pending { return nil }
	m.button = noButton
	return &detached
}

// Move moves the pointer to a point.
func (m *Mouse) Move(to catalog.Point) *cdp.Pending {
	m.at = to
	return m.post("mouseMoved", buttonBits[m.button])
}

// Down presses the "left", "right" or "middle" button. A second press in one gesture makes a double click.
func (m *Mouse) Down(button string) *cdp.Pending {
	m.button = input.MouseButton(button)
	m.clicks++
	m.pressedAt = m.at
	return m.post("mousePressed", buttonBits[m.button])
}

// DownAt takes the pointer to a point, and presses a button there.
func (m *Mouse) DownAt(at catalog.Point, button string) []*cdp.Pending {
	if m.isFinger {
		m.at = at
		return []*cdp.Pending{m.Down(button)}
	}
	return []*cdp.Pending{m.Move(at), m.Down(button)}
}

// Cancel takes a finger off the screen without a tap. A mouse has no such event, so its button is released where the
// pointer is, and the page script has to stop the click.
func (m *Mouse) Cancel() *cdp.Pending {
	if m.isFinger {
		m.button = noButton
		return m.postTouch("touchCancel")
	}
	return m.Up(m.at)
}

// Up releases the button at a point. It sends no move to that point, because a move could begin a drag.
func (m *Mouse) Up(at catalog.Point) *cdp.Pending {
	m.at = at
	released := m.post("mouseReleased", 0)
	m.button = noButton
	return released
}

// End releases any button that is still down, and the modifier keys.
func (m *Mouse) End() {
	if m.IsDown() {
		m.Up(m.at)
	}
	m.releaseModifiers()
}

// Wheel turns the wheel at the pointer's position.
func (m *Mouse) Wheel(ctx context.Context, delta catalog.Point) error {
	// The protocol wants both deltas, and the typed parameters would leave out one that is zero.
	params := map[string]any{"type": "mouseWheel", "x": m.at.X, "y": m.at.Y, "deltaX": delta.X, "deltaY": delta.Y}
	params["modifiers"] = m.modifiers()
	return m.session.Start(input.DispatchMouseEvent.Method, params).Wait(ctx, nil)
}

// Drag sends one event of a native drag: "dragEnter", "dragOver", "drop" or "dragCancel".
func (m *Mouse) Drag(ctx context.Context, event string, at catalog.Point, data *input.DragData) error {
	m.at = at
	_, err := cdp.Call(ctx, m.session, input.DispatchDragEvent, input.DispatchDragEventParams{
		Type:      input.DispatchDragEventType(event),
		X:         at.X,
		Y:         at.Y,
		Data:      data,
		Modifiers: m.modifiers(),
	})
	return err
}

// post sends a mouse event at the pointer's position. buttons is the set of buttons that are down after the event.
func (m *Mouse) post(kind input.DispatchMouseEventType, buttons int64) *cdp.Pending {
	event := input.DispatchMouseEventParams{
		Type:      kind,
		X:         m.at.X,
		Y:         m.at.Y,
		Modifiers: m.modifiers(),
		Button:    m.button,
		Buttons:   buttons,
	}
	if kind != "mouseMoved" {
		event.ClickCount = m.clicks
	}
	if buttons != 0 {
		event.Force = pressedForce
	}
	if m.OnEvent != nil {
		m.OnEvent(m.at, kind == "mousePressed")
	}
	if m.isFinger {
		return m.postTouch(touchEvents[kind])
	}
	return cdp.Post(m.session, input.DispatchMouseEvent, event)
}
