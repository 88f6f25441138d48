package match

import (
	"slices"
	"strconv"
	"strings"
)

// Answer is the result of looking for a description on a page.
type Answer struct {
	// Matches are the best of the controls that match every word of the description. They are in reading order, unless
	// the description has an ordinal or a superlative.
	Matches []*Control
	// Candidates are the near misses, the closest first. They are listed only if there is no match, to help the caller
	// write a better description, and must not be acted on.
	Candidates []NearMiss
}

// NearMiss is a control that matches only part of a description.
type NearMiss struct {
	*Control
	// Missing are the words of the description that the control does not match.
	Missing []string
	// Unwanted are the words of the control's name that change its meaning, such as "all" in "Delete all".
	Unwanted []string
}

// One returns the only match, or nil if there is no match or more than one.
func (a Answer) One() *Control {
	if len(a.Matches) != 1 {
		return nil
	}
	return a.Matches[0]
}

// Find returns the controls of a page that match the description. It returns an error only if the embedder fails.
func (d Description) Find(page Page, embed Embedder) (Answer, error) {
	index := newPageIndex(page)
	evaluations := d.evaluateAll(index)
	var matches []*evaluation
	if d.PicksFromList() || d.All {
		matches = d.pickFromLists(evaluations, index)
	} else {
		matches = best(fullMatches(evaluations))
	}
	if len(matches) > 0 {
		return Answer{Matches: controlsOf(distinct(matches))}, nil
	}
	candidates, err := d.nearMisses(evaluations, embed)
	return Answer{Candidates: candidates}, err
}

// FindField returns the fields and checkboxes that match the key of a form value. The key is a mark's number, a label,
// a name from the page's code such as "billing_city", or a description.
func FindField(key string, page Page) Answer {
	page.Controls = page.Where(func(c *Control) bool { return c.IsField() || c.Can("check") })
	marked := page.Where(func(c *Control) bool { return strings.TrimPrefix(key, "#") == strconv.Itoa(c.ID) })
	if len(marked) > 0 {
		return Answer{Matches: marked}
	}
	answer, _ := ParseDescription(key).Find(page, nil) // Only an embedder can fail.
	isCode := !strings.ContainsAny(key, " @") && !hasDigit(key) && SplitCode(key) != fold(key)
	if len(answer.Matches) == 0 && isCode {
		answer, _ = ParseDescription(SplitCode(key)).Find(page, nil)
	}
	return answer
}

func (d Description) evaluateAll(index *pageIndex) []*evaluation {
	all := make([]*evaluation, len(index.page.Controls))
	for i, c := range index.page.Controls {
		all[i] = d.evaluate(c, index)
	}
	return all
}

func fullMatches(evaluations []*evaluation) []*evaluation {
	return filter(evaluations, (*evaluation).isMatch)
}

func controlsOf(evaluations []*evaluation) []*Control {
	controls := make([]*Control, len(evaluations))
	for i, e := range evaluations {
		controls[i] = e.control
	}
	return controls
}

// avoiding drops the evaluations that have each penalty in turn, except where that would leave none.
func avoiding(evaluations []*evaluation, penalties ...penalty) []*evaluation {
	for _, avoided := range penalties {
		evaluations = preferring(evaluations, func(e *evaluation) bool { return !e.has(avoided) })
	}
	return evaluations
}

// best returns the evaluations that no other clearly beats. The unordered penalties are not weighed against each other:
// one control beats another only if the other has all of the same penalties and more. See the constants of penalty in
// evaluation.go.
func best(evaluations []*evaluation) []*evaluation {
	evaluations = avoiding(evaluations, plainText, coveredByDialog, notNamed)
	penaltySets := map[penalty]bool{}
	for _, e := range evaluations {
		penaltySets[e.penalties&unorderedPenalties] = true
	}
	unbeaten := filter(evaluations, func(e *evaluation) bool {
		own := e.penalties & unorderedPenalties
		for other := range penaltySets {
			isProperSubset := other != own && other&own == other
			if isProperSubset {
				return false
			}
		}
		return true
	})
	differsFromFirst := func(e *evaluation) bool {
		return e.penalties&unorderedPenalties != unbeaten[0].penalties&unorderedPenalties
	}
	// Controls with different penalties are a real ambiguity, which the last three penalties must not hide.
	if slices.ContainsFunc(unbeaten, differsFromFirst) {
		return unbeaten
	}
	return avoiding(unbeaten, otherForm, otherCase, container)
}

// distinct keeps one control of each group that has the same effect: the innermost, or else the first.
func distinct(evaluations []*evaluation) []*evaluation {
	var unique []*evaluation
	for _, e := range evaluations {
		at := slices.IndexFunc(unique, func(other *evaluation) bool { return other.control.sameEffect(e.control) })
		switch {
		case at < 0:
			unique = append(unique, e)
		case unique[at].control.contains(e.control):
			unique[at] = e
		}
	}
	return unique
}

const (
	maxCandidates = 5
	// minSimilarity is the lowest cosine at which the embedder's opinion counts towards a near miss.
	minSimilarity = 0.25
	// minSpellingSimilarity is the lowest NameSimilarity that alone makes a control a near miss.
	minSpellingSimilarity = 0.5
)

// nearMisses lists the controls that come closest to a description that has no match.
func (d Description) nearMisses(evaluations []*evaluation, embed Embedder) ([]NearMiss, error) {
	scores := make([]float64, len(evaluations))
	names := make([]string, len(evaluations))
	for i, e := range evaluations {
		scores[i] = e.closeness()
		names[i] = e.control.DisplayName()
	}
	cosines, err := embed.similaritiesOfTop(d.Text, names, scores, maxEmbeddedLength)
	if err != nil {
		return nil, err
	}
	for i, cosine := range cosines {
		scores[i] += when(cosine >= minSimilarity, cosine)
	}
	var candidates []NearMiss
	for _, i := range topIndexes(scores, maxCandidates) {
		if scores[i] > 0 {
			e := evaluations[i]
			miss := NearMiss{Control: e.control, Missing: e.missingWords(), Unwanted: e.unwanted}
			candidates = append(candidates, miss)
		}
	}
	return candidates, nil
}

// closeness scores a near miss. A keyword adds 1 if it is in the control's name or hints and 0.8 if it is in the row,
// and the right kind adds 0.2. A missing keyword adds up to 0.5 for a similar spelling. The score is halved if a dialog
// covers the control, and is 0 if the control has nothing in common with the description.
func (e *evaluation) closeness() float64 {
	score := when(e.kindMatches, 0.2)
	for i, kw := range e.keywords {
		if kw.class != framingWord {
			score += when(e.isFrom(i, fromName, fromHint), 1) + when(e.isFrom(i, fromRow), 0.8)
		}
	}
	texts := append(e.control.RowTexts(), e.control.DisplayName())
	for _, missing := range e.missing {
		similarity := 0.0
		for _, text := range texts {
			similarity = max(similarity, NameSimilarity(missing, text))
		}
		score += when(similarity >= minSpellingSimilarity || score > 0, similarity/2)
	}
	return score * (1 - when(e.control.BehindDialog, 0.5))
}

// missingWords returns the keywords to report for a near miss. A control that has every keyword missed only because of
// the description's ordinal or superlative, so that word is reported.
func (e *evaluation) missingWords() []string {
	at := e.pickingIndex()
	if len(e.missing)+len(e.unwanted) == 0 && at >= 0 {
		return []string{e.keywords[at].text}
	}
	return e.missing
}
