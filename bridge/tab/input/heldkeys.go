package input

import (
	"cmp"
	"runtime"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"gateway/bridge/chromium/cdp"
)

// HeldKeys is a set of keys that are down, in the order in which they were pressed. The zero value is empty. Its
// methods return before the page has seen the events. Wait for the commands that they return.
type HeldKeys struct{ keys []kb.Key }

// Modifiers returns the modifiers among the keys.
func (h *HeldKeys) Modifiers() Modifiers { return ModifiersNamed(h.Names()) }

// Names returns the keys' standard names, such as Shift and ArrowLeft.
func (h *HeldKeys) Names() []string {
	var names []string
	for _, key := range h.keys {
		if key.Key == " " {
			names = append(names, "Space")
		} else {
			names = append(names, key.Key)
		}
	}
	return names
}

// Has reports whether any key of a chord is down.
func (h *HeldKeys) Has(chord Chord) bool {
	return slices.ContainsFunc(chord.keys(), func(key kb.Key) bool { return h.indexOf(key) >= 0 })
}

// indexOf finds a key by its place on the keyboard, so that "a" and "A" are the same key.
func (h *HeldKeys) indexOf(key kb.Key) int {
	return slices.IndexFunc(h.keys, func(held kb.Key) bool {
		return cmp.Or(held.Code, held.Key) == cmp.Or(key.Code, key.Key)
	})
}

// Down presses the keys of a chord. If the chord's own key is down already, it repeats, as a held key does.
func (h *HeldKeys) Down(session *cdp.Session, chord Chord) (sent []*cdp.Pending) {
	for _, key := range chord.keys() {
		isRepeat := h.indexOf(key) >= 0
		if isRepeat && key.Key != chord.key.Key {
			continue
		}
		if !isRepeat {
			h.keys = append(h.keys, key)
		}
		event := keyDownEvent(Chord{key: key}.While(h.Modifiers()|chord.alreadyHeld), runtime.GOOS)
		event.AutoRepeat = &isRepeat
		sent = append(sent, cdp.Post(session, input.DispatchKeyEvent, event))
	}
	return sent
}

// Up releases those keys of a chord that are down.
func (h *HeldKeys) Up(session *cdp.Session, chord Chord) (sent []*cdp.Pending) {
	for _, key := range slices.Backward(chord.keys()) {
		if i := h.indexOf(key); i >= 0 {
			sent = append(sent, h.release(session, i, chord.alreadyHeld))
		}
	}
	return sent
}

// UpAll releases every key, the latest first.
func (h *HeldKeys) UpAll(session *cdp.Session) (sent []*cdp.Pending) {
	for len(h.keys) > 0 {
		sent = append(sent, h.release(session, len(h.keys)-1, 0))
	}
	return sent
}

func (h *HeldKeys) release(session *cdp.Session, index int, alsoHeld Modifiers) *cdp.Pending {
	key := h.keys[index]
	h.keys = slices.Delete(h.keys, index, index+1)
	return cdp.Post(session, input.DispatchKeyEvent, keyEvent(kb.KeyUp, key, h.Modifiers()|alsoHeld))
}

// keys returns the chord's modifier keys, followed by its own key.
func (c Chord) keys() []kb.Key {
	var keys []kb.Key
	for _, modifier := range modifierKeys {
		if c.held&modifier.bit != 0 {
			keys = append(keys, modifier.key)
		}
	}
	return append(keys, c.key)
}

// While returns the chord as it is pressed while some modifiers are down already. Pressing the chord neither presses
// nor releases those.
func (c Chord) While(down Modifiers) Chord {
	key := c.key
	if char, size := utf8.DecodeRuneInString(key.Key); down&shift != 0 && size == len(key.Key) {
		key = keyFor(unicode.ToUpper(char))
	}
	return Chord{key: key, held: c.held &^ down, alreadyHeld: down}
}
