package recipe

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

func TestErrorsHaveTheirLines(t *testing.T) {
	const head = "version: 1\nvars:\n  who: Ada\n  pin: {secret: true}\nsteps:\n  - open: example.com\n"
	for text, want := range map[string]string{
		"":                                                 "r:1: it is empty",
		"steps: [{click: A}]":                              "r:1: the version is missing",
		"version: 2\nnew: 1":                               "r:1: version 2 is not supported",
		"- click: A":                                       "r:1: a recipe must be keys",
		head + "  - clik: Save":                            `r:7: there is no step "clik": did you mean click`,
		head + "  - click:\n      namr: A":                 `r:8: unknown argument "namr"`,
		head + "  - click:\n    name: A":                   "r:8: name stands beside click",
		head + "  - fill: {name: A}":                       "r:7: fill needs text",
		head + "  - click: {mark_id: 3}":                   "r:7: a mark lasts only",
		head + "  - click: ${whom}":                        "r:7: there is no variable whom",
		head + "  - click: ${who":                          "r:7: \"${who\" is not a variable",
		head + "  - click: {name: ${who}}":                 "r:7: this is not YAML",
		head + "\t- click: A":                              "indent with spaces",
		head + "  - click:\u00a0A\n    as: b":              "r:7: this is not YAML: it has a no-break space",
		head + "  - click: ${who.name}":                    "r:7: who is a variable, which has no columns",
		head + "  - {extract: table, first: 2}":            "r:7: sort and first arrange an output",
		head + "  - {click: A, at: B}":                     "r:7: at is for a tool that reads",
		head + "  - click: #save":                          "r:7: click needs a target",
		head + "  - click: [A]":                            "r:7: name must be string",
		head + "  - click: ${pin}":                         "r:7: pin is secret",
		head + "  - recipe: {action: list}":                "r:7: a recipe cannot run another",
		head + "  - &a {click: A}\n  - *a":                 "r:8: a step must be keys",
		head + "---\nversion: 1":                           "a second begins here",
		head + "  - {click: A, click: B}":                  "r:7: click is given twice",
		head + "  - click: {selector: '#${who}'}":          "r:7: selector takes no variable",
		head + "  - evaluate_javascript: alert('${who}')":  "r:7: script takes no variable",
		head + "  - wait_for: {gone: '.${who}'}":           "r:7: gone takes no variable",
		head + "  - {for_each: rows, steps: [{click: A}]}": "r:7: no earlier step has as: rows",
		head + "  - {click: A, optional: perhaps}":         "r:7: optional must be true or false",
	} {
		_, err := Parse("r", "", text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

// argsOf returns the arguments of each step of a recipe, with every variable set to value.
func argsOf(t interface{ Fatal(...any) }, text, value string) (args []string) {
	r, err := Parse("r", "/folder", text)
	if err != nil {
		t.Fatal(err, text)
	}
	for _, step := range r.Steps {
		stepArgs, err := r.Args(step, CallOptions{Scope: func(string, string) (string, error) { return value, nil }})
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, string(stepArgs))
	}
	return args
}

func TestValuesStayText(t *testing.T) {
	got := argsOf(t, `
version: 1
vars: {v: }
steps:
  - open: http://a.test/${v}?q=${v}
  - open: ./page.html
  - select: {name: 007, options: "${v}"}
  - fill: {name: No, text: 1.50}
  - type: $${v} null
  - evaluate_javascript: "`+"`${1 + 1}`"+`"
`, `["a/b", "${v}"]`)
	want := []string{
		`{"url":"http://a.test/%5B%22a%2Fb%22%2C%20%22%24%7Bv%7D%22%5D?q=%5B%22a%2Fb%22%2C%20%22%24%7Bv%7D%22%5D"}`,
		`{"url":"/folder/page.html"}`,
		`{"name":"007","options":["[\"a/b\", \"${v}\"]"],"strict":true,"action":"select"}`,
		`{"name":"No","text":1.50,"strict":true,"action":"fill"}`,
		`{"text":"${v} null","action":"type"}`,
		"{\"script\":\"`${1 + 1}`\"}",
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestSchemaAcceptsTheExamplesAndRejectsMisspellings(t *testing.T) {
	data, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	var decoded jsonschema.Schema
	if err := json.Unmarshal(data, &decoded); err != nil {
		t.Fatal(err)
	}
	resolved, err := decoded.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(value)
	}
	examples, _ := filepath.Glob("../../recipes/*.yaml")
	if len(examples) < 6 {
		t.Fatalf("there are %d examples", len(examples))
	}
	for _, path := range examples {
		text, _ := os.ReadFile(path)
		if err := validate(string(text)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	invalid := []string{"{clik: A}", "{click: {namr: A}}", "{click: {mark_id: 3}}", "{click: A, then: {event: party}}"}
	for _, step := range invalid {
		if validate("{version: 1, steps: ["+step+"]}") == nil {
			t.Errorf("the schema accepts %s", step)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`
version: 1
vars: {a: 1}
steps:
  - extract: table
    as: t
  - for_each: t
    steps:
      - click: {name: '${row.x}', to: b}
        optional: true
  - wait_for: [{count: {min: 1}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Parse("r", "", text)
		if err == nil && !strings.HasPrefix(r.Script(true), "#!/bin/sh\n") {
			t.Error("the export is not a shell script")
		}
	})
}
