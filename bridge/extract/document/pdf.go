package document

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"gateway/bridge/extract/document/pdftext"
)

const pdfTimeout = 2 * time.Minute

// pdfCleaner normalises PDFium's text. PDFium writes a hyphen at the end of a line as U+0002 or U+FFFE.
var pdfCleaner = strings.NewReplacer("\x02", "-", "\ufffe", "-", "\r\n", "\n", "\x00", "")

// readPDF returns the text of a PDF, with a heading for each page.
func readPDF(ctx context.Context, name string, data []byte) (*Document, error) {
	ctx, cancel := context.WithTimeout(ctx, pdfTimeout)
	defer cancel()
	text, err := pdftext.Read(ctx, data)
	// A complete PDF has %%EOF within its last 1024 bytes.
	hasEndMarker := bytes.Contains(data[max(0, len(data)-1024):], []byte("%%EOF"))
	switch {
	case ctx.Err() != nil:
		return nil, unreadable(name, "is a PDF that could not be read in time").Try("it may be damaged, or too long")
	case err != nil:
		return nil, err
	case text.Encrypted:
		return nil, unreadable(name, "is an encrypted PDF").
			Try("open it with its password, and save a copy without one")
	case (text.Repaired || text.Damage != "") && !hasEndMarker:
		return nil, damagedPDF(name, "its end is missing")
	case text.Damage != "":
		return nil, damagedPDF(name, text.Damage)
	}
	return pdfDocument(name, text)
}

func damagedPDF(name, reason string) error {
	return unreadable(name, "is a damaged PDF: %s", reason).Try("download it again")
}

// pdfDocument joins the pages of a PDF. It fails if no page has text.
func pdfDocument(name string, text pdftext.Text) (*Document, error) {
	isAlphanumeric := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var sections, blankPages []string
	for i, page := range text.Pages {
		if strings.ContainsFunc(page, isAlphanumeric) {
			content := strings.TrimSpace(pdfCleaner.Replace(page))
			sections = append(sections, fmt.Sprintf("## Page %d\n\n%s", i+1, content))
		} else {
			blankPages = append(blankPages, fmt.Sprint(i+1))
		}
	}
	if len(sections) == 0 {
		if text.Repaired || len(text.Pages) == 0 {
			return nil, damagedPDF(name, "no text can be found in it")
		}
		return nil, unreadable(name, "is an image-only PDF: no page has text").
			Try("it needs OCR; or open it in the browser and take a screenshot")
	}
	doc := &Document{Type: "pdf", Pages: len(text.Pages), Text: strings.Join(sections, "\n\n")}
	if len(blankPages) > 0 {
		note := fmt.Sprintf("these pages have no text, and may be images: %.200s", strings.Join(blankPages, ", "))
		doc.Notes = append(doc.Notes, note)
	}
	if text.Repaired {
		doc.Notes = append(doc.Notes, "the PDF is damaged, and was repaired to be read: text may be missing")
	}
	return doc, nil
}
