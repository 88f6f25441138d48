package act

import (
	"context"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// These are the animation frames that a text field and an editor get to show the text that they were given.
const (
	fieldFrames  = 2
	editorFrames = 12
)

// fieldValue is the page script's reading of the field that is being filled. See script/act/entering.ts.
type fieldValue struct {
	// Text is the field's text or, if the field has gone, its last text.
	Text string `json:"text"`
	// Completion is a suggestion that the page has added after the text, and selected.
	Completion string `json:"completion"`
	// Gone is set if the field has left the page.
	Gone bool `json:"gone"`
	// Replaced is set if another element has taken over the text since the keys were last guarded.
	Replaced bool `json:"replaced"`
	// Conversion is nil if nothing has appeared around the field.
	Conversion *conversion `json:"conversion"`
}

// accepted reports whether a reading shows that the field has taken the text.
func (e *textEntry) accepted(value fieldValue) bool {
	return e.isInField(value) || e.convertedClause(value) != ""
}

// isInField reports whether the field itself holds the text.
func (e *textEntry) isInField(value fieldValue) bool {
	if e.appending {
		return holdsAddition(e.field.Kind, e.keptText, e.text, value.Text, e.decimalMark)
	}
	// An editable spin button formats its number as a text field does, and may show 3 as 03.
	if e.field.Role == "spinbutton" {
		return holds("text", e.text, value.Text, e.decimalMark)
	}
	return holds(e.field.Kind, e.text, value.Text, e.decimalMark)
}

func (e *textEntry) readField(ctx context.Context) (fieldValue, error) {
	value, err := page.Call[fieldValue](ctx, e.field.Doc, "readField", e.field.ID, len(e.pieces))
	// A field may select the end of the text itself, as one for a code does when it is full. That is no completion.
	whole := value
	whole.Text += value.Completion
	whole.Completion = ""
	if !e.accepted(value) && e.accepted(whole) {
		return whole, err
	}
	return value, err
}

// awaitText reads the field once a frame, until it has accepted the text or has had its frames.
func (e *textEntry) awaitText(ctx context.Context) (fieldValue, error) {
	lastFrame := editorFrames
	if e.field.Kind == "text" {
		lastFrame = fieldFrames
	}
	for frame := 0; ; frame++ {
		value, err := e.readField(ctx)
		// Copying sends keys, so it is tried only twice: halfway, and at the last frame.
		mayCopy := e.field.Kind == "code" && (frame == lastFrame/2 || frame == lastFrame)
		if err == nil && mayCopy && !value.Gone && !e.accepted(value) {
			value, err = e.readByCopying(ctx, value)
		}
		if err != nil || e.accepted(value) || frame == lastFrame {
			return value, err
		}
		if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
			return value, err
		}
	}
}

// readByCopying completes a reading with a code editor's whole text, of which the editor draws only a screenful. It
// selects all, copies, and ends the selection with an arrow key.
func (e *textEntry) readByCopying(ctx context.Context, value fieldValue) (fieldValue, error) {
	if err := input.Press(ctx, e.tab.Session, input.SelectAll()); err != nil {
		return value, err
	}
	copied, err := page.Call[*string](ctx, e.field.Doc, "copySelection")
	if err != nil {
		return value, err
	}
	if copied != nil {
		value.Text = *copied
	}
	return value, e.pressKey(ctx, "ArrowRight")
}

// learnNumberFormat reads the field after the first digit of a whole number has been typed. A mask with fixed decimals
// shows those from the start, as in 0.001. If there are none, a later 1.250 can only have its thousands grouped,
// whatever the page's language.
func (e *textEntry) learnNumberFormat(ctx context.Context) error {
	if !isAllDigits(e.text) {
		return nil
	}
	value, err := e.readField(ctx)
	number, isNumber := parseNumber(value.Text, e.decimalMark)
	if isNumber && number.isWhole() && number.whole == e.text[:1] {
		e.decimalMark = noDecimalMark
	}
	return err
}
