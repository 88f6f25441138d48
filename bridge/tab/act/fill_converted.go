package act

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gateway/bridge/tab/page"
)

// This file deals with text that a page takes, but does not keep in the field as it was given. An editor turns "## "
// into a heading and spreads lines over blocks, and a tag field turns "red," into a chip.

const markerPattern = `(?:#{1,6}|[-*+>]|\d+[.)]|\[[ x]?\]) `

var (
	// leadingMarker matches the Markdown marker of a heading, a list item or a quotation at the start of a text.
	leadingMarker = regexp.MustCompile(`^` + markerPattern)
	// markup matches the markers at the start of each line, a rule, and the characters that mark emphasis and code.
	markup = regexp.MustCompile(`(?m)^[ \t]*(?:` + markerPattern + ")+|^-{3,}$|[*_~`]")
)

// conversion is what has appeared around a field. Its fields are documented in script/act/conversion.ts.
type conversion struct {
	Blocks    string   `json:"blocks"`
	Formatted bool     `json:"formatted"`
	Chips     []string `json:"chips"`
}

// convertedClause says, for the end of a summary, what the page has made of the text. It returns "" unless a reading
// shows that the page has taken all of the text in that way.
func (e *textEntry) convertedClause(value fieldValue) string {
	made := value.Conversion
	if made == nil || e.isSecret {
		return ""
	}
	if e.field.Kind == "text" {
		return e.chipsClause(made.Chips, value.Text)
	}
	if e.field.Kind != "rich" {
		return ""
	}
	if e.editorHolds(e.keptText, e.text, made.Blocks) {
		return ", which has spread the text over new blocks"
	}
	// An editor that draws its formatting with styles alone shows the change only by replacing the block.
	hasFormatted := made.Formatted || value.Replaced
	if hasFormatted && e.editorHolds(withoutMarkup(e.keptText), withoutMarkup(e.text), withoutMarkup(made.Blocks)) {
		return ", which has formatted the text"
	}
	return ""
}

func (e *textEntry) editorHolds(kept, text, shown string) bool {
	if e.appending {
		return holdsAddition("rich", kept, text, shown, e.decimalMark)
	}
	return holds("rich", text, shown, e.decimalMark)
}

func withoutMarkup(text string) string { return markup.ReplaceAllString(text, "") }

// chipsClause is convertedClause for a field that has turned the beginning of the text into chips, and holds the rest.
func (e *textEntry) chipsClause(chips []string, rest string) string {
	entered := e.text
	if e.appending {
		entered = e.keptText + e.text
	}
	usedUp, isRest := strings.CutSuffix(entered, rest)
	if !isRest {
		return ""
	}
	isListSeparator := func(char rune) bool { return char == ',' || char == ';' }
	isAnySeparator := func(char rune) bool { return isListSeparator(char) || unicode.IsSpace(char) }
	for _, separates := range []func(rune) bool{isListSeparator, isAnySeparator} {
		entries := splitEntries(usedUp, separates)
		if len(entries) == 0 || !hasChipForEach(chips, entries) {
			continue
		}
		clause := ", which has added " + quotedList(entries) + " to its list"
		if strings.TrimSpace(rest) != "" {
			clause += ", and still holds " + quoted(strings.TrimSpace(rest))
		}
		return clause
	}
	return ""
}

// splitEntries splits a list, and leaves out the entries that are only white space.
func splitEntries(list string, separates func(rune) bool) (entries []string) {
	for part := range strings.FieldsFuncSeq(list, separates) {
		if entry := collapseSpace(part); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

func hasChipForEach(chips, entries []string) bool {
	return !slices.ContainsFunc(entries, func(entry string) bool {
		return !slices.ContainsFunc(chips, func(chip string) bool { return strings.EqualFold(chip, entry) })
	})
}

// typeMarker types the Markdown marker with which a line for an editor begins, as the editor acts on a marker only
// while the caret is right after it. It follows the caret into the block that the editor then makes, and returns the
// rest of the text. Only type does this: fill enters a text as it is.
func (e *textEntry) typeMarker(ctx context.Context) (rest string, err error) {
	marker := leadingMarker.FindString(e.text)
	if marker == "" || !e.appending || e.field.Kind != "rich" || e.isSecret || e.isMultilineRichText() {
		return e.text, nil
	}
	if err := e.typeKeys(ctx, marker); err != nil {
		return "", err
	}
	e.hasFollowed = true
	hasCaret, err := page.Call[bool](ctx, e.field.Doc, "followCaret", e.field.ID)
	if err == nil && !hasCaret && marker != e.text {
		err = focusLostError(e.field)
	}
	return e.text[len(marker):], err
}
