package catalog

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"gateway/libs/problem"
)

func TestDecodeAcceptsSynonymsAndLooseTypes(t *testing.T) {
	const want = `[{"action":"type","mark_id":3,"text":"42","clear_first":true}]`
	for _, raw := range []string{
		`{"action":"type","mark_id":3,"text":"42","clear_first":true}`,
		`{"action":"TYPE","markId":"3","value":42,"clearFirst":"true","selector":null}`,
		`{"args":{"action":"type","badge":3.0,"input":"42","clear_first":true}}`,
		`"{\"action\":\"type\",\"id\":3,\"content\":\"42\",\"clear_first\":true}"`,
		`{"steps":"[{\"action\":\"type\",\"num\":3,\"text\":\"42\",\"clear_first\":true}]"}`,
	} {
		args, err := Act.Decode([]byte(raw))
		if got, _ := json.Marshal(args.Steps); err != nil || string(got) != want {
			t.Errorf("%s gave %s, %v", raw, got, err)
		}
	}
}

func TestDecodeNamesTheCause(t *testing.T) {
	for raw, want := range map[string]string{
		`[]`:                                "must be a JSON object",
		`{"mark_idd":3}`:                    "did you mean mark_id",
		`{"mark_id":"three"}`:               "mark_id must be a number",
		`{"mark_id":1.5}`:                   "whole number",
		`{"mark_id":1e30}`:                  "at most",
		`{"mark_id":3,"id":4}`:              "given twice",
		`{"mark_id":3,"action":"clik"}`:     "did you mean click",
		`{"mark_id":3,"action":"fill"}`:     "fill needs text",
		`{"mark_id":3,"files":["a"]}`:       "click takes no files",
		`{"x":3}`:                           "both x and y",
		`{"steps":[]}`:                      "steps is empty",
		`{"mark_id":3,"steps":[{"id":1}]}`:  "beside steps",
		`{"steps":[{"id":1},{"colour":1}]}`: `"steps[1].colour"`,
		`{"steps":[{"id":1},{"nth":1}]}`:    "step 2 of 2",
		`{"id":1,"await_conditions":[{}]}`:  "condition is empty",
		`{"id":1,"await_conditions":[{"type":"url","text":"x"}]}`: "url condition has no text",
		`{"id":1,"await_conditions":[{"type":"count","min":1}]}`:  "needs selector",
	} {
		_, err := Act.Decode([]byte(raw))
		if !problem.Is(err, problem.BadRequest) || !strings.Contains(problem.From(err).Text(), want) ||
			problem.From(err).Hint == "" {
			t.Errorf("%s gave %v, want %q", raw, err, want)
		}
	}
}

func TestFormFieldsKeepTheirOrder(t *testing.T) {
	args, err := FillForm.Decode([]byte(`{"fields":{"#z":true,"#a":1.50,"#m":"x"}}`))
	if want := (FormFields{{"#z", "true"}, {"#a", "1.50"}, {"#m", "x"}}); err != nil ||
		!slices.Equal(args.Fields, want) {
		t.Errorf("got %v, %v", args.Fields, err)
	}
}

func TestEveryArgumentHasHelp(t *testing.T) {
	for _, tool := range All() {
		for _, param := range tool.Params() {
			for _, each := range append(param.DocumentedMembers(), param) {
				if each.Help == "" {
					t.Errorf("%s.%s has no help", tool.Name, each.Name)
				}
			}
		}
	}
}

func TestMarksIn(t *testing.T) {
	text := `[#1 "a"][#2 button "[#3 \"x\"]" value="]"] \[#4 "escaped"] in "\[#5 \"y\"]" [#6] [#7 region ""]`
	if got := MarksIn(text); !slices.Equal(got, []int{1, 2, 7}) {
		t.Errorf("got %v", got)
	}
}
