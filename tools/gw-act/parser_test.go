package main

import (
	"encoding/json"
	"strings"
	"testing"

	"gateway/libs/cli"
)

func TestParseLine(t *testing.T) {
	tests := []struct {
		line, stdin string
		// want is the step as JSON, or else the start of the error.
		want string
	}{
		{line: "click 12", want: `{"action":"click","mark_id":12}`},
		{line: "CLICK '#12' --button right", want: `{"action":"click","mark_id":12,"button":"right"}`},
		{line: "hover 30,20.5", want: `{"action":"hover","x":30,"y":20.5}`},
		{line: "fill --name Age -5", want: `{"action":"fill","name":"Age","text":"-5"}`},
		{line: "fill 3 --text-file -", stdin: "Ada\r\n", want: `{"action":"fill","mark_id":3,"text":"Ada"}`},
		{line: "fill 3 --secret-name shop", want: `{"action":"fill","mark_id":3,"secret_name":"shop"}`},
		{line: "type 12", want: `{"action":"type","text":"12"}`},
		{line: "type 12 more", want: `{"action":"type","mark_id":12,"text":"more"}`},
		{line: "select 4 Red 'Dark blue'", want: `{"action":"select","mark_id":4,"options":["Red","Dark blue"]}`},
		{line: "drag 1 2", want: `{"action":"drag","mark_id":1,"to_mark_id":2}`},
		{line: "scroll up 300", want: `{"action":"scroll","direction":"up","amount":300}`},
		{line: "scroll 7 down", want: `{"action":"scroll","mark_id":7,"direction":"down"}`},
		{line: "dialog accept Ada", want: `{"action":"dialog","text":"Ada","accept":true}`},
		{line: "click 1 --then says=Saved", want: `{"action":"click","mark_id":1,"then":{"says":"Saved"}}`},
		{line: "click -", stdin: `[#7 button "Pay"] in "Order 3"`, want: `{"action":"click","mark_id":7}`},
		{line: "click 1 --hold 1.5s", want: `{"action":"click","mark_id":1,"hold_ms":1500}`},
		{line: "drag 1 2 --offset 3,4", want: `{"action":"drag","mark_id":1,"offset":"3,4","to_mark_id":2}`},
		{line: "type abc --keys", want: `{"action":"type","text":"abc","delay_ms":0}`},
		{line: "select-text 12", want: `{"action":"select_text","text":"12"}`},
		{line: "mouse-up", want: `{"action":"mouseup"}`},
		{line: "keydown 3 Shift", want: `{"action":"keydown","mark_id":3,"text":"Shift"}`},

		{line: "click -", stdin: `[#7 "Pay"] [#8 "Pay"]`, want: "AMBIGUOUS: standard input has several marks"},
		{line: "click -", stdin: "no match", want: "NO_TARGET: standard input has no mark"},
		{line: "click Pay", want: `BAD_REQUEST: "Pay" is not a mark`},
		{line: "fill 3 Ada Lovelace", want: `BAD_REQUEST: fill has a word too many: "Lovelace"`},
		{line: "fill 3", want: "BAD_REQUEST: fill is missing its last word"},
		{line: "dialog dismiss Ada", want: "BAD_REQUEST: dialog has a word too many"},
		{line: "clik 3", want: `BAD_REQUEST: there is no action "clik"`},
		{line: "fill 3 'Ada", want: "BAD_REQUEST: unterminated"},
	}
	for _, test := range tests {
		t.Run(test.line, func(t *testing.T) {
			step, err := parseLine(&cli.Env{Stdin: strings.NewReader(test.stdin)}, test.line)
			data, _ := json.Marshal(step)
			got := string(data)
			if err != nil {
				got = err.Error()
			}
			if !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
