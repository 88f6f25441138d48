// Package textfmt formats counts, sizes and page text for the replies of tools.
package textfmt

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Count writes a number and its noun, in the plural where needed: "1 tab", "3 tabs".
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprint(number, " ", noun)
}

// Size writes a number of bytes in bytes, kB or MB.
func Size(bytes int64) string {
	switch {
	case bytes < 10_000:
		return fmt.Sprintf("%d bytes", bytes)
	case bytes < 10_000_000:
		return fmt.Sprintf("%d kB", bytes/1000)
	}
	return fmt.Sprintf("%d MB", bytes/1_000_000)
}

// EscapeMarks puts a backslash before each "[#", so that a page's text cannot pass for a mark in a view.
func EscapeMarks(text string) string {
	return strings.ReplaceAll(text, "[#", `\[#`)
}

// Quote writes text as a JSON string, without escaping HTML characters. Views quote controls' names this way.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Encoding a string into memory cannot fail.
	return strings.TrimSuffix(quoted.String(), "\n")
}

// Truncate shortens text to at most limit characters. Text that was shortened ends with an ellipsis.
func Truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	return string(runes[:limit-1]) + "…"
}
