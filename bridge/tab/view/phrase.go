package view

import (
	"context"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
)

// PhraseLine is a line of the page that contains a phrase.
type PhraseLine struct {
	Text string `json:"text"`
	// Renewed is true if the page may have written the line again since the previous search, even with the same text.
	Renewed bool `json:"renewed"`
}

// LinesWithPhrase returns the lines of all frames that contain a phrase. entered holds the texts that the caller has
// typed into the page. They are left out of a line before it is matched, so that the "No" of a typed "No Frills Ltd" is
// not read as negating the phrase.
func (r *Reader) LinesWithPhrase(ctx context.Context, phrase string, entered []string) ([]PhraseLine, error) {
	var found []PhraseLine
	search := func(ctx context.Context, doc *page.Doc) error {
		lines, err := page.Read[[]PhraseLine](ctx, doc, "linesWith", match.SearchWord(phrase))
		for _, line := range lines {
			if match.MessageMatches(match.WithoutEchoedInput(line.Text, phrase, entered), phrase) {
				found = append(found, line)
			}
		}
		return err
	}
	if top := r.Tab.Current(); top != nil && top.IsPDF() {
		return r.pdfLinesWithPhrase(ctx, top, phrase)
	}
	for _, doc := range r.Tab.Docs() {
		if err := r.InFrame(ctx, doc.Frame, search); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (r *Reader) pdfLinesWithPhrase(ctx context.Context, top *page.Doc, phrase string) (found []PhraseLine, err error) {
	pdf, err := r.PDF(ctx, top)
	if pdf == nil {
		return nil, err
	}
	for _, line := range r.pdf.lines {
		if match.MessageMatches(line, phrase) {
			found = append(found, PhraseLine{Text: line})
		}
	}
	return found, nil
}
