package decide

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// scriptedBackend gives its replies in order, and records the questions of each request.
type scriptedBackend struct {
	replies []Answers
	asked   []catalog.Value
}

func (b *scriptedBackend) Answer(_ context.Context, request Request) (Answers, string, error) {
	b.asked = append(b.asked, JSON(request.Questions))
	return b.replies[len(b.asked)-1], "scripted", nil
}

func choiceOf(keys ...string) catalog.Question {
	return catalog.Question{Type: catalog.ChoiceQuestion, Options: keys}
}

func chose(key string, confidence float64) catalog.Judgement {
	return catalog.Judgement{Choice: key, Confidence: &confidence}
}

func TestAskChecksTheShapeOfAnswers(t *testing.T) {
	score := catalog.Question{Type: catalog.ScoreQuestion, Options: []string{"low", "high"}}
	yesNo := catalog.Question{Type: catalog.YesNoQuestion}
	for _, c := range []struct {
		name     string
		question catalog.Question
		answer   string
		valid    bool
	}{
		{"a choice", choiceOf("a", "b"), `{"choice": "a", "confidence": 0.9}`, true},
		{"only probabilities", choiceOf("a", "b"), `{"choice": "a", "probabilities": {"a": 0.9}}`, true},
		{"no confidence", choiceOf("a", "b"), `{"choice": "a"}`, false},
		{"a percentage", choiceOf("a", "b"), `{"choice": "a", "confidence": 90}`, false},
		{"an unknown option", choiceOf("a", "b"), `{"choice": "c", "confidence": 0.9}`, false},
		{"a score", score, `{"score": 0.5}`, true},
		{"the highest level", score, `{"score": 1}`, true},
		{"a score equal to the number of levels", score, `{"score": 2}`, false},
		{"a score off the scale", score, `{"score": 3}`, false},
		{"yes", yesNo, `{"noul": 1}`, true},
		{"a negative probability", yesNo, `{"noul": -0.1}`, false},
		{"an answer of another type", yesNo, `{"score": 1}`, false},
	} {
		var answer catalog.Judgement
		if err := json.Unmarshal([]byte(c.answer), &answer); err != nil {
			t.Fatal(err)
		}
		backend := &scriptedBackend{replies: []Answers{{"q": answer, "unasked": answer}}}
		request := Request{Questions: map[string]catalog.Question{"q": c.question}}
		answers, _, err := Ask(t.Context(), backend, request, false)
		if c.valid && (err != nil || len(answers) != 1) {
			t.Errorf("%s: got %v (%v), want only the answer that was asked for", c.name, answers, err)
		}
		if !c.valid && !problem.Is(err, problem.ModelFailed) {
			t.Errorf("%s: got the error %v, want %s", c.name, err, problem.ModelFailed)
		}
	}
}

func TestGuardRejections(t *testing.T) {
	guard := Guard{Attempts: 1}
	guard.Components = []catalog.Component{
		{ID: "1", Name: "Save", Actions: []string{"click"}},
		{ID: "#2", Name: "Email", Actions: []string{"fill"}},
	}
	questions := map[string]catalog.Question{
		"operation":        choiceOf("click", "type_text", "done", "drag"),
		"click_target":     choiceOf("1", "2", "3"),
		"type_text_target": choiceOf("1", "2"),
	}
	for _, c := range []struct {
		name                     string
		operation, click, typing string
		confidence               float64
		want                     string
	}{
		{"a valid click", "click", "1", "2", 0.9, ""},
		{"fill counts as type_text", "type_text", "1", "2", 0.9, ""},
		{"another operation's target is ignored", "click", "1", "9", 0.9, ""},
		{"done needs no target", "done", "9", "9", 0.9, ""},
		{"an unknown target", "click", "3", "2", 0.9, `click_target "3": it is an unknown target`},
		{"an unsupported action", "click", "2", "2", 0.9, `click_target "2": click is impossible on Email`},
		{"a made-up operation", "fly", "1", "2", 0.9, `operation "fly": it is not one of the options`},
		{"a forbidden operation", "drag", "1", "2", 0.9, `operation "drag": it is not an allowed operation`},
		{"low confidence", "click", "3", "2", 0.2, `operation "click": its confidence, 0.20, is under 0.45`},
	} {
		backend := &scriptedBackend{replies: []Answers{{
			"operation":        chose(c.operation, c.confidence),
			"click_target":     chose(c.click, 0.9),
			"type_text_target": chose(c.typing, 0.9),
		}}}
		_, _, report, err := guard.Ask(t.Context(), backend, Request{Questions: questions})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got := strings.Join(report.Reasons, "; "); got != c.want || report.Accepted != (c.want == "") {
			t.Errorf("%s: got %q, accepted %v; want %q", c.name, got, report.Accepted, c.want)
		}
	}
}

func TestGuardRetriesWithoutRejectedOptions(t *testing.T) {
	unsure := func(key string) Answers { return Answers{"q": chose(key, 0.1)} }
	for _, c := range []struct {
		name     string
		options  []string
		replies  []Answers
		accepted bool
		removed  []string
	}{
		{"a second choice", []string{"a", "b", "c"}, []Answers{unsure("a"), {"q": chose("b", 1)}}, true, []string{"a"}},
		{"one option would remain", []string{"a", "b"}, []Answers{unsure("a")}, false, nil},
		{
			"the attempts run out", []string{"a", "b", "c", "d", "e"},
			[]Answers{unsure("a"), unsure("b"), unsure("c")}, false, []string{"a", "b"},
		},
	} {
		backend := &scriptedBackend{replies: c.replies}
		request := Request{Questions: map[string]catalog.Question{"q": choiceOf(c.options...)}}
		_, _, report, err := Guard{Attempts: 3}.Ask(t.Context(), backend, request)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		rightOutcome := report.Accepted == c.accepted && report.Exhausted != c.accepted
		if !rightOutcome || report.Attempts != len(c.replies) || !slices.Equal(report.Removed, c.removed) {
			t.Errorf("%s: got %+v", c.name, report)
		}
		last := string(backend.asked[len(backend.asked)-1])
		for _, option := range c.removed {
			if strings.Contains(last, `"`+option+`"`) {
				t.Errorf("%s: the last request still offers %s: %s", c.name, option, last)
			}
		}
		if len(request.Questions["q"].Choices()) != len(c.options) {
			t.Errorf("%s: the caller's questions were changed", c.name)
		}
	}
}

func TestGuardOffersTheLastOptionAfterAnImpossibleTarget(t *testing.T) {
	// A reason quotes the control's name, which must not pass for a complaint about the confidence.
	for _, name := range []string{"Email", "Your confidence level"} {
		guard := Guard{Attempts: 2}
		guard.Components = []catalog.Component{
			{ID: "1", Name: name, Actions: []string{"fill"}},
			{ID: "2", Name: "Save", Actions: []string{"click"}},
		}
		backend := &scriptedBackend{replies: []Answers{
			{"click_target": chose("1", 0.9)},
			{"click_target": chose("2", 0.9)},
		}}
		questions := map[string]catalog.Question{"click_target": choiceOf("1", "2")}
		_, _, report, err := guard.Ask(t.Context(), backend, Request{Questions: questions})
		if err != nil || !report.Accepted {
			t.Errorf("after rejecting %q: got %+v (%v), want the second choice to be accepted", name, report, err)
		}
	}
}

func TestWithPage(t *testing.T) {
	for state, want := range map[string]string{
		``:             `{"page":"text"}`,
		`null`:         `{"page":"text"}`,
		`{"goal":"g"}`: `{"goal":"g","page":"text"}`,
		`"g"`:          `{"page":"text","state":"g"}`,
		`{"page":2}`:   `{"page":"text","state":{"page":2}}`,
	} {
		if got := string(WithPage(catalog.Value(state), "text")); got != want {
			t.Errorf("WithPage(%s) = %s, want %s", state, got, want)
		}
	}
}
