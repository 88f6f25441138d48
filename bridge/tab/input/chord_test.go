package input

import (
	"testing"

	"gateway/libs/problem"
)

func TestParseChord(t *testing.T) {
	tests := []struct {
		text, wantKey string
		wantHeld      Modifiers
	}{
		{"Enter", "Enter", 0},
		{"esc", "Escape", 0},
		{"Space", " ", 0},
		{"KeyA", "a", 0},
		{"K", "K", 0},
		{"é", "é", 0},
		{"+", "+", 0},
		{"Shift", "Shift", 0},
		{"Control+K", "k", control},
		{"ctrl+shift+k", "K", control | shift},
		{"Control++", "+", control},
		{"Cmd+Option+left", "ArrowLeft", meta | alt},
	}
	for _, test := range tests {
		chord, err := ParseChord(test.text)
		if err != nil || chord.key.Key != test.wantKey || chord.held != test.wantHeld {
			t.Errorf(
				"%q gives the key %q with modifiers %b and the error %v",
				test.text,
				chord.key.Key,
				chord.held,
				err,
			)
		}
	}
	for _, text := range []string{"", "hello", "Control+", "a+b"} {
		if _, err := ParseChord(text); !problem.Is(err, problem.BadRequest) {
			t.Errorf("%q gives the error %v, want BAD_REQUEST", text, err)
		}
	}
}

func TestWhatAChordDoes(t *testing.T) {
	tests := []struct {
		text                  string
		movesCaret, activates bool
	}{
		{"Shift+End", true, false},
		{"Tab", true, false},
		{"Meta+c", true, false},
		{"Control+v", false, false},
		{"a", false, false},
		{"Enter", false, true},
		{"Space", false, true},
		{"Control+Enter", false, false},
	}
	for _, test := range tests {
		chord, _ := ParseChord(test.text)
		if chord.MovesCaret() != test.movesCaret || chord.Activates() != test.activates {
			t.Errorf("%s: MovesCaret = %v, Activates = %v", test.text, chord.MovesCaret(), chord.Activates())
		}
	}
}

func FuzzChords(f *testing.F) {
	f.Add("Control+Shift++")
	f.Add("é")
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := ParseChord(text)
		if err == nil && chord.key.Key == "" {
			t.Errorf("%q gives a chord without a key", text)
		}
		if err != nil && !problem.Is(err, problem.BadRequest) {
			t.Errorf("%q gives the error %v, want BAD_REQUEST", text, err)
		}
	})
}
