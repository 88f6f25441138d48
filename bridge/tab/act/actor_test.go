package act

import (
	"slices"
	"testing"
	"testing/synctest"

	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

var (
	button    = control{Kind: "other", Role: "button"}
	checkbox  = control{Kind: "other", Role: "checkbox", Checked: "false"}
	textField = control{Kind: "text", Role: "textbox", MaxLength: -1}
	slider    = control{Kind: "slider", Role: "slider"}
	anyMark   = catalog.Target{MarkID: new(1)}
)

// answers gives methods of the page script their values, as fakePage.answer does.
type answers map[string][]any

// stepCase is one step on a fake page, with the input that it must send and its summary or error.
type stepCase struct {
	element control
	step    catalog.Step
	page    answers

	wantInput, wantSummary, wantError string
}

func runStepCases(t *testing.T, cases map[string]stepCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newFakePage(t, c.element)
				for method, values := range c.page {
					p.answer(method, values...)
				}
				c.step.Target = anyMark
				result, err := p.actor.Act(t.Context(), catalog.ActArgs{Steps: []catalog.Step{c.step}})
				checkError(t, err, c.wantError)
				p.checkInput(t, c.wantInput)
				if err == nil && result.Result != c.wantSummary {
					t.Errorf("the summary is %q, want %q", result.Result, c.wantSummary)
				}
			})
		})
	}
}

func refusal(code problem.Code, message string) pagetest.Answer {
	return pagetest.Answer{"refusal": map[string]any{"code": code, "message": message}}
}

func TestClicking(t *testing.T) {
	click := catalog.Step{Action: "click"}
	runStepCases(t, map[string]stepCase{
		"a button": {element: button, step: click, wantInput: "left-button", wantSummary: "clicked [it]"},
		"twice": {
			element: button, step: catalog.Step{Action: "dblclick"},
			wantInput: "left-button left-button", wantSummary: "double-clicked [it]",
		},
		"a covered button gets no input": {
			element: button, step: click, page: answers{"aim": {refusal(problem.Covered, "a bar covers it")}},
			wantError: "a bar covers it",
		},
		"a press that the guard stopped is repeated": {
			element: button, step: click, page: answers{"report": {guardReport{}, guardReport{Landed: true}}},
			wantInput: "left-button left-button", wantSummary: "clicked [it]",
		},
		"a toggle in the wanted state gets no input": {
			element:     control{Kind: "other", Toggled: "expanded"},
			step:        catalog.Step{Action: "click", Then: &catalog.Then{State: "expanded"}},
			wantSummary: "[it] is already expanded",
		},
		"an expected change that does not come": {
			element:   button,
			step:      catalog.Step{Action: "click", Then: &catalog.Then{Event: catalog.ChangeEvent}, WaitMs: new(0)},
			wantInput: "left-button", wantError: "clicked [it], but nothing has changed",
		},
		"an error in place of the expected change": {
			element: button,
			step:    catalog.Step{Action: "click", Then: &catalog.Then{Event: catalog.ChangeEvent}},
			page: answers{
				"pulse":  {pulse{Changes: 1}},
				"alerts": {nil, []Alert{{Text: "Card declined", Error: true}}},
			},
			wantInput: "left-button", wantError: `the page says "Card declined"`,
		},
		"an error that was there before": {
			element: button,
			step:    catalog.Step{Action: "click", Then: &catalog.Then{Event: catalog.ChangeEvent}},
			page: answers{
				"pulse":  {pulse{Changes: 1}},
				"alerts": {[]Alert{{Text: "Card declined", Error: true}}},
			},
			wantInput: "left-button", wantSummary: "clicked [it]",
		},
	})
}

func TestChecking(t *testing.T) {
	check := catalog.Step{Action: "check"}
	runStepCases(t, map[string]stepCase{
		"a box that is set late": {
			element: checkbox, step: check, page: answers{"checkedNow": {"false", "false", "true"}},
			wantInput: "left-button", wantSummary: "checked [it]",
		},
		"a box that stays empty": {
			element: checkbox, step: check, page: answers{"checkedNow": {"false"}},
			wantInput: "left-button", wantError: "was clicked but is not checked",
		},
		"a box that goes": {
			element: checkbox, step: check, page: answers{"checkedNow": {nil}},
			wantInput: "left-button", wantSummary: "clicked [it], which has since gone from the page",
		},
		"a mixed box that empties first": {
			element: control{Kind: "other", Checked: "mixed"}, step: check,
			page:      answers{"checkedNow": {"false", "true"}},
			wantInput: "left-button left-button", wantSummary: "checked [it]",
		},
	})
}

func TestFilling(t *testing.T) {
	fill := func(text string) catalog.Step { return catalog.Step{Action: "fill", Text: &text} }
	reads := func(texts ...string) answers {
		var values []any
		for _, text := range texts {
			values = append(values, fieldValue{Text: text})
		}
		return answers{"readField": values}
	}
	runStepCases(t, map[string]stepCase{
		"the last character is typed": {
			element: textField, step: fill("ab"), page: reads("ab"),
			wantInput: "insert:a b", wantSummary: "filled [it]",
		},
		"no text empties the field": {
			element: textField, step: fill(""), page: reads(""),
			wantInput: "Backspace", wantSummary: "filled [it]",
		},
		"keys follow an insertion that was ignored": {
			element: textField, step: fill("ab"), page: reads("", "", "", "ab"),
			wantInput: "insert:a b Backspace a b", wantSummary: "filled [it]",
		},
		"a field that takes nothing": {
			element: textField, step: fill("ab"), page: reads(""),
			wantInput: "insert:a b Backspace a b", wantError: "did not take the text by insertText, keys",
		},
		"a value that is rewritten while the page settles": {
			element: textField, step: fill("ab"), page: reads("ab", "xy"),
			wantInput: "insert:a b", wantError: `holds "xy", not what it was given`,
		},
		"a split field may be cleared once it is complete": {
			element: control{Kind: "text", Boxes: []int{1, 1}}, step: fill("12"), page: reads("12", ""),
			wantInput: "1 2", wantSummary: "filled [it]",
		},
		"a terminal": {
			element: control{Kind: "terminal"}, step: fill("ls\n"),
			wantInput: "l s Enter", wantSummary: "typed into [it]",
		},
		"a slider": {
			element: slider, step: fill("2"), page: slides(0, 1, 2),
			wantInput: "ArrowRight ArrowRight", wantSummary: "filled [it]",
		},
		"a slider that takes only vertical keys": {
			element: slider, step: fill("2"), page: slides(3, 3, 3, 2),
			wantInput: "ArrowLeft ArrowDown", wantSummary: "filled [it]",
		},
		"a slider that steps past the value": {
			element: slider, step: fill("2"), page: slides(0, 5),
			wantInput: "ArrowRight", wantError: `holds "5"`,
		},
	})
}

func TestSelectingInACustomList(t *testing.T) {
	combobox := control{Kind: "other", Role: "combobox"}
	selectRed := catalog.Step{Action: "select", Text: new("Red")}
	list := func(holdsChoice, tookOption bool) answers {
		return answers{
			"beforeOpening": {nil},
			"holdsChoice":   {holdsChoice},
			"findOption":    {optionSearch{}, optionSearch{Ref: 2, Count: 3}},
			"isOpen":        {false},
			"tookOption":    {tookOption},
		}
	}
	runStepCases(t, map[string]stepCase{
		"the list is opened and the option clicked": {
			element: combobox, step: selectRed, page: list(false, true),
			wantInput: "left-button left-button", wantSummary: `selected "Red" in [it]`,
		},
		"the option is chosen already": {
			element: combobox, step: selectRed, page: list(true, true),
			wantSummary: `[it] already has "Red" selected`,
		},
		"the control does not show the choice": {
			element: combobox, step: selectRed, page: list(false, false),
			wantInput: "left-button left-button", wantError: "does not show it as chosen",
		},
	})
}

func TestWhatAnActionSendsAndReports(t *testing.T) {
	click := catalog.Step{Action: "click", Target: anyMark}
	check := catalog.Step{Action: "check", Target: anyMark}
	fill := catalog.Step{Action: "fill", Target: anyMark, Text: new("a")}
	drag := catalog.Step{Action: "drag", Target: anyMark, ToMarkID: new(2)}
	tests := map[string]struct {
		steps           []catalog.Step
		dryRun, forbids bool

		wantInput, wantError string
		wantReports          []string
	}{
		"every step succeeds": {
			steps: []catalog.Step{click, click}, wantInput: "left-button left-button",
			wantReports: []string{"click done", "click done", "succeeded: true"},
		},
		"a dry run sends nothing": {
			steps: []catalog.Step{click, check}, dryRun: true, wantReports: []string{"succeeded: true"},
		},
		"the policy forbids the input": {steps: []catalog.Step{click}, forbids: true, wantError: "forbids click"},
		"a step fails after its input": {
			steps: []catalog.Step{check, click}, wantInput: "left-button", wantError: "step 1 of 2",
			wantReports: []string{"check failed with NO_EFFECT", "succeeded: false"},
		},
		"a step fails before its input": {
			steps: []catalog.Step{click, fill}, wantInput: "left-button", wantError: "step 2 of 2: [it] takes no text",
			wantReports: []string{"click done", "succeeded: false"},
		},
		"a drag turns out to have changed nothing": {
			steps: []catalog.Step{drag}, wantInput: "left-button", wantError: "nothing changed",
			wantReports: []string{"drag done", "retracted", "drag failed with NO_EFFECT", "succeeded: false"},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newFakePage(t, checkbox)
				p.forbids = test.forbids
				p.answer("checkedNow", "false")
				p.answer("hasMoved", false)
				_, err := p.actor.Act(t.Context(), catalog.ActArgs{Steps: test.steps, DryRun: test.dryRun})
				checkError(t, err, test.wantError)
				p.checkInput(t, test.wantInput)
				if !slices.Equal(p.reports, test.wantReports) {
					t.Errorf("the observer was told %q, want %q", p.reports, test.wantReports)
				}
			})
		})
	}
}
