package page

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// refSign stands on both sides of a ref in the script's text. A mark begins "[", refSign, ref, refSign.
const refSign = "\x01"

// Ref is the script's name for one element with one meaning.
type Ref struct {
	Doc *Doc
	ID  int
}

// Number returns the ref's mark number, giving it one if it has never been shown.
func (r Ref) Number() int { return locked(r.Doc.Tab, func() int { return r.Doc.number(r.ID) }) }

func (d *Doc) number(ref int) int {
	number := d.numbers[ref]
	if number == 0 {
		number = d.Tab.owner.Next()
		if d.numbers == nil {
			d.numbers = map[int]int{}
		}
		d.numbers[ref] = number
		if !d.gone {
			d.Tab.marks[number] = Ref{d, ref}
		}
	}
	return number
}

// Mark finds the ref that a number stands for in this tab.
func (t *Tab) Mark(number int) (Ref, bool) {
	ref := locked(t, func() Ref { return t.marks[number] })
	return ref, ref.Doc != nil
}

// replaceRefs writes each ref as the number given for it, or as nothing for 0.
func replaceRefs(text string, number func(ref int) int) string {
	if !strings.Contains(text, refSign) {
		return text
	}
	out := make([]byte, 0, len(text)+8)
	for {
		before, rest, found := strings.Cut(text, refSign)
		out = append(out, before...)
		if !found {
			return string(out)
		}
		digits, after, _ := strings.Cut(rest, refSign)
		ref, _ := strconv.Atoi(digits) // The script removes refSign from the page's own text.
		if n := number(ref); n != 0 {
			out = append(strconv.AppendInt(append(out, '#'), int64(n), 10), ' ')
		}
		text = after
	}
}

// Show turns the script's text into a view's, giving numbers to the marks that have none.
func (d *Doc) Show(text string) string {
	return locked(d.Tab, func() string { return replaceRefs(text, d.number) })
}

// ShowPast is like Show for text that has left the page: a mark that was never shown gets no number.
func (d *Doc) ShowPast(text string) string {
	return locked(d.Tab, func() string { return replaceRefs(text, func(ref int) int { return d.numbers[ref] }) })
}

// HasUnshown reports whether the script's text has a mark that no reply has had yet.
func (d *Doc) HasUnshown(text string) bool {
	return locked(
		d.Tab,
		func() bool { return slices.ContainsFunc(Refs(text), func(ref int) bool { return d.numbers[ref] == 0 }) },
	)
}

// Refs lists the refs in the script's text.
func Refs(text string) []int {
	var refs []int
	replaceRefs(text, func(ref int) int {
		refs = append(refs, ref)
		return 0
	})
	return refs
}

// WithoutRefs returns the script's text with no trace of which elements its marks are, and how many there are.
func WithoutRefs(text string) (plain string, marks int) {
	return replaceRefs(text, func(int) int { return 0 }), strings.Count(text, refSign) / 2
}

// Ruler measures text as Show would give it, without using up numbers.
type Ruler struct{ next int }

// Ruler returns one that starts at the session's next number.
func (t *Tab) Ruler() *Ruler { return &Ruler{locked(t, func() int { return t.owner.Last() })} }

// Width counts the characters of text, taking it to be shown after all that was measured before.
func (r *Ruler) Width(d *Doc, text string) int {
	d.Tab.mu.Lock()
	defer d.Tab.mu.Unlock()
	return utf8.RuneCountInString(replaceRefs(text, func(ref int) int {
		if number := d.numbers[ref]; number != 0 {
			return number
		}
		r.next++
		return r.next
	}))
}

// MarkEnd returns the length of the mark that text begins with, or 0 if it begins with none.
func MarkEnd(text string) int {
	if !strings.HasPrefix(text, "["+refSign) {
		return 0
	}
	quoted := false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case text[i] == ']' && !quoted:
			return i + 1
		}
	}
	return len(text)
}
