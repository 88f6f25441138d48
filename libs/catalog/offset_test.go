package catalog

import (
	"fmt"
	"strings"
	"testing"
)

func TestOffsetsAndHoldsAreChecked(t *testing.T) {
	for args, want := range map[string]string{
		`{"mark_id": 1, "offset": "3.5, 4"}`:                                      "<nil>",
		`{"mark_id": 1, "offset": [3, 4]}`:                                        "<nil>",
		`{"action": "drag", "x": 1, "y": 1, "to_mark_id": 2, "offset": "3,4"}`:    "<nil>",
		`{"action": "drag", "mark_id": 1, "to_x": 1, "to_y": 1, "offset": "3,4"}`: "offset needs an element",
		`{"mark_id": 1, "offset": "3"}`:                                           "is not an offset",
		`{"mark_id": 1, "offset": "-3,4"}`:                                        "is not an offset",
		`{"mark_id": 1, "offset": "NaN,4"}`:                                       "is not an offset",
		`{"mark_id": 1, "hold_ms": 60001}`:                                        "at most 60 s",
		`{"action": "dblclick", "mark_id": 1, "hold_ms": 5}`:                      "takes no hold_ms",
		`{"action": "type", "text": "abc", "delay_ms": 2000000000}`:               "add up to over 5 minutes",
		`{"action": "select_text", "text": ""}`:                                   "needs some text",
		`{"action": "keyup", "mark_id": 1, "text": "a"}`:                          "takes no target",
	} {
		_, err := Act.Decode([]byte(args))
		if got := fmt.Sprint(err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}
