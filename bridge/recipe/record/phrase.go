package record

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gateway/bridge/match"
)

// This file picks the words of a page's message that a replay can check for. From "Order 4711 placed for Ada." it keeps
// "Order placed for", because the number and the name will differ in the next run.

const (
	// maxMessageLines is the most new lines that can be a message. More lines than that are content.
	maxMessageLines  = 2
	maxMessageLength = 200
	// maxReplyWords limits the words that are kept of a message in the page, and maxDialogWords those of a dialog.
	maxReplyWords  = 4
	maxDialogWords = 30
	// maxDataWords limits the words that are read of one entered text.
	maxDataWords = 500
	// clauseEnds are the punctuation marks that end a clause.
	clauseEnds = ".,;!?(—–·|。、"
)

var (
	// liveRegionPrefix matches the start of a view's line for a live region, and markdownPrefix that of a heading, a
	// list item or a quotation.
	liveRegionPrefix = regexp.MustCompile(`^(?:status|alert): `)
	markdownPrefix   = regexp.MustCompile(`^(?:#+|[-*>]|\d+\.) `)
	// progressMessage matches a message such as "Saving…", which says nothing about the outcome.
	progressMessage = regexp.MustCompile(`(?i)(?:…|\.\.\.)$|^(?:please wait|\pL+ing\b)`)
	quotation       = regexp.MustCompile(`"[^"]*"|“[^”]*”|«[^»]*»`)
	// identifier matches a number, a code or an e-mail address.
	identifier = regexp.MustCompile(`(?:\w[\w.,:/-]*)?[\d@](?:[\w.,:/@-]*\w)?`)
	// token matches a word, or any other single character that is not space.
	token = regexp.MustCompile(`[\pL\pM]+(?:['’]\pL+)?|\S`)
)

// replyPhrase returns the stable words of the message with which a page has replied to an action, or "" if there is no
// such message. newLines are the view's new lines, linesBefore returns its old ones, and data has the entered texts.
func replyPhrase(newLines []string, linesBefore func() []string, data []string) string {
	message := findMessage(newLines)
	if progressMessage.MatchString(message) {
		return ""
	}
	phrase := stableWords(message, data, maxReplyWords)
	// No words are left, or only a single ASCII letter.
	if len(phrase) < 2 {
		return ""
	}
	// Words that the page showed before, as a basket's summary does, would prove nothing.
	if slices.ContainsFunc(linesBefore(), func(line string) bool { return match.MessageMatches(line, phrase) }) {
		return ""
	}
	return phrase
}

// findMessage returns the text of the new line that is a message, or "". A live region's line is preferred.
func findMessage(newLines []string) string {
	if at := slices.IndexFunc(newLines, liveRegionPrefix.MatchString); at >= 0 {
		return messageText(newLines[at])
	}
	if len(newLines) > maxMessageLines {
		return ""
	}
	for _, line := range newLines {
		isControlOrTableRow := strings.Contains(line, "[#") || strings.Contains(line, " | ")
		if text := messageText(line); text != "" && !isControlOrTableRow {
			return text
		}
	}
	return ""
}

// messageText returns a view's line without its prefixes, and up to its first mark. It returns "" for a line that is
// too long to be a message.
func messageText(line string) string {
	if len(line) > maxMessageLength {
		return ""
	}
	text := liveRegionPrefix.ReplaceAllString(strings.TrimSpace(line), "")
	text = markdownPrefix.ReplaceAllString(text, "")
	text, _, _ = strings.Cut(text, "[#")
	return text
}

// dialogPhrase returns the stable words of a dialog's message. Unlike replyPhrase it reads past the first clause,
// because accepting a different question than the recorded one could do harm.
func dialogPhrase(message string, data []string) string {
	message = identifier.ReplaceAllString(message, " ")
	message = quotation.ReplaceAllString(message, " ")
	message = strings.NewReplacer(".", " ", "?", " ", "!", " ", ":", " ", ",", " ").Replace(message)
	return stableWords(message, data, maxDialogWords)
}

// stableWords returns up to maxWords words of a line's first clause. It leaves out quotations, identifiers, capitalised
// words after the first, and the words of the data. A colon always ends the clause, whereas the marks in clauseEnds do
// so only once a word has been kept.
func stableWords(line string, data []string, maxWords int) string {
	isData := map[string]bool{}
	for _, text := range data {
		for _, word := range token.FindAllString(strings.ToLower(text), maxDataWords) {
			isData[word] = true
		}
	}
	// A digit takes the place of each varying part, so that the word after that part does not count as the first.
	line = quotation.ReplaceAllString(line, "0")
	line = identifier.ReplaceAllString(line, "0")

	var words []string
	for i, word := range token.FindAllString(line, -1) {
		initial := []rune(word)[0]
		isName := i > 0 && unicode.IsUpper(initial)
		if unicode.IsLetter(initial) && !isName && !isData[strings.ToLower(word)] {
			words = append(words, word)
			continue
		}
		endsClause := len(words) > 0 && strings.ContainsRune(clauseEnds, initial)
		if word == ":" || endsClause {
			break
		}
	}
	return strings.Join(words[:min(len(words), maxWords)], " ")
}
