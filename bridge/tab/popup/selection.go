package popup

import (
	"context"

	"gateway/bridge/tab/page"
)

// SelectedText returns the text that is selected in a tab's focused frame, or "" if there is none. The text of a secret
// field is never returned.
func SelectedText(ctx context.Context, tab *page.Tab) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	top, err := tab.Top(ctx)
	if err != nil {
		return "", err
	}
	return selectedIn(ctx, top)
}

// selectedIn returns the text that is selected in a document, or in the frame below it that has the focus.
func selectedIn(ctx context.Context, doc *page.Doc) (string, error) {
	text, err := page.Receive[*string](ctx, doc.StartUnqueued("selectedText"))
	if err != nil {
		return "", err
	}
	if text != nil {
		return *text, nil
	}
	for _, child := range doc.Tab.Docs() {
		if child.Parent() != doc {
			continue
		}
		// A frame that has gone is passed over.
		if text, _ := selectedIn(ctx, child); text != "" {
			return text, nil
		}
	}
	return "", nil
}
