package catalog

import (
	"strings"
	"testing"
)

func TestWhichCallsOfActArePlans(t *testing.T) {
	for args, want := range map[string]bool{
		`{"mark_id": 1}`: false,
		`{"steps": [{"name": "Skip", "optional": true}, {"Action": "Select-Text", "text": "a"}]}`: false,
		`{"mark_id": 1, "quiet": false}`:                 false,
		`{"mark_id": 1, "quiet": true, "dry_run": true}`: false,
		`not JSON`:                        false,
		`{"mark_id": 1, "quiet": "true"}`: true,
		`{"steps": [{"mark_id": 1}, {"action": "back"}]}`: true,
		`{"steps": "[{\"action\": \"back\"}]"}`:           true,
		`{"arguments": {"steps": {"for_each": "teas"}}}`:  true,
	} {
		if got := Act.ForArguments([]byte(args)) == Plan.Entry; got != want {
			t.Errorf("%s: is a plan: %v, want %v", args, got, want)
		}
	}
}

func TestTheStepsOfAPlan(t *testing.T) {
	tests := []struct{ step, want string }{
		{`{"action": "open", "href": "a.example"}`, `navigate_to {"url":"a.example"}`},
		{`{"action": "navigate_to", "url": "a.example"}`, `navigate_to {"url":"a.example"}`},
		{`{"action": "back"}`, `navigate_history {"direction":"back"}`},
		{`{"action": "switch"}`, `switch_tab {"tab_id":"new"}`},
		{`{"action": "observe", "as": "text"}`, `observe {"as":"text"}`},
		{`{"action": "extract", "as": "teas", "optional": true}`, `extract {}`},
		{
			`{"action": "wait", "url": "/done", "timeout": 900}`,
			`wait_for {"conditions":[{"type":"url","pattern":"/done"}],"timeout_ms":900}`,
		},
		{`{"action": "expect", "conditions": {"text": "A"}}`, `expect {"conditions":[{"type":"text","text":"A"}]}`},
		{`{"name": "Pay"}`, `act {"action":"click","name":"Pay"}`},

		{`{"action": "opne"}`, `BAD_REQUEST: there is no step "opne"`},
		{`{"action": "open"}`, `BAD_REQUEST: url is missing`},
		{`{"action": "wait"}`, `BAD_REQUEST: a condition is empty`},
		{`{"action": "find", "as": "x"}`, `BAD_REQUEST: unknown argument "as"`},
		{`{"for_each": "teas", "steps": []}`, `BAD_REQUEST: the loop has no steps`},
		{`{"for_each": "teas", "steps": [{"action": "fill"}]}`, `BAD_REQUEST: in the loop, fill needs`},
	}
	for _, test := range tests {
		steps, err := (&PlanArgs{Steps: []Object{Object(test.step)}}).Parse()
		var got string
		if err != nil {
			got = err.Error()
		} else {
			got = steps[0].Tool.Name + " " + string(steps[0].Args)
		}
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%s gave %s, want %s", test.step, got, test.want)
		}
	}
}
