package extracttools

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
	"gateway/bridge/host/tools"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

var extensionOfFormat = map[string]string{
	"markdown": ".md",
	"text":     ".txt",
	"csv":      ".csv",
	"json":     ".json",
	"jsonl":    ".jsonl",
	"xlsx":     ".xlsx",
}

// output delivers one call's data in the format that the caller has asked for: either one page of it in the reply, or
// all of it in a file.
type output struct {
	catalog.Output
	call     tools.Call
	files    *tools.Files
	redactor *redact.Redactor
	// cursor is where the page starts.
	cursor catalog.Word
	// status receives the notice that more pages follow.
	status *catalog.Status
	// tabID is set if the data comes from a tab. The next cursor then names that tab.
	tabID string
}

func (t *Tools) newOutput(call tools.Call, options catalog.Output, cursor catalog.Word, status *catalog.Status) output {
	options.Format = cmp.Or(options.Format, "markdown")
	return output{Output: options, call: call, files: t.Files, redactor: t.Redactor, cursor: cursor, status: status}
}

// file saves data as a new file in the session's output folder.
func (o output) file(data []byte) (catalog.Formatted, error) {
	saved, err := o.files.Save(o.call, "", "data", extensionOfFormat[o.Format], data)
	if err != nil {
		return catalog.Formatted{}, err
	}
	return catalog.Formatted{Format: o.Format, FilePath: saved.FilePath}, nil
}

// finish completes a page for the reply. Prose ends with its own line about further pages. Data must stay parseable, so
// that line becomes a notice.
func (o output) finish(written catalog.Formatted) catalog.Formatted {
	if written.NextCursor != "" && o.tabID != "" {
		written.NextCursor = catalog.TabCursor(o.tabID, written.NextCursor)
	}
	written.Format = o.Format
	if written.Rest != "" && !written.IsProse() {
		o.status.Note(written.Footer())
	}
	return written
}

// requireFormat returns an error unless the caller has asked for one of formats. subject names the data.
func (o output) requireFormat(subject string, formats ...string) error {
	if slices.Contains(formats, o.Format) {
		return nil
	}
	return problem.New(problem.BadRequest, "%s cannot be written as %s", subject, o.Format).
		Try("use %s", strings.Join(formats, ", "))
}

func (o output) redact(text string) string { return o.call.RedactText(o.redactor, text) }

// markLookalike matches text of a page's that an agent could mistake for a mark.
var markLookalike = regexp.MustCompile(`\[(#\d+ )`)

// text delivers text that is in the requested format already.
func (o output) text(text string) (catalog.Formatted, error) {
	if o.ToFile() {
		return o.file([]byte(text + "\n"))
	}
	// Redact before paging, because half of a secret would not be recognised.
	if strings.HasPrefix(o.Format, "json") {
		text = string(o.call.RedactJSON(o.redactor, []byte(text)))
	} else {
		text = o.redact(text)
	}
	if o.Format == "markdown" {
		text = markLookalike.ReplaceAllString(text, `[\$1`)
	}
	written, err := paging.Text(text, o.cursor, tools.OrDefault(o.Budget, catalog.DefaultBudget))
	return o.finish(written), err
}

// rows delivers a table, and returns the range of rows that it has delivered. A limit or budget of 0 means none.
func (o output) rows(
	table format.Table,
	limit, defaultBudget int,
) (written catalog.Formatted, from, to int, err error) {
	if !o.ToFile() {
		written, from, to, err = paging.Rows(table, o.Format, o.cursor, limit, tools.OrDefault(o.Budget, defaultBudget))
		return o.finish(written), from, to, err
	}
	if limit > 0 {
		table.Rows = table.Rows[:min(limit, len(table.Rows))]
	}
	if o.Format == "xlsx" {
		written, err = o.tables(table)
	} else {
		written, err = o.text(table.Write(o.Format))
	}
	return written, 0, len(table.Rows), err
}

// tables delivers several tables, each under its name.
func (o output) tables(tables ...format.Table) (catalog.Formatted, error) {
	if o.Format != "xlsx" {
		return o.text(format.WriteAll(o.Format, tables...))
	}
	// A workbook is compressed, so its cells must be redacted before it is built.
	for i := range tables {
		tables[i] = tables[i].Map(o.redact)
	}
	data, err := format.Workbook(tables...)
	if err != nil {
		return catalog.Formatted{}, err
	}
	return o.file(data)
}

// article delivers an article. The plain text format has only the body.
func (o output) article(p *dom.Page, found article.Article, byline catalog.Byline) (catalog.Formatted, error) {
	if err := o.requireFormat("an article", "markdown", "text", "json", "jsonl"); err != nil {
		return catalog.Formatted{}, err
	}
	switch o.Format {
	case "text":
		return o.text(article.Text(found.Body))
	case "markdown":
		return o.text(found.Markdown(p.Base))
	}
	return o.text(encodeJSON(struct {
		catalog.Byline
		Text     string `json:"text"`
		Markdown string `json:"markdown"`
		catalog.PageStructure
	}{byline, article.Text(found.Body), article.Markdown(found.Body, p.Base), found.PageStructure}))
}

// writeValues delivers values that only JSON can represent: as an array for the json format, and otherwise one a line.
func writeValues[T any](o output, subject string, values []T) (catalog.Formatted, error) {
	if err := o.requireFormat(subject, "markdown", "text", "json", "jsonl"); err != nil {
		return catalog.Formatted{}, err
	}
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i] = encodeJSON(value)
	}
	if o.Format == "json" {
		return o.text("[" + strings.Join(lines, ",\n") + "]")
	}
	o.Format = "jsonl"
	return o.text(strings.Join(lines, "\n"))
}

// encodeJSON returns a value as one line of JSON, without escaping HTML.
func encodeJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Results are strings and valid JSON, which always encode.
	return strings.TrimSuffix(text.String(), "\n")
}
