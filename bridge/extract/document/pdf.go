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

const pdfLimit = 2 * time.Minute

// PDFium writes a hyphen at a line's end as one of the first two.
var pdfSigns = strings.NewReplacer("\x02", "-", "\ufffe", "-", "\r\n", "\n", "\x00", "")

func readPDF(ctx context.Context, name string, data []byte) (*Document, error) {
	limited, cancel := context.WithTimeout(ctx, pdfLimit)
	defer cancel()
	text, err := pdftext.Read(limited, data)
	damaged := func(how string) error { return unreadable(name, "is a damaged PDF: %s", how).Try("download it again") }
	switch {
	case limited.Err() != nil:
		return nil, unreadable(name, "is a PDF that could not be read in time").Try("it may be damaged, or too long")
	case err != nil:
		return nil, err
	case text.Encrypted:
		return nil, unreadable(
			name,
			"is an encrypted PDF",
		).Try("open it with its password, and save a copy without one")
	case (text.Repaired || text.Damage != "") && !bytes.Contains(data[max(0, len(data)-1024):], []byte("%%EOF")):
		return nil, damaged("its end is missing")
	case text.Damage != "":
		return nil, damaged(text.Damage)
	}
	read := &Document{Type: "pdf", Pages: len(text.Pages)}
	var parts, blank []string
	for i, page := range text.Pages {
		if strings.ContainsFunc(page, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			parts = append(parts, fmt.Sprintf("## Page %d\n\n%s", i+1, strings.TrimSpace(pdfSigns.Replace(page))))
		} else {
			blank = append(blank, fmt.Sprint(i+1))
		}
	}
	switch {
	case len(parts) == 0 && (text.Repaired || read.Pages == 0):
		return nil, damaged("no text can be found in it")
	case len(parts) == 0:
		return nil, unreadable(
			name,
			"is an image-only PDF: no page has text",
		).Try("it needs OCR; or open it in the browser and take a screenshot")
	case len(blank) > 0:
		read.Notes = append(
			read.Notes,
			fmt.Sprintf("these pages have no text, and may be images: %.200s", strings.Join(blank, ", ")),
		)
	}
	read.Text = strings.Join(parts, "\n\n")
	if text.Repaired {
		read.Notes = append(read.Notes, "the PDF is damaged, and was repaired to be read: text may be missing")
	}
	return read, nil
}
