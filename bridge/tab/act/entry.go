package act

import (
	"context"
	"strings"
	"unicode/utf16"

	"gateway/bridge/tab/page"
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
	// before is what the field held when it was first placed in, and kept is the part of that which was not selected.
	before, kept string
	placed       bool
	// decimalMark is the one of the page's language, until the field shows that it has none.
	decimalMark rune
}

// plan refuses text that cannot fit, before anything is touched.
func (e *entry) plan() error {
	field := e.field
	if field.Kind != "text" {
		return nil
	}
	if !field.Multiline && strings.Contains(e.text, "\n") {
		return problem.New(problem.ValueMismatch, "%s takes one line, and the text has a line break", field).
			Try("leave it out; to send the form, press Enter")
	}
	sizes, room := field.Boxes, field.MaxLength
	if len(sizes) > 0 && length(e.text) > sizes[0] {
		rest := []rune(strings.NewReplacer(" ", "", "-", "", "/", "").Replace(e.text))
		room, e.appending = 0, false
		for _, size := range sizes {
			room += size
			if len(rest) > 0 {
				e.pieces = append(e.pieces, string(rest[:min(size, len(rest))]))
				rest = rest[min(size, len(rest)):]
			}
		}
	}
	// A mask may drop the separators.
	needed := len(utf16.Encode([]rune(groupsOf(e.text).characters)))
	if room >= 0 && needed > room {
		return problem.New(problem.ValueMismatch, "%s takes at most %d characters, and the text has %d", field, room, length(e.text)).
			Try("shorten it")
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
func (e *entry) enter(ctx context.Context) error {
	var held reading
	typing := &catalog.Typing{}
	e.step.done.Typing = typing
	e.guarded = []*page.Doc{e.field.Doc}
	for _, channel := range e.channels() {
		sent, err := e.attempt(ctx, channel, len(typing.Attempted) > 0)
		if err != nil {
			return err
		}
		if !sent {
			continue
		}
		typing.Channel = channel
		typing.Attempted = append(typing.Attempted, channel)
		held, err = e.followUp(ctx)
		if err != nil {
			return err
		}
		if e.taken(held) || held.Gone || e.wouldBeDoubled(held) {
			break
		}
	}
	e.step.verify = func(ctx context.Context) (err error) {
		// A code that was complete may be sent and cleared at once, and a code editor shows only part of its text.
		if e.isRewrittenOnLeaving() {
			if err := e.field.Doc.Do(ctx, "blur"); err != nil {
				return err
			}
			e.settle(ctx, briefly)
		}
		mayHaveChanged := e.pieces == nil && e.field.Kind != "code" && !e.step.unheard
		if mayHaveChanged || !e.taken(held) {
			held, err = e.read(ctx)
		}
		if err != nil {
			return err
		}
		return e.conclude(held)
	}
	return nil
}

// isRewrittenOnLeaving reports whether the field has a number, which pages round or reformat when it loses the focus,
// and the next step will take the focus. That step may send the form, so the field is left and read before it.
func (e *entry) isRewrittenOnLeaving() bool {
	number, isNumber := parseNumber(e.text, e.decimalMark)
	isAmount := isNumber && (!number.isWhole() || e.field.Type == "number")
	return isAmount && e.step.isLeft && !e.step.unheard && e.field.Kind == "text" && e.field.Role != "combobox"
}

// followUp reads what an attempt has put in the field. If the page has replaced the field in the middle of the text,
// as block editors do at the first letter, the rest goes to the field that has taken its place.
func (e *entry) followUp(ctx context.Context) (reading, error) {
	for {
		held, err := e.awaitText(ctx)
		if err != nil || e.taken(held) || held.Gone {
			return held, err
		}
		seen, err := page.Call[report](ctx, e.field.Doc, "report", false)
		if err != nil || !seen.Stopped {
			return held, err
		}
		rest, isBegun := e.restAfter(held)
		if !held.Replaced || !isBegun {
			return held, focusLost(e.field)
		}
		if err := e.goOn(ctx, rest); err != nil {
			return held, err
		}
	}
}

func focusLost(field *target) error {
	return problem.New(problem.NoEffect, "the page took the focus from %s, and the keys were stopped", field).
		Try("read what changed, and fill it again")
}

// restAfter returns the part of the text that the field still lacks, if it holds the beginning.
func (e *entry) restAfter(held reading) (string, bool) {
	if e.appending {
		return strings.CutPrefix(e.kept+e.text, held.Text)
	}
	return strings.CutPrefix(e.text, held.Text)
}

// wouldBeDoubled reports whether the field has kept or used up some of the text, which another attempt would repeat.
func (e *entry) wouldBeDoubled(held reading) bool {
	isPartlyUsedUp := held.Text != "" && strings.HasSuffix(e.text, held.Text)
	return held.Text != e.before && (e.appending || isPartlyUsedUp)
}

// conclude fails unless the field has taken the text, and says in what way its value differs.
func (e *entry) conclude(held reading) error {
	done := &e.step.done
	value := held.Text + held.Completion
	done.Typing.Landed, done.Typing.Changed, done.Typing.AfterLength = e.taken(held), value != e.before, length(value)
	switch {
	case !done.Typing.Landed:
		return e.refusal(held)
	case held.Gone:
		done.Summary += ", which took the text and has since gone from the page"
		return nil
	case e.secret:
		return nil
	case held.Completion != "":
		done.Summary += ", which the page has completed to " + quoted(value)
	case value != e.text && e.field.Kind == "text":
		done.Summary += ", which now holds " + quoted(value)
	}
	done.Value = &value
	return nil
}

func (e *entry) refusal(held reading) error {
	typing := e.step.done.Typing
	switch {
	case held.Gone:
		return problem.New(problem.NoEffect, "%s went from the page before it held the text", e.field).
			Try("read what changed, and fill what has taken its place")
	case !typing.Changed:
		return problem.New(problem.TypeNoEffect, "%s did not take the text by %s", e.field, strings.Join(typing.Attempted, ", ")).
			Try("it may take only certain characters, or need a click first")
	case e.secret:
		return problem.New(problem.ValueMismatch, "%s holds %d characters that are not what it was given", e.field, typing.AfterLength).
			Try("the page limits what it takes")
	}
	return mismatch(e.field, held.Text+held.Completion)
}
