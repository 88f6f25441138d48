package act

import (
	"context"
	"strings"
)

// terminalEntry is the gesture that types into a terminal emulator. A terminal keeps no text to read back, so the text
// is typed exactly once. A line break becomes Enter.
type terminalEntry struct {
	onTarget
	text string
}

// aim has nothing to do: the element that takes a terminal's keys is hidden.
func (g terminalEntry) aim(context.Context) error { return nil }

func (g terminalEntry) send(ctx context.Context) error {
	g.addNote("a terminal keeps no text to check; if its screen is not in the view, take a screenshot")
	return g.sendTo(ctx, g.target.Doc, g.typeLines)
}

func (g terminalEntry) typeLines(ctx context.Context) error {
	doc := g.target.Doc
	g.noteKeyGuard(doc)
	if err := doc.Do(ctx, "enter", map[string]any{"ref": g.target.ID, "box": wholeField}); err != nil {
		return err
	}
	g.step.sent = true
	for line := range strings.Lines(g.text) {
		keys, hasBreak := strings.CutSuffix(line, "\n")
		if err := g.typeKeys(ctx, keys); err != nil {
			return err
		}
		if hasBreak {
			if err := g.pressKey(ctx, "Enter"); err != nil {
				return err
			}
		}
	}
	seen, err := askGuard(ctx, doc)
	if err == nil && seen.Stopped {
		return focusLostError(g.target)
	}
	return err
}
