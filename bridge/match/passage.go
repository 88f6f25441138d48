package match

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/bridge/match/words"
)

// source says where a text is in relation to a control. Lower values are nearer.
type source int

const (
	fromName source = iota
	// fromHint is the control's names in the page's code, and the usual words for its input type.
	fromHint
	fromRow
	// fromSurroundings is the control's headings, region name, column headers, value, options, state and part of the
	// page, and the subjects of its outer rows.
	fromSurroundings
	// fromPage is the page's heading, title, URL path and breadcrumbs.
	fromPage
)

// passage is one text in or around a control, in which keywords are looked for.
type passage struct {
	*tokenized
	source source

	// The remaining fields are set only for the texts of a row.

	// position is the index of the text among the row's texts.
	position int
	// column is the text's column header, or "".
	column string
	// subject is set if the text contains the row's subject.
	subject bool
}

// tokenized is a text split into tokens and words. Pointers are compared to tell whether two hits are in one text.
type tokenized struct {
	text   string
	tokens []words.Token
	// texts has the Text of each token.
	texts []string
	words []word
}

// pageIndex holds what the evaluations of a page's controls share. It tokenizes each text only once, since many
// controls have the same rows and headings.
type pageIndex struct {
	page  Page
	cache map[string]*tokenized
	// subjectWords has the words of all rows' subjects, in the singular.
	subjectWords map[string]bool
	// referenceColumns has the headers of the columns that refer to other rows' subjects, such as "Manager".
	referenceColumns map[string]bool
}

func newPageIndex(page Page) *pageIndex {
	index := &pageIndex{
		page:             page,
		cache:            map[string]*tokenized{},
		subjectWords:     map[string]bool{},
		referenceColumns: map[string]bool{},
	}
	// Note the column that each subject is in, from the controls that are not links. A column that has one of these
	// subjects under another header is then a reference column.
	listed := page.Where((*Control).InList)
	subjectColumns := map[string]string{}
	for _, c := range listed {
		for _, text := range index.tokenize(c.Subject()).texts {
			index.subjectWords[words.Singular(text)] = true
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
				index.referenceColumns[header] = true
			}
		}
	}
	return index
}

func (index *pageIndex) tokenize(text string) *tokenized {
	if index.cache[text] == nil {
		tokens := tokenize(text)
		index.cache[text] = &tokenized{text: text, tokens: tokens, texts: textsOf(tokens), words: groupWords(tokens)}
	}
	return index.cache[text]
}

// passagesOf lists the passages of a control, the nearest first.
func (index *pageIndex) passagesOf(c *Control) []passage {
	var all []passage
	add := func(from source, texts ...string) {
		for _, text := range texts {
			if text != "" {
				all = append(all, passage{tokenized: index.tokenize(text), source: from})
			}
		}
	}
	add(fromName, c.DisplayName())
	add(fromHint, hintTexts(c)...)
	all = append(all, index.rowPassages(c)...)
	add(fromSurroundings, surroundingTexts(c)...)
	// The page's heading, title and URL do not describe the site's banner, navigation, sidebar or footer.
	if isContent(c.Area) || c.Area == "dialog" || c.Area == "" {
		add(fromPage, index.page.Heading, index.page.Title, pathWords(index.page.URL))
	}
	add(fromPage, index.page.Breadcrumbs...)
	return all
}

// rowPassages lists the texts of the rows that describe a control.
func (index *pageIndex) rowPassages(c *Control) []passage {
	var all []passage
	isLabelled := c.IsField() && c.Name != ""
	if isLabelled && !c.InList() {
		// The texts around a labelled field are the labels of other fields.
		return nil
	}
	for _, row := range c.ownRows() {
		for i, text := range row.Texts {
			each := passage{tokenized: index.tokenize(withoutCutWord(text)), source: fromRow, position: len(all)}
			// The subject may have been shortened with an ellipsis, so compare only the part before that.
			each.subject = len(row.Names) > 0 && strings.Contains(text, strings.Split(row.Names[0], "…")[0])
			if i < len(row.Columns) {
				each.column = row.Columns[i]
			}
			all = append(all, each)
		}
	}
	if len(all) == 0 && c.Near != "" && c.Near != c.DisplayName() {
		// The page script found no row, so the text beside the control serves as one.
		all = append(all, passage{tokenized: index.tokenize(withoutCutWord(c.Near)), source: fromRow})
	}
	return all
}

// withoutCutWord removes the last word of a text that ends in an ellipsis. The word may be only the start of an
// identifier, and must not match a shorter one. A text in a script without spaces stays whole.
func withoutCutWord(text string) string {
	isTruncated := strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...")
	if !isTruncated || strings.ContainsFunc(text, words.IsUnspaced) {
		return text
	}
	return text[:strings.LastIndex(text, " ")+1]
}

// surroundingTexts lists a control's texts for the source fromSurroundings.
func surroundingTexts(c *Control) []string {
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

// isIconOnly reports whether a control shows an icon or a single character instead of a name.
func isIconOnly(c *Control) bool { return utf8.RuneCountInString(c.DisplayName()) <= 1 }

// hintTexts lists the other names of a control: its tooltip, its names in the code, and the words for its input type.
// Names in the code are left out for a button that has a visible name, since an id may outlive its original meaning.
func hintTexts(c *Control) []string {
	hints := []string{iconAction(c.DisplayName())}
	holdsValue := c.IsField() || c.Can("check")
	for _, hint := range c.Hints {
		isProse := strings.Contains(hint, " ") && !isIconOnly(c)
		switch {
		case isProse:
			hints = append(hints, hint)
		case holdsValue:
			hints = append(hints, hint, codeWords(hint, c))
		case isIconOnly(c):
			spaced := codeWords(hint, c)
			hints = append(hints, spaced)
			for part := range strings.FieldsSeq(spaced) {
				// A letter within a class, as in "translate-x-2", is not an icon.
				if len(part) > 1 || strings.HasSuffix(spaced, part) {
					hints = append(hints, icons[part])
				}
			}
		}
	}
	if c.IsField() {
		hints = append(hints, lists["type "+c.Type]...)
	}
	isSearchField := c.Role == "searchbox" || (c.Region == "search" && c.Can("type"))
	if c.IsField() && isSearchField {
		hints = append(hints, lists.Get("type search")...)
	}
	if c.Submits && c.Region == "search" {
		hints = append(hints, "search")
	}
	return hints
}

// codeWords splits a name from the page's code into words. It leaves out numbers and the words of the control's row,
// so that an id such as "delete-shop-db" cannot match part of an identifier.
func codeWords(name string, c *Control) string {
	parts := Without(strings.Fields(SplitCode(name)), words.All(strings.Join(c.RowTexts(), " ")))
	return strings.Join(slices.DeleteFunc(parts, isIdentifier), " ")
}

// pathWords returns the segments of a URL's path that are ordinary words, such as "flights".
func pathWords(address string) string {
	path, _ := url.PathUnescape(PathOf(address)) // A malformed path says nothing.
	return strings.Join(slices.DeleteFunc(strings.Split(path, "/"), isIdentifier), ", ")
}
