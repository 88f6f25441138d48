package input

import (
	"runtime"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"

	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// Modifiers is a set of held modifier keys, in the protocol's bits.
type Modifiers int64

const (
	alt Modifiers = 1 << iota
	control
	meta
	shift
)

// modifierKeys lists the modifiers in the order in which they are pressed.
var modifierKeys = []struct {
	bit Modifiers
	key kb.Key
}{
	{control, kb.Key{Code: "ControlLeft", Key: "Control", Windows: 17}},
	{alt, kb.Key{Code: "AltLeft", Key: "Alt", Windows: 18}},
	{meta, kb.Key{Code: "MetaLeft", Key: "Meta", Windows: 91}},
	{shift, kb.Key{Code: "ShiftLeft", Key: "Shift", Windows: 16}},
}

// shortcutModifier returns the modifier of this platform's editing shortcuts.
func shortcutModifier() Modifiers {
	if runtime.GOOS == "darwin" {
		return meta
	}
	return control
}

// modifierNamed returns the modifier with a name, or 0 if the name is no modifier's.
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
		return shortcutModifier()
	}
	return 0
}

// ModifiersNamed returns the set for a list of names such as "Control" and "Shift". It ignores unknown names.
func ModifiersNamed(names []string) Modifiers {
	var held Modifiers
	for _, name := range names {
		held |= modifierNamed(name)
	}
	return held
}

// Chord is a key that is pressed while some modifiers are held.
type Chord struct {
	key  kb.Key
	held Modifiers
	// alreadyHeld are further modifiers, which are down before the chord is pressed and stay down after it.
	alreadyHeld Modifiers
}

// Named returns the chord of a key with a standard name, such as "Enter", without modifiers.
func Named(name string) Chord { return Chord{key: namedKeys()[strings.ToLower(name)]} }

// SelectAll returns the chord that selects all text on this platform.
func SelectAll() Chord { return Chord{key: keyFor('a'), held: shortcutModifier()} }

// SelectToStart returns the chord that selects from the caret to the start of the text on this platform.
func SelectToStart() Chord {
	if runtime.GOOS == "darwin" {
		return Named("ArrowUp").With(meta | shift)
	}
	return Named("Home").With(control | shift)
}

// NextWord returns the chord that moves the caret forward by a word on this platform.
func NextWord() Chord {
	if runtime.GOOS == "darwin" {
		return Named("ArrowRight").With(alt)
	}
	return Named("ArrowRight").With(control)
}

// With returns the chord with more modifiers held.
func (c Chord) With(held Modifiers) Chord {
	c.held |= held
	return c
}

// MovesCaret reports whether the chord leaves a text field's text alone: it only moves the caret, the selection or the
// focus, or copies.
func (c Chord) MovesCaret() bool {
	switch c.key.Key {
	case "Home", "End", "PageUp", "PageDown", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Tab":
		return true
	case "a", "c":
		return c.modifiers()&(control|meta) != 0
	}
	return false
}

// Activates reports whether the chord presses a button that has the focus.
func (c Chord) Activates() bool { return c.modifiers() == 0 && c.IsEnterOrSpace() }

// IsEnterOrSpace reports whether the chord's own key is one of those two, whatever its modifiers.
func (c Chord) IsEnterOrSpace() bool { return c.key.Key == "Enter" || c.key.Key == " " }

// modifiers returns all the modifiers that are down together with the key.
func (c Chord) modifiers() Modifiers { return c.held | c.alreadyHeld }

// keyAliases maps other names that callers use to the standard ones, all in lower case.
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

// commonKeys are suggested to a caller who names an unknown key.
var commonKeys = []string{
	"Enter", "Tab", "Escape", "Space", "Backspace", "Delete", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight",
	"Home", "End", "PageUp", "PageDown", "F1",
}

// namedKeys maps each key's name (Enter) and code (KeyA), in lower case, to the key.
var namedKeys = sync.OnceValue(func() map[string]kb.Key {
	keys := map[string]kb.Key{}
	for char, key := range kb.Keys {
		name := strings.ToLower(key.Key)
		isASCII := char < utf8.RuneSelf
		// Where two entries have the same name, the ASCII one wins.
		if len(key.Key) > 1 && (isASCII || keys[name].Key == "") {
			keys[name] = *key
		}
		if isASCII && !key.Shift {
			keys[strings.ToLower(key.Code)] = *key
		}
	}
	for _, modifier := range modifierKeys {
		keys[strings.ToLower(modifier.key.Key)] = modifier.key
	}
	return keys
})

// keyFor returns the key of a US keyboard that types a character. For any other character it returns a key that only
// carries the text, because the entries of kb.Keys beyond ASCII stand for named keys, not for letters.
func keyFor(char rune) kb.Key {
	if key := kb.Keys[char]; key != nil && char < utf8.RuneSelf {
		return *key
	}
	return kb.Key{Key: string(char), Text: string(char), Print: true}
}

// ParseChord parses a key with optional modifiers, such as "Enter", "a" or "Control+Shift+K".
func ParseChord(text string) (Chord, error) {
	held, name := cutModifiers(text)
	if alias, ok := keyAliases[strings.ToLower(name)]; ok {
		name = alias
	}
	if utf8.RuneCountInString(name) == 1 {
		char, _ := utf8.DecodeRuneInString(name)
		// Control+K means the K key, not Control+Shift+k.
		if held&shift != 0 {
			char = unicode.ToUpper(char)
		} else if held != 0 {
			char = unicode.ToLower(char)
		}
		return Chord{key: keyFor(char), held: held}, nil
	}
	key, ok := namedKeys()[strings.ToLower(name)]
	if !ok {
		const hint = "%s, one character, or a chord such as Control+a; to enter text use type"
		return Chord{}, problem.New(problem.BadRequest, "there is no key %.40q", name).
			Try(hint, spelling.Suggest(name, commonKeys))
	}
	return Chord{key: key, held: held}, nil
}

// cutModifiers splits a chord's text into its leading modifiers and the name of its key, which may be "+".
func cutModifiers(text string) (held Modifiers, name string) {
	for {
		first, rest, _ := strings.Cut(text, "+")
		modifier := modifierNamed(first)
		if rest == "" || modifier == 0 {
			return held, text
		}
		held |= modifier
		text = rest
	}
}
