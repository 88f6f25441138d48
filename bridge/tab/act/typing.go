package act

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// This file sends an entry's text to its field.

func (e *entry) key(ctx context.Context, chord input.Chord) error {
	return input.Press(ctx, e.tab.Session, chord)
}

// place focuses the field, or one of its boxes, and selects what the text is to replace.
func (e *entry) place(ctx context.Context, box int) error {
	caret := ""
	switch {
	case e.appending && !e.step.Given():
	case e.appending && e.field.Kind != "code":
		caret = "end"
	case e.field.Kind == "text" || e.field.Role == "spinbutton":
		// In one part of a date, the key that selects all would select the whole date.
		caret = "all"
	}
	stored := ""
	if e.step.SecretName != "" {
		stored = e.text
	}
	entered, err := page.Call[struct {
		Held        string `json:"held"`
		Kept        string `json:"kept"`
		DecimalMark string `json:"decimalMark"`
		Unheard     bool   `json:"unheard"`
	}](ctx, e.field.Doc, "enter", map[string]any{
		"ref": e.field.ID, "box": box, "boxes": len(e.pieces), "caret": caret, "secret": e.secret, "stored": stored,
	})
	e.step.unheard = entered.Unheard && e.pace == nil
	if !e.placed {
		e.before = entered.Held
		e.kept = entered.Kept
		e.placed = true
		e.decimalMark, _ = utf8.DecodeRuneInString(entered.DecimalMark)
		e.step.done.Typing.BeforeLength = length(entered.Held)
	}
	if err != nil || caret != "" || !e.step.Given() && e.appending {
		return err
	}
	// An editor keeps a selection of its own, which follows keys.
	if err := e.key(ctx, input.SelectAll()); err != nil {
		return err
	}
	if e.appending {
		e.kept = e.before
		return e.key(ctx, input.Named("ArrowRight"))
	}
	return e.field.Doc.Do(ctx, "nextFrame")
}

// attempt sends the text one way, and reports whether the page was open to that. A careful attempt
// empties the field first and gives the page a frame after each key, as masks that move the caret need.
func (e *entry) attempt(ctx context.Context, channel string, careful bool) (sent bool, err error) {
	e.step.sent = false
	if e.pieces != nil && channel == byKeys {
		return true, e.typeBoxes(ctx)
	}
	box := -1
	if e.pieces != nil {
		box = 0
	}
	if err := e.place(ctx, box); err != nil {
		return false, err
	}
	if !e.appending && (e.text == "" || careful && channel == byKeys) {
		e.step.sent = e.text == ""
		if err := e.key(ctx, input.Named("Backspace")); err != nil || e.text == "" {
			return true, err
		}
	}
	e.step.sent = true
	switch {
	case channel == byPaste:
		return page.Call[bool](ctx, e.field.Doc, "paste", e.field.ID, e.text)
	case channel == byInsertion:
		return true, e.insert(ctx)
	case !careful:
		return true, e.pace.Type(ctx, e.tab.Session, e.text)
	}
	return true, e.typeCarefully(ctx)
}

func (e *entry) typeCarefully(ctx context.Context) error {
	for i, r := range []rune(e.text) {
		if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
			return err
		}
		if i == 1 {
			if err := e.learnNumberFormat(ctx); err != nil {
				return err
			}
		}
		if err := input.Type(ctx, e.tab.Session, string(r)); err != nil {
			return err
		}
	}
	return nil
}

// goOn sends the rest of the text to the element that has taken the field's place.
func (e *entry) goOn(ctx context.Context, rest string) error {
	if err := e.field.Doc.Do(ctx, "resumeEntering", e.field.ID); err != nil {
		return err
	}
	return e.pace.Type(ctx, e.tab.Session, rest)
}

// insert types the last character, for a page that waits for a key to look at the field.
func (e *entry) insert(ctx context.Context) error {
	if e.field.Kind == "rich" && strings.Contains(e.text, "\n") {
		return e.insertLines(ctx)
	}
	last, size := utf8.DecodeLastRuneInString(e.text)
	if e.step.unheard || e.field.Kind == "code" || e.field.Type == "number" || last >= utf8.RuneSelf ||
		!unicode.IsLetter(last) && !unicode.IsDigit(last) && last != '.' {
		size = 0
	}
	return input.InsertAndType(ctx, e.tab.Session, e.text[:len(e.text)-size], e.text[len(e.text)-size:])
}

// insertLines inserts several lines into an editor. After lines in one piece, the browser can leave the caret in the
// wrong place. So the caret is put at the end or, where it belongs among other text, the lines go in one by one.
func (e *entry) insertLines(ctx context.Context) error {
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

// emptyBoxes keeps a page that sends each complete code from sending a mix of the old one and the new.
func (e *entry) emptyBoxes(ctx context.Context) error {
	if err := e.place(ctx, 0); err != nil {
		return err
	}
	for box := len(e.pieces) - 1; box >= 0 && e.before != ""; box-- {
		if err := e.place(ctx, box); err != nil {
			return err
		}
		if err := e.key(ctx, input.Named("Backspace")); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) typeBoxes(ctx context.Context) error {
	if err := e.emptyBoxes(ctx); err != nil {
		return err
	}
	for box, piece := range e.pieces {
		if err := e.place(ctx, box); err != nil {
			return err
		}
		e.step.sent = box == len(e.pieces)-1
		if err := e.pace.Type(ctx, e.tab.Session, piece); err != nil {
			return err
		}
		// The page may move the focus on by itself, a moment later.
		if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
			return err
		}
	}
	return nil
}
