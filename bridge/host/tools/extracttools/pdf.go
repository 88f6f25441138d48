package extracttools

import (
	"context"
	"unicode/utf8"

	"gateway/bridge/extract/format/paging"
	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// pdfToExtract returns the PDF that a tab shows, or nil if it shows a web page. Only the whole text can be extracted.
func pdfToExtract(ctx context.Context, tab *session.Tab, args catalog.ExtractArgs) (view.PDF, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	if args.Kind != "article" || args.Narrowed() {
		return nil, refuseOnPDF(tab)
	}
	return tab.Reader.PDF(ctx, top)
}

// refuseOnPDF returns an error if a tab shows a PDF, for a call that needs a web page's elements.
func refuseOnPDF(tab *session.Tab) error {
	if top := tab.Current(); top == nil || !top.IsPDF() {
		return nil
	}
	return problem.New(problem.NoTarget, "the tab shows a PDF, which has text but no elements, rows or data").
		Try("observe, or extract its whole article (gw-extract article), in which a table's rows are lines")
}

// pdfArticle answers extract for a PDF.
func (e extraction) pdfArticle(ctx context.Context) (err error) {
	pdf := e.pdf
	if err := e.out.requireFormat("an article", "markdown", "text", "json", "jsonl"); err != nil {
		return err
	}
	e.result.Count = 1
	e.result.Byline = catalog.Byline{Title: tools.PDFName(e.pdfURL), URL: e.pdfURL}
	if e.args.Cursor == "" {
		e.result.Note(pdf.Notes()...)
	}
	if e.out.Format == "markdown" || e.out.Format == "text" {
		e.result.Formatted, err = e.out.pdf(ctx, pdf)
		return err
	}
	text, err := e.out.withPictures(ctx, pdf, pdf.Text())
	if err != nil {
		return err
	}
	e.result.Formatted, err = e.out.text(encodeJSON(struct {
		catalog.Byline
		Text     string `json:"text"`
		Markdown string `json:"markdown"`
	}{e.result.Byline, text, text}))
	return err
}

// pdf delivers the text of a PDF. A page of it ends early if it would have too many pictures.
func (o output) pdf(ctx context.Context, pdf view.PDF) (written catalog.Formatted, err error) {
	if o.ToFile() {
		text, err := o.withPictures(ctx, pdf, pdf.Text())
		if err != nil {
			return written, err
		}
		return o.text(text)
	}
	// Cursors count the text with its placeholders, which stays the same from call to call.
	trial := o
	trial.status = &catalog.Status{}
	budget := tools.OrDefault(o.Budget, catalog.DefaultBudget)
	for {
		trial.Budget = &budget
		written, err = trial.text(pdf.Text())
		if err != nil {
			return written, err
		}
		length := pdf.ReplyLength(written.Content)
		if budget == 0 || length == len(written.Content) {
			break
		}
		// A short rest is given whole, without a footer, so the first smaller budget may not be small enough.
		budget = min(budget-1, paging.BudgetFor(utf8.RuneCountInString(written.Content[:length])))
	}
	o.Budget = &budget
	written, err = o.text(pdf.Text())
	if err != nil {
		return written, err
	}
	written.Content, err = o.withPictures(ctx, pdf, written.Content)
	return written, err
}

// withPictures saves the pictures of a part of a PDF's text, and lists them in the reply.
func (o output) withPictures(ctx context.Context, pdf view.PDF, text string) (string, error) {
	text, err := pdf.WithPictures(ctx, text)
	o.status.Pictures = pdf.PicturesIn(text)
	return text, err
}
