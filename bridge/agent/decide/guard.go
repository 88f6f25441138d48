package decide

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// OperationQuestion is the question that says what to do. The target of click is asked by click_target, or else by target.
const OperationQuestion = "operation"

var (
	usualOperations = []string{"click", "type_text", "done", "blocked"}
	// actions has the other names of what an operation needs of its target.
	actions = map[string][]string{
		"type_text": {"type", "fill"},
		"type":      {"type_text", "fill"},
		"fill":      {"type_text", "type"},
	}
	targetless = []string{"done", "blocked", "wait"}
)

// Guard judges answers.
type Guard struct {
	catalog.Guard
	// Attempts is how often the questions are asked, each time without the options that were rejected.
	Attempts int
}

// operationOf says whose target a question asks for, which is "" for any operation's.
func operationOf(name string) (operation string, isTarget bool) {
	operation, isTarget = strings.CutSuffix(name, "target")
	if !isTarget {
		operation, isTarget = strings.CutPrefix(name, "target_")
	}
	return strings.Trim(operation, "_"), isTarget
}

// judge looks only at the target of the operation that was chosen: the others' are guesses at what will not be done.
func (g Guard) judge(questions map[string]catalog.Question, answers Answers) (rejections []catalog.Rejection) {
	threshold := *cmp.Or(g.Threshold, new(catalog.UsualThreshold))
	chosen := answers[OperationQuestion].Choice
	operations := g.Operations
	if len(operations) == 0 {
		operations = usualOperations
	}
	for _, name := range slices.Sorted(maps.Keys(questions)) {
		got, why := answers[name], ""
		operation, isTarget := operationOf(name)
		// With no such names, a question whose options are components is a target's.
		isTarget = isTarget ||
			name != OperationQuestion &&
				slices.ContainsFunc(
					g.Components,
					func(c catalog.Component) bool { return offers(questions[name], string(c.ID)) },
				)
		if !strings.Contains(name, "target") {
			operation = ""
		}
		if questions[name].Type != catalog.ChoiceQuestion ||
			isTarget && chosen != "" &&
				(operation != "" && !strings.HasPrefix(chosen, operation) || slices.Contains(targetless, chosen)) {
			continue
		}
		operation = cmp.Or(chosen, operation)
		at := slices.IndexFunc(g.Components, func(c catalog.Component) bool {
			return strings.TrimPrefix(string(c.ID), "#") == strings.TrimPrefix(got.Choice, "#")
		})
		switch {
		case isTarget && g.Components != nil && at < 0:
			why = "it is an unknown target"
		case !offers(questions[name], got.Choice):
			why = "it is not one of the options"
		case name == OperationQuestion && !slices.Contains(operations, got.Choice):
			why = "it is not an allowed operation"
		case isTarget && at >= 0 && operation != "" && g.Components[at].Actions != nil &&
			!slices.ContainsFunc(g.Components[at].Actions, func(action string) bool { return action == operation || slices.Contains(actions[operation], action) }):
			why = fmt.Sprintf("%s is impossible on %s", operation, cmp.Or(g.Components[at].Name, "it"))
		case *got.Confidence < threshold:
			why = fmt.Sprintf("its confidence, %.2f, is under %.2f", *got.Confidence, threshold)
		default:
			continue
		}
		rejections = append(rejections, catalog.Rejection{Question: name, Option: got.Choice, Reason: why})
		if name == OperationQuestion {
			return rejections[len(rejections)-1:]
		}
	}
	return rejections
}

// Ask asks until the answers pass, or the attempts or the options run out.
func (g Guard) Ask(
	ctx context.Context,
	backend Backend,
	asking Asking,
) (answers Answers, model string, report *catalog.Guarded, err error) {
	report = &catalog.Guarded{Removed: []string{}, Rejections: []catalog.Rejection{}, Reasons: []string{}}
	asking.Questions = maps.Clone(asking.Questions)
	for exhausted := false; !exhausted; {
		answers, model, err = Ask(ctx, backend, asking, true)
		if err != nil {
			return nil, model, nil, err
		}
		report.Attempts++
		rejections := g.judge(asking.Questions, answers)
		report.Accepted = len(rejections) == 0
		exhausted = report.Attempts >= g.Attempts
		if report.Accepted {
			return answers, model, report, nil
		}
		for _, one := range rejections {
			report.Rejections, report.Reasons = append(
				report.Rejections,
				one,
			), append(
				report.Reasons,
				fmt.Sprintf("%s %.60q: %s", one.Question, one.Option, one.Reason),
			)
			q := asking.Questions[one.Question]
			left := slices.DeleteFunc(q.Choices(), func(option catalog.Option) bool { return option.Key == one.Option })
			// The last option left would be certain only for want of another.
			exhausted = exhausted || len(left) == 0 || len(left) == 1 && strings.Contains(one.Reason, "confidence")
			if !exhausted {
				asking.Questions[one.Question], report.Removed = Choice(
					q.Instructions,
					left,
				), append(
					report.Removed,
					one.Option,
				)
			}
		}
	}
	report.Exhausted, report.Fallback = true, "agent"
	return answers, model, report, nil
}

// AsksForMarks reports whether a question is for a target, and has marks as its options.
func AsksForMarks(questions map[string]catalog.Question) bool {
	for name, q := range questions {
		if _, isTarget := operationOf(
			name,
		); isTarget &&
			slices.ContainsFunc(
				q.Choices(),
				func(option catalog.Option) bool { return strings.Trim(option.Key, "#0123456789") == "" },
			) {
			return true
		}
	}
	return false
}
