package match

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// Candidate is a control as a caller of RankNext describes it: by little more than its text.
type Candidate struct {
	Mark    catalog.Value `json:"mark"`
	Tag     string        `json:"tag"`
	Text    string        `json:"text"`
	Context string        `json:"context"`
}

const (
	// nextTemperature is the Softmax temperature of RankNext.
	nextTemperature = 0.25
	// menuLength is how many controls after the last one used may belong to a menu that it opened.
	menuLength = 8
	// maxLabelWords is the length of a long label. A longer text is a headline or a paragraph.
	maxLabelWords = 4
)

var (
	// logMarkup matches the syntax that action logs put around an element's text.
	logMarkup    = regexp.MustCompile(`^\w+\('\w+'|#[\w ]+:|<\w*(?:\[\w+\])?\||\b(?:True|False)\b`)
	typingAction = regexp.MustCompile(`(?i)^\W*(?:type|fill|enter|input)`)
	fieldAction  = regexp.MustCompile(`(?i)\b(?:input|textarea|textbox|searchbox)\b`)
	fieldTags    = []string{"input", "textarea", "textbox", "searchbox", "combobox"}

	goalFraming      = regexp.MustCompile(`(?i)\b(?:` + strings.Join(lists.Get("goal framing"), "|") + `)\b`)
	boilerplateTerms = ListedTerms("boilerplate links")
	submitTerms      = ListedTerms("submit buttons")
)

// ListedTerms returns the Terms of a named list in data/words.txt. It panics if there is no such list.
func ListedTerms(name string) []string { return Terms(strings.Join(lists.Get(name), "; ")) }

// RankNext returns, for each candidate, the probability that it is the next control to use towards a goal. history has
// the earlier actions, in any wording. There must be at least one candidate.
func RankNext(goal string, history []string, candidates []Candidate, embed Embedder) ([]float64, error) {
	topic := cmp.Or(strings.TrimSpace(goalFraming.ReplaceAllString(goal, "")), goal)
	r := newNextRanker(goal, topic, history, candidates)
	scores := make([]float64, len(candidates))
	for i := range candidates {
		scores[i] = r.scoreByWords(i) + r.scoreByHistory(i) + r.scoreByPosition(i)
	}
	cosines, err := embed.similaritiesOfTop(topic, r.texts, scores, maxEmbeddedLength)
	if err != nil {
		return nil, err
	}
	for i, cosine := range cosines {
		// A long text can resemble the goal merely by its topic, so its cosine counts for less.
		weight := 1 - when(len(r.terms[i]) > maxLabelWords, 0.4)
		// A control with no text has a cosine of 0, which is not evidence against it.
		isBlank := r.texts[i] == "" && embed != nil
		scores[i] += cosine*weight + when(isBlank, 0.15)
	}
	return Softmax(scores, nextTemperature), nil
}

// nextRanker scores the candidates for one step towards a goal. Its methods refer to a candidate by its index, i. The
// numbers in the scoring methods are weights that were chosen by hand.
type nextRanker struct {
	actionHistory
	candidates []Candidate
	// texts and terms have the text of each candidate, and its Terms.
	texts []string
	terms [][]string
	// wanted are the goal's terms, and remaining are the wanted terms that no earlier action has used.
	wanted, remaining []string
	// quotations and identifiers are those of the goal.
	quotations  []string
	identifiers []string
	// weight is higher for a term that few candidates have.
	weight func(term string) float64
	// opener is the index of the candidate that the last action used, or -1.
	opener int
}

func newNextRanker(goal, topic string, history []string, candidates []Candidate) *nextRanker {
	r := &nextRanker{
		actionHistory: parseHistory(history),
		candidates:    candidates,
		wanted:        Terms(topic),
		identifiers:   identifiersOf(goal),
	}
	r.remaining = Without(r.wanted, slices.Concat(r.actions...))
	r.quotations, _ = Quoted(goal)
	for _, c := range candidates {
		text := withoutRepeat(c.Text)
		// An icon or a dropdown has no text, so the few words beside it serve as its label.
		if text == "" && len(strings.Fields(c.Context)) <= maxLabelWords {
			text = c.Context
		}
		r.texts = append(r.texts, text)
		r.terms = append(r.terms, Terms(text))
	}
	r.weight = rarity(r.terms)
	r.opener = slices.IndexFunc(r.terms, func(terms []string) bool { return actedOn(r.last, terms) })
	return r
}

// withoutRepeat halves a text that says the same thing twice, as an image's alt text and its caption do.
func withoutRepeat(text string) string {
	fields := strings.Fields(text)
	if half := len(fields) / 2; slices.Equal(fields[:half], fields[half:]) {
		fields = fields[:half]
	}
	return strings.Join(fields, " ")
}

// actionHistory summarises the earlier actions.
type actionHistory struct {
	// actions has the terms of each action, and last has those of the latest.
	actions [][]string
	last    []string
	// typed is set if any action entered text, and justTyped if the latest did.
	typed, justTyped bool
	// inField is set if the latest action focused a field without typing.
	inField bool
}

func parseHistory(history []string) actionHistory {
	var h actionHistory
	for _, action := range history {
		h.last = Terms(logMarkup.ReplaceAllString(action, " "))
		h.actions = append(h.actions, h.last)
		h.justTyped = typingAction.MatchString(action)
		h.typed = h.typed || h.justTyped
		h.inField = !h.justTyped && fieldAction.MatchString(action)
	}
	return h
}

// actedOn reports whether the terms of an action show that it was on a control with the given terms. The action must
// have all of the control's terms, and they must be at least half of the action's terms.
func actedOn(action, terms []string) bool {
	return len(terms) > 0 && len(Without(terms, action)) == 0 && len(action) <= 2*len(terms)
}

func (r *nextRanker) tag(i int) string { return strings.ToLower(r.candidates[i].Tag) }

func (r *nextRanker) isField(i int) bool { return slices.Contains(fieldTags, r.tag(i)) }

// wasPressed reports whether a candidate has been used already. Fields and dropdowns do not count, since they are
// often used twice.
func (r *nextRanker) wasPressed(i int) bool {
	wasUsed := slices.ContainsFunc(r.actions, func(action []string) bool { return actedOn(action, r.terms[i]) })
	return wasUsed && !r.isField(i) && r.tag(i) != "select"
}

// goalOverlap sums the weights of the terms that are also in the goal. A goal names its steps in order, so the first
// remaining term counts most, and a term that has been used counts least. The factor is 0.25 for a used term, 1.1 for
// the first remaining term, and falls towards 0.8 for later ones.
func (r *nextRanker) goalOverlap(terms []string) float64 {
	sum := 0.0
	for _, term := range Shared(terms, r.wanted) {
		at := slices.Index(r.remaining, term)
		sum += r.weight(term) * (0.25 + when(at >= 0, 0.55+0.3/float64(1+max(0, at))))
	}
	return sum
}

// scoreByWords scores the goal's words in and around a candidate.
func (r *nextRanker) scoreByWords(i int) float64 {
	terms := r.terms[i]
	context := r.candidates[i].Context
	around := Without(Terms(context), terms)
	isQuoted := len(terms) > 0 && slices.ContainsFunc(r.quotations, func(text string) bool {
		return slices.Equal(Terms(text), terms)
	})
	hasIdentifier := len(Shared(identifiersOf(r.texts[i]+" ; "+context), r.identifiers)) > 0
	isBoilerplate := len(Without(Shared(terms, boilerplateTerms), r.wanted)) > 0
	// Dividing by the root of the length keeps a long text from winning by its number of words alone.
	own := r.goalOverlap(terms) / math.Sqrt(float64(max(1, len(terms))))
	nearby := 0.25 * r.goalOverlap(around) / math.Sqrt(float64(max(maxLabelWords, len(around))))
	return own + nearby + when(isQuoted && !r.wasPressed(i), 0.5) + when(hasIdentifier, 0.1) - when(isBoilerplate, 0.2)
}

// scoreByHistory scores what usually comes next: a search box first, typing after focusing, submitting after typing.
func (r *nextRanker) scoreByHistory(i int) float64 {
	terms := r.terms[i]
	if r.isField(i) {
		searches := slices.Contains(Terms(r.texts[i]+" ; "+r.candidates[i].Context), "search")
		// A search is likely if nothing has been typed yet and at least two of the goal's terms remain.
		startsSearch := searches && !r.typed && len(r.remaining) > 1
		return when(startsSearch, 0.3) + when(r.inField, 0.6+when(actedOn(r.last, terms), 0.3))
	}
	// A submit button has a name of one or two terms, such as "Search" or "Apply filters".
	submits := len(r.actions) > 0 && len(terms) <= 2 && len(Shared(terms, submitTerms)) > 0
	return when(submits, 0.1+when(r.justTyped, 0.5)) - when(r.wasPressed(i), 0.5)
}

// scoreByPosition scores a candidate's tag and its position on the page.
func (r *nextRanker) scoreByPosition(i int) float64 {
	tag := r.tag(i)
	// A click lands on the element inside a link, rather than on the link.
	repeatsPrevious := i > 0 && len(r.terms[i]) > 0 && slices.Equal(r.terms[i-1], r.terms[i])
	isInsideLink := repeatsPrevious && r.tag(i-1) == "a" && tag != "a"
	// The first link of a page is usually the site's logo, unless the list is short enough to be only a menu.
	isLogo := i == 0 && tag == "a" && len(r.candidates) > menuLength
	isInOpenedMenu := r.opener >= 0 && i > r.opener && i <= r.opener+menuLength && !r.wasPressed(i)
	depth := float64(i) / float64(len(r.candidates))

	score := when(isInsideLink, 0.05)
	score -= when(isLogo, 0.5)
	score += when(isInOpenedMenu, 0.2)
	score += when(tag == "button" || tag == "select", 0.05)
	return score - 0.05*depth
}
