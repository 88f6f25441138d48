package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/ledongthuc/pdf"
	"golang.org/x/text/unicode/norm"
)

// readPDF does not wait for the library past ctx, since a damaged file can keep that busy.
func readPDF(ctx context.Context, name string, data []byte) (*Document, error) {
	var read *Document
	done := make(chan error, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				done <- unreadable(name, "is a damaged PDF: %.100v", fault).Try("download it again")
			}
		}()
		var err error
		read, err = readPages(ctx, name, data[bytes.Index(data, []byte("%PDF-")):])
		done <- err
	}()
	select {
	case err := <-done:
		return read, err
	case <-ctx.Done():
		return nil, unreadable(name, "is a PDF that could not be read in time").Try("it may be damaged, or too long")
	}
}

func readPages(ctx context.Context, name string, data []byte) (*Document, error) {
	// The library knows only version 1's header, and wants nothing after the end.
	data = bytes.Clone(data)
	if bytes.HasPrefix(data, []byte("%PDF-2.")) {
		copy(data, "%PDF-1.7")
	}
	if end := bytes.LastIndex(data, []byte("%%EOF")); end > 0 {
		data = data[:end+len("%%EOF")]
	}
	file, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if errors.Is(err, pdf.ErrInvalidPassword) || err != nil && strings.Contains(err.Error(), "encrypt") {
		return nil, unreadable(name, "is an encrypted PDF").Try("open it with its password, and save a copy without one")
	} else if err != nil {
		return nil, unreadable(name, "is a damaged PDF: %v", err).Try("download it again")
	}
	read := &Document{Type: "pdf", Pages: file.NumPage()}
	var parts, blank []string
	for number := 1; number <= read.Pages && ctx.Err() == nil; number++ {
		page := file.Page(number)
		if page.V.IsNull() {
			return nil, unreadable(name, "is a damaged PDF: page %d is missing", number).Try("download it again")
		}
		if text := layOut(page.Content().Text); strings.ContainsFunc(text, isWordRune) {
			parts = append(parts, fmt.Sprintf("## Page %d\n\n%s", number, text))
		} else {
			blank = append(blank, fmt.Sprint(number))
		}
	}
	switch {
	case read.Pages == 0:
		return nil, unreadable(name, "is a damaged PDF: it has no pages").Try("download it again")
	case len(parts) == 0:
		return nil, unreadable(name, "is an image-only PDF: none of its %d pages has text", read.Pages).Try("it needs OCR; or open it in the browser and take a screenshot")
	case len(blank) > 0:
		read.Notes = append(read.Notes, fmt.Sprintf("these pages have no text, and may be images: %.200s", strings.Join(blank, ", ")))
	}
	read.Text = strings.Join(parts, "\n\n")
	return read, context.Cause(ctx)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// layOut joins glyphs in the order in which they are drawn, with the breaks and spaces that their places imply.
func layOut(glyphs []pdf.Text) string {
	var out strings.Builder
	var last pdf.Text
	for _, glyph := range glyphs {
		if glyph.S == "\n" || glyph.S == "" {
			continue
		}
		size := max(math.Abs(glyph.FontSize), 1)
		// The library knows no widths for some fonts, whose glyphs then all stand where their run begins.
		width := last.W
		if width == 0 {
			width = size * 1.1
		}
		switch drop := math.Abs(last.Y - glyph.Y); {
		case out.Len() == 0:
		case drop > size*1.9:
			out.WriteString("\n\n")
		case drop > size*0.6:
			out.WriteString("\n")
		case glyph.X-last.X-width > size*0.15 && last.S != " " && glyph.S != " ":
			out.WriteString(" ")
		}
		// Ligatures become their letters.
		if r := []rune(glyph.S)[0]; r >= 'ﬀ' && r <= 'ﬆ' {
			glyph.S = norm.NFKC.String(glyph.S)
		}
		out.WriteString(glyph.S)
		last = glyph
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || unicode.IsControl(r) && r != '\n' {
			return -1
		}
		return r
	}, out.String()))
}
