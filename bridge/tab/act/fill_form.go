package act

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// FillForm sets each field in the way that suits it, and then clicks the submit button if one is given.
// It validates every selector first, so that a typing mistake cannot leave the form half filled.
func (a *Actor) FillForm(ctx context.Context, args catalog.FillFormArgs) (*catalog.Acted, error) {
	steps := formSteps(args)
	var selectors []catalog.Condition
	for _, step := range steps {
		selectors = append(selectors, catalog.Condition{Selector: step.Selector})
	}
	if err := wait.Validate(ctx, a.Reader, selectors); err != nil {
		return nil, err
	}
	result, err := a.Act(ctx, catalog.ActArgs{Steps: steps})
	if result != nil {
		filled := min(len(result.Steps), len(args.Fields))
		result.Result = catalog.FormFilled{
			Success:      err == nil,
			FieldsFilled: filled,
			Submitted:    len(result.Steps) > filled,
			Details:      slices.Clone(result.Steps),
		}
	}
	return result, err
}

func formSteps(args catalog.FillFormArgs) []catalog.Step {
	var steps []catalog.Step
	for _, field := range args.Fields {
		target := catalog.Target{Selector: field.Selector}
		steps = append(steps, catalog.Step{Action: setField, Target: target, Text: &field.Value})
	}
	if args.SubmitSelector != "" {
		steps = append(steps, catalog.Step{Action: "click", Target: catalog.Target{Selector: args.SubmitSelector}})
	}
	return steps
}

// resolveSetField turns a step of FillForm into the action that suits its field.
func (r *run) resolveSetField(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locateControl(ctx, s)
	if err != nil {
		return nil, err
	}
	isCustomList := t.Kind == "other" && (t.Role == "combobox" || t.Role == "listbox")
	switch {
	case t.Checked != "":
		checked, ok := parseChecked(s.text())
		if !ok {
			return nil, problem.New(problem.BadRequest, "%s takes true or false, not %.40q", t, s.text()).
				Try("for a radio button, select the one to check and give true")
		}
		s.result.Action = checkVerb(checked)
		return r.gestureToCheck(ctx, s, t, checked)
	case t.Kind == "select" || isCustomList:
		s.result.Action = "select"
		return r.gestureToSelect(ctx, s, t)
	}
	s.result.Action = "fill"
	return r.gestureToFill(ctx, s, t)
}

// parseChecked reads the value for a checkbox, such as "true", "on", "yes" or "1".
func parseChecked(text string) (checked, ok bool) {
	text = strings.ToLower(text)
	switch text {
	case "on", "yes":
		return true, true
	case "off", "no":
		return false, true
	}
	checked, err := strconv.ParseBool(text)
	return checked, err == nil
}
