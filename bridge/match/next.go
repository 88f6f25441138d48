package match

import (
	"cmp"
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
	nextTemperature = 0.25
	// menuLength is how many controls after one that was just used may be what it has opened.
	menuLength = 8
	// shortText is the most words that a label has. A longer text is a headline or a paragraph.
	shortText = 4
)

var (
	// markup is what logs of actions put around the text of the element.
	markup    = regexp.MustCompile(`^\w+\('\w+'|#[\w ]+:|<\w*(?:\[\w+\])?\||\b(?:True|False)\b`)
	typing    = regexp.MustCompile(`(?i)^\W*(?:type|fill|enter|input)`)
	onField   = regexp.MustCompile(`(?i)\b(?:input|textarea|textbox|searchbox)\b`)
	fieldTags = []string{"input", "textarea", "textbox", "searchbox", "combobox"}

	goalFraming = regexp.MustCompile(`(?i)\b(?:` + strings.Join(lists.Get("goal framing"), "|") + `)\b`)
	furniture   = ListedTerms("furniture")
	onward      = ListedTerms("onward")
)

// ListedTerms returns the Terms of a list in data/words.txt.
func ListedTerms(name string) []string { return Terms(strings.Join(lists.Get(name), "; ")) }

// Next gives each candidate its probability of being the next to use. history has the earlier actions, in any wording.
func Next(goal string, history []string, candidates []Candidate, embed Embedder) ([]float64, error) {
	topic := cmp.Or(strings.TrimSpace(goalFraming.ReplaceAllString(goal, "")), goal)
	s := newStep(goal, topic, history, candidates)
	scores := make([]float64, len(candidates))
	for i := range candidates {
		scores[i] = s.scoreByWords(i) + s.scoreByHistory(i) + s.scoreByPlace(i)
	}
	cosines, err := embed.likenessOfBest(topic, s.texts, scores, longestEmbedded)
	if err != nil {
		return nil, err
	}
	for i, cosine := range cosines {
		// A long text is like the goal by its subject alone, and a control with no text is not known to be unlike it.
		scores[i] += cosine*(1-when(len(s.terms[i]) > shortText, 0.4)) + when(s.texts[i] == "" && embed != nil, 0.15)
	}
	return Softmax(scores, nextTemperature), nil
}

// step is one choice on the way to a goal.
type step struct {
	past
	candidates []Candidate
	// texts and terms are those of each candidate.
	texts []string
	terms [][]string
	// wanted are the goal's terms, and left those that no earlier action has used.
	wanted, left []string
	quotations   []string
	identifiers  []string
	weight       func(term string) float64
	// opener is the index of the candidate that was just used, or -1.
	opener int
}

func newStep(goal, topic string, history []string, candidates []Candidate) *step {
	s := &step{past: pastOf(history), candidates: candidates, wanted: Terms(topic), identifiers: identifiersOf(goal)}
	s.left = Without(s.wanted, slices.Concat(s.actions...))
	s.quotations, _ = Quoted(goal)
	for _, c := range candidates {
		text := withoutRepeat(c.Text)
		// An icon or a list has no text, and is known by the few words beside it.
		if text == "" && len(strings.Fields(c.Context)) <= shortText {
			text = c.Context
		}
		s.texts, s.terms = append(s.texts, text), append(s.terms, Terms(text))
	}
	s.weight = rarity(s.terms)
	s.opener = slices.IndexFunc(s.terms, func(terms []string) bool { return wasOn(s.last, terms) })
	return s
}

// withoutRepeat gives a text once that a page has twice, as a picture's name beside its caption.
func withoutRepeat(text string) string {
	fields := strings.Fields(text)
	if half := len(fields) / 2; slices.Equal(fields[:half], fields[half:]) {
		fields = fields[:half]
	}
	return strings.Join(fields, " ")
}

// past is what the earlier actions say.
type past struct {
	// actions has the terms of each, and last those of the latest.
	actions [][]string
	last    []string
	// typed is set if any of them entered text, justTyped if the latest did, and inField if it only focused a field.
	typed, justTyped, inField bool
}

func pastOf(history []string) past {
	var p past
	for _, action := range history {
		p.last = Terms(markup.ReplaceAllString(action, " "))
		p.actions = append(p.actions, p.last)
		p.justTyped = typing.MatchString(action)
		p.typed = p.typed || p.justTyped
		p.inField = !p.justTyped && onField.MatchString(action)
	}
	return p
}

// wasOn reports whether an action was on a control with some terms.
func wasOn(action, terms []string) bool {
	return len(terms) > 0 && len(Without(terms, action)) == 0 && len(action) <= 2*len(terms)
}

func (s *step) tag(i int) string { return strings.ToLower(s.candidates[i].Tag) }

func (s *step) isField(i int) bool { return slices.Contains(fieldTags, s.tag(i)) }

// wasPressed reports whether a candidate has been used, and is not of a kind that is used twice.
func (s *step) wasPressed(i int) bool {
	wasUsed := slices.ContainsFunc(s.actions, func(action []string) bool { return wasOn(action, s.terms[i]) })
	return wasUsed && !s.isField(i) && s.tag(i) != "select"
}

// worth adds up the goal's terms among some. A goal names its steps in their order, so the first that is left counts most.
func (s *step) worth(terms []string) float64 {
	sum := 0.0
	for _, term := range Shared(terms, s.wanted) {
		at := slices.Index(s.left, term)
		sum += s.weight(term) * (0.25 + when(at >= 0, 0.55+0.3/float64(1+max(0, at))))
	}
	return sum
}

func (s *step) scoreByWords(i int) float64 {
	terms := s.terms[i]
	context := s.candidates[i].Context
	around := Without(Terms(context), terms)
	isQuoted := len(terms) > 0 && slices.ContainsFunc(s.quotations, func(text string) bool {
		return slices.Equal(Terms(text), terms)
	})
	hasIdentifier := len(Shared(identifiersOf(s.texts[i]+" ; "+context), s.identifiers)) > 0
	isFurniture := len(Without(Shared(terms, furniture), s.wanted)) > 0
	own := s.worth(terms) / math.Sqrt(float64(max(1, len(terms))))
	nearby := 0.25 * s.worth(around) / math.Sqrt(float64(max(shortText, len(around))))
	return own + nearby + when(isQuoted && !s.wasPressed(i), 0.5) + when(hasIdentifier, 0.1) - when(isFurniture, 0.2)
}

func (s *step) scoreByHistory(i int) float64 {
	terms := s.terms[i]
	if s.isField(i) {
		searches := slices.Contains(Terms(s.texts[i]+" ; "+s.candidates[i].Context), "search")
		startsSearch := searches && !s.typed && len(s.left) > 1
		return when(startsSearch, 0.3) + when(s.inField, 0.6+when(wasOn(s.last, terms), 0.3))
	}
	leadsOn := len(s.actions) > 0 && len(terms) <= 2 && len(Shared(terms, onward)) > 0
	return when(leadsOn, 0.1+when(s.justTyped, 0.5)) - when(s.wasPressed(i), 0.5)
}

func (s *step) scoreByPlace(i int) float64 {
	tag := s.tag(i)
	// A click lands on the innermost of two that are the same.
	isInner := i > 0 && len(s.terms[i]) > 0 && s.tag(i-1) == "a" && tag != "a" && slices.Equal(s.terms[i-1], s.terms[i])
	isLogo := i == 0 && tag == "a" && len(s.candidates) > menuLength
	wasOpened := s.opener >= 0 && i > s.opener && i <= s.opener+menuLength && !s.wasPressed(i)
	lateness := float64(i) / float64(len(s.candidates))
	return when(
		isInner,
		0.05,
	) - when(
		isLogo,
		0.5,
	) + when(
		wasOpened,
		0.2,
	) + when(
		tag == "button" || tag == "select",
		0.05,
	) -
		0.05*lateness
}
