package tools

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/extract/article"
	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/format"
	"gateway/bridge/extract/format/paging"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// rowsBudget lets the usual number of rows through, unless they are very long.
const rowsBudget = 60_000

var endings = map[string]string{
	"markdown": ".md",
	"text":     ".txt",
	"csv":      ".csv",
	"json":     ".json",
	"jsonl":    ".jsonl",
	"xlsx":     ".xlsx",
}

// output writes one call's data as its caller has asked.
type output struct {
	call Call
	catalog.Output
	cursor catalog.Word
	status *catalog.Status
	// tabID is set if the data is a tab's. Its cursors then name that tab.
	tabID string
}

func (c Call) output(asked catalog.Output, cursor catalog.Word, status *catalog.Status) output {
	asked.Format = cmp.Or(asked.Format, "markdown")
	return output{call: c, Output: asked, cursor: cursor, status: status}
}

func (o output) file(data []byte) (catalog.Written, error) {
	saved, err := o.call.save("", "data", endings[o.Format], data)
	if err != nil {
		return catalog.Written{}, err
	}
	return catalog.Written{Format: o.Format, FilePath: saved.FilePath}, nil
}

func (o output) finish(page catalog.Written) catalog.Written {
	if page.NextCursor != "" && o.tabID != "" {
		page.NextCursor = catalog.TabCursor(o.tabID, page.NextCursor)
	}
	page.Format = o.Format
	if page.Rest != "" && !page.IsProse() {
		o.status.Note(page.Footer())
	}
	return page
}

func (o output) only(what string, formats ...string) error {
	if slices.Contains(formats, o.Format) {
		return nil
	}
	return problem.New(problem.BadRequest, "%s cannot be written as %s", what, o.Format).
		Try("use %s", strings.Join(formats, ", "))
}

var likeMark = regexp.MustCompile(`\[(#\d+ )`)

// text gives a page of what is in the format already.
func (o output) text(text string) (catalog.Written, error) {
	if o.ToFile() {
		return o.file([]byte(text + "\n"))
	}
	// Before it is cut, since half of a secret would not be found.
	if strings.HasPrefix(o.Format, "json") {
		text = string(o.call.cleanJSON([]byte(text)))
	} else {
		text = o.call.cleanData(text)
	}
	if o.Format == "markdown" {
		text = likeMark.ReplaceAllString(text, `[\$1`)
	}
	page, err := paging.Text(text, o.cursor, orDefault(o.Budget, catalog.DefaultBudget))
	return o.finish(page), err
}

// rows gives a page of a table, and says which rows those are.
func (o output) rows(table format.Table, limit, budget int) (page catalog.Written, from, to int, err error) {
	if !o.ToFile() {
		page, from, to, err = paging.Rows(table, o.Format, o.cursor, limit, orDefault(o.Budget, budget))
		return o.finish(page), from, to, err
	}
	if limit > 0 {
		table.Rows = table.Rows[:min(limit, len(table.Rows))]
	}
	if o.Format == "xlsx" {
		page, err = o.tables(table)
	} else {
		page, err = o.text(table.Write(o.Format))
	}
	return page, 0, len(table.Rows), err
}

// tables gives a page of several, each under its name.
func (o output) tables(tables ...format.Table) (catalog.Written, error) {
	if o.Format == "xlsx" {
		for i := range tables {
			tables[i] = tables[i].Map(o.call.cleanData)
		}
		data, err := format.Workbook(tables...)
		if err != nil {
			return catalog.Written{}, err
		}
		return o.file(data)
	}
	return o.text(format.WriteAll(o.Format, tables...))
}

// values gives a page of things that are JSON by nature.
func values[T any](o output, what string, list []T) (catalog.Written, error) {
	if err := o.only(what, "markdown", "text", "json", "jsonl"); err != nil {
		return catalog.Written{}, err
	}
	lines := make([]string, len(list))
	for i, value := range list {
		lines[i] = asJSON(value)
	}
	if o.Format == "json" {
		return o.text("[" + strings.Join(lines, ",\n") + "]")
	}
	o.Format = "jsonl"
	return o.text(strings.Join(lines, "\n"))
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Results are strings and valid JSON, which always encode.
	return strings.TrimSuffix(text.String(), "\n")
}

// article gives a page of an article. Plain text is the body alone.
func (o output) article(p *dom.Page, found article.Article, byline catalog.Byline) (catalog.Written, error) {
	if err := o.only("an article", "markdown", "text", "json", "jsonl"); err != nil {
		return catalog.Written{}, err
	}
	switch o.Format {
	case "text":
		return o.text(article.Text(found.Body))
	case "markdown":
		return o.text(found.Markdown(p.Base))
	}
	return o.text(asJSON(struct {
		catalog.Byline
		Text     string `json:"text"`
		Markdown string `json:"markdown"`
	}{byline, article.Text(found.Body), article.Markdown(found.Body, p.Base)}))
}
