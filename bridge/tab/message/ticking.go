package message

import "time"

// This file detects "ticking" text, which changes by itself: the values of a clock or a counter, and a news ticker.

const (
	// maxTickInterval is the longest time between two changes of a ticking text. It allows for a clock without seconds.
	maxTickInterval = 90 * time.Second
	// counterTicks is how many new values without any input establish a series as a counter.
	counterTicks = 3
	// tickerRotations is how many new texts in a row without any input establish a box as a news ticker.
	tickerRotations = 4
)

// series tracks the messages that differ only in their numbers.
type series struct {
	last *Message
	// ticks counts the values, after the first, that have appeared without any input.
	ticks int
	// reported is true once a reply has shown one of the values.
	reported bool
}

func (m *Message) hasSamePattern(other *Message) bool { return m.pattern == other.pattern }

// detectCounter decides whether a new message is a value of a clock, a counter or a price, whose numbers change by
// themselves. Of such a series only the latest value is worth reporting, and only if no value has been reported yet.
// replacesValue is true if the message took the place of another value in its box.
func (l *Log) detectCounter(message *Message, replacesValue, afterInput bool) {
	s := l.series[message.pattern]
	if s == nil || message.appearedAt.Sub(s.last.appearedAt) > maxTickInterval {
		l.series[message.pattern] = &series{last: message}
		return
	}
	previous := s.last
	s.last = message
	switch {
	case previous.Text == message.Text:
		// The script may report one toast both as a live region and as a fixed element.
		message.ticking = previous.ticking
	case afterInput:
		// "Order 2 failed" after a click is a response, unless the series is known to tick.
		message.ticking = previous.ticking && s.ticks >= counterTicks
	default:
		s.ticks++
		keepsReappearing := s.ticks >= counterTicks && previous.gone
		message.ticking = previous.ticking || replacesValue || keepsReappearing
	}
	if !message.ticking {
		return
	}
	message.done = message.done || s.reported
	for _, other := range l.messages {
		if other.hasSamePattern(message) && other.Text != message.Text && other.gone {
			other.done = true
			other.ticking = true
		}
	}
}

// detectTicker is called when a box has replaced its text with other words. If the box keeps doing so without any
// input, as a news ticker does, none of its past messages is worth reporting.
func (l *Log) detectTicker(b *box, id boxID, afterInput bool, now time.Time) {
	if now.Sub(b.rotatedAt) > maxTickInterval {
		b.rotations = 0
	}
	b.rotatedAt = now
	if !afterInput {
		b.rotations++
	} else if b.rotations < tickerRotations {
		b.rotations = 0
	}
	if b.rotations < tickerRotations {
		return
	}
	for _, message := range l.messages {
		if message.box == id {
			message.ticking = true
			message.done = message.done || message.gone
		}
	}
}
