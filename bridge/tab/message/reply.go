package message

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// This file chooses the missed messages for a reply, and notes which messages a reply has shown.

const (
	// maxReported limits the missed messages in one reply.
	maxReported = 5
	// A message is cut to maxTextLength characters, or further to fit a budget, but never below minTextLength.
	maxTextLength = 300
	minTextLength = 40
	// overhead is the most characters that a reply spends on a message besides its text.
	overhead = 50
	// maxReplyBytes limits the total size of Log.replies.
	maxReplyBytes = 64 << 10
)

func isMissed(message *Message) bool { return message.gone && !message.done }

// Room returns how many characters of a reply's budget to reserve for the missed messages. That is at most half of the
// budget. For a budget of 0, which means no limit, the result is 0.
func (l *Log) Room(budget int) int {
	room := 0
	for _, message := range mostImportant(l.readable(isMissed)) {
		room += cost(textfmt.Truncate(message.Text, maxTextLength))
	}
	return min(room, budget/2)
}

// cost returns an upper bound on the characters that a message takes in a reply.
func cost(text string) int { return len(textfmt.EscapeMarks(textfmt.Quote(text))) + overhead }

// mostImportant picks up to maxReported messages with different texts, and returns them oldest first. It prefers
// alerts, and then the newest messages.
func mostImportant(messages []Message) []Message {
	var picked []Message
	pick := func(message Message) {
		isRepeat := slices.ContainsFunc(picked, func(other Message) bool { return other.Text == message.Text })
		if len(picked) < maxReported && !isRepeat {
			picked = append(picked, message)
		}
	}
	for _, message := range slices.Backward(messages) {
		if message.Alert {
			pick(message)
		}
	}
	for _, message := range slices.Backward(messages) {
		pick(message)
	}
	slices.SortFunc(picked, func(a, b Message) int { return cmp.Compare(a.Number, b.Number) })
	return picked
}

// Take returns the missed messages to append to a reply, and marks them as reported. budget limits the reply and the
// messages together, unless it is 0. If no message fits, all are left for the next reply. Otherwise the messages that
// are left out are only counted, and are not offered again. Messages whose Number is at most lastBeforeInput are
// flagged as having appeared before the call's own input.
func (l *Log) Take(reply string, budget, lastBeforeInput int) catalog.MissedMessages {
	l.NoteReply(reply)
	pending := l.readable(isMissed)
	var missed catalog.MissedMessages
	room := budget - utf8.RuneCountInString(reply)
	reported := map[string]bool{}
	for _, message := range mostImportant(pending) {
		text := textfmt.Truncate(message.Text, maxTextLength)
		excess := cost(text) - room
		if budget > 0 && excess > 0 {
			length := utf8.RuneCountInString(text) - excess
			if length < minTextLength {
				continue
			}
			text = textfmt.Truncate(text, length)
		}
		room -= cost(text)
		reported[message.Text] = true
		past := catalog.PastMessage{Text: text, Earlier: message.Number <= lastBeforeInput}
		missed.Messages = append(missed.Messages, past)
	}
	if len(reported) > 0 {
		missed.MoreMessages = l.finishPending(pending, reported)
	}
	return missed
}

// finishPending marks all the pending messages as reported. It returns how many different texts among them are not in
// reported, and adds those texts to it.
func (l *Log) finishPending(pending []Message, reported map[string]bool) (omitted int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range l.messages {
		isPending := slices.ContainsFunc(pending, func(other Message) bool { return other.Number == message.Number })
		if !isPending {
			continue
		}
		if !reported[message.Text] {
			reported[message.Text] = true
			omitted++
		}
		l.markReported(message)
	}
	return omitted
}

func (l *Log) markReported(message *Message) {
	message.done = true
	if s := l.series[message.pattern]; s != nil {
		s.reported = true
	}
}

// NoteReply records that the caller has been given a text, so that the messages in it are not reported as missed.
func (l *Log) NoteReply(reply string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range l.messages {
		switch {
		case message.done:
			// Searching the reply would change nothing.
		case message.gone:
			if showsAsGone(reply, message.Text) {
				l.markReported(message)
			}
		case showsText(reply, message.Text):
			l.markReported(message)
		default:
			message.outlivedReply = true
		}
	}
	l.addReply(reply)
}

// addReply stores the start of a reply, up to half of maxReplyBytes, and evicts the oldest replies to stay within
// maxReplyBytes.
func (l *Log) addReply(reply string) {
	start := reply[:min(len(reply), maxReplyBytes/2)]
	l.replies = append(l.replies, strings.Clone(start))
	size := 0
	for i, stored := range slices.Backward(l.replies) {
		// The fixed amount for each reply limits the number of short replies.
		size += len(stored) + overhead
		if size > maxReplyBytes {
			l.replies = slices.Delete(l.replies, 0, i+1)
			return
		}
	}
}

func (l *Log) recentReplyShows(text string) bool {
	return slices.ContainsFunc(l.replies, func(reply string) bool { return showsText(reply, text) })
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// containsInOrder reports whether a line has the words in the given order. Marks and markup may stand between them.
func containsInOrder(line string, words []string) bool {
	for _, word := range words {
		_, rest, found := strings.Cut(line, word)
		if !found {
			return false
		}
		line = rest
	}
	return true
}

// showsText reports whether any line of a reply has a message's text.
func showsText(reply, text string) bool {
	words := wordsOf(text)
	for line := range strings.Lines(reply) {
		if containsInOrder(line, words) {
			return true
		}
	}
	return false
}

// goneLinePrefix matches the start of a reply's line that reports a removed live region, or the text that a wait saw.
var goneLinePrefix = regexp.MustCompile(`^(?:- (?:status: |alert: |log: )|met: the page shows )`)

// showsAsGone reports whether a reply shows a message that has gone. The same words elsewhere on the page do not count,
// but a removed line that has only these words does.
func showsAsGone(reply, text string) bool {
	words := wordsOf(text)
	for line := range strings.Lines(reply) {
		isItsRemovedLine := strings.HasPrefix(line, "- ") && slices.Equal(wordsOf(line), words)
		if isItsRemovedLine || (goneLinePrefix.MatchString(line) && containsInOrder(line, words)) {
			return true
		}
	}
	return false
}
