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

// LocalHint says what the answers of Local are worth.
const LocalHint = "this back end compares wording, and does not reason"

// Local ranks options by their words, and with an embedder by their meaning too.
type Local struct {
	Embed match.Embedder
	Model string
}

// textOf joins the strings and numbers of a value.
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

// Answer implements Backend.
func (l Local) Answer(_ context.Context, asking Asking) (Answers, string, error) {
	var state any
	_ = json.Unmarshal(asking.State, &state) // It is JSON, or absent.
	whole := textOf(state)
	goal := ""
	// Every option of a page is in its text, so that tells nothing about which is meant.
	if fields, isObject := state.(map[string]any); isObject {
		delete(fields, pageKey)
		goal = textOf(fields["goal"])
	}
	subject := cmp.Or(goal, textOf(state))
	answers := Answers{}
	for name, q := range asking.Questions {
		var verdict catalog.Judgement
		var err error
		if q.Type == catalog.YesNoQuestion {
			verdict.Yes, err = l.holds(q.Instructions.Text(), whole)
		} else {
			verdict, err = l.choose(name, q, subject)
		}
		if err != nil {
			return nil, l.Model, err
		}
		verdict.Type = q.Type
		answers[name] = verdict
	}
	return answers, l.Model, nil
}

// choose answers a choice or a score.
func (l Local) choose(name string, q catalog.Question, subject string) (catalog.Judgement, error) {
	options := q.Choices()
	texts := make([]string, len(options))
	for i, option := range options {
		texts[i] = wordingOf(option)
	}
	query := strings.TrimSpace(subject + "\n" + q.Instructions.Text())
	shares, err := match.Options(query, texts, l.Embed)
	if err != nil {
		return catalog.Judgement{}, err
	}
	best := slices.Index(shares, slices.Max(shares))
	verdict := catalog.Judgement{Confidence: new(shares[best]), Probabilities: map[string]float64{}}
	if q.Type == catalog.ScoreQuestion {
		score := 0.0
		for level, share := range shares {
			score += float64(level) * share
			verdict.Probabilities[strconv.Itoa(level)] = share
		}
		verdict.Score = &score
		return verdict, nil
	}
	verdict.Choice = options[best].Key
	for i, share := range shares {
		verdict.Probabilities[options[i].Key] = share
	}
	written := options[best].Key + " ; " + options[best].Description
	if isMark(options[best].Key) {
		written = texts[best]
	}
	if match.Substitutes(written, query) || asksWhatToPress(name) && forgoes(texts[best], cmp.Or(subject, query)) {
		verdict.Confidence = new(min(shares[best], match.Doubtful))
	}
	return verdict, nil
}

func isMark(key string) bool { return strings.Trim(key, "#0123456789") == "" }

// wordingOf returns an option's description, after its key unless that is only a mark.
func wordingOf(option catalog.Option) string {
	if isMark(option.Key) && option.Description != "" {
		return option.Description
	}
	return strings.TrimSpace(strings.ReplaceAll(option.Key, "_", " ") + " " + option.Description)
}

// asksWhatToPress reports whether a question is for the target of a click. The words of a goal that a field lacks
// may be what is to be typed there.
func asksWhatToPress(question string) bool {
	operation, isTarget := operationOf(question)
	return isTarget && (operation == "" || strings.Contains(operation, "click"))
}

// forgoes reports whether pressing the control that an option describes would pass over a word of the goal.
func forgoes(option, goal string) bool {
	control := &match.Control{Mark: catalog.Mark{Role: "button", Name: option}}
	return len(match.Forgoes(control, goal)) > 0
}

const mostSentences = 24

var (
	sentenceEnd = regexp.MustCompile(`[.!?]\s|\n`)
	framing     = match.ListedTerms("question framing")
)

// holds says how far one sentence of a text has what a question has, turned round if only one of them is negated.
func (l Local) holds(question, text string) (*float64, error) {
	wanted := match.Without(match.Terms(question), framing)
	share := func(sentence string) float64 {
		return float64(len(match.Shared(wanted, match.Terms(sentence)))) / float64(max(1, len(wanted)))
	}
	sentences := sentenceEnd.Split(textfmt.Truncate(text, 50_000), -1)
	shares := map[string]float64{}
	for _, sentence := range sentences {
		shares[sentence] = share(sentence)
	}
	slices.SortStableFunc(sentences, func(a, b string) int { return cmp.Compare(shares[b], shares[a]) })
	sentences = sentences[:min(len(sentences), mostSentences)]
	cosines, err := l.Embed.Likeness(question, sentences)
	best, yes := 0.0, 0.0
	for i, cosine := range cosines {
		if support := min(1, max(shares[sentences[i]], (cosine-0.15)*2)); support > best {
			best, yes = support, support
			if match.Complains(sentences[i]) != match.Complains(question) {
				yes = support / 4
			}
		}
	}
	return new(0.1 + 0.8*yes), err
}

const pageKey = "page"

// WithPage adds a page's text to a state.
func WithPage(state catalog.Value, page any) catalog.Value {
	fields := map[string]catalog.Value{}
	if json.Unmarshal(state, &fields) != nil && len(state) > 0 || fields[pageKey] != nil {
		fields = map[string]catalog.Value{"state": state}
	} else if fields == nil {
		fields = map[string]catalog.Value{}
	}
	fields[pageKey] = JSON(page)
	return JSON(fields)
}
