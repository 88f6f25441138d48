// Package input sends trusted keyboard and mouse events to a tab.
package input

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// Modifiers is a set of held keys, in the protocol's bits.
type Modifiers int64

const (
	alt Modifiers = 1 << iota
	control
	meta
	shift
)

var modifierKeys = []struct {
	bit Modifiers
	key kb.Key
}{
	{control, kb.Key{Code: "ControlLeft", Key: "Control", Windows: 17}},
	{alt, kb.Key{Code: "AltLeft", Key: "Alt", Windows: 18}},
	{meta, kb.Key{Code: "MetaLeft", Key: "Meta", Windows: 91}},
	{shift, kb.Key{Code: "ShiftLeft", Key: "Shift", Windows: 16}},
}

// shortcut is the modifier of this platform's editing shortcuts.
func shortcut() Modifiers {
	if runtime.GOOS == "darwin" {
		return meta
	}
	return control
}

func modifierNamed(name string) Modifiers {
	switch strings.ToLower(name) {
	case "alt", "option":
		return alt
	case "control", "ctrl":
		return control
	case "meta", "cmd", "command", "super", "win":
		return meta
	case "shift":
		return shift
	case "controlormeta", "mod":
		return shortcut()
	}
	return 0
}

// ModifiersNamed reads a list such as Control, Shift.
func ModifiersNamed(names []string) (held Modifiers) {
	for _, name := range names {
		held |= modifierNamed(name)
	}
	return held
}

// Chord is a key pressed while modifiers are held.
type Chord struct {
	key  kb.Key
	held Modifiers
}

// MovesCaret reports whether, in a text field, it only moves the caret, the selection or the focus, or copies.
func (c Chord) MovesCaret() bool {
	switch c.key.Key {
	case "Home", "End", "PageUp", "PageDown", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Tab":
		return true
	case "a", "c":
		return c.held&ModifiersNamed([]string{"Control", "Meta"}) != 0
	}
	return false
}

// Activates reports whether it presses a button that has the focus.
func (c Chord) Activates() bool { return c.held == 0 && (c.key.Key == "Enter" || c.key.Key == " ") }

var keyAliases = map[string]string{
	"esc":      "escape",
	"return":   "enter",
	"del":      "delete",
	"spacebar": "space",
	"plus":     "+",
	"up":       "arrowup",
	"down":     "arrowdown",
	"left":     "arrowleft",
	"right":    "arrowright",
	"pgup":     "pageup",
	"pgdn":     "pagedown",
}

// namedKeys finds a key by its name (Enter) or its code (KeyA), in lower case.
var namedKeys = sync.OnceValue(func() map[string]kb.Key {
	keys := map[string]kb.Key{}
	for r, key := range kb.Keys {
		if len(key.Key) > 1 && (r < utf8.RuneSelf || keys[strings.ToLower(key.Key)].Key == "") {
			keys[strings.ToLower(key.Key)] = *key
		}
		if r < utf8.RuneSelf && !key.Shift {
			keys[strings.ToLower(key.Code)] = *key
		}
	}
	for _, modifier := range modifierKeys {
		keys[strings.ToLower(modifier.key.Key)] = modifier.key
	}
	return keys
})

// keyFor returns the key of a US keyboard that types r, or one that only carries the text.
// The table's entries past ASCII are stand-ins for named keys, not letters.
func keyFor(r rune) kb.Key {
	if key := kb.Keys[r]; key != nil && r < utf8.RuneSelf {
		return *key
	}
	return kb.Key{Key: string(r), Text: string(r), Print: true}
}

// ParseChord reads a key such as Enter, a, or Control+Shift+K.
func ParseChord(text string) (Chord, error) {
	var chord Chord
	name := text
	for {
		first, rest, joined := strings.Cut(name, "+")
		if !joined || rest == "" || modifierNamed(first) == 0 {
			break
		}
		chord.held = chord.held | modifierNamed(first)
		name = rest
	}
	if alias := keyAliases[strings.ToLower(name)]; alias != "" {
		name = alias
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 {
		// Control+K means the K key, not Control+Shift+k.
		if chord.held&shift != 0 {
			r = unicode.ToUpper(r)
		} else if chord.held != 0 {
			r = unicode.ToLower(r)
		}
		chord.key = keyFor(r)
		return chord, nil
	}
	key, known := namedKeys()[strings.ToLower(name)]
	if !known {
		common := strings.Fields(
			"Enter Tab Escape Space Backspace Delete ArrowUp ArrowDown ArrowLeft ArrowRight Home End PageUp PageDown F1",
		)
		return chord, problem.New(problem.BadRequest, "there is no key %.40q", name).
			Try("%s, one character, or a chord such as Control+a; to enter text use type", spelling.Suggest(name, common))
	}
	chord.key = key
	return chord, nil
}

// With adds held keys.
func (c Chord) With(held Modifiers) Chord { return Chord{c.key, c.held | held} }

// Named returns the chord for a key's standard name.
func Named(name string) Chord { return Chord{key: namedKeys()[strings.ToLower(name)]} }

// SelectAll is this platform's chord for it.
func SelectAll() Chord { return Chord{keyFor('a'), shortcut()} }

// macCommands are done by the system's menus on macOS, which synthetic keys do not reach.
var macCommands = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "Z": "redo"}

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

// hold presses modifiers, and returns the function that lets them go.
func hold(session *cdp.Session, held Modifiers) (release func() []*cdp.Pending) {
	var down Modifiers
	for _, modifier := range modifierKeys {
		if held&modifier.bit != 0 {
			down |= modifier.bit
			cdp.Post(session, input.DispatchKeyEvent, keyEvent(kb.KeyRawDown, modifier.key, down))
		}
	}
	return func() (sent []*cdp.Pending) {
		for _, modifier := range slices.Backward(modifierKeys) {
			if held&modifier.bit != 0 {
				down &^= modifier.bit
				sent = append(sent, cdp.Post(session, input.DispatchKeyEvent, keyEvent(kb.KeyUp, modifier.key, down)))
			}
		}
		return sent
	}
}

func (c Chord) post(session *cdp.Session) []*cdp.Pending {
	release := hold(session, c.held)
	down := keyEvent(kb.KeyRawDown, c.key, c.held)
	if c.key.Print && c.held&^shift == 0 {
		down.Type, down.Text, down.UnmodifiedText = kb.KeyDown, c.key.Text, c.key.Text
	}
	if command := macCommands[c.key.Key]; runtime.GOOS == "darwin" && c.held&^shift == meta && command != "" {
		down.Commands = []string{command}
	}
	sent := []*cdp.Pending{
		cdp.Post(session, input.DispatchKeyEvent, down),
		cdp.Post(session, input.DispatchKeyEvent, keyEvent(kb.KeyUp, c.key, c.held)),
	}
	return append(sent, release()...)
}

// Press presses and releases a chord.
func Press(ctx context.Context, session *cdp.Session, chord Chord) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return cdp.WaitAll(ctx, chord.post(session)...)
}

// Insert enters text in one piece, as an input method does.
func Insert(ctx context.Context, session *cdp.Session, text string) error {
	_, err := cdp.Call(ctx, session, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// InsertAndType inserts some text and types the rest, without a wait in between: keys do not overtake an insertion.
func InsertAndType(ctx context.Context, session *cdp.Session, inserted, typed string) error {
	if inserted == "" || ctx.Err() != nil {
		return Type(ctx, session, typed)
	}
	sent := cdp.Post(session, input.InsertText, input.InsertTextParams{Text: inserted})
	if err := Type(ctx, session, typed); err != nil {
		return err
	}
	return sent.Wait(ctx, nil)
}

// Type enters text key by key. Line breaks and tabs are inserted, because their keys would send a form or leave the field.
func Type(ctx context.Context, session *cdp.Session, text string) error {
	var sent []*cdp.Pending
	for _, r := range text {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !unicode.IsControl(r) && r <= 0xFFFF {
			sent = append(sent, Chord{key: keyFor(r)}.post(session)...)
			continue
		}
		// Insertions take another way through the browser than keys, and could overtake them.
		if err := cdp.WaitAll(ctx, sent...); err != nil {
			return err
		}
		sent = nil
		if err := Insert(ctx, session, string(r)); err != nil {
			return err
		}
	}
	return cdp.WaitAll(ctx, sent...)
}
