// Package decide answers typed questions about a state, such as a page. A question is a choice among options, a score
// on a scale, or a yes-or-no question.
//
// A Backend gives the answers: Local compares words, and Typesafe and Chat call hosted models. Ask checks that each
// answer has the right shape. Guard also rejects choices that are not allowed or not confident enough.
package decide

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"gateway/bridge/model/llm"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Request is what a back end is asked.
type Request struct {
	// State is any JSON value that the questions are about.
	State catalog.Value
	// Questions are keyed by names that the caller chooses.
	Questions map[string]catalog.Question
	// JPEG is a screenshot, or nil.
	JPEG []byte
}

func (r Request) screenshot() llm.Image { return llm.Image{MimeType: "image/jpeg", Data: r.JPEG} }

// Answers are keyed by the names of their questions.
type Answers = map[string]catalog.Judgement

// Backend is a source of answers.
type Backend interface {
	// Answer answers all of a request's questions, and returns the name of the model that answered.
	Answer(context.Context, Request) (answers Answers, model string, err error)
}

// Ask puts a request to a back end, and returns the answers and the model's name. It fails if an answer is missing or
// does not fit its question. If guarded is set, a choice that is not one of the options is left for a Guard to reject.
// Ask drops answers to questions that were not asked. A choice with no confidence gets its probability as one.
func Ask(ctx context.Context, backend Backend, request Request, guarded bool) (Answers, string, error) {
	answers, model, err := backend.Answer(ctx, request)
	if err != nil {
		return nil, model, err
	}
	wasNotAsked := func(name string, _ catalog.Judgement) bool { return request.Questions[name].Type == "" }
	maps.DeleteFunc(answers, wasNotAsked)
	for _, name := range slices.Sorted(maps.Keys(request.Questions)) {
		question := request.Questions[name]
		answer := withConfidence(answers[name])
		if !isValid(answer, question, guarded) {
			return nil, model, malformed(fmt.Errorf("it has no valid %s for %.60q", question.Type, name))
		}
		answers[name] = answer
	}
	return answers, model, nil
}

// withConfidence gives a choice that has no confidence its probability as one.
func withConfidence(answer catalog.Judgement) catalog.Judgement {
	probability, hasProbability := answer.Probabilities[answer.Choice]
	if answer.Confidence == nil && hasProbability {
		answer.Confidence = &probability
	}
	return answer
}

// isValid reports whether an answer has the fields that its type of question needs, with values in range.
func isValid(answer catalog.Judgement, question catalog.Question, guarded bool) bool {
	switch question.Type {
	case catalog.ChoiceQuestion:
		isAllowed := guarded || hasOption(question, answer.Choice)
		return answer.Choice != "" && isAllowed && inRange(answer.Confidence, 1)
	case catalog.ScoreQuestion:
		highestLevel := len(question.Choices()) - 1 // Levels count from 0.
		return inRange(answer.Score, highestLevel)
	case catalog.YesNoQuestion:
		return inRange(answer.Yes, 1)
	}
	return false
}

// inRange reports whether a number is present and between 0 and limit.
func inRange(number *float64, limit int) bool {
	return number != nil && *number >= 0 && *number <= float64(limit)
}

func hasOption(q catalog.Question, key string) bool {
	return slices.ContainsFunc(q.Choices(), func(option catalog.Option) bool { return option.Key == key })
}

func malformed(cause error) error {
	return problem.New(problem.ModelFailed, "the model's answer is malformed: %.200v", cause).
		Try("no action was taken, so it is safe to try again")
}

// Choice returns a question that asks for one of some options.
func Choice(instructions catalog.Value, options []catalog.Option) catalog.Question {
	criteria := map[string]string{}
	for _, option := range options {
		criteria[option.Key] = option.Description
	}
	return catalog.Question{Type: catalog.ChoiceQuestion, Instructions: instructions, Criteria: JSON(criteria)}
}

// JSON encodes a value that cannot fail to encode: one made only of strings, numbers and valid JSON.
func JSON(value any) catalog.Value {
	data, _ := json.Marshal(value)
	return data
}

// pageKey is the field of a state that WithPage puts the page's text in.
const pageKey = "page"

// WithPage adds a page's text to a state. A state that is not an object, or that already has a "page" field, is first
// moved into a "state" field.
func WithPage(state catalog.Value, page any) catalog.Value {
	fields := map[string]catalog.Value{}
	err := json.Unmarshal(state, &fields)
	isOtherValue := err != nil && len(state) > 0
	switch {
	case isOtherValue || fields[pageKey] != nil:
		fields = map[string]catalog.Value{"state": state}
	case fields == nil: // The state is null.
		fields = map[string]catalog.Value{}
	}
	fields[pageKey] = JSON(page)
	return JSON(fields)
}
