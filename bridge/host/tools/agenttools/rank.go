package agenttools

import (
	"context"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/match"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// rankInput is one line of input to rank: a goal, the actions so far, and the controls to choose from.
type rankInput struct {
	Goal string
	// History is an array of actions, or a string with an action a line.
	History    catalog.Value
	Candidates []match.Candidate
}

// rank chooses the candidate that the next step towards a goal should use. It needs no browser.
func (t *Tools) rank(_ context.Context, _ tools.Call, args catalog.RankArgs) (*catalog.Ranked, error) {
	input, err := parseRankInput(args.Line)
	if err != nil {
		return nil, err
	}
	embed, err := t.Backends.Embedder()
	if err != nil {
		return nil, err
	}
	probabilities, err := match.RankNext(input.Goal, input.history(), input.Candidates, embed)
	if err != nil {
		return nil, err
	}
	confidence := slices.Max(probabilities)
	best := input.Candidates[slices.Index(probabilities, confidence)]
	if match.HasOtherIdentifier(best.Text+" ; "+best.Context, input.Goal) {
		confidence = min(confidence, match.MismatchConfidence)
	}
	return &catalog.Ranked{Mark: best.Mark, Confidence: math.Round(confidence*1000) / 1000}, nil
}

// goJargon matches the parts of a decoding error that speak of Go's types. Its group is the field's name.
var goJargon = regexp.MustCompile(`^json: |Go (?:struct field \w*\.?(\S+)|value) of type .*`)

func parseRankInput(line string) (input rankInput, err error) {
	const hint = `write {"goal", "history", "candidates": [{"mark", "tag", "text", "context"}]}`
	if err := json.Unmarshal([]byte(line), &input); err != nil {
		reason := strings.TrimSpace(goJargon.ReplaceAllString(err.Error(), "$1"))
		return input, problem.New(problem.BadRequest, "it is no step: %.200s", reason).Try(hint)
	}
	count := len(input.Candidates)
	if count == 0 || count > catalog.MaxOptions || strings.TrimSpace(input.Goal) == "" {
		return input, problem.New(problem.BadRequest, "it needs a goal, and 1 to %d candidates", catalog.MaxOptions).
			Try(hint)
	}
	if slices.ContainsFunc(input.Candidates, func(c match.Candidate) bool { return c.Mark.Text() == "" }) {
		return input, problem.New(problem.BadRequest, "a candidate has no mark").Try(hint)
	}
	return input, nil
}

// history returns the actions so far, oldest first.
func (in rankInput) history() (lines []string) {
	var actions []catalog.Value
	if json.Unmarshal(in.History, &actions) != nil && in.History.Text() != "" {
		return strings.Split(in.History.Text(), "\n")
	}
	for _, action := range actions {
		lines = append(lines, action.Text())
	}
	return lines
}
