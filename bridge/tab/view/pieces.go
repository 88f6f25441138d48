package view

import (
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/tab/page"
	"gateway/libs/textfmt"
)

// maxLabelLength is the length at which a name or a text is cut off in a line that stands for several.
const maxLabelLength = 40

// piece is a mark of a line together with the text that follows it, or a whole line that has no mark. The first piece
// of a line also has the text before its mark. A row of links is one line, so lines are too coarse to say what differs.
type piece struct {
	// text is script text. The texts of a line's pieces add up to the line.
	text string
	// ref is 0 if the piece has no mark.
	ref  int
	role string
	// name is in quotes, and each of the states is as the mark shows it, such as `value="Ada"`.
	name   string
	states []string
	// lead and tail are the text before and after the mark. Without a mark, all text is in lead.
	lead, tail string
}

// piecesOf splits a line of script text.
func piecesOf(line string) []piece {
	var pieces []piece
	for start := 0; start < len(line); {
		markStart := nextMark(line, start)
		markEnd := markStart + page.MarkEnd(line[markStart:])
		end := nextMark(line, markEnd)
		p := piece{text: line[start:end], lead: line[start:markStart], tail: line[markEnd:end]}
		if markEnd > markStart {
			p.parseMark(line[markStart:markEnd])
		}
		pieces = append(pieces, p)
		start = end
	}
	return pieces
}

// nextMark returns the offset of the first mark at or after from, or the length of the line.
func nextMark(line string, from int) int {
	for i := from; i < len(line); i++ {
		if line[i] == '[' && page.MarkEnd(line[i:]) > 0 {
			return i
		}
	}
	return len(line)
}

func (p *piece) parseMark(mark string) {
	if refs := page.Refs(mark); len(refs) > 0 {
		p.ref = refs[0]
	}
	plain, _ := page.WithoutRefs(mark)
	words := splitOutsideQuotes(strings.TrimSuffix(plain[1:], "]"))
	p.role = "link"
	if len(words) > 0 && !strings.HasPrefix(words[0], `"`) {
		p.role, words = words[0], words[1:]
	}
	if len(words) > 0 {
		p.name, p.states = words[0], words[1:]
	}
}

func splitOutsideQuotes(text string) []string {
	var words []string
	start := 0
	inQuotes := false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++ // Skip the escaped character.
		case text[i] == '"':
			inQuotes = !inQuotes
		case text[i] == ' ' && !inQuotes:
			words = append(words, text[start:i])
			start = i + 1
		}
	}
	return append(words, text[start:])
}

// has reports whether the mark has one of these states.
func (p piece) has(names ...string) bool {
	return slices.ContainsFunc(p.states, func(state string) bool { return stateIs(state, names) })
}

func stateIs(state string, names []string) bool {
	name, _, _ := strings.Cut(state, "=")
	return slices.Contains(names, name)
}

// value returns the mark's value, or "".
func (p piece) value() string {
	for _, state := range p.states {
		if value, found := strings.CutPrefix(state, "value="); found {
			return unquote(value)
		}
	}
	return ""
}

// key returns a text that is equal for two pieces if they differ only in their refs and in the ignored states.
func (p piece) key(ignored ...string) string {
	words := []string{strings.TrimSpace(p.lead), p.role, p.name}
	for _, state := range p.states {
		if !stateIs(state, ignored) {
			words = append(words, state)
		}
	}
	return strings.Join(append(words, strings.TrimSpace(p.tail)), " ")
}

func (p piece) isField() bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton", "slider"}, p.role)
}

// label returns the mark's name, or else the piece's text, shortened and in quotes.
func (p piece) label() string {
	text := unquote(p.name)
	if text == "" {
		text = strings.TrimSpace(strings.TrimLeft(p.lead, "#- ") + p.tail)
	}
	return quoteLabel(text)
}

func quoteLabel(text string) string {
	return textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(text, maxLabelLength)))
}

// unquote decodes a name or a value of a mark. It returns the text as it is if that is no string that Go can decode.
func unquote(quoted string) string {
	if text, err := strconv.Unquote(quoted); err == nil {
		return text
	}
	return quoted
}

// headingLevel returns the level of a line that is a heading, or 0.
func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if !strings.HasPrefix(rest, " ") {
		return 0
	}
	return len(line) - len(rest)
}
