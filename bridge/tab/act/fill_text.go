package act

import (
	"context"
	"strings"
	"unicode/utf16"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// A channel is a way to get text into a field. Replies use these names.
const (
	byKeys      = "keys"
	byInsertion = "insertText"
	byPaste     = "paste"
)

// maxTypedLength is the longest text that is typed key by key. A longer text is inserted even where the page listens
// for keys, and at most its last character is typed.
const maxTypedLength = 300

// textEntry is the gesture that puts text into a text field or an editor. Pages differ in which input they accept, so
// it tries one channel after another until the field holds the text.
//
// fill_typing.go sends the text, fill_readback.go reads the field, and fill_compare.go judges what the field holds.
type textEntry struct {
	onTarget
	// field is the element that takes the text. It is the target, or the input that the target wraps.
	field    *target
	text     string
	isSecret bool
	// appending is set if the text adds to the field's text rather than replaces it.
	appending bool
	// pieces is the text divided among the boxes of a split field, such as a one-time code. It is nil for other fields.
	pieces []string

	// focused is set once the field has been focused. The next three fields date from that moment.
	focused bool
	// oldText is the text that the field had, and keptText the part of that text which was not selected.
	oldText, keptText string
	// decimalMark is that of the page's language. It becomes noDecimalMark if the field is seen to add no decimals.
	decimalMark rune
	// hasFollowed is set once a part of the text has arrived, and the rest is to follow it into another element.
	hasFollowed bool
	// inserted is the reading that came with the latest attempt, if the page script has inserted the text itself.
	inserted *fieldValue
	// value is the latest reading of the field.
	value fieldValue
}

// checkFits refuses text that cannot fit the field, before anything is touched. For a split field it also divides the
// text among the boxes.
func (e *textEntry) checkFits() error {
	field := e.field
	if field.Kind != "text" {
		return nil
	}
	if !field.Multiline && strings.Contains(e.text, "\n") {
		return problem.New(problem.ValueMismatch, "%s takes one line, and the text has a line break", field).
			Try("leave it out; to send the form, press Enter")
	}
	capacity := field.MaxLength
	// Boxes holds the size of each box. A text that fits the first box is not divided.
	if len(field.Boxes) > 0 && runeCount(e.text) > field.Boxes[0] {
		e.pieces, capacity = splitAmongBoxes(e.text, field.Boxes)
		e.appending = false
	}
	// A mask may drop the separators. maxlength counts UTF-16 code units, and is negative if there is no limit.
	needed := len(utf16.Encode([]rune(groupsOf(e.text).characters)))
	if capacity >= 0 && needed > capacity {
		const format = "%s takes at most %d characters, and the text has %d"
		return problem.New(problem.ValueMismatch, format, field, capacity, runeCount(e.text)).Try("shorten it")
	}
	return nil
}

// splitAmongBoxes divides a text, without its spaces, hyphens and slashes, among boxes of the given sizes. It also
// returns the sum of the sizes.
func splitAmongBoxes(text string, sizes []int) (pieces []string, capacity int) {
	rest := []rune(strings.NewReplacer(" ", "", "-", "", "/", "").Replace(text))
	for _, size := range sizes {
		capacity += size
		if len(rest) > 0 {
			end := min(size, len(rest))
			pieces = append(pieces, string(rest[:end]))
			rest = rest[end:]
		}
	}
	return pieces, capacity
}

// channels lists the channels to try, in order. byKeys after an earlier attempt types slowly (see sendText).
func (e *textEntry) channels() []string {
	kind := e.field.Kind
	isShort := runeCount(e.text) <= maxTypedLength
	needsKeys := kind == "text" && (e.field.HearsKeys || e.appending)
	switch {
	case e.step.DelayMs != nil:
		return []string{byKeys}
	case kind == "code" || e.isMultilineRichText():
		// Editors indent and close brackets as keys arrive, but take a paste as it is.
		return []string{byPaste, byInsertion}
	case e.pieces != nil:
		return []string{byKeys, byPaste}
	case isShort && (needsKeys || e.pace != nil):
		return []string{byKeys, byKeys, byInsertion, byPaste}
	case isShort:
		return []string{byInsertion, byKeys, byPaste}
	}
	return []string{byInsertion, byPaste}
}

func (e *textEntry) isMultilineRichText() bool {
	return e.field.Kind == "rich" && strings.Contains(e.text, "\n")
}

// aim needs no point if the text follows the focus, as keys reach a field that is covered or off screen too.
func (e *textEntry) aim(ctx context.Context) error {
	if !e.step.Given() {
		return nil
	}
	return e.onTarget.aim(ctx)
}

func (e *textEntry) send(ctx context.Context) error {
	return e.sendTo(ctx, e.field.Doc, func(ctx context.Context) error {
		if e.step.Given() {
			if err := e.pace.Glide(ctx, e.newMouse(0), e.target.point); err != nil {
				return err
			}
		}
		if err := e.tryChannels(ctx); err != nil {
			return err
		}
		e.step.verify = e.verify
		return nil
	})
}

// tryChannels tries each channel until the field has the text, or another attempt could do harm.
func (e *textEntry) tryChannels(ctx context.Context) error {
	typing := &catalog.Typing{}
	e.step.result.Typing = typing
	e.noteKeyGuard(e.field.Doc)
	for _, channel := range e.channels() {
		isRetry := len(typing.Attempted) > 0
		if isRetry {
			if isCleared, err := e.clearFailedAttempt(ctx); err != nil || !isCleared {
				return err
			}
		}
		delivered, err := e.sendText(ctx, channel, isRetry)
		if err != nil {
			return err
		}
		if !delivered {
			continue
		}
		typing.Channel = channel
		typing.Attempted = append(typing.Attempted, channel)
		e.value, err = e.readAfterAttempt(ctx)
		if err != nil {
			return err
		}
		if e.accepted(e.value) || e.value.Gone || e.retryWouldDuplicate(e.value) {
			break
		}
	}
	return nil
}

// clearFailedAttempt deletes what the last attempt has left in an editor, and reports whether that has worked. An
// editor may ignore the selection, and each further attempt would then add its text to the last.
func (e *textEntry) clearFailedAttempt(ctx context.Context) (bool, error) {
	left := e.value.Text
	if !e.field.Multiline || e.appending || left == e.oldText || collapseSpace(left) == "" {
		return true, nil
	}
	if err := e.focusAndSelect(ctx, wholeField); err != nil {
		return false, err
	}
	if err := e.pressKey(ctx, "Backspace"); err != nil {
		return false, err
	}
	if err := e.field.Doc.Do(ctx, "nextFrame"); err != nil {
		return false, err
	}
	var err error
	e.value, err = e.readField(ctx)
	// Some text may stay, such as a line number or a placeholder.
	isMostlyGone := 2*runeCount(collapseSpace(e.value.Text)) <= runeCount(collapseSpace(left))
	return isMostlyGone, err
}

// readAfterAttempt reads what an attempt has put in the field. If the page has replaced the field in the middle of the
// text, as block editors do at the first letter, it types the rest into the replacement.
func (e *textEntry) readAfterAttempt(ctx context.Context) (fieldValue, error) {
	if e.inserted != nil && e.accepted(*e.inserted) {
		return *e.inserted, nil
	}
	for {
		value, err := e.awaitText(ctx)
		if err != nil || e.accepted(value) {
			return value, err
		}
		seen, err := askGuard(ctx, e.field.Doc)
		if err != nil || !seen.Stopped {
			return value, err
		}
		nothingArrived := !seen.Landed && !e.hasFollowed && len(e.step.result.Typing.Attempted) == 1
		if nothingArrived && !e.step.Given() {
			e.step.sent = false
			return value, focusMovedError(e.field)
		}
		if value.Gone {
			return value, nil
		}
		rest, hasBeginning := e.missingSuffix(value)
		if !value.Replaced || !hasBeginning {
			return value, focusLostError(e.field)
		}
		if err := e.typeIntoReplacement(ctx, rest); err != nil {
			return value, err
		}
	}
}

// focusMovedError says that the focus left a field before any key arrived. A step without a target then starts over.
func focusMovedError(field *target) error {
	return problem.New(problem.StaleRef, "the focus keeps moving on from %s, so nothing was typed", field).
		Try("name the field")
}

func focusLostError(field *target) error {
	return problem.New(problem.NoEffect, "the page took the focus from %s, and the keys were stopped", field).
		Try("read what changed, and fill it again")
}

// missingSuffix returns the end of the text that the field still lacks, and whether the field holds the beginning.
func (e *textEntry) missingSuffix(value fieldValue) (string, bool) {
	if e.appending {
		return strings.CutPrefix(e.keptText+e.text, value.Text)
	}
	return strings.CutPrefix(e.text, value.Text)
}

// retryWouldDuplicate reports whether the field has kept or used up some of the text, which another attempt would
// repeat. A tag field, for example, turns each word into a chip and keeps only the last.
func (e *textEntry) retryWouldDuplicate(value fieldValue) bool {
	isPartlyUsedUp := value.Text != "" && strings.HasSuffix(e.text, value.Text)
	return value.Text != e.oldText && (e.appending || isPartlyUsedUp)
}

// verify reads the field again once the page has settled, because a script may have rewritten the value by then.
func (e *textEntry) verify(ctx context.Context) error {
	if e.mayBeRewrittenOnBlur() {
		if err := e.field.Doc.Do(ctx, "blur"); err != nil {
			return err
		}
		e.settle(ctx, settleBriefly)
	}
	// A split field that was complete may be submitted and cleared at once, and a code editor shows only part of its
	// text. For those, and where no script listens, an earlier success stands.
	firstReadingStands := e.pieces != nil || e.field.Kind == "code" || e.step.hasNoListeners
	if firstReadingStands && e.accepted(e.value) {
		return e.conclude(e.value)
	}
	value, err := e.readField(ctx)
	if err != nil {
		return err
	}
	return e.conclude(value)
}

// mayBeRewrittenOnBlur reports whether the field holds an amount, which pages round or reformat when the field loses
// the focus, and the next step will take the focus. That step may submit the form, so the field is read before it.
func (e *textEntry) mayBeRewrittenOnBlur() bool {
	number, isNumber := parseNumber(e.text, e.decimalMark)
	isAmount := isNumber && (!number.isWhole() || e.field.Type == "number")
	isPlainField := e.field.Kind == "text" && e.field.Role != "combobox"
	return isAmount && isPlainField && e.step.nextTakesFocus && !e.step.hasNoListeners
}

// conclude fails unless the field has accepted the text. If the page has completed the text, or a plain field shows it
// in another form, the step's summary says so, unless the text is a secret.
func (e *textEntry) conclude(value fieldValue) error {
	result := &e.step.result
	shown := value.Text + value.Completion
	result.Typing.Landed = e.accepted(value)
	result.Typing.Changed = shown != e.oldText
	result.Typing.AfterLength = runeCount(shown)
	switch {
	case !result.Typing.Landed:
		return e.notAcceptedError(value)
	case !e.isInField(value):
		result.Summary += e.convertedClause(value)
		result.Typing.Changed = true
		return nil
	case value.Gone:
		result.Summary += ", which took the text and has since gone from the page"
		return nil
	case e.isSecret:
		return nil
	case value.Completion != "":
		result.Summary += ", which the page has completed to " + quoted(shown)
	case shown != e.text && e.field.Kind == "text":
		result.Summary += ", which now holds " + quoted(shown)
	}
	result.Value = &shown
	return nil
}

// notAcceptedError returns the failure for a field that does not hold the text. It never quotes a secret.
func (e *textEntry) notAcceptedError(value fieldValue) error {
	typing := e.step.result.Typing
	switch {
	case value.Gone:
		return problem.New(problem.NoEffect, "%s went from the page before it held the text", e.field).
			Try("read what changed, and fill what has taken its place")
	case !typing.Changed:
		channels := strings.Join(typing.Attempted, ", ")
		return problem.New(problem.TypeNoEffect, "%s did not take the text by %s", e.field, channels).
			Try("it may take only certain characters, or need a click first")
	case e.isSecret:
		const format = "%s holds %d characters that are not what it was given"
		return problem.New(problem.ValueMismatch, format, e.field, typing.AfterLength).
			Try("the page limits what it takes")
	}
	return mismatchError(e.field, value.Text+value.Completion)
}
