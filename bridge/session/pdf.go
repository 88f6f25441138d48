package session

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
)

// PDFReader reads the PDF that a document of one of a session's tabs stands for.
type PDFReader func(context.Context, *Session, *page.Doc) (view.PDF, error)

// pdfReader returns the ReadPDF of the session's view readers. It is nil if the host has supplied no PDFReader.
func (s *Session) pdfReader() func(context.Context, *page.Doc) (view.PDF, error) {
	read := s.manager.readPDF
	if read == nil {
		return nil
	}
	return func(ctx context.Context, top *page.Doc) (view.PDF, error) { return read(ctx, s, top) }
}
