package act

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// testTarget returns a target that prints as "[it]" and belongs to no real page.
func testTarget(about control) *target {
	about.Brief = "[it]"
	return &target{Ref: page.Ref{Doc: &page.Doc{Tab: &page.Tab{}}}, control: about}
}

// checkError fails the test unless err's message contains want. If want is "", err must be nil.
func checkError(t *testing.T, err error, want string) {
	t.Helper()
	switch {
	case want == "" && err != nil:
		t.Errorf("got the error %q, want none", err)
	case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestTheTableHasEveryActionOfTheCatalog(t *testing.T) {
	field, _ := reflect.TypeFor[catalog.Step]().FieldByName("Action")
	want := append(strings.Fields(field.Tag.Get("enum")), setField)
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(actions)); !slices.Equal(got, want) {
		t.Errorf("the table has %q, want %q", got, want)
	}
}

func TestABadStepIsRefusedBeforeAnyStepActs(t *testing.T) {
	click := catalog.Step{Action: "click"}
	tests := map[string]struct {
		step catalog.Step
		want string
	}{
		"a known key":    {catalog.Step{Action: "press", Text: new("Control+a")}, ""},
		"no key":         {catalog.Step{Action: "press"}, ""},
		"an unknown key": {catalog.Step{Action: "press", Text: new("Entre")}, `there is no key "Entre"`},
		"a missing file": {catalog.Step{Action: "upload", Files: []string{t.TempDir() + "/x"}}, "cannot upload"},
		"no file":        {catalog.Step{Action: "upload"}, "upload needs a file"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { checkError(t, Validate(click, test.step), test.want) })
	}
}

func TestAStepKnowsWhetherTheNextTakesItsFocus(t *testing.T) {
	button := catalog.Target{Name: "Save"}
	tests := map[string]struct {
		next catalog.Step
		want bool
	}{
		"a click":                  {catalog.Step{Action: "click", Target: button}, true},
		"the next field of a form": {catalog.Step{Action: setField, Target: button}, true},
		"a hover":                  {catalog.Step{Action: "hover", Target: button}, false},
		"a key":                    {catalog.Step{Action: "press"}, false},
		"a fill without a target":  {catalog.Step{Action: "fill"}, false},
	}
	for name, test := range tests {
		steps, err := prepareSteps([]catalog.Step{{Action: "fill"}, test.next})
		if err != nil {
			t.Fatal(err)
		}
		if got := steps[0].nextTakesFocus; got != test.want {
			t.Errorf("%s: nextTakesFocus = %v, want %v", name, got, test.want)
		}
		if steps[0].isLast || !steps[1].isLast {
			t.Errorf("%s: the wrong step is the last", name)
		}
	}
}

func TestWhenAStepMayStartOver(t *testing.T) {
	stale := problem.New(problem.StaleRef, "changed")
	byName := catalog.Target{Name: "Delete"}
	tests := []struct {
		name, action  string
		target        catalog.Target
		err           error
		touched, sent bool
		want          bool
	}{
		{name: "a name, before any input", action: "fill", target: byName, err: stale, want: true},
		{
			name:    "a click that the guard stopped",
			action:  "click",
			target:  byName,
			err:     stale,
			touched: true,
			want:    true,
		},
		{name: "a fill that has begun", action: "fill", target: byName, err: stale, touched: true},
		{name: "a click that was sent", action: "click", target: byName, err: stale, touched: true, sent: true},
		{name: "a mark", action: "click", target: catalog.Target{MarkID: new(3), Name: "Delete"}, err: stale},
		{name: "a position", action: "click", target: catalog.Target{X: new(1.0), Y: new(1.0)}, err: stale},
		{name: "a drag", action: "drag", target: byName, err: stale},
		{name: "another failure", action: "click", target: byName, err: errors.New("covered")},
		{name: "success", action: "click", target: byName},
	}
	for _, test := range tests {
		args := catalog.Step{Action: test.action, Target: test.target}
		s := &step{Step: args, action: actions[test.action], sent: test.sent}
		if got := s.mayStartOver(test.err, test.touched); got != test.want {
			t.Errorf("%s: mayStartOver = %v, want %v", test.name, got, test.want)
		}
	}
}

func TestHowCarefullyAStepSettles(t *testing.T) {
	verify := func(context.Context) error { return nil }
	tests := map[string]struct {
		step step
		want settleMode
	}{
		"a click":              {step{Step: catalog.Step{Action: "click"}}, settleFully},
		"a fill":               {step{Step: catalog.Step{Action: "fill"}, verify: verify}, settleBriefly},
		"a key":                {step{Step: catalog.Step{Action: "press"}, verify: verify}, settleFully},
		"a fill at the end":    {step{Step: catalog.Step{Action: "fill"}, verify: verify, isLast: true}, settleFinally},
		"an unfinished typing": {step{Step: catalog.Step{Action: "fill"}}, settleFully},
	}
	for name, test := range tests {
		if got := test.step.settleMode(); got != test.want {
			t.Errorf("%s: mode = %d, want %d", name, got, test.want)
		}
	}
}

func TestHowLongABusyPageIsWaitedFor(t *testing.T) {
	awaited := []catalog.Condition{{Type: "text"}}
	tests := map[string]struct {
		args catalog.ActArgs
		want time.Duration
	}{
		"a plain step":            {catalog.ActArgs{Steps: []catalog.Step{{}}}, 0},
		"a step that waits":       {catalog.ActArgs{Steps: []catalog.Step{{}, {WaitMs: new(4000)}}}, 4 * time.Second},
		"a recipe's step":         {catalog.ActArgs{Steps: []catalog.Step{{Then: &catalog.Then{}}}}, recipeTimeout},
		"conditions":              {catalog.ActArgs{AwaitConditions: awaited}, 15 * time.Second},
		"conditions with timeout": {catalog.ActArgs{AwaitConditions: awaited, TimeoutMs: new(500)}, 500 * ms},
	}
	for name, test := range tests {
		if got := BusyTimeout(test.args); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestABusyFailureSaysHowMuchInputWasSent(t *testing.T) {
	busy := problem.New(problem.PageBusy, "the page is busy")
	tests := []struct {
		name          string
		err           error
		touched, sent bool
		want          string
	}{
		{"none", busy, false, false, "the input was not sent: the page is busy"},
		{"some", busy, true, false, "part of the input may have been sent, but the page is busy"},
		{"all", busy, true, true, "the input was sent (clicked it), but the page is busy"},
		{"another failure", problem.New(problem.Covered, "it is covered"), true, true, "it is covered"},
	}
	for _, test := range tests {
		r := &run{touched: test.touched}
		s := &step{sent: test.sent, result: catalog.StepOutcome{Summary: "clicked it"}}
		if got := problem.From(r.explainBusy(s, test.err)).Message; got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestTheSummaryThatThePersonConfirms(t *testing.T) {
	field := &catalog.StepTarget{ID: 4, Role: "textbox", Name: "Card"}
	button := &catalog.StepTarget{ID: 7, Role: "button", Name: "Pay"}
	tests := []struct {
		step    catalog.Step
		result  catalog.StepOutcome
		presses []string
		want    string
	}{
		{
			result:  catalog.StepOutcome{Action: "click", Target: button},
			presses: []string{"Pay"},
			want:    `click [#7 button "Pay"]`,
		},
		{
			result: catalog.StepOutcome{Action: "fill", Target: field, Typed: new("Ada")},
			want:   `fill "Ada" into [#4 textbox "Card"]`,
		},
		{
			step:   catalog.Step{Text: new("hunter2"), Secret: true},
			result: catalog.StepOutcome{Action: "fill", Target: field},
			want:   `fill [#4 textbox "Card"]`,
		},
		{
			step:   catalog.Step{SecretName: "visa"},
			result: catalog.StepOutcome{Action: "fill", Target: field},
			want:   `fill the secret visa into [#4 textbox "Card"]`,
		},
		{
			step:    catalog.Step{Action: "press", Text: new("Enter")},
			result:  catalog.StepOutcome{Action: "press", Target: field},
			presses: []string{"Card", "", "Pay", "Pay"},
			want:    `press Enter in [#4 textbox "Card"] ("Pay")`,
		},
		{
			step:   catalog.Step{Action: "press", Text: new("Tab")},
			result: catalog.StepOutcome{Action: "press"},
			want:   "press Tab",
		},
	}
	for _, test := range tests {
		s := &step{Step: test.step, result: test.result}
		if got := s.confirmationSummary(test.presses); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestAFormsFingerprintFollowsOnlyItsValues(t *testing.T) {
	original := fingerprint([]formField{{Name: "To", Exact: "ab"}, {Name: "Sum", Exact: "c"}})
	if fingerprint([]formField{{Name: "To (required)", Exact: "ab"}, {Name: "Sum", Exact: "c"}}) != original {
		t.Error("a changed label changes the fingerprint")
	}
	if fingerprint([]formField{{Name: "To", Exact: "a"}, {Name: "Sum", Exact: "bc"}}) == original {
		t.Error("text that has moved to another field leaves the fingerprint the same")
	}
}
