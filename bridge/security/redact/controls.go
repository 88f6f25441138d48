package redact

import (
	"regexp"
	"strings"
	"unicode"
)

// blackFlag begins the emoji of a region's flag, which is the one legitimate use of Unicode's tag characters.
const blackFlag = "\U0001F3F4"

var unsafeSequence = regexp.MustCompile(strings.Join([]string{
	// A region's flag is matched as a whole, so that its tags can stay.
	`\x{1F3F4}[\x{E0061}-\x{E007A}]{4,6}\x{E007F}`,
	// A terminal's control sequence (CSI), such as a colour.
	`(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]`,
	// A terminal's operating system command (OSC), such as a window title.
	`(?:\x1b\]|\x9d)[^\x07\x1b\x9c\n]{0,500}(?:\x07|\x1b\\|\x9c)`,
	// Control characters, overrides of the writing direction, and tag characters, which spell invisible text.
	`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\x{202D}\x{202E}\x{E0000}-\x{E007F}]`,
	// A carriage return, which on its own lets text overwrite a terminal's line.
	`\r\n?`,
}, "|"))

// isUnsafeRune reports whether r is one of the characters of which every match of unsafeSequence has at least one.
// Looking for them is much faster than the pattern.
func isUnsafeRune(r rune) bool {
	isControl := unicode.IsControl(r) && r != '\n' && r != '\t'
	isDirectionOverride := r == 0x202d || r == 0x202e
	isTag := r >= 0xe0000 && r <= 0xe007f
	return isControl || isDirectionOverride || isTag
}

// stripControls returns valid UTF-8 without terminal escapes, control characters, direction overrides and tag
// characters. Tabs, line breaks and the tags of a flag stay, and a lone carriage return becomes a line break.
// Zero-width joiners and spaces stay too, because ordinary text uses them.
func stripControls(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, isUnsafeRune) {
		return text
	}
	return unsafeSequence.ReplaceAllStringFunc(text, func(sequence string) string {
		switch {
		case sequence == "\r":
			return "\n"
		case sequence == "\r\n" || strings.HasPrefix(sequence, blackFlag):
			return sequence
		}
		return ""
	})
}
