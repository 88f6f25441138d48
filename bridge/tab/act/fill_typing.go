package act

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// wholeField stands in for the index of a box when the field is not split into boxes.
const wholeField = -1

// sendText sends the text by one channel: keys, insertion or paste (see fill_text.go). delivered is false for a paste
// that the page does not handle. A retry by keys first empties the field, unless appending, and gives the page an
// animation frame before each key, as masks that move the caret need.
func (e *textEntry) sendText(ctx context.Context, channel string, isRetry bool) (delivered bool, err error) {
	e.step.sent = false
	if e.pieces != nil && channel == byKeys {
		return true, e.typeIntoBoxes(ctx)
	}
	box := wholeField
	if e.pieces != nil {
		box = 0
	}
	mayInsertAtOnce := channel == byInsertion && !isRetry && e.field.Kind == "text" && e.pace == nil
	if err := e.focusAndInsert(ctx, box, mayInsertAtOnce); err != nil {
		return false, err
	}
	if e.inserted != nil {
		e.step.sent = true
		return true, nil
	}
	if !e.appending && e.text == "" {
		e.step.sent = true
		return true, e.pressKey(ctx, "Backspace")
	}
	if !e.appending && isRetry && channel == byKeys {
		if err := e.pressKey(ctx, "Backspace"); err != nil {
			return true, err
		}
	}

	e.step.sent = true
	switch {
	case channel == byPaste:
		return page.Call[bool](ctx, e.field.Doc, "paste", e.field.ID, e.text)
	case channel == byKeys && isRetry:
		return true, e.typeSlowly(ctx)
	}
	rest, err := e.typeMarker(ctx)
	switch {
	case err != nil || (rest == "" && e.text != ""):
		return true, err
	case channel == byInsertion:
		return true, e.insert(ctx, rest)
	}
	return true, e.typeKeys(ctx, rest)
}

// typeKeys types a text key by key, with the delay that the step asks for, or else at the run's pace.
func (g onTarget) typeKeys(ctx context.Context, text string) error {
	if delay := g.step.DelayMs; delay != nil {
		return input.TypeWithDelay(ctx, g.tab.Session, text, time.Duration(*delay)*time.Millisecond)
	}
	return g.pace.Type(ctx, g.tab.Session, text)
}

// focusedField is the page script's answer to "enter". See script/act/entering.ts.
type focusedField struct {
	// Held is the field's text, and Kept the part of that text which is not selected.
	Held        string `json:"held"`
	Kept        string `json:"kept"`
	DecimalMark string `json:"decimalMark"`
	// Unheard is set if no script listens to the field's events.
	Unheard bool `json:"unheard"`
	// Inserted is the field's reading, if the script has inserted the text itself.
	Inserted *fieldValue `json:"inserted"`
}

// focusAndSelect focuses the field, or one of its boxes, and raises the guard that stops keys once the focus has left
// (see send.go). It selects the text that is to be replaced, or puts the caret where text is to be added.
func (e *textEntry) focusAndSelect(ctx context.Context, box int) error {
	return e.focusAndInsert(ctx, box, false)
}

// focusAndInsert is focusAndSelect. With mayInsert, and if no script listens to the field, the same call also inserts
// the text and reads the field, which saves two round trips. It then sets e.inserted.
func (e *textEntry) focusAndInsert(ctx context.Context, box int, mayInsert bool) error {
	insertion := ""
	if mayInsert {
		insertion = e.text
	}
	caret, byKeyboard := e.caretPlacement()
	storedSecret := ""
	if e.step.SecretName != "" {
		storedSecret = e.text
	}
	field, err := page.Call[focusedField](ctx, e.field.Doc, "enter", map[string]any{
		"ref":    e.field.ID,
		"box":    box,
		"boxes":  len(e.pieces),
		"caret":  caret,
		"secret": e.isSecret,
		"stored": storedSecret,
		"again":  e.focused,
		"insert": insertion,
	})
	e.inserted = field.Inserted
	e.step.hasNoListeners = field.Unheard && e.pace == nil && e.step.DelayMs == nil
	if !e.focused {
		e.focused = true
		e.oldText = field.Held
		e.keptText = field.Kept
		e.decimalMark, _ = utf8.DecodeRuneInString(field.DecimalMark)
		e.step.result.Typing.BeforeLength = runeCount(field.Held)
	}
	if err != nil || !byKeyboard {
		return err
	}
	if err := input.Press(ctx, e.tab.Session, input.SelectAll()); err != nil {
		return err
	}
	if e.appending {
		e.keptText = e.oldText
		return e.pressKey(ctx, "ArrowRight")
	}
	return e.field.Doc.Do(ctx, "nextFrame")
}

// caretPlacement says how the page script is to set the selection: to "all" of the text, to its "end", or not at all.
// byKeyboard is set for an editor that keeps a selection of its own, which follows only keys.
func (e *textEntry) caretPlacement() (caret string, byKeyboard bool) {
	switch {
	case e.appending && !e.step.Given():
		// Typing without a target goes wherever the caret is.
		return "", false
	case e.appending && e.field.Kind != "code":
		return "end", false
	case e.field.Kind == "text" || e.field.Role == "spinbutton":
		// In one part of a date, the key that selects all would select the whole date.
		return "all", false
	}
	return "", true
}

// typeSlowly gives the page an animation frame before each key. After the first key, it checks how the field formats
// numbers.
func (e *textEntry) typeSlowly(ctx context.Context) error {
	for i, char := range []rune(e.text) {
		if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
			return err
		}
		if i == 1 {
			if err := e.learnNumberFormat(ctx); err != nil {
				return err
			}
		}
		if err := input.Type(ctx, e.tab.Session, string(char)); err != nil {
			return err
		}
	}
	return nil
}

// typeIntoReplacement types the rest of the text into the element that has taken the field's place.
func (e *textEntry) typeIntoReplacement(ctx context.Context, rest string) error {
	e.hasFollowed = true
	if err := e.field.Doc.Do(ctx, "resumeEntering", e.field.ID); err != nil {
		return err
	}
	return e.typeKeys(ctx, rest)
}

// insert enters a text in one piece. It usually types the last character instead, for a page that looks at the field
// only on a key.
func (e *textEntry) insert(ctx context.Context, text string) error {
	if e.isMultilineRichText() {
		return e.insertLines(ctx)
	}
	inserted, typed := e.splitOffLastKey(text)
	return input.InsertAndType(ctx, e.tab.Session, inserted, typed)
}

// splitOffLastKey returns the part of the text to insert, and the last character if that is to be typed. Only an ASCII
// letter, a digit or a full stop is typed, and never into a code editor, a number input, or a field that no script
// listens to.
func (e *textEntry) splitOffLastKey(text string) (inserted, typed string) {
	last, size := utf8.DecodeLastRuneInString(text)
	isPlainKey := last < utf8.RuneSelf && (unicode.IsLetter(last) || unicode.IsDigit(last) || last == '.')
	if !isPlainKey || e.step.hasNoListeners || e.field.Kind == "code" || e.field.Type == "number" {
		return text, ""
	}
	cut := len(text) - size
	return text[:cut], text[cut:]
}

// insertLines inserts several lines into a rich text editor. After lines that came in one piece, the browser can leave
// the caret in the wrong place. So the caret is then moved to the end or, if it belongs among other text, the lines go
// in one by one.
func (e *textEntry) insertLines(ctx context.Context) error {
	if !e.appending {
		if err := input.Insert(ctx, e.tab.Session, e.text); err != nil {
			return err
		}
		return e.field.Doc.Do(ctx, "moveCaretToEnd")
	}
	for line := range strings.Lines(e.text) {
		words, hasBreak := strings.CutSuffix(line, "\n")
		if words != "" {
			if err := input.Insert(ctx, e.tab.Session, words); err != nil {
				return err
			}
		}
		if hasBreak {
			if err := e.field.Doc.Do(ctx, "breakLine"); err != nil {
				return err
			}
		}
	}
	return nil
}

// typeIntoBoxes types each piece of the text into its box of a split field.
func (e *textEntry) typeIntoBoxes(ctx context.Context) error {
	if err := e.emptyBoxes(ctx); err != nil {
		return err
	}
	for box, piece := range e.pieces {
		if err := e.focusAndSelect(ctx, box); err != nil {
			return err
		}
		// Only the last piece completes the code, on which the page may move on.
		e.step.sent = box == len(e.pieces)-1
		if err := e.typeKeys(ctx, piece); err != nil {
			return err
		}
		// The page may move the focus on by itself, a moment later.
		if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
			return err
		}
	}
	return nil
}

// emptyBoxes clears a split field, last box first. A page that submits each complete code would otherwise submit
// mixtures of the old code and the new.
func (e *textEntry) emptyBoxes(ctx context.Context) error {
	if err := e.focusAndSelect(ctx, 0); err != nil || e.oldText == "" {
		return err
	}
	for box := len(e.pieces) - 1; box >= 0; box-- {
		if err := e.focusAndSelect(ctx, box); err != nil {
			return err
		}
		if err := e.pressKey(ctx, "Backspace"); err != nil {
			return err
		}
	}
	return nil
}
