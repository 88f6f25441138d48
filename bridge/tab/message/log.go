// Package message logs the text of a tab's toasts and live regions. A toast may come and go between two readings of the
// page, so a reply reports the "missed" messages: those that have gone without appearing in any reply.
//
// The page script reports the lines of each box, which is a live region or a small fixed element. Clocks, counters and
// news tickers change all the time without being messages, so the log detects them and mostly leaves them out.
package message

import (
	"regexp"
	"slices"
	"sync"
	"time"
)

const (
	maxMessages = 200
	// maxLifetime is how long a line can be shown and still count as a message. A line that stays longer is part of the
	// page. An alert is exempt when the page removes it, but not when the whole document goes.
	maxLifetime = time.Minute
)

// Report is the current content of one box, as script/act/messages.ts sends it.
type Report struct {
	// Box identifies the box within its document.
	Box   int    `json:"box"`
	Lines []Line `json:"lines"`
	// Live is true for a live region, and Alert for an assertive live region.
	Live  bool `json:"live"`
	Alert bool `json:"alert"`
	// AfterInput is true if the change came soon enough after a click or a key press to be the page's response.
	AfterInput bool `json:"prompted"`
	// Clicked is true if the box has been clicked in, which makes it a panel rather than a toast.
	Clicked bool `json:"used"`
}

// Line is one line of text in a box.
type Line struct {
	Text string `json:"text"`
	// Old is true if the line may have been on the page before the script noticed its box.
	Old bool `json:"old"`
}

// Source is a document that sends reports.
type Source interface {
	// Readable reports whether the document's messages may be given to the caller. The log is unlocked during the call.
	Readable() bool
}

// Message is a line that a box has shown.
type Message struct {
	Text string
	// Live and Alert are those of the Report.
	Live, Alert bool
	// Number counts the tab's messages from 1.
	Number int

	box boxID
	// pattern is the text with every number replaced by 0.
	pattern    string
	appearedAt time.Time
	gone       bool
	// done is true once the message need not be reported, because a reply has shown it or it is not worth reporting.
	done bool
	// outlivedReply is true if the message was still on the page after a reply that did not show it.
	outlivedReply bool
	// ticking is true if the message is one value of a clock, a counter or a news ticker.
	ticking bool
}

// Gone reports whether the page no longer shows the message.
func (m Message) Gone() bool { return m.gone }

// boxID identifies a box within the tab.
type boxID struct {
	source Source
	number int
}

// box is the state of a box that has text in it.
type box struct {
	// showing holds the messages that are in the box now.
	showing []*Message
	// rotations counts how many times in a row the box has replaced its text with other words, without any input.
	rotations int
	rotatedAt time.Time
}

// Log holds the messages of one tab. It is safe for concurrent use, and its zero value is an empty log.
type Log struct {
	mu sync.Mutex
	// messages are oldest first.
	messages   []*Message
	lastNumber int
	boxes      map[boxID]*box
	// series is keyed by Message.pattern.
	series map[string]*series
	// replies holds the latest texts that the caller was given, oldest first.
	replies []string
}

var (
	numberPattern = regexp.MustCompile(`[-+−]?\pN+(?:[.,]\pN+)*`)
	// progressPattern matches a progress note such as "Saving…". The real message is the text that replaces it.
	progressPattern = regexp.MustCompile(`^[\pL ]{1,30}(?:…|\.\.\.)$`)
)

// Note adds a report to the log.
func (l *Log) Note(source Source, report Report, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.boxes == nil {
		l.boxes = map[boxID]*box{}
		l.series = map[string]*series{}
	}
	id := boxID{source: source, number: report.Box}
	if l.boxes[id] == nil {
		l.boxes[id] = &box{}
	}
	b := l.boxes[id]
	removed, added := l.updateBox(b, id, report, now)
	for _, message := range removed {
		wasPartOfPage := !message.Alert && now.Sub(message.appearedAt) > maxLifetime
		message.gone = true
		message.done = message.done || report.Clicked || wasPartOfPage
	}
	hasNewWords := false
	for _, message := range added {
		onlyNumbersChanged := slices.ContainsFunc(removed, message.hasSamePattern)
		hasNewWords = hasNewWords || !onlyNumbersChanged
		l.detectCounter(message, onlyNumbersChanged, report.AfterInput)
	}
	if len(removed) > 0 && hasNewWords && !report.Alert {
		l.detectTicker(b, id, report.AfterInput, now)
	}
	if len(b.showing) == 0 {
		delete(l.boxes, id)
	}
	l.trim(now)
}

// updateBox makes a box show a report's lines, and returns the messages that this removes and adds.
func (l *Log) updateBox(b *box, id boxID, report Report, now time.Time) (removed, added []*Message) {
	removed = b.showing
	b.showing = nil
	for _, line := range report.Lines {
		kept := slices.IndexFunc(removed, func(old *Message) bool { return old.Text == line.Text })
		if kept >= 0 {
			b.showing = append(b.showing, removed[kept])
			removed = slices.Delete(removed, kept, kept+1)
			continue
		}
		l.lastNumber++
		wasShown := line.Old && l.recentReplyShows(line.Text)
		message := &Message{
			Text:       line.Text,
			Live:       report.Live,
			Alert:      report.Alert,
			Number:     l.lastNumber,
			box:        id,
			pattern:    numberPattern.ReplaceAllString(line.Text, "0"),
			appearedAt: now,
			done:       wasShown || progressPattern.MatchString(line.Text),
		}
		b.showing = append(b.showing, message)
		added = append(added, message)
	}
	l.messages = append(l.messages, added...)
	return removed, added
}

// trim keeps the log within its limits. It evicts the messages that need no reporting first.
func (l *Log) trim(now time.Time) {
	for len(l.messages) > maxMessages {
		oldestDone := slices.IndexFunc(l.messages, func(message *Message) bool { return message.done })
		evicted := max(0, oldestDone)
		l.messages = slices.Delete(l.messages, evicted, evicted+1)
	}
	for pattern, s := range l.series {
		if now.Sub(s.last.appearedAt) > maxTickInterval || l.lastNumber-s.last.Number > maxMessages {
			delete(l.series, pattern)
		}
	}
}

// End records that a document has gone, and with it all the messages that it was showing.
func (l *Log) End(source Source, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, b := range l.boxes {
		if id.source != source {
			continue
		}
		for _, message := range b.showing {
			wasPartOfPage := message.outlivedReply || message.ticking || now.Sub(message.appearedAt) > maxLifetime
			message.gone = true
			message.done = message.done || wasPartOfPage
		}
		delete(l.boxes, id)
	}
}

// Count returns the Number of the latest message, or 0 if there has been none.
func (l *Log) Count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lastNumber
}

// Since returns the messages whose Number is greater than number, whether or not they have gone. It leaves out ticking
// values and progress notes.
func (l *Log) Since(number int) []Message {
	return l.readable(func(message *Message) bool {
		return message.Number > number && !message.ticking && !progressPattern.MatchString(message.Text)
	})
}

// ForgetBanner keeps a message from being reported as missed if its words occur, in order, in a cookie banner's text.
func (l *Log) ForgetBanner(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range l.messages {
		message.done = message.done || containsInOrder(text, wordsOf(message.Text))
	}
}

// readable returns copies of the messages that match and whose source is readable.
func (l *Log) readable(matches func(*Message) bool) []Message {
	var found []Message
	l.mu.Lock()
	for _, message := range l.messages {
		if matches(message) {
			found = append(found, *message)
		}
	}
	l.mu.Unlock()
	return slices.DeleteFunc(found, func(message Message) bool { return !message.box.source.Readable() })
}
