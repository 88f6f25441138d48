package tools

import (
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// ReplyFilter returns the filter that redacts secrets from a tool's reply.
func (c Call) ReplyFilter(redactor *redact.Redactor, tool *catalog.Entry) redact.Filter {
	if tool.ReturnsData {
		return redactor.Stored()
	}
	tabID := ""
	if tab := c.ExistingTab(); tab != nil && tool.OnTab {
		tabID = tab.ID()
	}
	return redactor.ForReply(c.Session.Caller, tabID)
}

// RedactText redacts the stored secrets from extracted text, and tells the caller if there were any.
func (c Call) RedactText(redactor *redact.Redactor, text string) string {
	return c.RedactWith(redactor.Stored(), text)
}

// RedactJSON is RedactText for a JSON document.
func (c Call) RedactJSON(redactor *redact.Redactor, data []byte) []byte {
	redacted := redactor.Stored().JSON(data)
	c.notifyIfMasked(string(data), string(redacted))
	return redacted
}

// RedactWith applies a filter to text, and tells the caller if the filter has masked anything.
func (c Call) RedactWith(filter redact.Filter, text string) string {
	redacted := filter.Text(text)
	c.notifyIfMasked(text, redacted)
	return redacted
}

func (c Call) notifyIfMasked(original, redacted string) {
	if redact.HasMasked(original, redacted) {
		c.Session.NotifyOnce(redact.MaskNotice)
	}
}

// NoteSecretArgument tells the redactor of a secret that the caller has passed as an argument, rather than typed into a
// password field.
func (c Call) NoteSecretArgument(redactor *redact.Redactor, name, value string) {
	redactor.AddEntry(redact.Entry{Value: value, Secret: true, Names: []string{name}, Session: c.Session.Caller})
}
