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

// OperationQuestion is the name of the question that chooses what to do, such as "click". The target of an operation
// is chosen by a question with a name such as "click_target" or "target_click", or by one named "target".
const OperationQuestion = "operation"

var (
	// defaultOperations are allowed if the guard lists none.
	defaultOperations = []string{"click", "type_text", "done", "blocked"}
	// equivalentActions maps an operation to the other actions that show that a control supports the operation.
	equivalentActions = map[string][]string{
		"type_text": {"type", "fill"},
		"type":      {"type_text", "fill"},
		"fill":      {"type_text", "type"},
	}
	// targetless are the operations that need no target.
	targetless = []string{"done", "blocked", "wait"}
)

// Guard rejects choices that must not be acted on: unknown options and targets, operations that are not allowed or that
// the target does not support, and choices with low confidence.
type Guard struct {
	catalog.Guard
	// Attempts is the most times that the questions are asked. Each retry leaves out the options rejected so far.
	Attempts int
}

// operationOf reports whether a question's name marks it as choosing a target, and returns the operation that the
// target is for: "click" for "click_target", and "" for "target".
func operationOf(name string) (operation string, isTarget bool) {
	operation, isTarget = strings.CutSuffix(name, "target")
	if !isTarget {
		operation, isTarget = strings.CutPrefix(name, "target_")
	}
	return strings.Trim(operation, "_"), isTarget
}

// rejection is a choice that the guard does not accept.
type rejection struct {
	catalog.Rejection
	// lowConfidence is set if nothing but its confidence is wrong with the choice.
	lowConfidence bool
}

// check returns the choices that the guard rejects. Of the targets it checks only that of the chosen operation, since
// the others will not be used. If the operation itself is rejected, that is the only rejection.
func (g Guard) check(questions map[string]catalog.Question, answers Answers) []rejection {
	chosen := answers[OperationQuestion].Choice
	var rejections []rejection
	for _, name := range slices.Sorted(maps.Keys(questions)) {
		asked := g.classify(name, questions[name])
		if asked.Type != catalog.ChoiceQuestion || asked.isUnusedTarget(chosen) {
			continue
		}
		reason, lowConfidence := g.reasonToReject(asked, answers[name], cmp.Or(chosen, asked.operation))
		if reason == "" {
			continue
		}
		rejected := rejection{
			Rejection:     catalog.Rejection{Question: name, Option: answers[name].Choice, Reason: reason},
			lowConfidence: lowConfidence,
		}
		if name == OperationQuestion {
			return []rejection{rejected}
		}
		rejections = append(rejections, rejected)
	}
	return rejections
}

// guardedQuestion is a question together with its role in choosing an action.
type guardedQuestion struct {
	catalog.Question
	name string
	// isTarget is set if the question chooses a control.
	isTarget bool
	// operation is the operation whose target the question chooses, or "" for any operation.
	operation string
}

// classify works out a question's role. A question chooses a target if its name says so, or if one of its options is
// the id of one of the guard's Components, which are the controls that may be chosen.
func (g Guard) classify(name string, question catalog.Question) guardedQuestion {
	asked := guardedQuestion{Question: question, name: name}
	asked.operation, asked.isTarget = operationOf(name)
	// operationOf returns any other name whole, and such a name is not an operation.
	if !strings.Contains(name, "target") {
		asked.operation = ""
	}
	if !asked.isTarget && name != OperationQuestion {
		isOption := func(c catalog.Component) bool { return hasOption(question, string(c.ID)) }
		asked.isTarget = slices.ContainsFunc(g.Components, isOption)
	}
	return asked
}

// isUnusedTarget reports whether the question chooses a target that the chosen operation will not use.
func (q guardedQuestion) isUnusedTarget(chosen string) bool {
	if !q.isTarget || chosen == "" {
		return false
	}
	// A prefix is enough, so that "type_target" serves the operation "type_text", and "target" serves any.
	return !strings.HasPrefix(chosen, q.operation) || slices.Contains(targetless, chosen)
}

// reasonToReject says why an answer is rejected, or returns "". operation is what will be done to a target, or "".
func (g Guard) reasonToReject(
	asked guardedQuestion, answer catalog.Judgement, operation string,
) (reason string, lowConfidence bool) {
	threshold := *cmp.Or(g.Threshold, new(catalog.DefaultThreshold))
	allowed := g.Operations
	if len(allowed) == 0 {
		allowed = defaultOperations
	}
	target := g.component(answer.Choice)
	switch {
	case asked.isTarget && g.Components != nil && target == nil:
		return "it is an unknown target", false
	case !hasOption(asked.Question, answer.Choice):
		return "it is not one of the options", false
	case asked.name == OperationQuestion && !slices.Contains(allowed, answer.Choice):
		return "it is not an allowed operation", false
	case asked.isTarget && target != nil && !supports(target, operation):
		return fmt.Sprintf("%s is impossible on %s", operation, cmp.Or(target.Name, "it")), false
	case *answer.Confidence < threshold:
		return fmt.Sprintf("its confidence, %.2f, is under %.2f", *answer.Confidence, threshold), true
	}
	return "", false
}

// component returns the component with an id, or nil. A leading "#" is ignored.
func (g Guard) component(id string) *catalog.Component {
	for i, c := range g.Components {
		if strings.TrimPrefix(string(c.ID), "#") == strings.TrimPrefix(id, "#") {
			return &g.Components[i]
		}
	}
	return nil
}

// supports reports whether an operation is possible on a component. A component with nil Actions supports any.
func supports(target *catalog.Component, operation string) bool {
	if operation == "" || target.Actions == nil {
		return true
	}
	return slices.ContainsFunc(target.Actions, func(action string) bool {
		return action == operation || slices.Contains(equivalentActions[operation], action)
	})
}

// Ask puts a request to a back end until the guard accepts the answers, or the attempts or the options run out. It
// returns the last answers either way, so the caller must check report.Accepted.
func (g Guard) Ask(
	ctx context.Context, backend Backend, request Request,
) (answers Answers, model string, report *catalog.GuardOutcome, err error) {
	report = &catalog.GuardOutcome{Removed: []string{}, Rejections: []catalog.Rejection{}, Reasons: []string{}}
	request.Questions = maps.Clone(request.Questions)
	for !report.Exhausted {
		// With guarded set to true, a choice that is not an option reaches check, and so leads to a retry.
		answers, model, err = Ask(ctx, backend, request, true)
		if err != nil {
			return nil, model, nil, err
		}
		report.Attempts++
		rejections := g.check(request.Questions, answers)
		if len(rejections) == 0 {
			report.Accepted = true
			return answers, model, report, nil
		}
		report.Exhausted = report.Attempts >= g.Attempts
		for _, rejected := range rejections {
			eliminate(rejected, request.Questions, report)
		}
	}
	// No answer was accepted, so the calling agent must decide for itself.
	report.Fallback = "agent"
	return answers, model, report, nil
}

// eliminate adds a rejection to a report, and removes the rejected option from its question for the next attempt.
// It sets report.Exhausted if too few options would remain. Once that is set, no option is removed.
func eliminate(rejected rejection, questions map[string]catalog.Question, report *catalog.GuardOutcome) {
	reason := fmt.Sprintf("%s %.60q: %s", rejected.Question, rejected.Option, rejected.Reason)
	report.Rejections = append(report.Rejections, rejected.Rejection)
	report.Reasons = append(report.Reasons, reason)

	question := questions[rejected.Question]
	isRejected := func(option catalog.Option) bool { return option.Key == rejected.Option }
	remaining := slices.DeleteFunc(question.Choices(), isRejected)
	// After a choice with low confidence, a single remaining option would seem certain only because it has no rival.
	wouldBeForced := len(remaining) == 1 && rejected.lowConfidence
	if len(remaining) == 0 || wouldBeForced {
		report.Exhausted = true
	}
	if !report.Exhausted {
		questions[rejected.Question] = Choice(question.Instructions, remaining)
		report.Removed = append(report.Removed, rejected.Option)
	}
}

// AsksForMarks reports whether any question chooses a target among marks, such as "12" or "#12".
func AsksForMarks(questions map[string]catalog.Question) bool {
	isMarkOption := func(option catalog.Option) bool { return isMark(option.Key) }
	for name, question := range questions {
		_, isTarget := operationOf(name)
		if isTarget && slices.ContainsFunc(question.Choices(), isMarkOption) {
			return true
		}
	}
	return false
}
