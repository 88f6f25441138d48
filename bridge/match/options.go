package match

import (
	"math"
	"slices"

	"gateway/bridge/match/words"
	"gateway/libs/textfmt"
)

const (
	optionsTemperature = 0.15
	optionsMeaning     = 1.5
	// Doubtful is the highest probability of a best guess that gives up an identifier. It is under the usual threshold.
	Doubtful = 0.2
)

// Options gives each of some texts its probability of being what a query is about.
func Options(query string, texts []string, embed Embedder) ([]float64, error) {
	terms := make([][]string, len(texts))
	for i, text := range texts {
		terms[i] = Terms(text)
	}
	wanted := Terms(query)
	weight := rarity(terms)
	identifiers := identifiersOf(query)
	scores := make([]float64, len(texts))
	for i, own := range terms {
		for _, term := range Shared(own, wanted) {
			scores[i] += weight(term) / math.Sqrt(float64(len(own)))
		}
		// Terms has split the identifiers, and having one whole is worth more than any of its parts.
		scores[i] += float64(len(Shared(identifiersOf(texts[i]), identifiers)))
	}
	cosines, err := embed.likenessOfBest(query, texts, scores, 4*longestEmbedded)
	for i, cosine := range cosines {
		scores[i] += optionsMeaning * cosine
	}
	return Softmax(scores, optionsTemperature), err
}

func identifiersOf(text string) []string {
	return textsOf(slices.DeleteFunc(tokenize(text), func(token words.Token) bool { return !token.IsIdentifier() }))
}

// Substitutes reports whether a text has another identifier or name in place of one that a query asks for, as
// "Delete shop-db-production" has for "delete shop-db-staging".
func Substitutes(text, query string) bool {
	had := identifiersOf(text)
	wanted := identifiersOf(query)
	for _, missing := range Without(wanted, had) {
		for _, other := range Without(had, wanted) {
			sharesPart := len(Shared(words.All(missing), words.All(other))) > 0
			if sharesPart || hasDigit(missing) && hasDigit(other) {
				return true
			}
		}
	}
	sharesGraveVerb := anyOf(Shared(Gist(text), Gist(query)), grave)
	return sharesGraveVerb && hasOtherName(text, query) && hasOtherName(query, text)
}

// hasOtherName reports whether a text has, after its first word, a name or an identifier that another text lacks.
func hasOtherName(text, other string) bool {
	tokens := tokenize(text)
	others := textsOf(tokenize(other))
	return slices.ContainsFunc(tokens[min(1, len(tokens)):], func(token words.Token) bool {
		return (isProperName(token) || token.IsIdentifier()) && !slices.Contains(others, token.Text)
	})
}

// Forgoes returns the words of a goal that it would be wrong to pass over in pressing a control: its identifiers,
// names and quotations, and any word at all if the control commits to something.
func Forgoes(c *Control, goal string) []string {
	a := ParseDescription(textfmt.Truncate(goal, LongestDescription)).accountOf(c, newReader(Page{}))
	if Commits(c.Name) {
		return append(a.lacks, a.unasked...)
	}
	var forgone []string
	for i, n := range a.needs {
		beginsSentence := i == 0 && n.isProperName()
		if n.isSpecific() && !beginsSentence && slices.Contains(a.lacks, n.text) {
			forgone = append(forgone, n.text)
		}
	}
	return forgone
}
