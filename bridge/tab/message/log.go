// Package message keeps what a tab's live regions and toasts have said, until a reply has told it.
package message

import (
	"regexp"
	"slices"
	"sync"
	"time"
)

const (
	mostKept = 200
	// A line that stood longer than this, and is no alert, was part of the page.
	longestStay = time.Minute
	// Changes further apart than this are no ticking. It allows for a clock without seconds.
	longestTick = 90 * time.Second
	// A box whose text has replaced itself this often in a row, unprompted, is a ticker.
	rotationsOfTicker = 4
)

// Report is what script/act/messages.ts says that one box shows now.
type Report struct {
	Box   int    `json:"box"`
	Lines []Line `json:"lines"`
	// Live is set for a live region, and Alert for an assertive one.
	Live  bool `json:"live"`
	Alert bool `json:"alert"`
	// Prompted is set if the change may be the answer to a press.
	Prompted bool `json:"prompted"`
	// Used is set if the box has been clicked in, and so holds no messages.
	Used bool `json:"used"`
}

// Line is a line of a box.
type Line struct {
	Text string `json:"text"`
	// Old is set if it may have been there before its box was noticed.
	Old bool `json:"old"`
}

// Source is a document that reports.
type Source interface {
	// Readable reports whether its text may be told. The log is not locked meanwhile.
	Readable() bool
}

// Message is a line that a box has shown.
type Message struct {
	Text        string
	Live, Alert bool
	// Number counts the tab's messages from 1.
	Number int

	box    boxID
	shape  string
	cameAt time.Time
	gone   bool
	// settled is set once it needs no telling, and outlived once it has stood through a reply that did not show it.
	settled, outlived bool
	// ticking is set if it is one value of a clock or a ticker.
	ticking bool
}

// Gone reports whether it is no longer shown.
func (m Message) Gone() bool { return m.gone }

type boxID struct {
	source Source
	number int
}

type box struct {
	standing []*Message
	// rotations counts how often in a row its text has replaced itself unprompted.
	rotations int
	changedAt time.Time
}

// series follows the messages that differ only in their numbers.
type series struct {
	last *Message
	// ticks counts the values that have come unprompted, after the first.
	ticks int
	told  bool
}

// Log is safe for concurrent use. Its zero value is empty.
type Log struct {
	mu       sync.Mutex
	messages []*Message
	count    int
	boxes    map[boxID]*box
	series   map[string]*series
	// replies are the latest texts that the caller was given.
	replies []string
}

var (
	number = regexp.MustCompile(`[-+−]?\pN+(?:[.,]\pN+)*`)
	// progress is a few words that trail off, such as "Saving…". What comes after them is the message.
	progress = regexp.MustCompile(`^[\pL ]{1,30}(?:…|\.\.\.)$`)
)

// Note takes in a report.
func (l *Log) Note(source Source, report Report, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.boxes == nil {
		l.boxes, l.series = map[boxID]*box{}, map[string]*series{}
	}
	id := boxID{source, report.Box}
	if l.boxes[id] == nil {
		l.boxes[id] = &box{}
	}
	b := l.boxes[id]
	went, came := l.update(b, id, report, now)
	for _, message := range went {
		message.gone = true
		message.settled = message.settled || report.Used || !message.Alert && now.Sub(message.cameAt) > longestStay
	}
	renumbered := 0
	for _, message := range came {
		replaces := slices.ContainsFunc(went, func(old *Message) bool { return old.shape == message.shape })
		if replaces {
			renumbered++
		}
		l.followSeries(message, replaces, report.Prompted)
	}
	if len(went) > 0 && len(came) > renumbered && !report.Alert {
		l.followRotation(b, id, report.Prompted, now)
	}
	if len(b.standing) == 0 {
		delete(l.boxes, id)
	}
	l.trim(now)
}

// update makes a box hold a report's lines, and returns those that went and came.
func (l *Log) update(b *box, id boxID, report Report, now time.Time) (went, came []*Message) {
	went, b.standing = b.standing, nil
	for _, line := range report.Lines {
		if at := slices.IndexFunc(went, func(old *Message) bool { return old.Text == line.Text }); at >= 0 {
			b.standing = append(b.standing, went[at])
			went = slices.Delete(went, at, at+1)
			continue
		}
		l.count++
		message := &Message{
			Text: line.Text, Live: report.Live, Alert: report.Alert, Number: l.count,
			box: id, shape: number.ReplaceAllString(line.Text, "0"), cameAt: now,
		}
		wasRead := line.Old &&
			slices.ContainsFunc(l.replies, func(reply string) bool { return showsStanding(reply, line.Text) })
		message.settled = wasRead || progress.MatchString(line.Text)
		b.standing = append(b.standing, message)
		came = append(came, message)
	}
	l.messages = append(l.messages, came...)
	return went, came
}

// followSeries notices clocks, counters and prices: text whose numbers change by themselves.
// Only the latest value of those is worth telling, and only if none has been told.
func (l *Log) followSeries(message *Message, replaces, prompted bool) {
	s := l.series[message.shape]
	if s == nil || message.cameAt.Sub(s.last.cameAt) > longestTick {
		l.series[message.shape] = &series{last: message}
		return
	}
	previous := s.last
	s.last = message
	if previous.Text == message.Text {
		// A toast may be reported both as a live region and as a fixed box.
		message.ticking = previous.ticking
	} else if !prompted {
		s.ticks++
		message.ticking = previous.ticking || replaces || s.ticks > 2 && previous.gone
	} else {
		message.ticking = previous.ticking && s.ticks > 2
	}
	if !message.ticking {
		return
	}
	message.settled = message.settled || s.told
	for _, other := range l.messages {
		if other.shape == message.shape && other.Text != message.Text && other.gone {
			other.settled, other.ticking = true, true
		}
	}
}

// followRotation notices a box that keeps replacing its text with other words, as a news ticker does.
func (l *Log) followRotation(b *box, id boxID, prompted bool, now time.Time) {
	if now.Sub(b.changedAt) > longestTick {
		b.rotations = 0
	}
	b.changedAt = now
	if !prompted {
		b.rotations++
	} else if b.rotations < rotationsOfTicker {
		b.rotations = 0
	}
	if b.rotations < rotationsOfTicker {
		return
	}
	for _, message := range l.messages {
		if message.box == id {
			message.ticking = true
			message.settled = message.settled || message.gone
		}
	}
}

// trim bounds the log. It drops first what needs no telling.
func (l *Log) trim(now time.Time) {
	for len(l.messages) > mostKept {
		at := max(0, slices.IndexFunc(l.messages, func(message *Message) bool { return message.settled }))
		l.messages = slices.Delete(l.messages, at, at+1)
	}
	for shape, s := range l.series {
		if now.Sub(s.last.cameAt) > longestTick || l.count-s.last.Number > mostKept {
			delete(l.series, shape)
		}
	}
}

// End records that a document has gone, and its messages with it.
func (l *Log) End(source Source, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, b := range l.boxes {
		if id.source != source {
			continue
		}
		for _, message := range b.standing {
			wasPartOfPage := message.outlived || message.ticking || now.Sub(message.cameAt) > longestStay
			message.gone = true
			message.settled = message.settled || wasPartOfPage
		}
		delete(l.boxes, id)
	}
}

// Count is the number of the latest message.
func (l *Log) Count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.count
}

// Since returns the messages that have come after the one with a number, whether or not they have gone.
// It leaves out tickers and signs of progress.
func (l *Log) Since(number int) []Message {
	return l.readable(func(message *Message) bool {
		return message.Number > number && !message.ticking && !progress.MatchString(message.Text)
	})
}

// ForgetBanner drops the messages that are part of a banner's text.
func (l *Log) ForgetBanner(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range l.messages {
		message.settled = message.settled || hasInOrder(text, wordsOf(message.Text))
	}
}

// readable returns copies of the messages that pass a test and whose source may be told.
func (l *Log) readable(passes func(*Message) bool) (found []Message) {
	l.mu.Lock()
	for _, message := range l.messages {
		if passes(message) {
			found = append(found, *message)
		}
	}
	l.mu.Unlock()
	return slices.DeleteFunc(found, func(message Message) bool { return !message.box.source.Readable() })
}
