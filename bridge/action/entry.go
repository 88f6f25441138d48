package action

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"gateway/bridge/input"
	"gateway/bridge/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// The ways that text can be entered.
const (
	byKeys      = "keys"
	byInsertion = "insertText"
	byPaste     = "paste"
)

const (
	// Longer text is inserted even where the page listens for keys, and only its last character typed.
	longestTyped = 300
	// An editor may take a few frames to show what it was given.
	editorFrames = 12
)

// entry puts text into a field or an editor.
type entry struct {
	*run
	step      *step
	field     *target
	text      string
	secret    bool
	appending bool
	// pieces is the text spread over the boxes of a split field.
	pieces []string
	// before is what the field held when it was first placed in.
	before string
	placed bool
}

// plan refuses text that cannot fit, before anything is touched.
func (e *entry) plan() error {
	field := e.field
	if field.Kind != "text" {
		return nil
	}
	if !field.Multiline && strings.Contains(e.text, "\n") {
		return problem.New(problem.ValueMismatch, "%s takes one line, and the text has a line break", field).Try("leave it out; to send the form, press Enter")
	}
	sizes, room := field.Boxes, field.MaxLength
	if len(sizes) > 0 && length(e.text) > sizes[0] {
		rest := []rune(strings.NewReplacer(" ", "", "-", "", "/", "").Replace(e.text))
		room, e.appending = 0, false
		for _, size := range sizes {
			if room += size; len(rest) > 0 {
				e.pieces, rest = append(e.pieces, string(rest[:min(size, len(rest))])), rest[min(size, len(rest)):]
			}
		}
	}
	// A mask may drop the separators.
	if needed := len(utf16.Encode([]rune(skeleton(e.text)))); room >= 0 && needed > room {
		return problem.New(problem.ValueMismatch, "%s takes at most %d characters, and the text has %d", field, room, length(e.text)).Try("shorten it")
	}
	return nil
}

func (e *entry) channels() []string {
	switch {
	case e.field.Kind == "code" || e.field.Kind == "rich" && strings.Contains(e.text, "\n"):
		// Editors indent and close brackets as keys arrive, but take a paste as it is.
		return []string{byPaste, byInsertion}
	case e.pieces != nil:
		return []string{byKeys, byPaste}
	case (e.field.Kind == "text" && (e.field.HearsKeys || e.appending) || e.pace != nil) && length(e.text) <= longestTyped:
		return []string{byKeys, byKeys, byInsertion, byPaste}
	case length(e.text) <= longestTyped:
		return []string{byInsertion, byKeys, byPaste}
	}
	return []string{byInsertion, byPaste}
}

// enter tries each channel until the field has the text.
func (e *entry) enter(ctx context.Context) (err error) {
	var held *string
	typing := &catalog.Typing{}
	e.step.done.Typing = typing
	e.guarded = []*page.Doc{e.field.Doc}
	for i, channel := range e.channels() {
		sent, err := e.attempt(ctx, channel, i > 0 && len(typing.Attempted) > 0)
		if err != nil {
			return err
		}
		if !sent {
			continue
		}
		typing.Channel, typing.Attempted = channel, append(typing.Attempted, channel)
		if held, err = e.awaitText(ctx); err != nil {
			return err
		}
		if held != nil && !e.taken(*held) {
			if err := checkFocusKept(ctx, e.field); err != nil {
				return err
			}
		}
		// Text that was added to the field, or partly used up by it, would be doubled by another attempt.
		if held == nil || e.taken(*held) || *held != e.before && (e.appending || strings.HasSuffix(e.text, *held) && *held != "") {
			break
		}
	}
	e.step.verify = func(ctx context.Context) error {
		// A code that was complete may be sent and cleared at once, and an editor shows only part of its text.
		if e.pieces == nil && e.field.Kind != "code" && !e.step.unheard || held != nil && !e.taken(*held) {
			if held, err = e.held(ctx); err != nil {
				return err
			}
		}
		return e.conclude(held)
	}
	return nil
}

func checkFocusKept(ctx context.Context, field *target) error {
	seen, err := page.Call[report](ctx, field.Doc, "report", false)
	if err == nil && seen.Stopped {
		return problem.New(problem.NoEffect, "the page took the focus from %s, and the keys were stopped", field).Try("read what changed, and fill it again")
	}
	return err
}

func (e *entry) conclude(held *string) error {
	done := &e.step.done
	if held == nil {
		done.Typing.Landed = true
		done.Summary += ", which has since gone from the page"
		return nil
	}
	value := *held
	done.Typing.Landed, done.Typing.Changed, done.Typing.AfterLength = e.taken(value), value != e.before, length(value)
	switch {
	case !done.Typing.Landed && !done.Typing.Changed:
		return problem.New(problem.TypeNoEffect, "%s did not take the text by %s", e.field, strings.Join(done.Typing.Attempted, ", ")).
			Try("it may take only certain characters, or need a click first")
	case !done.Typing.Landed && e.secret:
		return problem.New(problem.ValueMismatch, "%s holds %d characters that are not what it was given", e.field, length(value)).Try("the page limits what it takes")
	case !done.Typing.Landed:
		return mismatch(e.field, value)
	case e.secret:
		return nil
	}
	if done.Value = &value; value != e.text && e.field.Kind == "text" {
		done.Summary += ", which now holds " + quoted(value)
	}
	return nil
}

func (e *entry) taken(value string) bool {
	if e.appending {
		return e.text == "" || value != e.before && strings.Contains(skeleton(value), skeleton(e.text))
	}
	return holds(e.field.Kind, e.text, value)
}

// held reads the field, or returns nil if it has gone.
func (e *entry) held(ctx context.Context) (*string, error) {
	return page.Call[*string](ctx, e.field.Doc, "heldText", e.field.ID, len(e.pieces))
}

func (e *entry) awaitText(ctx context.Context) (*string, error) {
	frames := 2
	if e.field.Kind != "text" {
		frames = editorFrames
	}
	for {
		held, err := e.held(ctx)
		if err != nil || held == nil || e.taken(*held) {
			return held, err
		}
		if frames--; frames < 0 || e.field.Kind == "code" && frames == editorFrames/2 {
			if e.field.Kind != "code" {
				return held, nil
			}
			if copied, err := e.copyAll(ctx); err != nil || copied != nil && (frames < 0 || e.taken(*copied)) {
				return copied, err
			} else if frames < 0 {
				return held, nil
			}
		}
		if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
			return nil, err
		}
	}
}

// copyAll reads a code editor's whole text.
func (e *entry) copyAll(ctx context.Context) (*string, error) {
	if err := e.key(ctx, input.SelectAll()); err != nil {
		return nil, err
	}
	copied, err := page.Call[*string](ctx, e.field.Doc, "copySelection")
	if err != nil {
		return nil, err
	}
	return copied, e.key(ctx, input.Named("ArrowRight"))
}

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
	case e.field.Kind == "text":
		caret = "all"
	}
	entered, err := page.Call[struct {
		Held    string `json:"held"`
		Unheard bool   `json:"unheard"`
	}](ctx, e.field.Doc, "enter", map[string]any{"ref": e.field.ID, "box": box, "boxes": len(e.pieces), "caret": caret, "secret": e.secret})
	if e.step.unheard = entered.Unheard && e.pace == nil; !e.placed {
		e.before, e.placed, e.step.done.Typing.BeforeLength = entered.Held, true, length(entered.Held)
	}
	if err != nil || caret != "" || !e.step.Given() && e.appending {
		return err
	}
	// An editor keeps a selection of its own, which follows keys.
	if err := e.key(ctx, input.SelectAll()); err != nil {
		return err
	}
	if e.appending {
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
	for _, r := range e.text {
		if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
			return true, err
		}
		if err := input.Type(ctx, e.tab.Session, string(r)); err != nil {
			return true, err
		}
	}
	return true, nil
}

// insert types the last character, for a page that waits for a key to look at the field.
func (e *entry) insert(ctx context.Context) error {
	last, size := utf8.DecodeLastRuneInString(e.text)
	if e.step.unheard || e.field.Kind == "code" || e.field.Type == "number" || last >= utf8.RuneSelf || !unicode.IsLetter(last) && !unicode.IsDigit(last) && last != '.' {
		size = 0
	}
	return input.InsertAndType(ctx, e.tab.Session, e.text[:len(e.text)-size], e.text[len(e.text)-size:])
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
