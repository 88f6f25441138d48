package view

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gateway/bridge/internal/panics"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// This file makes the text of a PDF the view of the tab that shows it. The page script cannot see into the browser's
// viewer, so the units come from here instead. A cursor's pin is the index of a line.

const (
	// pdfTimeout limits the loading and parsing of a PDF, and pdfPatience how long one call waits for that.
	pdfTimeout  = 5 * time.Minute
	pdfPatience = 45 * time.Second
)

// unreadablePDFCodes are the errors that say what is wrong with a PDF, so that trying again is of no use.
var unreadablePDFCodes = []problem.Code{problem.Unreadable, problem.BadRequest, problem.NotSupported}

// PDF is the content of a PDF, in which some pages may be pictures.
type PDF interface {
	// Text has a heading for each page, and a placeholder for each picture.
	Text() string
	// Notes warns of content that may be missing.
	Notes() []string
	// ReplyLength returns the length in bytes of the start of a part of Text that has few enough pictures for a reply.
	ReplyLength(text string) int
	// WithPictures saves the pictures of a part of Text, and replaces their placeholders with their paths.
	WithPictures(ctx context.Context, text string) (string, error)
	// PicturesIn returns the pictures that a result of WithPictures names.
	PicturesIn(text string) []catalog.Picture
}

// pdfLoad is the reading of one document's PDF. Its results are set once done is closed.
type pdfLoad struct {
	doc  *page.Doc
	done chan struct{}
	pdf  PDF
	// lines holds the PDF's notes and text as script text.
	lines []string
	err   error
}

// PDF returns the PDF that a document stands for, or nil if it is any other document.
func (r *Reader) PDF(ctx context.Context, doc *page.Doc) (PDF, error) {
	if r.ReadPDF == nil || !doc.IsPDF() {
		return nil, nil
	}
	if r.pdf == nil || r.pdf.doc != doc {
		r.pdf = r.startPDFLoad(ctx, doc)
	}
	load := r.pdf
	select {
	case <-load.done:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-time.After(pdfPatience):
		return nil, problem.New(problem.Timeout, "the PDF is still being loaded").Try("observe again")
	}
	if load.err != nil {
		r.pdf = nil // The next call tries again.
	}
	return load.pdf, load.err
}

// startPDFLoad reads a PDF in the background, so that the work is not lost if the call that needs it ends first.
func (r *Reader) startPDFLoad(ctx context.Context, doc *page.Doc) *pdfLoad {
	load := &pdfLoad{doc: doc, done: make(chan struct{})}
	go func() {
		defer close(load.done)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pdfTimeout)
		defer cancel()
		load.err = panics.Catch("reading the PDF", func() (err error) {
			load.pdf, err = r.ReadPDF(ctx, doc)
			if err == nil {
				load.lines = pdfLines(load.pdf)
			}
			return err
		})
	}()
	return load
}

// pdfLines returns the lines of a PDF that are not blank, without anything that could pass for a mark.
func pdfLines(pdf PDF) (lines []string) {
	spaceForControl := func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}
	for _, line := range slices.Concat(pdf.Notes(), strings.Split(pdf.Text(), "\n")) {
		if plain := strings.TrimSpace(strings.Map(spaceForControl, line)); plain != "" {
			lines = append(lines, textfmt.EscapeMarks(plain))
		}
	}
	return lines
}

// pdfOr returns a readFunc that gives the text of start's PDF. If the file cannot be read, it gives the reason, and then
// the browser's viewer as readViewer sees it, which may have a field for a password.
func (r *Reader) pdfOr(readViewer readFunc, start cursor, size int) readFunc {
	return func(ctx context.Context, doc *page.Doc, at nesting) (docView, error) {
		if doc != start.doc || start.isInScript {
			return readViewer(ctx, doc, at)
		}
		pdf, failure := r.PDF(ctx, doc)
		if pdf != nil {
			return r.pdf.view(ctx, start, size)
		}
		isFinal := func(code problem.Code) bool { return problem.Is(failure, code) }
		if failure != nil && !slices.ContainsFunc(unreadablePDFCodes, isFinal) {
			return docView{}, failure
		}
		view, err := readViewer(ctx, doc, at)
		if failure != nil {
			reason := problem.From(failure)
			line := "no text: " + strings.Join(strings.Fields(reason.Message+"; "+reason.Hint), " ")
			view.Units = strings.TrimSuffix(textfmt.EscapeMarks(line)+unitSeparator+view.Units, unitSeparator)
			view.firstLine = -1
			view.Parts = nil
		}
		return view, err
	}
}

// view returns about size characters of the PDF from start, or all the rest if size is 0.
func (l *pdfLoad) view(ctx context.Context, start cursor, size int) (docView, error) {
	view := docView{isPDF: true}
	if len(start.pins) > 0 {
		view.firstLine = start.pins[0]
	}
	lines := l.lines[view.firstLine:]
	count := len(lines)
	if size > 0 {
		count = 0
		for length := 0; count < len(lines) && length <= size; count++ {
			length += utf8.RuneCountInString(lines[count]) + 1
		}
	}
	text := strings.Join(lines[:count], "\n")
	if size > 0 && !start.isNumeric {
		text = strings.TrimSuffix(text[:l.pdf.ReplyLength(text)], "\n")
		count = strings.Count(text, "\n") + 1
	}
	text, err := l.pdf.WithPictures(ctx, text)
	view.Partial = count < len(lines)
	if view.Partial {
		// A cursor needs a unit to point at.
		text += "\n" + lines[count]
	}
	view.Units = strings.ReplaceAll(text, "\n", unitSeparator)
	return view, err
}

// addPictures lists the pictures that a reading of a PDF names.
func (r *Reader) addPictures(reading *catalog.ViewPart, g *gatherer) {
	if g.isPDF {
		reading.PagePictures = r.pdf.pdf.PicturesIn(reading.Body)
	}
}

// hasText reports whether a form of the view has the page's text, and not only its controls.
func hasText(form string) bool { return form != "som" && form != "components" }
