package match

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/bridge/match/words"
)

// source is where a text stands in relation to a control, the nearest first.
type source int

const (
	fromName source = iota
	// fromHint is what the control is called in the page's code, or by its type.
	fromHint
	fromRow
	// fromAround is its headings, its column headers, its value and its part of the page.
	fromAround
	fromPage
)

// passage is one text that may account for words of a description.
type passage struct {
	*tokenized
	source source
	// For a row's text, place is its index and column its header. subject is set if it says what the row is about.
	place   int
	column  string
	subject bool
}

// tokenized is a text with its tokens and its words.
type tokenized struct {
	text   string
	tokens []words.Token
	texts  []string
	words  []word
}

// reader gathers the evidence of a page's controls. It tokenizes each text once, since rows and headings are shared.
type reader struct {
	page  Page
	cache map[string]*tokenized
	// subjectWords has the words of the texts that rows are about, in the singular.
	subjectWords map[string]bool
	// referring has the headers of the columns that mention other rows' subjects, as "Manager" does.
	referring map[string]bool
}

func newReader(page Page) *reader {
	r := &reader{
		page:         page,
		cache:        map[string]*tokenized{},
		subjectWords: map[string]bool{},
		referring:    map[string]bool{},
	}
	listed := page.Where((*Control).InList)
	subjectColumns := map[string]string{}
	for _, c := range listed {
		for _, text := range r.tokenize(c.Subject()).texts {
			r.subjectWords[words.Singular(text)] = true
		}
		row := c.Rows[0]
		if at := slices.Index(row.Texts, c.Subject()); at >= 0 && at < len(row.Columns) && c.Role != "link" {
			subjectColumns[c.Subject()] = row.Columns[at]
		}
	}
	for _, c := range listed {
		for i, header := range c.Rows[0].Columns {
			column, isSubject := subjectColumns[c.Rows[0].Texts[i]]
			if header != "" && isSubject && column != header {
				r.referring[header] = true
			}
		}
	}
	return r
}

func (r *reader) tokenize(text string) *tokenized {
	if r.cache[text] == nil {
		tokens := tokenize(text)
		r.cache[text] = &tokenized{text: text, tokens: tokens, texts: textsOf(tokens), words: groupWords(tokens)}
	}
	return r.cache[text]
}

// evidenceOf lists the passages of a control, the nearest first.
func (r *reader) evidenceOf(c *Control) []passage {
	var all []passage
	add := func(from source, texts ...string) {
		for _, text := range texts {
			if text != "" {
				all = append(all, passage{tokenized: r.tokenize(text), source: from})
			}
		}
	}
	add(fromName, c.Called())
	add(fromHint, hintsOf(c)...)
	all = append(all, r.rowPassages(c)...)
	add(fromAround, surroundingsOf(c)...)
	if isContent(c.Area) || c.Area == "dialog" || c.Area == "" {
		add(fromPage, r.page.Heading, r.page.Title, pathWords(r.page.URL))
	}
	add(fromPage, r.page.Trail...)
	return all
}

func (r *reader) rowPassages(c *Control) []passage {
	var all []passage
	isLabelled := c.IsField() && c.Name != ""
	if isLabelled && !c.InList() {
		// The texts around it are the labels of other fields.
		return nil
	}
	for _, row := range c.ownRows() {
		for i, text := range row.Texts {
			each := passage{tokenized: r.tokenize(withoutCutWord(text)), source: fromRow, place: len(all)}
			each.subject = len(row.Names) > 0 && strings.Contains(text, strings.Split(row.Names[0], "…")[0])
			if i < len(row.Columns) {
				each.column = row.Columns[i]
			}
			all = append(all, each)
		}
	}
	if len(all) == 0 && c.Near != "" && c.Near != c.Called() {
		// Where no row was made out, the text beside the control is what it is about.
		all = append(all, passage{tokenized: r.tokenize(withoutCutWord(c.Near)), source: fromRow})
	}
	return all
}

// withoutCutWord removes the last word of a text that ends in an ellipsis, since it may be the start of an identifier.
func withoutCutWord(text string) string {
	if !strings.HasSuffix(text, "…") && !strings.HasSuffix(text, "...") || strings.ContainsFunc(text, words.Unspaced) {
		return text
	}
	return text[:strings.LastIndex(text, " ")+1]
}

func surroundingsOf(c *Control) []string {
	texts := slices.Concat(c.Sections, []string{c.RegionName, c.Value}, c.Options, lists["area "+c.Area], c.State)
	for i, row := range c.Rows {
		texts = append(texts, row.Columns...)
		if i > 0 && len(row.Names) > 0 {
			texts = append(texts, row.Names[0])
		}
	}
	if c.Can("check") && !c.Is("checked") {
		texts = append(texts, "unchecked")
	}
	return texts
}

// isPictured reports whether a control shows a picture or a sign in place of a name.
func isPictured(c *Control) bool { return utf8.RuneCountInString(c.Called()) <= 1 }

// hintsOf lists what a control is called apart from its name. The code's names for a button that has a name are left
// out: an id may outlast the meaning that it was given for.
func hintsOf(c *Control) []string {
	hints := []string{iconAction(c.Called())}
	holdsValue := c.IsField() || c.Can("check")
	for _, hint := range c.Hints {
		isProse := strings.Contains(hint, " ") && !isPictured(c)
		switch {
		case isProse:
			hints = append(hints, hint)
		case holdsValue:
			hints = append(hints, hint, codeWords(hint, c))
		case isPictured(c):
			spaced := codeWords(hint, c)
			hints = append(hints, spaced)
			for part := range strings.FieldsSeq(spaced) {
				// A letter within a class, as in "translate-x-2", is no picture.
				if len(part) > 1 || strings.HasSuffix(spaced, part) {
					hints = append(hints, icons[part])
				}
			}
		}
	}
	if c.IsField() {
		hints = append(hints, lists["type "+c.Type]...)
	}
	if c.IsField() && (c.Role == "searchbox" || c.Region == "search" && c.Can("type")) {
		hints = append(hints, lists.Get("type search")...)
	}
	if c.Submits && c.Region == "search" {
		hints = append(hints, "search")
	}
	return hints
}

// codeWords spaces out a name from the page's code. It leaves out numbers and the parts of the row's own texts,
// which would otherwise let an id such as "delete-shop-db" account for a part of an identifier.
func codeWords(name string, c *Control) string {
	parts := Without(strings.Fields(SplitCode(name)), words.All(strings.Join(c.RowTexts(), " ")))
	return strings.Join(slices.DeleteFunc(parts, isIdentifier), " ")
}

// pathWords returns the parts of an address's path that are ordinary words, as "flights" is.
func pathWords(address string) string {
	path, _ := url.PathUnescape(PathOf(address)) // A malformed path says nothing.
	return strings.Join(slices.DeleteFunc(strings.Split(path, "/"), isIdentifier), ", ")
}
