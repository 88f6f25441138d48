package catalog

import (
	"strings"
	"testing"
)

func TestArgumentsAreCheckedAsAWhole(t *testing.T) {
	tests := []struct {
		tool *Entry
		args string
		// want is part of the error, or "" if the arguments are valid.
		want string
	}{
		{Act.Entry, `{"action":"press","text":"Enter"}`, ""},
		{Act.Entry, `{"mark_id":1,"text":""}`, ""},
		{Act.Entry, `{"action":"hover"}`, "hover needs a target"},
		{Act.Entry, `{"action":"dialog","accept":true,"mark_id":1}`, "dialog takes no target"},
		{Act.Entry, `{"action":"drag","mark_id":1}`, "drag needs to_mark_id or"},
		{Act.Entry, `{"action":"fill","mark_id":1,"text":"a","secret_name":"b"}`, "both text and secret_name"},
		{Act.Entry, `{"name":"Go","fallback":{"tset":"go"}}`, "there is no fallback"},
		{RouteRequests.Entry, `{"url":"*","block":true}`, ""},
		{RouteRequests.Entry, `{"url":"*","block":true,"status":200}`, "takes no other rule"},
		{RouteRequests.Entry, `{"url":"*","body":"a","headers":{"a":"b"}}`, "takes no other rule"},
		{RouteRequests.Entry, `{"block":true}`, "url is missing"},
		{RouteRequests.Entry, `{"url":"*"}`, "the rule does nothing"},
		{Emulate.Entry, `{"latitude":-90,"longitude":180}`, ""},
		{Emulate.Entry, `{"latitude":-91,"longitude":0}`, "is no position"},
		{Emulate.Entry, `{"width":400}`, "a viewport cannot be 400x0"},
		{Forget.Entry, `{"all":true}`, ""},
		{Forget.Entry, `{}`, "say what to forget"},
		{Forget.Entry, `{"all":true,"domain":"a.example"}`, "say what to forget"},
		{Forget.Entry, `{"domain":" "}`, "cannot be empty"},
		{Recipe.Entry, `{"action":"list"}`, ""},
		{Recipe.Entry, `{"action":"list","name":"a"}`, "list takes no name"},
		{Recipe.Entry, `{"action":"run"}`, "run needs a name"},
		{Recipe.Entry, `{"action":"run","name":"a","resume":true}`, "rows of a data file"},
		{Decide.Entry, `{"questions":{"q":{"type":"score","criteria":["low","high"]}}}`, ""},
		{Decide.Entry, `{"questions":{"q":{"type":"score","criteria":{"a":"","b":""}}}}`, "no list of levels"},
		{Decide.Entry, `{"questions":{"q":{"type":"choice"}}}`, "has 0 options"},
		{Drive.Entry, `{"goal":"Sign in","max_steps":26}`, "max_steps is 26"},
		{Cookies.Entry, `{"action":"get","secure":true}`, "get takes no secure"},
	}
	for _, test := range tests {
		t.Run(test.tool.Name+" "+test.args, func(t *testing.T) {
			_, err := test.tool.Canonical([]byte(test.args))
			if test.want == "" && err != nil {
				t.Errorf("refused: %v", err)
			}
			if test.want != "" && (err == nil || !strings.Contains(err.Error(), test.want)) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}

func TestConditionShorthands(t *testing.T) {
	for short, full := range map[string]string{
		`{"text":"Saved"}`:                    `{"type":"text","text":"Saved"}`,
		`{"gone":".spinner"}`:                 `{"type":"gone","selector":".spinner"}`,
		`{"url":"/done"}`:                     `{"type":"url","pattern":"/done"}`,
		`{"networkIdle":false}`:               `{"type":"network_idle","not":true}`,
		`{"count":{"selector":"li","min":1}}`: `{"type":"count","selector":"li","min":1}`,
	} {
		got, err := Expect.Canonical([]byte(`{"conditions":` + short + `}`))
		if want := `{"conditions":[` + full + `]}`; err != nil || string(got) != want {
			t.Errorf("%s became %s, %v; want %s", short, got, err, want)
		}
	}
}

func TestSessionNames(t *testing.T) {
	for name, isValid := range map[string]bool{
		"work-2.a_B": true, "": false, "a/b": false, "café": false, "a\r\nb": false, strings.Repeat("a", 65): false,
	} {
		if err := CheckSessionName(name); (err == nil) != isValid {
			t.Errorf("CheckSessionName(%q) = %v", name, err)
		}
	}
}

func TestTraitsAreConsistent(t *testing.T) {
	for _, tool := range All() {
		if tool.ReadOnly && tool.Destructive {
			t.Errorf("%s is both read-only and destructive", tool.Name)
		}
		if tool.QuotesPages && !tool.NoBrowser {
			t.Errorf("%s uses the browser, so QuotesPages says nothing", tool.Name)
		}
		if tool.Remote && tool.RunsScripts() {
			t.Errorf("%s would let a remote agent run scripts", tool.Name)
		}
	}
}
