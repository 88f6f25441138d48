package grammar

import (
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/match"
	"gateway/bridge/match/words"
)

// Entry is a text to enter, and the field to enter it in.
type Entry struct {
	// Field describes the field. It is "" if the goal names no field.
	Field string
	Text  string
	// Source says whether Text can be typed as it is.
	Source Source
	// Ending is the text that the suggestion must end with, if Source is Suggested.
	Ending string
}

// Source is where an entry's text comes from.
type Source int

// The sources of an entry's text.
const (
	// Literal text is entered as it is.
	Literal Source = iota
	// Unquoted text is several plain words, which may be an instruction, as in "set the date to next week". It is
	// never typed unless one of the caller's values is the same, but may name an option of a list.
	Unquoted
	// FromValues means that the goal names only the field, and the caller's values have the text.
	FromValues
	// Suggested text is typed in order to choose one of the field's autocomplete suggestions.
	Suggested
)

var (
	// In these patterns, \x00+ matches a quotation (see groups in pattern.go).
	quotation      = pattern(`\x00+`)
	textThenField  = pattern(`(.+?) (?:in|into|as|for) (.+)`)
	fieldThenText  = pattern(`(.+) (?:to|with) (.+)`)
	fieldThenQuote = pattern(`([^\x00]+) (\x00+)(?: (?:in|into) (.+))?`)
)

// withEntries returns the read function of a form whose one group is a list of entries. read parses each entry.
func withEntries(read func(string) (Entry, error)) func([]string) (Clause, error) {
	return func(parts []string) (Clause, error) {
		clause := Clause{Verb: Enter}
		for _, item := range splitAt(listSeparator, parts[0]) {
			entry, err := read(item)
			if err != nil {
				return clause, err
			}
			clause.Entries = append(clause.Entries, entry)
		}
		return clause, nil
	}
}

// readEntry reads `"Ada" as the name`, `the name "Ada"`, `"Ada"` or `the name`.
func readEntry(item string) (Entry, error) {
	if parts := groups(textThenField, item); parts != nil {
		if text, isLiteral := literal(parts[0]); isLiteral {
			return Entry{Field: parts[1], Text: text}, nil
		}
	}
	if parts := groups(fieldThenQuote, item); parts != nil {
		return Entry{Field: strings.TrimSpace(parts[0] + " " + parts[2]), Text: unquote(parts[1])}, nil
	}
	if text, isLiteral := literal(item); isLiteral {
		return Entry{Text: text}, nil
	}
	return Entry{Field: item, Source: FromValues}, nil
}

// readFieldThenText reads "the city to Oslo" or "the city with Oslo".
func readFieldThenText(item string) (Entry, error) {
	parts := groups(fieldThenText, item)
	if parts == nil {
		return Entry{}, fmt.Errorf("%s is not a field and its text: put a text in quotes", quote(item))
	}
	entry := textEntry(parts[1])
	entry.Field = parts[0]
	return entry, nil
}

// textEntry parses words that must be a text to enter. A single plain word is literal, and several are Unquoted.
func textEntry(written string) Entry {
	if text, isLiteral := literal(written); isLiteral {
		return Entry{Text: text}
	}
	if !strings.Contains(written, " ") && !words.IsStop(written) {
		return Entry{Text: written}
	}
	return Entry{Text: written, Source: Unquoted}
}

// literal reports whether the words in written can be typed as they are, and returns the text to type. They can if they
// are a quotation, or if each word is capitalised or has a digit or an "@".
func literal(written string) (text string, isLiteral bool) {
	if groups(quotation, written) != nil {
		return unquote(written), true
	}
	isPlainWord := func(word string) bool { return !isCapitalised(word) && !strings.ContainsAny(word, "0123456789@") }
	return written, masked(written) == written && !slices.ContainsFunc(strings.Fields(written), isPlainWord)
}

func unquote(quoted string) string {
	texts, _ := match.Quoted(quoted)
	return strings.Join(texts, "")
}

// readSuggestion reads `enter a city that starts with "A" and ends with "B"`. parts has the two quotations.
func readSuggestion(parts []string) (Clause, error) {
	entry := Entry{Text: unquote(parts[0]), Ending: unquote(parts[1]), Source: Suggested}
	return Clause{Verb: Enter, Entries: []Entry{entry}}, nil
}

// readUse reads "use the city field to enter Oslo". parts has the field and the text.
func readUse(parts []string) (Clause, error) {
	entry := textEntry(parts[1])
	entry.Field = parts[0]
	return Clause{Verb: Enter, Entries: []Entry{entry}}, nil
}

// readClear reads "clear the city field" as entering an empty text.
func readClear(parts []string) (Clause, error) {
	return Clause{Verb: Enter, Entries: []Entry{{Field: parts[0]}}}, nil
}

func readSearch(parts []string) (Clause, error) {
	text, isLiteral := literal(parts[0])
	query := Entry{Text: text}
	if !isLiteral {
		query.Source = Unquoted
	}
	return Clause{Verb: Search, Entries: []Entry{query}}, nil
}
