package match

import (
	"math"
	"slices"

	"gateway/bridge/match/words"
	"gateway/libs/textfmt"
)

const (
	// optionsTemperature is the Softmax temperature of RankOptions.
	optionsTemperature = 0.15
	// optionsSimilarityWeight is the weight of the embedder's cosine against that of the shared words.
	optionsSimilarityWeight = 1.5
	// MismatchConfidence caps the confidence of a best guess that has the wrong identifier or name. It is below the
	// default threshold (catalog.DefaultThreshold), so that a decide.Guard rejects the guess.
	MismatchConfidence = 0.2
)

// RankOptions returns, for each text, the probability that it is the one that a query asks for. The probabilities sum
// to 1. There must be at least one text.
func RankOptions(query string, texts []string, embed Embedder) ([]float64, error) {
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
		// Terms splits identifiers into parts, and a whole identifier is worth more than any part.
		scores[i] += float64(len(Shared(identifiersOf(texts[i]), identifiers)))
	}
	// An option may be any text, so four times as much of it is embedded as of a control's name.
	cosines, err := embed.similaritiesOfTop(query, texts, scores, 4*maxEmbeddedLength)
	for i, cosine := range cosines {
		scores[i] += optionsSimilarityWeight * cosine
	}
	return Softmax(scores, optionsTemperature), err
}

// identifiersOf lists the identifiers in a text. Known phrases with hyphens, such as "sign-in", are not identifiers.
func identifiersOf(text string) []string {
	return textsOf(filter(tokenize(text), words.Token.IsIdentifier))
}

// HasOtherIdentifier reports whether a text has a different identifier or name in place of the one in a query, as
// "Delete shop-db-production" has for the query "delete shop-db-staging". One identifier replaces another if they share
// a part or both have digits. Names count only if the text and the query share a risky verb.
func HasOtherIdentifier(text, query string) bool {
	had := identifiersOf(text)
	wanted := identifiersOf(query)
	for _, missing := range Without(wanted, had) {
		for _, other := range Without(had, wanted) {
			sharesPart := len(Shared(words.All(missing), words.All(other))) > 0
			if sharesPart || (hasDigit(missing) && hasDigit(other)) {
				return true
			}
		}
	}
	sharesRiskyVerb := containsAny(Shared(CanonicalWords(text), CanonicalWords(query)), riskyVerbs)
	return sharesRiskyVerb && hasOtherName(text, query) && hasOtherName(query, text)
}

// hasOtherName reports whether a text has, after its first word, a name or an identifier that another text lacks.
func hasOtherName(text, other string) bool {
	tokens := tokenize(text)
	others := textsOf(tokenize(other))
	return slices.ContainsFunc(tokens[min(1, len(tokens)):], func(token words.Token) bool {
		return (isProperName(token) || token.IsIdentifier()) && !slices.Contains(others, token.Text)
	})
}

// IgnoredWords returns the important words of a goal that a control does not match: identifiers, names and quotations.
// If the control has a risky verb every word is important, including the unwanted words of its own name.
func IgnoredWords(c *Control, goal string) []string {
	description := ParseDescription(textfmt.Truncate(goal, MaxDescriptionLength))
	e := description.evaluate(c, newPageIndex(Page{}))
	if HasRiskyVerb(c.Name) {
		return append(e.missing, e.unwanted...)
	}
	var ignored []string
	for i, kw := range e.keywords {
		beginsSentence := i == 0 && kw.isProperName()
		if kw.isSpecific() && !beginsSentence && slices.Contains(e.missing, kw.text) {
			ignored = append(ignored, kw.text)
		}
	}
	return ignored
}
