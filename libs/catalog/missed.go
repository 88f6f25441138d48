package catalog

import (
	"gateway/libs/textfmt"
)

// PastMessage is a line that a toast or a live region has shown, and shows no longer.
type PastMessage struct {
	Text string `json:"text"`
	// Earlier is set if it came before the call's own input, and so is no answer to that.
	Earlier bool `json:"earlier,omitempty"`
}

// Missed has the messages that came and went without any reply showing them.
type Missed struct {
	Messages []PastMessage `json:"messages,omitempty"`
	// MoreMessages counts those that are left out.
	MoreMessages int `json:"more_messages,omitempty"`
}

// MessageLines gives each message a line.
func (m Missed) MessageLines() string {
	var parts []string
	for _, message := range m.Messages {
		label := "message, now gone: "
		if message.Earlier {
			label = "earlier " + label
		}
		parts = append(parts, label+textfmt.EscapeMarks(textfmt.Quote(message.Text)))
	}
	if m.MoreMessages > 0 {
		parts[len(parts)-1] += " (and " + textfmt.Count(m.MoreMessages, "other") + ")"
	}
	return lines(parts...)
}
