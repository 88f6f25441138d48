package record

import (
	"reflect"
	"strings"
	"testing"

	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// clickReport returns the report of a click that has changed a quiet page, after applying some changes to it.
func clickReport(changes ...func(*act.StepReport)) act.StepReport {
	report := act.StepReport{
		Step:          catalog.Step{Action: "click", Target: catalog.Target{MarkID: new(7)}},
		Targets:       []catalog.Target{{Role: "button", Name: "Save"}},
		IsPress:       true,
		Sent:          true,
		URLBefore:     "https://shop.test/cart",
		URL:           "https://shop.test/cart",
		Changed:       true,
		Settled:       true,
		SettledBefore: true,
		LinesBefore:   func() []string { return []string{"# Cart"} },
		ToggledTo:     func() string { return "" },
		Feedback:      func() act.Feedback { return act.Feedback{} },
	}
	for _, change := range changes {
		change(&report)
	}
	return report
}

func withFeedback(feedback act.Feedback) func(*act.StepReport) {
	return func(r *act.StepReport) { r.Feedback = func() act.Feedback { return feedback } }
}

// recordAction returns the steps that a new recording has after one action.
func recordAction(end act.ActionReport, perform func(act.StepObserver)) []Step {
	var recording Recording
	observer := recording.ObserveAction()
	perform(observer)
	observer.ActionEnded(end)
	steps, _ := recording.Steps()
	return steps
}

func TestTheCheckThatAStepGets(t *testing.T) {
	type report = act.StepReport
	announced := withFeedback(act.Feedback{Announced: true, Announcement: "Order 17 saved."})
	cleanChange := &catalog.Then{Event: catalog.ChangeEvent, NoAlert: true}
	change := &catalog.Then{Event: catalog.ChangeEvent}
	tests := map[string]struct {
		report report
		want   *catalog.Then
	}{
		"a change":    {clickReport(), cleanChange},
		"no change":   {clickReport(func(r *report) { r.Changed = false }), nil},
		"a fill":      {clickReport(func(r *report) { r.IsPress = false }), nil},
		"a caret key": {clickReport(func(r *report) { r.IsCaretKey = true }), nil},
		"a dialog": {
			clickReport(func(r *report) { r.Dialog = &catalog.Dialog{Message: "Delete order 17?"} }),
			&catalog.Then{Event: catalog.DialogEvent, Says: "Delete order"},
		},
		"a download": {
			clickReport(func(r *report) { r.Downloaded = true }),
			&catalog.Then{Event: catalog.DownloadEvent},
		},
		"a new tab": {
			clickReport(func(r *report) { r.OpenedTabs = []string{"tab_2"} }),
			&catalog.Then{Event: catalog.TabEvent},
		},
		"a new path": {
			clickReport(func(r *report) { r.URL = "https://shop.test/thanks" }),
			&catalog.Then{Path: "/thanks"},
		},
		"an HTTP error": {clickReport(func(r *report) { r.SiteRefused = true }), nil},
		"a toggle": {
			clickReport(func(r *report) { r.ToggledTo = func() string { return "expanded" } }),
			&catalog.Then{State: "expanded"},
		},
		"a check of its own": {
			clickReport(func(r *report) { r.Step.Then = &catalog.Then{Says: "Done"} }),
			&catalog.Then{Says: "Done"},
		},
		"an announcement": {clickReport(announced), &catalog.Then{Says: "Order saved"}},
		"an announcement that may be the previous step's": {
			clickReport(announced, func(r *report) { r.SettledBefore = false }),
			cleanChange,
		},
		"a page that is still busy": {clickReport(announced, func(r *report) { r.Settled = false }), change},
		"a plain alert":             {clickReport(withFeedback(act.Feedback{Alerts: []act.Alert{{}}})), change},
		"an error":                  {clickReport(withFeedback(act.Feedback{Alerts: []act.Alert{{Error: true}}})), nil},
	}
	for name, test := range tests {
		steps := recordAction(act.ActionReport{}, func(o act.StepObserver) { o.StepDone(test.report) })
		got := steps[0].Act
		if !reflect.DeepEqual(got.Then, test.want) {
			t.Errorf("%s: the check is %+v, want %+v", name, got.Then, test.want)
		}
		if got.MarkID != nil || got.Name != "Save" {
			t.Errorf("%s: the target is %+v, want it by meaning", name, got.Target)
		}
	}
}

func TestAPasswordIsNeverRecorded(t *testing.T) {
	password := clickReport(func(r *act.StepReport) {
		r.Step = catalog.Step{Action: "fill", Text: new("hunter2"), Secret: true}
		r.TypedSecret = true
	})
	steps := recordAction(act.ActionReport{}, func(o act.StepObserver) {
		o.StepDone(password)
		o.StepFailed(password, problem.New(problem.ValueMismatch, "hunter2 did not fit"))
	})
	if steps[0].Act.Text != nil || !steps[0].Secret {
		t.Errorf("the step is %+v, want a secret one without text", steps[0].Act)
	}
	if strings.Contains(steps[1].LeftOut, "hunter2") {
		t.Errorf("the omission quotes the password: %s", steps[1].LeftOut)
	}
}

func TestWhichStepsBecomeOmissions(t *testing.T) {
	busy := problem.New(problem.PageBusy, "busy")
	tests := map[string]struct {
		perform func(act.StepObserver)
		// want is part of the omission, or "" for a real step.
		want string
	}{
		"a refused form": {
			func(o act.StepObserver) { o.StepDone(clickReport(func(r *act.StepReport) { r.FormRefused = true })) },
			`click on button "Save", since the browser refused`,
		},
		"a click that has made the page busy": {func(o act.StepObserver) { o.StepFailed(clickReport(), busy) }, ""},
		"a click that a busy page cut off": {
			func(o act.StepObserver) { o.StepFailed(clickReport(func(r *act.StepReport) { r.Sent = false }), busy) },
			"it failed with PAGE_BUSY",
		},
		"a step without effect": {
			func(o act.StepObserver) {
				o.StepDone(clickReport())
				o.StepRetracted()
				o.StepFailed(clickReport(), problem.New(problem.NoEffect, "nothing moved"))
			},
			"it failed with NO_EFFECT",
		},
	}
	for name, test := range tests {
		steps := recordAction(act.ActionReport{}, test.perform)
		if len(steps) != 1 {
			t.Fatalf("%s: %d steps, want 1", name, len(steps))
		}
		if got := steps[0].LeftOut; !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: the omission is %q, want %q", name, got, test.want)
		}
	}
}

func TestThePagesReplyChecksTheLastStep(t *testing.T) {
	click := clickReport()
	fill := clickReport(func(r *act.StepReport) {
		r.Step = catalog.Step{Action: "fill", Text: new("milk")}
		r.IsPress = false
	})
	tests := []struct {
		name   string
		steps  []act.StepReport
		change func(*act.ActionReport)
		want   string
	}{
		{"without the entered data", []act.StepReport{fill, click}, nil, "Added to the list"},
		{"not if an earlier step may have caused it", []act.StepReport{click, click}, nil, ""},
		{"not after a failure", []act.StepReport{click}, func(r *act.ActionReport) { r.Succeeded = false }, ""},
		{"not after a wait", []act.StepReport{click}, func(r *act.ActionReport) { r.Awaited = true }, ""},
		{
			"not on a busy page",
			[]act.StepReport{click},
			func(r *act.ActionReport) { r.Effect.Pending = []string{"x"} },
			"",
		},
	}
	for _, test := range tests {
		end := act.ActionReport{
			Succeeded:   true,
			NewLines:    func() []string { return []string{"Added milk to the list."} },
			LinesBefore: click.LinesBefore,
		}
		if test.change != nil {
			test.change(&end)
		}
		steps := recordAction(end, func(o act.StepObserver) {
			for _, report := range test.steps {
				o.StepDone(report)
			}
		})
		if got := steps[len(steps)-1].Act.Then.Says; got != test.want {
			t.Errorf("%s: the step looks for %q, want %q", test.name, got, test.want)
		}
	}
}
