package record

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

func TestARecordingKeepsItsLatestSteps(t *testing.T) {
	var recording Recording
	for i := range MaxSteps + 2 {
		recording.Add(&Step{URL: strconv.Itoa(i)})
	}
	steps, dropped := recording.Steps()
	if len(steps) != MaxSteps || dropped != 2 || steps[0].URL != "2" {
		t.Errorf("%d steps from step %s on, and %d dropped", len(steps), steps[0].URL, dropped)
	}
	recording.Clear()
	if _, dropped := recording.Steps(); !recording.IsEmpty() || dropped != 0 {
		t.Errorf("after Clear, IsEmpty = %v and %d are dropped", recording.IsEmpty(), dropped)
	}
}

func TestAmendLeavesEarlierCopiesAndEarlierStepsAlone(t *testing.T) {
	var recording Recording
	step := &Step{Act: &catalog.Step{Action: "click"}}
	recording.Add(step)
	copies, _ := recording.Steps()
	toHover := func(action *catalog.Step) { action.Action = "hover" }
	if !recording.amend(step, toHover) || step.Act.Action != "hover" || copies[0].Act.Action != "click" {
		t.Errorf("the step is a %s and its copy a %s", step.Act.Action, copies[0].Act.Action)
	}
	recording.Add(&Step{})
	if recording.amend(step, toHover) {
		t.Error("a step that is no longer the last was amended")
	}
}

func TestLastCountsNoOmissions(t *testing.T) {
	steps := []Step{{URL: "a"}, {LeftOut: "x"}, {URL: "b"}, {LeftOut: "y"}, {URL: "c"}, {LeftOut: "z"}}
	if got := Count(steps); got != 3 {
		t.Errorf("Count = %d, want 3", got)
	}
	for count, want := range map[int]string{1: "cz", 2: "bycz", 9: "axbycz"} {
		var got strings.Builder
		for _, step := range Last(steps, count) {
			got.WriteString(step.URL + step.LeftOut)
		}
		if got.String() != want {
			t.Errorf("Last(%d) = %s, want %s", count, got.String(), want)
		}
	}
}

func TestAStepsData(t *testing.T) {
	inRow := catalog.Target{Role: "checkbox", Name: "Gift", TargetContext: catalog.TargetContext{Row: []string{"Tea"}}}
	tests := map[string]struct {
		action *catalog.Step
		want   []string
	}{
		"another tool": {nil, nil},
		"a key":        {&catalog.Step{Action: "press", Text: new("Enter")}, nil},
		"a button":     {&catalog.Step{Action: "click", Target: catalog.Target{Role: "button", Name: "Save"}}, nil},
		"chosen options": {
			&catalog.Step{Action: "select", Text: new("S"), Options: []string{"M"}},
			[]string{"S", "M"},
		},
		"a box in a row":   {&catalog.Step{Action: "check", Target: inRow}, []string{"Tea", "Gift"}},
		"an emptied field": {&catalog.Step{Action: "fill", Text: new("")}, nil},
	}
	for name, test := range tests {
		if got := (Step{Act: test.action}).Data(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
