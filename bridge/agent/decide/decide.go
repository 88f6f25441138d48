// Package decide puts typed questions to one of several back ends, and guards the answers.
package decide

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Asking is what a back end is given.
type Asking struct {
	State     catalog.Value
	Questions map[string]catalog.Question
	JPEG      []byte
}

// Answers are by the questions' names.
type Answers = map[string]catalog.Judgement

// Backend answers, and names the model that has.
type Backend interface {
	Answer(context.Context, Asking) (answers Answers, model string, err error)
}

// Ask refuses an answer that does not have the shape of its question. Whether a choice is one of the options is for a guard to judge, if there is one.
func Ask(ctx context.Context, backend Backend, asking Asking, guarded bool) (Answers, string, error) {
	answers, model, err := backend.Answer(ctx, asking)
	if err != nil {
		return nil, model, err
	}
	maps.DeleteFunc(answers, func(name string, _ catalog.Judgement) bool { return asking.Questions[name].Type == "" })
	within := func(number *float64, most int) bool { return number != nil && *number >= 0 && *number <= float64(most) }
	for _, name := range slices.Sorted(maps.Keys(asking.Questions)) {
		q, got := asking.Questions[name], answers[name]
		if share, given := got.Probabilities[got.Choice]; got.Confidence == nil && given {
			got.Confidence = &share
			answers[name] = got
		}
		if fits := map[string]bool{
			catalog.ChoiceQuestion: within(got.Confidence, 1) && got.Choice != "" && (guarded || offers(q, got.Choice)),
			catalog.ScoreQuestion:  within(got.Score, len(q.Choices())),
			catalog.YesNoQuestion:  within(got.Yes, 1),
		}[q.Type]; !fits {
			return nil, model, malformed(fmt.Errorf("it has no valid %s for %.60q", q.Type, name))
		}
	}
	return answers, model, nil
}

func offers(q catalog.Question, key string) bool {
	return slices.ContainsFunc(q.Choices(), func(option catalog.Option) bool { return option.Key == key })
}

func malformed(cause error) error {
	return problem.New(problem.ModelFailed, "the model's answer is malformed: %.200v", cause).
		Try("nothing was done on its word: try again")
}

// Choice makes a question of some options.
func Choice(instructions catalog.Value, options []catalog.Option) catalog.Question {
	criteria := map[string]string{}
	for _, option := range options {
		criteria[option.Key] = option.Description
	}
	return catalog.Question{Type: catalog.ChoiceQuestion, Instructions: instructions, Criteria: JSON(criteria)}
}

// JSON writes a value that is made of strings, numbers and valid JSON, and so always encodes.
func JSON(value any) catalog.Value {
	data, _ := json.Marshal(value)
	return data
}
