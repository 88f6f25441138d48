package page

import (
	"context"
	"errors"
)

// HideTexts draws as dots, until reveal is called, the elements that show certain texts. choose is given the text of
// each document, and returns the parts of it to hide: a page's process must not be told of a secret that it does not
// have. The caller must hold the tab's queue, and must call reveal even after an error.
func (t *Tab) HideTexts(ctx context.Context, choose func(written string) []string) (reveal func(), _ error) {
	var hiding []*Doc
	reveal = func() {
		for _, doc := range hiding {
			doc.Start("hideTexts", []string{})
		}
	}
	for _, doc := range t.Docs() {
		written, err := Call[string](ctx, doc, "writtenText")
		if texts := choose(written); err == nil && len(texts) > 0 {
			hiding = append(hiding, doc)
			err = doc.Do(ctx, "hideTexts", texts)
		}
		if err != nil && !errors.Is(err, ErrGone) {
			return reveal, err
		}
	}
	return reveal, nil
}
