package redact

import (
	"regexp"
	"strings"
	"unicode"
)

// unwanted is a terminal's sequences and controls, overrides of direction, and the tag characters, which spell text that nobody sees.
// A flag is matched so that its tags can stay.
var unwanted = regexp.MustCompile(
	`\x{1F3F4}[\x{E0061}-\x{E007A}]{4,6}\x{E007F}|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b\]|\x9d)[^\x07\x1b\x9c\n]{0,500}(?:\x07|\x1b\\|\x9c)|` +
		`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\x{202D}\x{202E}\x{E0000}-\x{E007F}]|\r\n?`,
)

func isUnwanted(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0x202d || r == 0x202e || r >= 0xe0000 && r <= 0xe007f
}

func plain(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, isUnwanted) {
		return text
	}
	return unwanted.ReplaceAllStringFunc(text, func(found string) string {
		switch {
		case found == "\r":
			return "\n"
		case found == "\r\n" || strings.HasPrefix(found, "\U0001F3F4"):
			return found
		}
		return ""
	})
}
