package input

import (
	"testing"

	"gateway/libs/problem"
)

func FuzzChords(f *testing.F) {
	f.Add("Control+Shift++")
	f.Add("é")
	f.Fuzz(func(t *testing.T, text string) {
		if chord, err := ParseChord(
			text,
		); err == nil && chord.key.Key == "" ||
			err != nil && !problem.Is(err, problem.BadRequest) {
			t.Errorf("%q gives %v, %v", text, chord, err)
		}
	})
}
