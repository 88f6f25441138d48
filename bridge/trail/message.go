package trail

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gateway/bridge/likeness"
)

const (
	// More new lines than this are content, and not an answer.
	mostMessageLines = 2
	longestMessage   = 200
	mostPhraseWords  = 4
	recentSteps      = 100
)

var (
	announced = regexp.MustCompile(`^(?:status|alert): `)
	markup    = regexp.MustCompile(`^(?:#+|[-*>]|\d+\.) `)
	progress  = regexp.MustCompile(`(?i)(?:…|\.\.\.)$|^(?:please wait|\pL+ing\b)`)
	wordOrGap = regexp.MustCompile(`[\pL\pM]+(?:['’]\pL+)?|\S`)
)

// Phrase returns the words by which a page has answered an action, without any that the next run may have otherwise.
// came are the lines of the view that are new, and before gives those that it had. It is "" if there is no such answer.
func (t *Trail) Phrase(came []string, before func() []string, pending []*Step) string {
	at := slices.IndexFunc(came, announced.MatchString)
	if at < 0 && len(came) <= mostMessageLines {
		at = slices.IndexFunc(came, func(line string) bool { return !strings.Contains(line, "[#") && !strings.Contains(line, " | ") })
	}
	if at < 0 || len(came[at]) > longestMessage {
		return ""
	}
	line, _, _ := strings.Cut(markup.ReplaceAllString(announced.ReplaceAllString(came[at], ""), ""), "[#")
	if progress.MatchString(line) {
		return ""
	}
	data := map[string]bool{}
	t.mu.Lock()
	for _, step := range slices.Concat(t.steps[max(0, len(t.steps)-recentSteps):], pending) {
		for _, word := range wordOrGap.FindAllString(strings.ToLower(strings.Join(step.Data(), " ")), 500) {
			data[word] = true
		}
	}
	t.mu.Unlock()
	phrase := leadingWords(line, data)
	// It may say what it has said already, as a basket does, but then that tells nothing.
	if len(phrase) < 2 || slices.ContainsFunc(before(), func(old string) bool { return likeness.Says(old, phrase) }) {
		return ""
	}
	return phrase
}

// leadingWords takes the first run of words that has no number, name or datum in it.
func leadingWords(line string, data map[string]bool) string {
	var run []string
	for i, word := range wordOrGap.FindAllString(line, -1) {
		first := []rune(word)[0]
		if unicode.IsLetter(first) && !data[strings.ToLower(word)] && (i == 0 || !unicode.IsUpper(first)) {
			run = append(run, word)
		} else if len(run) > 0 || word == ":" {
			break
		}
	}
	return strings.Join(run[:min(len(run), mostPhraseWords)], " ")
}
