package record

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gateway/bridge/match"
)

const (
	// More new lines than this are content, and not an answer.
	mostMessageLines  = 2
	longestMessage    = 200
	mostPhraseWords   = 4
	mostQuestionWords = 30
	recentSteps       = 100
)

var (
	announced = regexp.MustCompile(`^(?:status|alert): `)
	markup    = regexp.MustCompile(`^(?:#+|[-*>]|\d+\.) `)
	progress  = regexp.MustCompile(`(?i)(?:…|\.\.\.)$|^(?:please wait|\pL+ing\b)`)
	quotation = regexp.MustCompile(`"[^"]*"|“[^”]*”|«[^»]*»`)
	// varying are numbers, codes and addresses.
	varying   = regexp.MustCompile(`(?:\w[\w.,:/-]*)?[\d@](?:[\w.,:/@-]*\w)?`)
	wordOrGap = regexp.MustCompile(`[\pL\pM]+(?:['’]\pL+)?|\S`)
)

// messageIn returns the text of one of so many new lines of a view, if that may be the page's answer to an action.
func messageIn(line string, among int) string {
	if len(line) > longestMessage ||
		!announced.MatchString(line) &&
			(among > mostMessageLines || strings.Contains(line, "[#") || strings.Contains(line, " | ")) {
		return ""
	}
	text, _, _ := strings.Cut(
		markup.ReplaceAllString(announced.ReplaceAllString(strings.TrimSpace(line), ""), ""),
		"[#",
	)
	return text
}

// replyPhrase returns the words by which a page has answered an action, without any that the next run may have otherwise.
// came are the lines of the view that are new, and before gives those that it had. It is "" if there is no such answer.
func (t *Recording) replyPhrase(came []string, before func() []string, pending []*Step) string {
	at := slices.IndexFunc(came, announced.MatchString)
	if at < 0 {
		at = slices.IndexFunc(came, func(line string) bool { return messageIn(line, len(came)) != "" })
	}
	if at < 0 || progress.MatchString(messageIn(came[at], 1)) {
		return ""
	}
	phrase := steadyWords(messageIn(came[at], 1), t.recentData(pending), mostPhraseWords)
	// It may say what it has said already, as a basket does, but then that tells nothing.
	if len(phrase) < 2 || slices.ContainsFunc(before(), func(old string) bool { return match.Says(old, phrase) }) {
		return ""
	}
	return phrase
}

// dialogPhrase is like replyPhrase, for the message of a dialog that a step has raised.
func (t *Recording) dialogPhrase(message string, pending []*Step) string {
	return steadyWords(
		strings.NewReplacer(".", " ", "?", " ", "!", " ", ":", " ", ",", " ").
			Replace(quotation.ReplaceAllString(varying.ReplaceAllString(message, " "), " ")),
		t.recentData(pending),
		mostQuestionWords,
	)
}

// recentData lists what the latest steps, and some that are not added yet, have entered or picked out.
func (t *Recording) recentData(pending []*Step) (data []string) {
	if t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		pending = slices.Concat(t.steps[max(0, len(t.steps)-recentSteps):], pending)
	}
	for _, step := range pending {
		data = append(data, step.Data()...)
	}
	return data
}

// steadyWords takes the words of a line's first clause that are no number, name or datum.
func steadyWords(line string, data []string, most int) string {
	own := map[string]bool{}
	for _, datum := range data {
		for _, word := range wordOrGap.FindAllString(strings.ToLower(datum), 500) {
			own[word] = true
		}
	}
	var run []string
	for i, word := range wordOrGap.FindAllString(varying.ReplaceAllString(quotation.ReplaceAllString(line, "0"), "0"), -1) {
		first := []rune(word)[0]
		if unicode.IsLetter(first) && !own[strings.ToLower(word)] && (i == 0 || !unicode.IsUpper(first)) {
			run = append(run, word)
		} else if word == ":" || len(run) > 0 && strings.ContainsRune(".,;!?(—–·|。、", first) {
			break
		}
	}
	return strings.Join(run[:min(len(run), most)], " ")
}
