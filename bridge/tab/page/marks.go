package page

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The page script knows nothing of mark numbers. In its text, a mark has the element's ref in place of the number:
//
//	script text:   [\x017\x01button "Pay"]
//	rendered text: [#12 button "Pay"]
//
// A ref gets its number when it is first rendered, so numbers are used only for the marks that a caller sees.

// refDelimiter stands on both sides of a ref in script text. The script removes it from the page's own text.
const refDelimiter = "\x01"

// Ref identifies an element in a document. The page script gives the element a new ID when its meaning changes.
type Ref struct {
	Doc *Doc
	ID  int
}

// Number returns the ref's mark number, and allocates the number if the ref has none yet.
func (r Ref) Number() int { return locked(r.Doc.Tab, func() int { return r.Doc.ensureNumber(r.ID) }) }

// ensureNumber is Ref.Number for a caller that has locked the tab.
func (d *Doc) ensureNumber(ref int) int {
	if number := d.markNumbers[ref]; number != 0 {
		return number
	}
	number := d.Tab.owner.Next()
	if d.markNumbers == nil {
		d.markNumbers = map[int]int{}
	}
	d.markNumbers[ref] = number
	if !d.gone {
		d.Tab.marks[number] = Ref{Doc: d, ID: ref}
	}
	return number
}

// Mark returns the ref that has a mark number. It reports false if no current document of this tab has that mark.
func (t *Tab) Mark(number int) (Ref, bool) {
	ref := locked(t, func() Ref { return t.marks[number] })
	return ref, ref.Doc != nil
}

// replaceRefs replaces each ref in script text with "#N ", where N is numberOf(ref). If N is 0, it removes the ref.
func replaceRefs(text string, numberOf func(ref int) int) string {
	if !strings.Contains(text, refDelimiter) {
		return text
	}
	out := make([]byte, 0, len(text)+8)
	for {
		before, rest, found := strings.Cut(text, refDelimiter)
		out = append(out, before...)
		if !found {
			return string(out)
		}
		id, after, _ := strings.Cut(rest, refDelimiter)
		ref, _ := strconv.Atoi(id) // Only the script writes delimiters, and always around a number.
		if number := numberOf(ref); number != 0 {
			out = append(out, '#')
			out = strconv.AppendInt(out, int64(number), 10)
			out = append(out, ' ')
		}
		text = after
	}
}

// Render turns script text into text for the caller, and allocates numbers for the marks that have none.
func (d *Doc) Render(text string) string {
	return locked(d.Tab, func() string { return replaceRefs(text, d.ensureNumber) })
}

// RenderRemoved is like Render for text that is no longer on the page. A mark without a number stays without one.
func (d *Doc) RenderRemoved(text string) string {
	d.Tab.mu.Lock()
	defer d.Tab.mu.Unlock()
	return replaceRefs(text, func(ref int) int { return d.markNumbers[ref] })
}

// HasUnnumbered reports whether script text has a mark without a number, which no reply can have shown yet.
func (d *Doc) HasUnnumbered(text string) bool {
	d.Tab.mu.Lock()
	defer d.Tab.mu.Unlock()
	return slices.ContainsFunc(Refs(text), func(ref int) bool { return d.markNumbers[ref] == 0 })
}

// Refs returns the IDs of the refs in script text, in order.
func Refs(text string) []int {
	var refs []int
	replaceRefs(text, func(ref int) int {
		refs = append(refs, ref)
		return 0
	})
	return refs
}

// WithoutRefs returns script text with its refs removed, and how many marks it has.
func WithoutRefs(text string) (plain string, marks int) {
	plain = replaceRefs(text, func(int) int { return 0 })
	return plain, strings.Count(text, refDelimiter) / 2
}

// Ruler measures how long script text would be once rendered, without allocating mark numbers.
type Ruler struct {
	// lastNumber is the highest mark number there would be if the text measured so far had been rendered.
	lastNumber int
}

// Ruler returns a Ruler that starts at the session's next mark number.
func (t *Tab) Ruler() *Ruler {
	return &Ruler{lastNumber: locked(t, func() int { return t.owner.Last() })}
}

// Width returns the number of characters that text would have if it were rendered after all the text measured before.
func (r *Ruler) Width(d *Doc, text string) int {
	d.Tab.mu.Lock()
	defer d.Tab.mu.Unlock()
	rendered := replaceRefs(text, func(ref int) int {
		if number := d.markNumbers[ref]; number != 0 {
			return number
		}
		r.lastNumber++
		return r.lastNumber
	})
	return utf8.RuneCountInString(rendered)
}

// MarkEnd returns the length in bytes of the mark at the start of script text, or 0 if no mark starts there.
func MarkEnd(text string) int {
	if !strings.HasPrefix(text, "["+refDelimiter) {
		return 0
	}
	inQuotes := false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++ // Skip the escaped character.
		case text[i] == '"':
			inQuotes = !inQuotes
		case text[i] == ']' && !inQuotes:
			return i + 1
		}
	}
	return len(text)
}
