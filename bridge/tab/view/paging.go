package view

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/bridge/tab/page"
)

// pager decides how much of the view goes into one reply.
type pager struct {
	tab *page.Tab
	// room is the number of characters available for the body.
	room int
	// maxLines is the most units to give, or 0 for no limit.
	maxLines int
}

func (p pager) allowsLines(count int) bool { return p.maxLines == 0 || count <= p.maxLines }

// trimStart removes the text that the caller has had already: the beginning of the first unit if start points into its
// middle, and the units within the first offset characters. It advances start accordingly.
func (p pager) trimStart(g *gatherer, start *cursor, offset int) {
	if len(g.units) > 0 && start.unitOffset > 0 {
		first := &g.units[0]
		start.unitOffset = safeCut(first.Text, start.unitOffset)
		first.Text = first.Text[start.unitOffset:]
	}
	ruler := p.tab.Ruler()
	for len(g.units) > 0 && start.offset < offset {
		start.offset += lineWidth(ruler, g.units[0].Line)
		g.units = g.units[1:]
	}
}

// fits reports whether the gathered units reach the end of the view and all fit into the reply.
func (p pager) fits(g *gatherer) bool {
	tooManyLines := p.maxLines > 0 && len(g.units) > p.maxLines
	if g.incomplete || tooManyLines {
		return false
	}
	if p.room == unlimitedRoom {
		return true
	}
	ruler := p.tab.Ruler()
	room := p.room
	for _, u := range g.units {
		room -= lineWidth(ruler, u.Line)
		if room < 0 {
			return false
		}
	}
	return true
}

// pageBreak says where a reply ends.
type pageBreak struct {
	// whole holds the units that are given in full.
	whole []unit
	// next is the unit at which the next reply begins.
	next unit
	// fragment is the beginning of next that this reply gives too, because no reply has room for all of next.
	fragment string
	// wrapped is true if this reply begins at the top of the page, after earlier replies have reached its end.
	wrapped bool
}

// shown returns the units of the reply, including the fragment.
func (b pageBreak) shown() []unit {
	shown := slices.Clone(b.whole)
	if b.fragment != "" {
		shown = append(shown, unit{Line: Line{Doc: b.next.Doc, Text: b.fragment}})
	}
	return shown
}

// split finds the end of a reply that cannot hold all the units.
func (p pager) split(units []unit) pageBreak {
	var result pageBreak
	ruler := p.tab.Ruler()
	room := p.room
	count := 0
	// The last unit is never given in full, so that the cursor has a unit to point at.
	for ; count < len(units)-1 && p.allowsLines(count+1); count++ {
		if units[count].Text == wrapUnit {
			// The end of the page and its top never share a reply.
			if count > 0 {
				break
			}
			result.wrapped = true
			continue
		}
		width := lineWidth(ruler, units[count].Line)
		if width > room {
			break
		}
		room -= width
	}
	result.whole = units[:count]
	result.next = units[count]
	tooLongForAnyReply := lineWidth(p.tab.Ruler(), result.next.Line) > p.room
	if tooLongForAnyReply && p.allowsLines(count+1) && room >= minRoom {
		result.fragment = p.fragment(result.next.Line, room, result.whole)
	}
	return result
}

// fragment returns the beginning of a line that fits into room when it is rendered after the preceding units. It ends
// at a line break or a space if its second half has one, and never inside a mark. It is empty only if there are
// preceding units.
func (p pager) fragment(line Line, room int, preceding []unit) string {
	text := line.Text
	end := safeCut(text, byteOffset(text, room))
	// A mark's number may be longer than the ref that stands for it in script text, so the rendered text can still be
	// too long.
	for end > 0 {
		ruler := p.tab.Ruler()
		for _, u := range preceding {
			ruler.Width(u.Doc, u.Text)
		}
		excess := ruler.Width(line.Doc, text[:end]) - room
		if excess <= 0 {
			break
		}
		end = safeCut(text, end-excess)
	}
	for _, separator := range []string{"\n", " "} {
		afterSeparator := safeCut(text, strings.LastIndex(text[:end], separator)+1)
		if afterSeparator > end/2 {
			return text[:afterSeparator]
		}
	}
	if end == 0 && len(preceding) == 0 {
		// The line begins with a mark that is over the budget. It is given whole, so that paging advances.
		return text[:page.MarkEnd(text)]
	}
	return text[:end]
}

// byteOffset returns the length in bytes of the first count characters of text.
func byteOffset(text string, count int) int {
	for offset := range text {
		if count == 0 {
			return offset
		}
		count--
	}
	return len(text)
}

// safeCut returns the last byte offset, no later than at, where script text can be cut without splitting a character,
// a mark, or an escaped bracket.
func safeCut(text string, at int) int {
	if at >= len(text) {
		return len(text)
	}
	at = max(at, 0)
	for i := 0; i < at; i++ {
		if text[i] != '[' {
			continue
		}
		markLength := page.MarkEnd(text[i:])
		if i+markLength > at {
			return i
		}
		i += max(markLength-1, 0)
	}
	for ; at > 0; at-- {
		splitsEscape := text[at-1] == '\\' && text[at] == '['
		if utf8.RuneStart(text[at]) && !splitsEscape {
			break
		}
	}
	return at
}

// lineWidth returns the number of characters that a line takes in a reply, including its line break.
func lineWidth(ruler *page.Ruler, line Line) int { return ruler.Width(line.Doc, line.Text) + 1 }

// render returns the units as text for the caller, which gives their marks numbers.
func render(units []unit) string {
	var body strings.Builder
	for _, u := range units {
		if u.Text != wrapUnit {
			body.WriteString(u.Doc.Render(u.Text))
			body.WriteByte('\n')
		}
	}
	return body.String()
}

func linesOf(units []unit) []Line {
	lines := make([]Line, len(units))
	for i, u := range units {
		lines[i] = u.Line
	}
	return lines
}
