package decide

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"gateway/libs/catalog"
)

// backendFunc makes a Backend of a function.
type backendFunc func(context.Context, Request) (Answers, string, error)

// Answer implements Backend.
func (f backendFunc) Answer(ctx context.Context, request Request) (Answers, string, error) {
	return f(ctx, request)
}

// inRounds is a Backend that lets another one answer choices with more options than it takes. Such a choice is split
// into groups, the model picks an option from each group, and then it picks among those winners.
type inRounds struct {
	ask        backendFunc
	maxOptions int
}

// Answer implements Backend.
func (r inRounds) Answer(ctx context.Context, request Request) (Answers, string, error) {
	final := request
	final.Questions = maps.Clone(request.Questions)
	// winners has, for each question that was split, the answer of each group under that group's choice.
	winners := map[string]Answers{}
	for _, name := range slices.Sorted(maps.Keys(request.Questions)) {
		question := request.Questions[name]
		options := question.Choices()
		if question.Type != catalog.ChoiceQuestion || len(options) <= r.maxOptions {
			continue
		}
		first := request
		first.Questions = r.split(name, question.Instructions, options)
		answers, model, err := Ask(ctx, r.ask, first, false)
		if err != nil {
			return nil, model, err
		}
		winners[name] = Answers{}
		for _, answer := range answers {
			winners[name][answer.Choice] = answer
		}
		hasLost := func(option catalog.Option) bool { return winners[name][option.Key].Choice == "" }
		final.Questions[name] = Choice(question.Instructions, slices.DeleteFunc(options, hasLost))
	}
	answers, model, err := r.ask(ctx, final)
	for name, answer := range answers {
		if winners[name] != nil {
			answers[name] = combineRounds(answer, winners[name])
		}
	}
	return answers, model, err
}

// split returns a question for each group of options. The groups are of even size, so that no option wins only because
// it has few rivals.
func (r inRounds) split(name string, instructions catalog.Value, options []catalog.Option) map[string]catalog.Question {
	count := (len(options) + r.maxOptions - 1) / r.maxOptions
	groups := map[string]catalog.Question{}
	for i := range count {
		group := options[i*len(options)/count : (i+1)*len(options)/count]
		groups[name+"_"+strconv.Itoa(i+1)] = Choice(instructions, group)
	}
	return groups
}

// combineRounds multiplies the final round's confidence and probabilities by those of the first round. An option that
// barely won its group is then not reported as certain.
func combineRounds(final catalog.Judgement, winners Answers) catalog.Judgement {
	final = withConfidence(final)
	group, isWinner := winners[final.Choice]
	if !isWinner || !inRange(final.Confidence, 1) {
		// The answer is malformed, and without a confidence it is refused as such.
		final.Confidence = nil
		final.Probabilities = nil
		return final
	}
	final.Confidence = new(*final.Confidence * *group.Confidence)
	probabilities := map[string]float64{}
	for winner, ofGroup := range final.Probabilities {
		for option, inGroup := range winners[winner].Probabilities {
			probabilities[option] = ofGroup * inGroup
		}
	}
	final.Probabilities = probabilities
	return final
}
