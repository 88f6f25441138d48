package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"gateway/libs/catalog"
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
		{line: "click --name Skip --optional", want: `{"action":"click","name":"Skip","optional":true}`},
		{line: "click 1 --timeout 20s", want: `{"action":"click","mark_id":1,"wait_ms":20000}`},
		{
			line: "drag 1 --to-name in --to-within Debug",
			want: `{"action":"drag","mark_id":1,"to":{"name":"in","within":"Debug"}}`,
		},
		{line: "open a.example", want: `{"action":"open","optional":false,"url":"a.example"}`},
		{line: "open a.example --new-tab", want: `{"action":"new_tab","optional":false,"url":"a.example"}`},
		{line: "switch", want: `{"action":"switch","optional":false}`},
		{line: "extract table --as teas", want: `{"action":"extract","as":"teas","kind":"table","optional":false}`},
		{line: "observe --as text", want: `{"action":"observe","as":"text","optional":false}`},
		{
			line: "wait --text Done --timeout 2s --optional",
			want: `{"action":"wait","conditions":[{"text":"Done","type":"text"}],"optional":true,"require":"all",` +
				`"timeout_ms":2000}`,
		},

		{line: "wait", want: "BAD_REQUEST: step 1: there is no condition"},
		{line: "back 2", want: "BAD_REQUEST: step 1: back has a word too many"},
		{line: "end", want: "BAD_REQUEST: step 1: end stands alone"},
		{line: "for-each teas", want: "BAD_REQUEST: a for-each has no end"},
		{line: "click -", stdin: `[#7 "Pay"] [#8 "Pay"]`, want: "AMBIGUOUS: step 1: standard input has several marks"},
		{line: "click -", stdin: "no match", want: "NO_TARGET: step 1: standard input has no mark"},
		{line: "click Pay", want: `BAD_REQUEST: step 1: "Pay" is not a mark`},
		{line: "fill 3 Ada Lovelace", want: `BAD_REQUEST: step 1: fill has a word too many: "Lovelace"`},
		{line: "fill 3", want: "BAD_REQUEST: step 1: fill is missing its last word"},
		{line: "dialog dismiss Ada", want: "BAD_REQUEST: step 1: dialog has a word too many"},
		{line: "clik 3", want: `BAD_REQUEST: step 1: there is no action "clik"`},
		{line: "fill 3 'Ada", want: "BAD_REQUEST: step 1: unterminated"},
	}
	for _, test := range tests {
		t.Run(test.line, func(t *testing.T) {
			got := strings.TrimPrefix(parseBatch(test.stdin, test.line), "[")
			if !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// parseBatch returns a batch's steps as JSON, or else its error.
func parseBatch(stdin string, args ...string) string {
	reader, err := newBatchReader(&cli.Env{Stdin: strings.NewReader(stdin)}, &callOptions{}, args)
	if err != nil {
		return err.Error()
	}
	steps, err := reader.readAll()
	if err != nil {
		return err.Error()
	}
	data, _ := json.Marshal(steps)
	return string(data)
}

func TestBatchOnStandardInput(t *testing.T) {
	tests := []struct{ name, stdin, want string }{
		{
			"a text of several lines keeps its indents and its empty lines",
			"# it's a comment\nfill 1 'if x:\n    # why\n\n    y'\nclick 2\n",
			`[{"action":"fill","mark_id":1,"text":"if x:\n    # why\n\n    y"},{"action":"click","mark_id":2}]`,
		},
		{
			"a loop holds the steps up to its end",
			"for-each teas --first 2\n  click 1\nend\nclick 2",
			`[{"action":"for_each","rows":"teas","first":2,"steps":[{"action":"click","mark_id":1}]},` +
				`{"action":"click","mark_id":2}]`,
		},
		{
			"an open quote is reported where it begins",
			"click 1\nfill 2 'a\nclick 3",
			"BAD_REQUEST: line 2: unterminated",
		},
	}
	for _, test := range tests {
		if got := parseBatch(test.stdin); !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestTheSkillsExamplesAreValidPlans(t *testing.T) {
	skill, err := os.ReadFile("../../mcp/texts/skill.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile(`(?s)<<'END'\n(.*?)\nEND`).FindAllStringSubmatch(string(skill), -1)
	if len(examples) != 2 {
		t.Fatalf("the skill has %d examples", len(examples))
	}
	for _, example := range examples {
		steps := parseBatch(example[1])
		if _, err := catalog.Plan.Decode([]byte(`{"steps":` + steps + `}`)); err != nil {
			t.Errorf("%v in %s", err, steps)
		}
	}
}
