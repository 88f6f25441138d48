package decide

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/match"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// LocalHint tells callers how far to trust the answers of Local.
const LocalHint = "this back end compares wording, and does not reason"

// Local is the Backend that needs no hosted model. It ranks options by the words that they share with the state.
type Local struct {
	// Embed, if it is not nil, lets the ranking use meaning as well as words.
	Embed match.Embedder
	// Model is the name to report with the answers.
	Model string
}

// textOf joins all strings, numbers and booleans in a decoded JSON value, one per line. Keys are left out.
func textOf(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, textOf(value[key]))
		}
	case []any:
		for _, item := range value {
			parts = append(parts, textOf(item))
		}
	default:
		return JSON(value).Text()
	}
	return strings.Join(parts, "\n")
}

// Answer implements Backend. Choices and scores are compared with the state's "goal" field if it has one.
func (l Local) Answer(_ context.Context, request Request) (Answers, string, error) {
	var state any
	_ = json.Unmarshal(request.State, &state) // The state is either valid JSON or empty.
	whole := textOf(state)
	goal := ""
	// The page's text contains every option, so it would not help to choose between them.
	if fields, isObject := state.(map[string]any); isObject {
		delete(fields, pageKey)
		goal = textOf(fields["goal"])
	}
	subject := cmp.Or(goal, textOf(state))
	answers := Answers{}
	for name, q := range request.Questions {
		var answer catalog.Judgement
		var err error
		if q.Type == catalog.YesNoQuestion {
			answer.Yes, err = l.yesProbability(q.Instructions.Text(), whole)
		} else {
			answer, err = l.choose(name, q, subject)
		}
		if err != nil {
			return nil, l.Model, err
		}
		answer.Type = q.Type
		answers[name] = answer
	}
	return answers, l.Model, nil
}

// choose answers a choice or a score by comparing the options with subject. A choice gets too low a confidence for a
// guard's default threshold if it has the wrong identifier, or is a click's target and ignores an important word.
func (l Local) choose(name string, q catalog.Question, subject string) (catalog.Judgement, error) {
	options := q.Choices()
	texts := make([]string, len(options))
	for i, option := range options {
		texts[i] = optionText(option)
	}
	query := strings.TrimSpace(subject + "\n" + q.Instructions.Text())
	probabilities, err := match.RankOptions(query, texts, l.Embed)
	if err != nil {
		return catalog.Judgement{}, err
	}
	best := slices.Index(probabilities, slices.Max(probabilities))
	answer := catalog.Judgement{Confidence: new(probabilities[best]), Probabilities: map[string]float64{}}
	if q.Type == catalog.ScoreQuestion {
		score := 0.0
		for level, probability := range probabilities {
			score += float64(level) * probability
			answer.Probabilities[strconv.Itoa(level)] = probability
		}
		// Rounding can put the sum just above the highest level.
		answer.Score = new(min(score, float64(len(options)-1)))
		return answer, nil
	}
	answer.Choice = options[best].Key
	for i, probability := range probabilities {
		answer.Probabilities[options[i].Key] = probability
	}
	// Identifiers are checked in the option as written, since optionText splits a key at its underscores.
	written := options[best].Key + " ; " + options[best].Description
	if isMark(options[best].Key) {
		written = texts[best]
	}
	missesGoal := asksWhatToPress(name) && ignoresGoalWord(texts[best], cmp.Or(subject, query))
	if match.HasOtherIdentifier(written, query) || missesGoal {
		answer.Confidence = new(min(probabilities[best], match.MismatchConfidence))
	}
	return answer, nil
}

// isMark reports whether an option's key is only a mark, such as "12" or "#12".
func isMark(key string) bool { return strings.Trim(key, "#0123456789") == "" }

// optionText returns the text to rank an option by: its key and its description, without a key that is only a mark.
func optionText(option catalog.Option) string {
	if isMark(option.Key) && option.Description != "" {
		return option.Description
	}
	return strings.TrimSpace(strings.ReplaceAll(option.Key, "_", " ") + " " + option.Description)
}

// asksWhatToPress reports whether a question chooses the target of a click. Only then must the target match the goal's
// important words: for a field, those words may be the text to type.
func asksWhatToPress(question string) bool {
	operation, isTarget := operationOf(question)
	return isTarget && (operation == "" || strings.Contains(operation, "click"))
}

// ignoresGoalWord reports whether pressing the control that an option describes would ignore an important word of the
// goal.
func ignoresGoalWord(option, goal string) bool {
	control := &match.Control{Mark: catalog.Mark{Role: "button", Name: option}}
	return len(match.IgnoredWords(control, goal)) > 0
}

const (
	// maxSentences limits the sentences that are embedded for a yes-or-no question.
	maxSentences = 24
	// maxTextLength limits the characters that are searched for a yes-or-no question.
	maxTextLength = 50_000
)

var (
	sentenceEnd     = regexp.MustCompile(`[.!?]\s|\n`)
	questionFraming = match.ListedTerms("question framing")
)

// yesProbability answers a yes-or-no question by the sentence of a text that best matches the question. The answer
// leans to no if only one of the two has a negation or an error word, such as "not" or "required". It stays between 0.1
// and 0.9, since word overlap is never certain.
func (l Local) yesProbability(question, text string) (*float64, error) {
	wanted := match.Without(match.Terms(question), questionFraming)
	sentences := sentenceEnd.Split(textfmt.Truncate(text, maxTextLength), -1)
	overlap := map[string]float64{}
	for _, sentence := range sentences {
		shared := match.Shared(wanted, match.Terms(sentence))
		overlap[sentence] = float64(len(shared)) / float64(max(1, len(wanted)))
	}
	slices.SortStableFunc(sentences, func(a, b string) int { return cmp.Compare(overlap[b], overlap[a]) })
	sentences = sentences[:min(len(sentences), maxSentences)]
	cosines, err := l.Embed.Similarities(question, sentences)
	var bestSupport, yes float64
	for i, cosine := range cosines {
		similarity := (cosine - 0.15) * 2 // A cosine of 0.15 counts as no support, and 0.65 as full support.
		support := min(1, max(overlap[sentences[i]], similarity))
		if support <= bestSupport {
			continue
		}
		bestSupport = support
		yes = support
		if match.HasErrorWord(sentences[i]) != match.HasErrorWord(question) {
			yes = support / 4
		}
	}
	return new(0.1 + 0.8*yes), err
}
