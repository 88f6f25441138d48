package document

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gateway/bridge/extract/document/pdftext"
)

const pdfTimeout = 2 * time.Minute

// pdfCleaner normalises PDFium's text. PDFium writes a hyphen at the end of a line as U+0002 or U+FFFE.
var pdfCleaner = strings.NewReplacer("\x02", "-", "\ufffe", "-", "\r\n", "\n", "\x00", "")

// PageHeading returns the line that begins a page in the text of a PDF.
func PageHeading(number int) string { return fmt.Sprintf("## Page %d", number) }

// PicturePlaceholder returns the line that stands for a page's picture in the text of a PDF.
func PicturePlaceholder(number int) string { return fmt.Sprintf("(page %d is a picture)", number) }

// readPDFText is ReadPDF for a caller that shows no pictures. It fails if no page has text.
func readPDFText(ctx context.Context, name string, data []byte) (*Document, error) {
	doc, err := ReadPDF(ctx, name, data)
	if err == nil && doc.IsImageOnly {
		return nil, unreadable(name, "is an image-only PDF: no page has text").
			Try("read_url and read_download give its pages as pictures")
	}
	return doc, err
}

// ReadPDF returns the text of a PDF, with a heading for each page, and a placeholder for each page that is a picture.
func ReadPDF(ctx context.Context, name string, data []byte) (*Document, error) {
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
	doc, err := pdfDocument(name, text)
	if err == nil && len(doc.PicturePages) > 0 {
		doc.pdfData = data
	}
	return doc, err
}

// DrawPages returns a JPEG picture of each of the given PicturePages.
func (d *Document) DrawPages(ctx context.Context, pages []int) ([][]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, pdfTimeout)
	defer cancel()
	drawn, err := pdftext.Draw(ctx, d.pdfData, pages)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil && drawn.Damage != "":
		return nil, damagedPDF("the file", drawn.Damage)
	}
	return drawn.Pictures, err
}

func damagedPDF(name, reason string) error {
	return unreadable(name, "is a damaged PDF: %s", reason).Try("download it again")
}

// pdfDocument joins the pages of a PDF that are not blank. It fails if there are none.
func pdfDocument(name string, text pdftext.Text) (*Document, error) {
	doc := &Document{Type: "pdf", Pages: len(text.Pages), PicturePages: text.PicturePages, IsImageOnly: true}
	var sections, blankPages []string
	for i, page := range text.Pages {
		var content []string
		if _, isPicture := slices.BinarySearch(text.PicturePages, i+1); isPicture {
			content = append(content, PicturePlaceholder(i+1))
		}
		if pdftext.HasWords(page) {
			content = append(content, strings.TrimSpace(pdfCleaner.Replace(page)))
			doc.IsImageOnly = false
		}
		if len(content) == 0 {
			blankPages = append(blankPages, fmt.Sprint(i+1))
		} else {
			sections = append(sections, PageHeading(i+1)+"\n\n"+strings.Join(content, "\n"))
		}
	}
	if len(sections) == 0 {
		if text.Repaired || len(text.Pages) == 0 {
			return nil, damagedPDF(name, "no text can be found in it")
		}
		return nil, unreadable(name, "is a PDF whose pages are all blank").Try("get the file again")
	}
	doc.Text = strings.Join(sections, "\n\n")
	if len(blankPages) > 0 {
		doc.Notes = append(doc.Notes, fmt.Sprintf("these pages are blank: %.200s", strings.Join(blankPages, ", ")))
	}
	if text.Repaired {
		doc.Notes = append(doc.Notes, "the PDF is damaged, and was repaired to be read: text may be missing")
	}
	return doc, nil
}
