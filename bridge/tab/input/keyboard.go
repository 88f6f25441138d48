package input

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
)

// maxKeyChar is the last character that a key event can carry, which is one UTF-16 code unit.
const maxKeyChar = 0xFFFF

// Press presses and releases a chord, and waits until the page has handled it.
func Press(ctx context.Context, session *cdp.Session, chord Chord) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return cdp.WaitAll(ctx, postChord(session, chord)...)
}

// PressRepeatedly is Press for a chord that is pressed several times. It waits for each press, because a long queue of
// keys would keep the page from answering anything else.
func PressRepeatedly(ctx context.Context, session *cdp.Session, chord Chord, times int) error {
	releaseModifiers := holdModifiers(session, chord.held, chord.alreadyHeld)
	keyAlone := Chord{key: chord.key, alreadyHeld: chord.modifiers()}
	var err error
	for ; times > 0 && err == nil; times-- {
		err = Press(ctx, session, keyAlone)
	}
	return cmp.Or(err, cdp.WaitAll(ctx, releaseModifiers()...))
}

// Type enters text key by key. Line breaks and tabs are inserted instead, because their keys would submit a form or
// leave the field. So are characters that no key event can carry, such as most emoji.
func Type(ctx context.Context, session *cdp.Session, text string) error {
	var sent []*cdp.Pending
	for _, char := range text {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !unicode.IsControl(char) && char <= maxKeyChar {
			sent = append(sent, postChord(session, Chord{key: keyFor(char)})...)
			continue
		}
		// An insertion takes another path through the browser than keys do, and could overtake them.
		if err := cdp.WaitAll(ctx, sent...); err != nil {
			return err
		}
		sent = nil
		if err := Insert(ctx, session, string(char)); err != nil {
			return err
		}
	}
	return cdp.WaitAll(ctx, sent...)
}

// TypeWithDelay is Type, but the page handles each key before the next is sent, and there is a pause between keys.
func TypeWithDelay(ctx context.Context, session *cdp.Session, text string, delay time.Duration) error {
	for i, char := range text {
		if i > 0 {
			if err := page.Sleep(ctx, delay); err != nil {
				return err
			}
		}
		if err := Type(ctx, session, string(char)); err != nil {
			return err
		}
	}
	return nil
}

// Insert enters text in one piece and without key events, as an input method does.
func Insert(ctx context.Context, session *cdp.Session, text string) error {
	_, err := cdp.Call(ctx, session, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// InsertAndType inserts one text and then types another. It does not wait in between, since keys never overtake an
// insertion.
func InsertAndType(ctx context.Context, session *cdp.Session, inserted, typed string) error {
	if inserted == "" || ctx.Err() != nil {
		return Type(ctx, session, typed)
	}
	insertion := cdp.Post(session, input.InsertText, input.InsertTextParams{Text: inserted})
	if err := Type(ctx, session, typed); err != nil {
		return err
	}
	return insertion.Wait(ctx, nil)
}

// postChord sends the events of a chord without waiting, and returns the commands to wait for.
func postChord(session *cdp.Session, chord Chord) []*cdp.Pending {
	releaseModifiers := holdModifiers(session, chord.held, chord.alreadyHeld)
	down := cdp.Post(session, input.DispatchKeyEvent, keyDownEvent(chord, runtime.GOOS))
	up := cdp.Post(session, input.DispatchKeyEvent, keyEvent(kb.KeyUp, chord.key, chord.modifiers()))
	return append([]*cdp.Pending{down, up}, releaseModifiers()...)
}

// keyDownEvent returns the event that presses a chord's key on an operating system. A shortcut types no text.
func keyDownEvent(chord Chord, goos string) input.DispatchKeyEventParams {
	event := keyEvent(kb.KeyRawDown, chord.key, chord.modifiers())
	heldBesidesShift := chord.modifiers() &^ shift
	if chord.key.Print && heldBesidesShift == 0 {
		event.Type = kb.KeyDown
		event.Text = chord.key.Text
		event.UnmodifiedText = chord.key.Text
	}
	if goos == "darwin" {
		event.Commands = macCommands(chord)
	}
	return event
}

func keyEvent(kind input.DispatchKeyEventType, key kb.Key, held Modifiers) input.DispatchKeyEventParams {
	if key.Shift {
		held |= shift
	}
	return input.DispatchKeyEventParams{
		Type:                  kind,
		Key:                   key.Key,
		Code:                  key.Code,
		WindowsVirtualKeyCode: key.Windows,
		Modifiers:             int64(held),
	}
}

// holdModifiers presses the modifier keys, and returns the function that releases them in reverse order. The
// modifiers in alreadyHeld are down throughout.
func holdModifiers(session *cdp.Session, held, alreadyHeld Modifiers) (release func() []*cdp.Pending) {
	held &^= alreadyHeld
	down := alreadyHeld
	for _, modifier := range modifierKeys {
		if held&modifier.bit != 0 {
			down |= modifier.bit
			cdp.Post(session, input.DispatchKeyEvent, keyEvent(kb.KeyRawDown, modifier.key, down))
		}
	}
	return func() []*cdp.Pending {
		var sent []*cdp.Pending
		for _, modifier := range slices.Backward(modifierKeys) {
			if held&modifier.bit != 0 {
				down &^= modifier.bit
				sent = append(sent, cdp.Post(session, input.DispatchKeyEvent, keyEvent(kb.KeyUp, modifier.key, down)))
			}
		}
		return sent
	}
}
