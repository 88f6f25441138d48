package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// fakeSession answers tool calls without a browser.
type fakeSession struct {
	// failures has the error for an action, by the name of its target, or for any other call, by the tool's name.
	failures map[string]problem.Code
	// results has the result of a tool, by its name.
	results map[string]catalog.Result
	tabs    []string

	// calls describes each call, such as "click A, fill B=x". A call with data from a page has " (from page)" added.
	calls []string
}

func (s *fakeSession) Tabs() (all []string, active string) { return slices.Clone(s.tabs), "tab_7" }

func (s *fakeSession) Call(_ context.Context, given Call) (catalog.Result, error) {
	tool, args, fromPage := given.Tool, given.Args, given.FromPage
	var result catalog.Result
	var err error
	call := tool.Name + " " + string(args)
	if tool == catalog.Act.Entry {
		call, result, err = s.act(args)
	} else {
		result = cmp.Or(s.results[tool.Name], catalog.Result(&catalog.Navigated{}))
		err = s.failure(tool.Name)
	}
	if tool == catalog.NewTab.Entry {
		s.tabs = append(s.tabs, "tab_9")
	}
	if fromPage {
		call += " (from page)"
	}
	s.calls = append(s.calls, call)
	return result, err
}

func (s *fakeSession) act(args []byte) (call string, _ *catalog.Acted, _ error) {
	decoded, err := catalog.Act.Decode(args)
	if err != nil {
		return string(args), nil, err
	}
	acted := &catalog.Acted{}
	acted.MarkID = 12
	var descriptions []string
	for _, step := range decoded.Steps {
		description := step.Action + " " + step.Name
		if step.Text != nil {
			description += "=" + *step.Text
		}
		if step.SecretName != "" {
			description += "=stored:" + step.SecretName
		}
		descriptions = append(descriptions, description)
		if err == nil {
			err = s.failure(step.Name)
		}
		if err == nil {
			acted.Steps = append(acted.Steps, catalog.StepOutcome{Summary: description})
		}
	}
	return strings.Join(descriptions, ", "), acted, err
}

func (s *fakeSession) failure(name string) error {
	if code, ok := s.failures[name]; ok {
		return problem.New(code, "step 1 of 9: %s went wrong", name)
	}
	return nil
}

// parseRecipe parses a recipe with the given steps, each on its own line from line 4 on.
func parseRecipe(t *testing.T, steps ...string) *recipe.Recipe {
	t.Helper()
	const head = "version: 1\nvars: {first_name: Ada, city: Oslo, pin: {secret: true}}\nsteps:\n- "
	r, err := recipe.Parse("r.yaml", "", head+strings.Join(steps, "\n- "))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func newRun(t *testing.T, session *fakeSession, steps ...string) *Run {
	t.Helper()
	r := parseRecipe(t, steps...)
	vars, err := NewVars(r, map[string]string{"City": "Rome"})
	if err != nil {
		t.Fatal(err)
	}
	session.tabs = []string{"tab_3", "tab_7"}
	return &Run{Recipe: r, Vars: vars, Session: session, Progress: func(string) {}}
}

// codeOf returns an error's code, or "" for nil.
func codeOf(err error) problem.Code {
	if err == nil {
		return ""
	}
	return problem.From(err).Code
}

func statesOf(run *Run) string {
	var states []string
	for _, step := range run.Steps {
		states = append(states, step.Step+" "+step.State)
	}
	return strings.Join(states, ", ")
}

const readTeas = "{evaluate_javascript: teas, as: teas}"

var teaResults = map[string]catalog.Result{"evaluate_javascript": &catalog.Evaluated{
	Result: json.RawMessage(
		`[{"Tea":"Assam","Price":"€10"},{"Tea":"Sencha","Price":"€9"},{"Tea":"Mate","Price":"€11"}]`,
	),
}}

func TestCallsOfARun(t *testing.T) {
	const teasCall = `evaluate_javascript {"script":"teas","budget":0}`
	for _, c := range []struct {
		name        string
		steps, want []string
	}{
		{
			"consecutive actions share a call",
			[]string{"click: A", "hover: B", "open: a.test", "click: C"},
			[]string{"click A, hover B", `navigate_to {"url":"a.test"}`, "click C"},
		},
		{
			"a drag ends its call",
			[]string{"click: A", "drag: {name: B, to: C}", "click: D"},
			[]string{"click A, drag B", "click D"},
		},
		{
			"an optional action has a call of its own",
			[]string{"click: A", "{click: B, optional: true}", "click: C"},
			[]string{"click A", "click B", "click C"},
		},
		{
			"default, given and stored values",
			[]string{"fill: {name: A, text: '${first_name} in ${city}'}", "fill: {name: B, text: '${pin}'}"},
			[]string{"fill A=Ada in Rome, fill B=stored:pin"},
		},
		{
			"a loop over the cheapest rows",
			[]string{readTeas, "{for_each: teas, sort: price, first: 2, steps: [{click: '${row.tea}'}]}"},
			[]string{teasCall, "click Sencha (from page)", "click Assam (from page)"},
		},
		{
			"tabs are counted from the one in which the run began",
			[]string{"new_tab", "switch_tab: tab_1", "close_tab: tab_2"},
			[]string{"new_tab {}", `switch_tab {"tab_id":"tab_7"}`, `close_tab {"tab_id":"tab_9"}`},
		},
		{
			"at finds a mark first",
			[]string{"{get_element: {}, at: Total}"},
			[]string{"scroll Total", `get_element {"mark_id":"12"}`},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			session := &fakeSession{results: teaResults}
			if err := newRun(t, session, c.steps...).Do(t.Context()); err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(session.calls, c.want) {
				t.Errorf("calls = %q, want %q", session.calls, c.want)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	const group = "{optional: true, steps: [{click: A}, {click: B}]}"
	for _, c := range []struct {
		name  string
		steps []string
		// The target or tool named failing fails with failure.
		failing string
		failure problem.Code

		want      problem.Code
		states    string
		submitted bool
	}{
		{
			name: "missing target before any click", steps: []string{"hover: A", "click: B", "click: C"},
			failing: "B", failure: problem.NoTarget,
			want: problem.NoTarget, states: "1 ok, 2 failed",
		},
		{
			name: "missing target after a click", steps: []string{"click: A", "hover: B"},
			failing: "B", failure: problem.NoTarget,
			want: problem.NoTarget, states: "1 ok, 2 failed", submitted: true,
		},
		{
			name: "click that times out", steps: []string{"click: A"},
			failing: "A", failure: problem.Timeout,
			want: problem.Timeout, states: "1 failed", submitted: true,
		},
		{
			name: "refused arguments", steps: []string{"click: A"},
			failing: "A", failure: problem.BadRequest,
			want: problem.StepRefused, states: "1 failed",
		},
		{
			name: "optional group whose first target is absent", steps: []string{group, "hover: C"},
			failing: "A", failure: problem.NoTarget,
			states: "1.1 skipped, 2 ok",
		},
		{
			name: "optional group whose second target is absent", steps: []string{group, "hover: C"},
			failing: "B", failure: problem.NoTarget,
			want: problem.NoTarget, states: "1.1 ok, 1.2 failed", submitted: true,
		},
		{
			name: "optional target that is ambiguous", steps: []string{group},
			failing: "A", failure: problem.Ambiguous,
			want: problem.Ambiguous, states: "1.1 failed",
		},
		{
			name: "optional wait that times out", steps: []string{"{wait_for: Saved, optional: true}"},
			failing: "wait_for", failure: problem.Timeout,
			states: "1 skipped",
		},
		{
			name: "unknown column", steps: []string{"{extract: table, as: teas}", "hover: A", "click: '${teas.size}'"},
			want: problem.NotFound, states: "1 ok, 2 ok, 3 failed",
		},
		{
			name: "tab that the run never had", steps: []string{"switch_tab: tab_2"},
			want: problem.NoTab, states: "1 failed",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			run := newRun(t, &fakeSession{failures: map[string]problem.Code{c.failing: c.failure}}, c.steps...)
			err := run.Do(t.Context())
			if codeOf(err) != c.want || statesOf(run) != c.states {
				t.Errorf("got %v with steps %q, want code %q with steps %q", err, statesOf(run), c.want, c.states)
			}
			if run.MayHaveSubmitted != c.submitted {
				t.Errorf("MayHaveSubmitted = %v, want %v", run.MayHaveSubmitted, c.submitted)
			}
		})
	}
}

func TestAnErrorNamesTheStepAndItsLine(t *testing.T) {
	session := &fakeSession{failures: map[string]problem.Code{"C": problem.NoTarget}}
	run := newRun(t, session, "click: A", "click: B", "click: C")
	run.From = 2
	err := run.Do(t.Context())
	if got, want := problem.From(err).Message, "step 3 (r.yaml:6): C went wrong"; got != want {
		t.Errorf("message = %q, want %q", got, want)
	}
	if got, want := statesOf(run), "2 ok, 3 failed"; got != want || run.FailedStep != run.Recipe.Steps[2] {
		t.Errorf("steps = %q, want %q with the last as the failed step", got, want)
	}
}

func TestSuccessfulCallsThatStopARun(t *testing.T) {
	collected := func(stopReason string) catalog.Result {
		result := &catalog.Collected{}
		result.StopReason = stopReason
		return result
	}
	for _, c := range []struct {
		name   string
		result catalog.Result
		want   problem.Code
	}{
		{"page that loads", &catalog.Navigated{Page: catalog.Page{HTTPStatus: 200}}, ""},
		{"error page", &catalog.Navigated{Page: catalog.Page{HTTPStatus: 404}}, problem.NavigationFailed},
		{"rows up to max", collected("max"), ""},
		{"rows up to a stall", collected("stalled"), problem.Unmet},
	} {
		run := newRun(t, &fakeSession{results: map[string]catalog.Result{"navigate_to": c.result}}, "open: a.test")
		if err := run.Do(t.Context()); codeOf(err) != c.want {
			t.Errorf("%s: got %v, want code %q", c.name, err, c.want)
		}
	}
}

func TestALongRunOfActionsIsSplit(t *testing.T) {
	session := &fakeSession{}
	var steps []string
	for i := range maxActionsPerCall + 1 {
		steps = append(steps, fmt.Sprint("click: A", i))
	}
	run := newRun(t, session, steps...)
	if err := run.Do(t.Context()); err != nil || len(session.calls) != 2 || len(run.Steps) != len(steps) {
		t.Errorf(
			"got %v after %d steps in the calls %q, want all steps in two calls",
			err,
			len(run.Steps),
			session.calls,
		)
	}
}

func TestVariables(t *testing.T) {
	r := parseRecipe(t, "click: A")
	for _, c := range []struct {
		name   string
		given  map[string]string
		stored []string
		want   string
	}{
		{"given secret", map[string]string{"pin": "1"}, nil, ""},
		{"stored secret", nil, []string{"pin"}, ""},
		{"missing secret", nil, []string{"city"}, "no value is given for the variable pin"},
		{"unknown name", map[string]string{"town": "x"}, nil, `has no variable "town"`},
		{"two spellings", map[string]string{"first_name": "x", "First name": "y"}, nil, "given twice"},
	} {
		vars, err := NewVars(r, c.given)
		if err == nil {
			err = vars.CheckComplete(r, c.stored)
		}
		wantError(t, c.name, err, c.want)
	}
}

// wantError checks that err contains want, or that it is nil if want is "".
func wantError(t *testing.T, name string, err error, want string) {
	t.Helper()
	if want == "" && err != nil {
		t.Errorf("%s: unexpected error: %v", name, err)
	}
	if want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: got %v, want an error with %q", name, err, want)
	}
}
