package pagetools

import (
	"testing"

	"gateway/libs/catalog"
)

func TestHeldKeysAreNoWayToPaste(t *testing.T) {
	tests := []struct {
		held        []string
		action, key string
		want        bool
	}{
		{nil, "keydown", "Control+v", true},
		{[]string{"Control"}, "press", "v", true},
		{[]string{"Shift"}, "keydown", "Insert", true},
		{[]string{"Control"}, "press", "a", false},
		{nil, "press", "v", false},
	}
	for _, test := range tests {
		step := catalog.Step{Action: test.action, Text: &test.key}
		if got := mayPaste(step) || mayPasteWithHeldKeys(step, test.held); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}
