package catalog

import (
	"gateway/libs/textfmt"
)

// PastMessage is the text of a toast or a live region that has already disappeared.
type PastMessage struct {
	Text string `json:"text"`
	// Earlier is set if the message appeared before the call's input, and so is not the page's response to it.
	Earlier bool `json:"earlier,omitempty"`
}

// MissedMessages are the messages that appeared and disappeared before any reply showed them.
type MissedMessages struct {
	Messages []PastMessage `json:"messages,omitempty"`
	// MoreMessages counts the messages that did not fit.
	MoreMessages int `json:"more_messages,omitempty"`
}

// MessageLines writes one line for each message.
func (m MissedMessages) MessageLines() string {
	var parts []string
	for _, message := range m.Messages {
		label := "message, now gone: "
		if message.Earlier {
			label = "earlier " + label
		}
		parts = append(parts, label+quotePageText(message.Text))
	}
	if m.MoreMessages > 0 {
		parts[len(parts)-1] += " (and " + textfmt.Count(m.MoreMessages, "other") + ")"
	}
	return lines(parts...)
}
