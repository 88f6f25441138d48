package rank

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// Candidate is a control of which little more than its text is known.
type Candidate struct {
	Mark    catalog.Value `json:"mark"`
	Tag     string        `json:"tag"`
	Text    string        `json:"text"`
	Context string        `json:"context"`
}

const (
	mostEmbedded    = 48
	longestEmbedded = 80
	nextTemperature = 0.25
)

var (
	// markup is what logs of actions put around the text of the element.
	markup = regexp.MustCompile(`^\w+\('\w+'|#[\w ]+:|<\w*(?:\[\w+\])?\||\b(?:True|False)\b`)
	typing = regexp.MustCompile(`(?i)^\W*(?:type|fill|enter|input)`)
	// furniture is on every page, and is seldom the way to a goal that does not name it.
	furniture = Terms("login; register; privacy; terms; cookie; help; contact; skip; home; logo; facebook; twitter; instagram; youtube; linkedin; careers; newsletter; language; account; feedback; advertise")
	// onward is what a step that has entered or chosen something is followed by.
	onward = Terms("search; submit; apply; go; continue; done; confirm; ok; filter; calculate")
)

// repeated gives a text once that a page has twice, as a picture's name beside its caption.
func repeated(text string) string {
	words := strings.Fields(text)
	if half := len(words) / 2; slices.Equal(words[:half], words[half:]) {
		words = words[:half]
	}
	return strings.Join(words, " ")
}

// Next gives each candidate its probability of being the next to use. history has the earlier actions, in any wording.
func Next(goal string, history []string, candidates []Candidate, embed Embedder) ([]float64, error) {
	wanted := Terms(goal)
	var used, last []string
	var pressed [][]string
	typed, justTyped := false, false
	for _, action := range history {
		last, justTyped = Terms(markup.ReplaceAllString(action, " ")), typing.MatchString(action)
		used, typed, pressed = append(used, last...), typed || justTyped, append(pressed, last)
	}
	left := Without(wanted, used)
	own := make([][]string, len(candidates))
	for i, c := range candidates {
		own[i] = Terms(c.Text)
	}
	weight := rarity(own)
	worth := func(terms []string) (sum float64) {
		for _, term := range Shared(terms, wanted) {
			sum += weight(term) * (0.35 + when(slices.Contains(left, term), 0.65))
		}
		return sum
	}
	scores := make([]float64, len(candidates))
	for i, c := range candidates {
		tag, terms := strings.ToLower(c.Tag), own[i]
		isField, size := slices.Contains([]string{"input", "textarea", "textbox", "searchbox", "combobox"}, tag), math.Sqrt(float64(max(1, len(terms))))
		again := len(terms) > 0 && slices.ContainsFunc(pressed, func(was []string) bool { return len(Without(terms, was)) == 0 && len(was) <= 2*len(terms) })
		around := Without(Terms(c.Context), terms)
		scores[i] = worth(terms)/size + 0.25*worth(around)/math.Sqrt(float64(max(4, len(around)))) -
			when(again, 0.4) - when(len(Without(Shared(terms, furniture), wanted)) > 0, 0.2) +
			when(isField && !typed && len(left) > 1, 0.2+when(slices.Contains(slices.Concat(terms, around), "search"), 0.15)) +
			when(len(history) > 0 && len(terms) <= 2 && len(Shared(terms, onward)) > 0 && !isField, 0.1+when(justTyped, 0.25)) +
			when(tag == "button" || tag == "select", 0.05) - 0.05*float64(i)/float64(len(candidates))
	}
	likely := shortlist(scores, mostEmbedded)
	texts := make([]string, len(likely))
	for at, i := range likely {
		texts[at] = catalog.Clip(repeated(candidates[i].Text), longestEmbedded)
	}
	cosines, err := embed.Likeness(goal, texts)
	if err != nil {
		return nil, err
	}
	for at, i := range likely {
		// One with no text is not known to be unlike the goal.
		scores[i] += cosines[at] + when(texts[at] == "" && embed != nil, 0.15)
	}
	return Softmax(scores, nextTemperature), nil
}

// Options gives each of some texts its probability of being what a query is about.
func Options(query string, texts []string, embed Embedder) ([]float64, error) {
	wanted, own, scores := Terms(query), make([][]string, len(texts)), make([]float64, len(texts))
	for i, text := range texts {
		own[i] = Terms(text)
	}
	weight := rarity(own)
	for i, terms := range own {
		for _, term := range Shared(terms, wanted) {
			scores[i] += weight(term) / math.Sqrt(float64(len(terms)))
		}
	}
	likely := shortlist(scores, mostEmbedded)
	short := make([]string, len(likely))
	for at, i := range likely {
		short[at] = catalog.Clip(texts[i], 4*longestEmbedded)
	}
	cosines, err := embed.Likeness(query, short)
	for at := range cosines {
		scores[likely[at]] += 1.5 * cosines[at]
	}
	return Softmax(scores, nextTemperature*0.6), err
}
