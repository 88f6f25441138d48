package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gateway/libs/textfmt"
)

// listBudget is the part of a reply that a list may take. The rest is left for the line that says what was cut.
const listBudget = DefaultBudget - 200

// listKeepingLast writes a line for each item, or the text ifEmpty if there is none.
// A list over the budget loses its first items, which suits logs.
func listKeepingLast[T any](items []T, ifEmpty string, describe func(T) string) string {
	parts := make([]string, len(items))
	room := listBudget
	for i, item := range slices.Backward(items) {
		parts[i] = textfmt.EscapeMarks(describe(item))
		room -= len(parts[i]) + 1
		if room < 0 {
			parts[i] = fmt.Sprintf("… %d more before these: narrow the list", i+1)
			break
		}
	}
	return cmp.Or(lines(parts...), ifEmpty)
}

// lines joins the parts that are not empty with line breaks.
func lines(parts ...string) string { return joinNonEmpty("\n", parts...) }

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// quotePageText quotes text that a page controls, in a way that cannot pass for a mark.
func quotePageText(text string) string { return textfmt.EscapeMarks(textfmt.Quote(text)) }

// collapseSpace replaces each run of white space with one space, and trims the ends.
func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

// formatTime writes milliseconds since 1970 as a local date and time.
func formatTime(millis int64) string { return time.UnixMilli(millis).Format("2006-01-02 15:04") }

// listKeepingFirst is like listKeepingLast, but a list over the budget loses its last items, which suits rankings.
func listKeepingFirst[T any](items []T, ifEmpty string, describe func(T) string) string {
	var parts []string
	room := listBudget
	for i, item := range items {
		text := textfmt.EscapeMarks(describe(item))
		room -= len(text) + 1
		if room < 0 && i > 0 {
			parts = append(parts, fmt.Sprintf("… %d more: narrow the list, or ask for JSON", len(items)-i))
			break
		}
		parts = append(parts, text)
	}
	return cmp.Or(lines(parts...), ifEmpty)
}
