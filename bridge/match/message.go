package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// negationReach is how many words before a phrase may still negate it.
const negationReach = 4

// messageWords lists a message's words in the singular, without fillers. Synonyms stay apart.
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

// spacedLike spaces out the compounds of a line that a phrase has as separate words. A recipe saves "Auto-saved"
// as "Auto saved". An identifier that the phrase itself has stays whole.
func spacedLike(line, phrase string) string {
	wanted := textsOf(words.Tokens(phrase))
	line = fold(line)
	for _, token := range words.Tokens(line) {
		sharesWord := slices.ContainsFunc(
			Shared(token.Parts(), wanted),
			func(part string) bool { return !hasDigit(part) },
		)
		if token.IsIdentifier() && sharesWord && !slices.Contains(wanted, token.Text) {
			line = strings.Replace(line, token.Text, strings.Join(token.Parts(), " "), 1)
		}
	}
	return line
}

// Says reports whether a line has all of a phrase's words, and none that turns it into a failure.
func Says(line, phrase string) bool {
	had := messageWords(spacedLike(line, phrase))
	wanted := messageWords(phrase)
	if len(wanted) == 0 || len(Without(wanted, had)) > 0 {
		return false
	}
	return anyOf(wanted, failures) || !negates(had, wanted)
}

// negates looks only just around the phrase, since what follows it may quote anything.
func negates(had, wanted []string) bool {
	first := len(had)
	last := 0
	for _, word := range wanted {
		at := slices.Index(had, word)
		first = min(first, at)
		last = max(last, at)
	}
	failsNext := last+1 < len(had) && strings.HasPrefix(had[last+1], "fail")
	return failsNext || anyOf(had[max(0, first-negationReach):last+1], failures)
}

// Asks reports whether a dialog's message has a phrase's meaning, and no word that makes more of it.
func Asks(message, phrase string) bool {
	had := Gist(spacedLike(message, phrase))
	wanted := Gist(phrase)
	missing := withoutSet(withoutSet(Without(wanted, had), courtesies), generic)
	extra := Without(had, wanted)
	return len(missing) == 0 && !anyOf(extra, contrasts) && !anyOf(extra, grave)
}

// Complains reports whether a line has a word of refusal. That is a reason for doubt. The opposite is no evidence,
// since most refusals have none of these words.
func Complains(line string) bool {
	texts := textsOf(labelTokens(line))
	return anyOf(texts, failures) || anyOf(texts, complaints)
}

// Unquoted removes from a line those of the caller's own texts that would read as a failure, such as "No Frills Ltd".
func Unquoted(line, phrase string, own []string) string {
	line = fold(line)
	for _, text := range own {
		text = fold(text)
		if len(words.All(text)) > 1 && Complains(text) && !strings.Contains(fold(phrase), text) {
			line = strings.ReplaceAll(line, text, " ")
		}
	}
	return line
}
