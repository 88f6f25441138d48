package message

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	mostTold    = 5
	longestText = 300
	// overhead is the most that a reply spends on a message besides its text.
	overhead     = 50
	shortestText = 40
	repliesKept  = 64 << 10
)

func isMissed(message *Message) bool { return message.gone && !message.settled }

// Room is how many characters of a reply's budget to keep free for the missed messages. A budget of 0 has no limit.
func (l *Log) Room(budget int) int {
	room := 0
	for _, message := range mostTelling(l.readable(isMissed)) {
		room += cost(textfmt.Truncate(message.Text, longestText))
	}
	return min(room, budget/2)
}

func cost(text string) int { return len(textfmt.EscapeMarks(textfmt.Quote(text))) + overhead }

// mostTelling picks a few different messages, in order. Alerts go first, and then the latest.
func mostTelling(messages []Message) (picked []Message) {
	slices.Reverse(messages)
	for _, alertsOnly := range []bool{true, false} {
		for _, message := range messages {
			isRepeat := slices.ContainsFunc(picked, func(other Message) bool { return other.Text == message.Text })
			if len(picked) < mostTold && !isRepeat && (message.Alert || !alertsOnly) {
				picked = append(picked, message)
			}
		}
	}
	slices.SortFunc(picked, func(a, b Message) int { return cmp.Compare(a.Number, b.Number) })
	return picked
}

// Take returns the messages that came and went and that neither this reply nor an earlier one shows.
// Those up to the number given came before the call's own input. If none fits the budget, all are left for the next reply.
func (l *Log) Take(reply string, budget, earlierUpTo int) (missed catalog.Missed) {
	l.NoteReply(reply)
	waiting := l.readable(isMissed)
	room := budget - len([]rune(reply))
	told := map[string]bool{}
	for _, message := range mostTelling(slices.Clone(waiting)) {
		text := textfmt.Truncate(message.Text, longestText)
		if excess := cost(text) - room; budget > 0 && excess > 0 {
			length := len([]rune(text)) - excess
			if length < shortestText {
				continue
			}
			text = textfmt.Truncate(text, length)
		}
		room -= cost(text)
		told[message.Text] = true
		missed.Messages = append(
			missed.Messages,
			catalog.PastMessage{Text: text, Earlier: message.Number <= earlierUpTo},
		)
	}
	if len(told) == 0 {
		return missed
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range l.messages {
		if !slices.ContainsFunc(waiting, func(other Message) bool { return other.Number == message.Number }) {
			continue
		}
		if !told[message.Text] {
			told[message.Text] = true
			missed.MoreMessages++
		}
		l.settle(message)
	}
	return missed
}

func (l *Log) settle(message *Message) {
	message.settled = true
	if s := l.series[message.shape]; s != nil {
		s.told = true
	}
}

// NoteReply records that the caller has been given a text, so that the messages in it are not told again.
func (l *Log) NoteReply(reply string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range l.messages {
		switch {
		case message.settled:
		case message.gone && showsGone(reply, message.Text), !message.gone && showsStanding(reply, message.Text):
			l.settle(message)
		case !message.gone:
			message.outlived = true
		}
	}
	l.replies = append(l.replies, strings.Clone(reply[:min(len(reply), repliesKept/2)]))
	for size, at := 0, len(l.replies)-1; at >= 0; at-- {
		size += len(l.replies[at]) + overhead
		if size > repliesKept {
			l.replies = slices.Delete(l.replies, 0, at+1)
			break
		}
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// hasInOrder reports whether a line has some words in their order. Marks and markup may stand between them.
func hasInOrder(line string, words []string) bool {
	for _, word := range words {
		_, rest, found := strings.Cut(line, word)
		if !found {
			return false
		}
		line = rest
	}
	return true
}

// showsStanding reports whether a reply has a message that is still on the page.
func showsStanding(reply, text string) bool {
	words := wordsOf(text)
	for line := range strings.Lines(reply) {
		if hasInOrder(line, words) {
			return true
		}
	}
	return false
}

// departure is the start of a line that tells what has gone from the view, or what a wait has seen.
var departure = regexp.MustCompile(`^(?:- (?:status: |alert: |log: )|met: the page shows )`)

// showsGone reports whether a reply tells of a message that has gone. Its words elsewhere on the page do not.
func showsGone(reply, text string) bool {
	words := wordsOf(text)
	for line := range strings.Lines(reply) {
		if departure.MatchString(line) && hasInOrder(line, words) {
			return true
		}
	}
	return false
}
