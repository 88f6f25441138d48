package tools

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"gateway/bridge/extract/document"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

// maxPicturesAtOnce is how many pictures are saved for a text that is not split into replies. It is well under
// maxOutputFiles, so that they do not push each other out of their folder.
const maxPicturesAtOnce = 20

// PDF implements view.PDF. It draws a page only when a reply is about to name it, since a scan may have hundreds. It is
// safe for concurrent use.
type PDF struct {
	doc  *document.Document
	call Call

	mu sync.Mutex
	// paths maps the number of each page that has been drawn to its file.
	paths map[int]string
}

// NewPDF returns a PDF that saves its pictures among a session's screenshots.
func NewPDF(s *session.Session, doc *document.Document) *PDF {
	return &PDF{doc: doc, call: Call{Session: s}, paths: map[int]string{}}
}

// ReadTabPDF reads the PDF that a document of one of the session's tabs stands for.
func ReadTabPDF(ctx context.Context, s *session.Session, top *page.Doc) (view.PDF, error) {
	data, err := top.PDFBytes(ctx, document.MaxFileMiB)
	if err != nil {
		return nil, err
	}
	doc, err := document.ReadPDF(ctx, PDFName(top.URL()), data)
	if err != nil {
		return nil, err
	}
	return NewPDF(s, doc), nil
}

// PDFName returns the file name in the URL of a PDF, or a general name if it has none.
func PDFName(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !strings.EqualFold(path.Ext(parsed.Path), ".pdf") {
		return "document.pdf"
	}
	return path.Base(parsed.Path)
}

// Text implements view.PDF.
func (p *PDF) Text() string { return p.doc.Text }

// Notes implements view.PDF.
func (p *PDF) Notes() []string { return p.doc.Notes }

// pagesIn returns the numbers of the first limit pages whose placeholders are in text.
func (p *PDF) pagesIn(text string, limit int) (pages []int) {
	for _, number := range p.doc.PicturePages {
		if len(pages) < limit && strings.Contains(text, document.PicturePlaceholder(number)) {
			pages = append(pages, number)
		}
	}
	return pages
}

// ReplyLength implements view.PDF.
func (p *PDF) ReplyLength(text string) int {
	pages := p.pagesIn(text, catalog.PicturesPerReply+1)
	if len(pages) <= catalog.PicturesPerReply {
		return len(text)
	}
	if heading := strings.LastIndex(text, document.PageHeading(pages[catalog.PicturesPerReply])+"\n"); heading > 0 {
		return heading
	}
	return len(text)
}

// WithPictures implements view.PDF.
func (p *PDF) WithPictures(ctx context.Context, text string) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	pages := p.pagesIn(text, maxPicturesAtOnce+1)
	if len(pages) > maxPicturesAtOnce {
		firstLeft := document.PicturePlaceholder(pages[maxPicturesAtOnce])
		const advice = " From here on, none is saved: start again with a budget, and follow its cursors."
		text = strings.Replace(text, firstLeft, firstLeft+advice, 1)
		pages = pages[:maxPicturesAtOnce]
	}
	if err := p.save(ctx, pages); err != nil {
		return "", err
	}
	for _, number := range pages {
		line := fmt.Sprintf("page %d is a picture: %s", number, p.paths[number])
		text = strings.Replace(text, document.PicturePlaceholder(number), line, 1)
	}
	return text, nil
}

// save draws those of the pages that have no file, or no longer have one.
func (p *PDF) save(ctx context.Context, pages []int) error {
	missing := slices.DeleteFunc(slices.Clone(pages), func(number int) bool {
		_, err := os.Stat(p.paths[number])
		return err == nil
	})
	if len(missing) == 0 {
		return nil
	}
	pictures, err := p.doc.DrawPages(ctx, missing)
	if err != nil {
		return err
	}
	for i, number := range missing {
		file, err := p.call.NewOutputPath("screenshots", "page", ".jpg")
		if err != nil {
			return err
		}
		if _, err := WriteOutput(file, pictures[i]); err != nil {
			return err
		}
		p.paths[number] = file
	}
	return nil
}

// PicturesIn implements view.PDF.
func (p *PDF) PicturesIn(text string) (pictures []catalog.Picture) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, number := range slices.Sorted(maps.Keys(p.paths)) {
		if strings.Contains(text, p.paths[number]) {
			pictures = append(pictures, catalog.Picture{Page: number, FilePath: p.paths[number]})
		}
	}
	return pictures
}
