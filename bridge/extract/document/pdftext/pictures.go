package pdftext

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// pictureSide is the longer side of a page's picture in pixels, which is about the most that models take.
	pictureSide = 1568
	jpegQuality = 85
	// maxStampLength is the most text that a scan may have, such as a page number or the scanner's name.
	maxStampLength = 200
	// maxScanObjects is how many objects of a page are searched for a scan.
	maxScanObjects = 500
)

// HasWords reports whether a text has a letter or a digit.
func HasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// isPicture reports whether a page shows what its text does not say: it draws something and has no words, or it has
// only a few and images cover half of it.
func isPicture(engine pdfium.Pdfium, page requests.Page, text string) (bool, error) {
	if HasWords(text) && utf8.RuneCountInString(text) > maxStampLength {
		return false, nil
	}
	objects, err := engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return false, err
	}
	if !HasWords(text) {
		return objects.Count > 0, nil
	}
	size, err := engine.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return false, err
	}
	covered := 0.0
	for i := range min(objects.Count, maxScanObjects) {
		covered += imageArea(engine, page, i)
	}
	return covered >= size.Width*size.Height/2, nil
}

// imageArea returns the area of a page's object in square points, or 0 if the object is no image or cannot be measured.
func imageArea(engine pdfium.Pdfium, page requests.Page, index int) float64 {
	object, err := engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: index})
	if err != nil {
		return 0
	}
	kind, err := engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
	if err != nil || kind.Type != enums.FPDF_PAGEOBJ_IMAGE {
		return 0
	}
	box, err := engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
	if err != nil {
		return 0
	}
	return float64(box.Right-box.Left) * float64(box.Top-box.Bottom)
}

// draw adds a JPEG picture of each of the numbered pages to Pictures.
func (t *Text) draw(engine pdfium.Pdfium, data []byte, pages []int) error {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return err
	}
	for _, number := range pages {
		drawn, err := engine.RenderPageInPixels(&requests.RenderPageInPixels{
			Page:        requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: number - 1}},
			Width:       pictureSide,
			Height:      pictureSide,
			RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
		})
		if err != nil {
			return fmt.Errorf("page %d: %w", number, err)
		}
		// JPEG has no transparency, so the page is laid on white paper.
		paper := image.NewRGBA(drawn.Result.RenderedImage.Bounds())
		draw.Draw(paper, paper.Bounds(), image.White, image.Point{}, draw.Src)
		draw.Draw(paper, paper.Bounds(), drawn.Result.RenderedImage, image.Point{}, draw.Over)
		drawn.Cleanup()
		var picture bytes.Buffer
		if err := jpeg.Encode(&picture, paper, &jpeg.Options{Quality: jpegQuality}); err != nil {
			return fmt.Errorf("page %d: %w", number, err)
		}
		t.Pictures = append(t.Pictures, picture.Bytes())
	}
	return nil
}
