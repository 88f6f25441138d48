package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// negationReach is how many words before a phrase can negate it.
const negationReach = 4

// messageWords lists a message's words in the singular, without fillers. It does not merge synonyms.
func messageWords(message string) []string {
	tokens := labelTokens(message)
	var singulars []string
	for _, word := range groupWords(tokens) {
		for _, token := range tokens[word.from:word.to] {
			if word.to-word.from == 1 || !isFiller(token.Text) {
				singulars = append(singulars, words.Singular(token.Text))
			}
		}
	}
	return singulars
}

// spacedLike splits the compounds of a line that a phrase has as separate words, since a recipe saves "Auto-saved"
// as "Auto saved". An identifier that the phrase has too stays whole.
func spacedLike(line, phrase string) string {
	wanted := textsOf(words.Tokens(phrase))
	line = fold(line)
	for _, token := range words.Tokens(line) {
		sharedParts := Shared(token.Parts(), wanted)
		sharesWord := slices.ContainsFunc(sharedParts, func(part string) bool { return !hasDigit(part) })
		if token.IsIdentifier() && sharesWord && !slices.Contains(wanted, token.Text) {
			line = strings.Replace(line, token.Text, strings.Join(token.Parts(), " "), 1)
		}
	}
	return line
}

// MessageMatches reports whether a line of a page has all of a phrase's words and does not negate them. "Your order 12
// was placed" matches "order placed", and "Order not placed" does not. If the phrase itself has a word of failure, such
// as "not", negation is not checked.
func MessageMatches(line, phrase string) bool {
	actual := messageWords(spacedLike(line, phrase))
	wanted := messageWords(phrase)
	if len(wanted) == 0 || len(Without(wanted, actual)) > 0 {
		return false
	}
	return containsAny(wanted, failureWords) || !negates(actual, wanted)
}

// negates reports whether a message has a word of failure, such as "not", just before or among the wanted words, or a
// form of "fail" just after them. It looks no further, since the rest of the message may quote any text.
func negates(actual, wanted []string) bool {
	first := len(actual)
	last := 0
	for _, word := range wanted {
		at := slices.Index(actual, word)
		first = min(first, at)
		last = max(last, at)
	}
	failsNext := last+1 < len(actual) && strings.HasPrefix(actual[last+1], "fail")
	return failsNext || containsAny(actual[max(0, first-negationReach):last+1], failureWords)
}

// QuestionMatches reports whether a dialog's message asks the same as a saved phrase, and adds no word that raises the
// stakes, such as "all" or "delete".
func QuestionMatches(message, phrase string) bool {
	actual := CanonicalWords(spacedLike(message, phrase))
	wanted := CanonicalWords(phrase)
	missing := withoutSet(withoutSet(Without(wanted, actual), confirmationFraming), generic)
	extra := Without(actual, wanted)
	return len(missing) == 0 && !containsAny(extra, contrasts) && !containsAny(extra, riskyVerbs)
}

// HasErrorWord reports whether a line has a word such as "failed" or "required". False does not show success, since
// most error messages have none of these words.
func HasErrorWord(line string) bool {
	texts := textsOf(labelTokens(line))
	return containsAny(texts, failureWords) || containsAny(texts, errorWords)
}

// WithoutEchoedInput returns a line in lower case, without those of the caller's inputs that would read as a failure,
// such as "No Frills Ltd". An input stays if it is a single word, or is part of the expected phrase.
func WithoutEchoedInput(line, phrase string, inputs []string) string {
	line = fold(line)
	for _, text := range inputs {
		text = fold(text)
		if len(words.All(text)) > 1 && HasErrorWord(text) && !strings.Contains(fold(phrase), text) {
			line = strings.ReplaceAll(line, text, " ")
		}
	}
	return line
}
