package view

import (
	"context"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
)

// Saying is a line that has a phrase's words.
type Saying struct {
	Text string `json:"text"`
	// Renewed is set if it may have been said again since the last look, although its text is the same.
	Renewed bool `json:"renewed"`
}

// Sayings lists the lines of all frames that say a phrase. own are texts that the caller has entered.
func (r *Reader) Sayings(ctx context.Context, phrase string, own []string) (all []Saying, err error) {
	for _, doc := range r.Tab.Docs() {
		err := r.InFrame(ctx, doc.Frame, func(ctx context.Context, doc *page.Doc) error {
			lines, err := page.Read[[]Saying](ctx, doc, "linesWith", match.Clue(phrase))
			for _, line := range lines {
				if match.Says(match.Unquoted(line.Text, phrase, own), phrase) {
					all = append(all, line)
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
