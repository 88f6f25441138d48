package act

import (
	"context"
	"strings"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// A field or an editor may take a few frames to show what it was given.
const (
	fieldFrames  = 2
	editorFrames = 12
)

// reading is what script/act/entering.ts finds in the field that is being filled.
type reading struct {
	// Text is what the field holds or, if it has gone, what it held last.
	Text string `json:"text"`
	// Completion is what the page has added after the text and selected, as a suggestion.
	Completion string `json:"completion"`
	Gone       bool   `json:"gone"`
	// Replaced is set if another element has taken over the text since the keys were last guarded.
	Replaced bool `json:"replaced"`
}

func (e *entry) taken(held reading) bool {
	if e.appending {
		return holdsAddition(e.field.Kind, e.kept, e.text, held.Text, e.decimalMark)
	}
	return holds(e.field.Kind, e.text, held.Text, e.decimalMark)
}

func (e *entry) read(ctx context.Context) (reading, error) {
	return page.Call[reading](ctx, e.field.Doc, "readField", e.field.ID, len(e.pieces))
}

// awaitText reads the field until it has taken the text or has had its time.
func (e *entry) awaitText(ctx context.Context) (reading, error) {
	frames := editorFrames
	if e.field.Kind == "text" {
		frames = fieldFrames
	}
	for frame := 0; ; frame++ {
		held, err := e.read(ctx)
		isLast := frame == frames
		if err == nil && e.field.Kind == "code" && !held.Gone && !e.taken(held) && (isLast || frame == frames/2) {
			held, err = e.readByCopying(ctx, held)
		}
		if err != nil || e.taken(held) || isLast {
			return held, err
		}
		if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
			return held, err
		}
	}
}

// readByCopying reads a code editor's whole text, of which it draws only a screenful.
func (e *entry) readByCopying(ctx context.Context, drawn reading) (reading, error) {
	if err := e.key(ctx, input.SelectAll()); err != nil {
		return drawn, err
	}
	copied, err := page.Call[*string](ctx, e.field.Doc, "copySelection")
	if err != nil {
		return drawn, err
	}
	if copied != nil {
		drawn.Text = *copied
	}
	return drawn, e.key(ctx, input.Named("ArrowRight"))
}

// learnNumberFormat reads the field after the first digit of a whole number. A mask with fixed decimals shows them from
// the start, as in 0.001. If there are none, then 1.250 can only have its thousands grouped, whatever the page's language.
func (e *entry) learnNumberFormat(ctx context.Context) error {
	if e.text != strings.Map(keepDigit, e.text) {
		return nil
	}
	held, err := e.read(ctx)
	number, isNumber := parseNumber(held.Text, e.decimalMark)
	if isNumber && number.isWhole() && number.whole == e.text[:1] {
		e.decimalMark = noDecimalMark
	}
	return err
}
