package act

import (
	"context"
	"strings"
	"unicode/utf8"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// A code editor follows only keys, and renders only part of its text. But it answers a copy event with whatever is
// selected. So the caret and the selection are moved by keys, and the length of a copied text says how far they are.

const (
	// maxSelectionRounds limits how often a selection is measured and corrected.
	maxSelectionRounds = 60
	// assumedPageLines is more than an editor shows at once, so that the first page keys do not go too far.
	assumedPageLines = 80
)

// selectByKeys selects the text in a code editor. isEditor is false if the field does not answer copy events, and so
// leaves its selection to the browser.
func (g *textSelection) selectByKeys(ctx context.Context) (isEditor bool, err error) {
	g.noteKeyGuard(g.field.Doc)
	if err := g.field.Doc.Do(ctx, "focusForKeys", g.field.ID); err != nil {
		return true, err
	}
	if err := input.Press(ctx, g.tab.Session, input.SelectAll()); err != nil {
		return true, err
	}
	all, isEditor, err := g.copySelection(ctx)
	if err != nil {
		return true, err
	}
	// The caret goes to the start. A failure below must not leave everything selected, for the next key to replace.
	if err := g.pressKey(ctx, "ArrowLeft"); err != nil || !isEditor {
		return isEditor, err
	}
	starts := occurrencesIn(all, g.text)
	index, err := g.chooseOccurrence(len(starts))
	if err != nil {
		return true, err
	}
	start := starts[index]
	if start > 0 {
		if err := g.steer(ctx, all, start, g.moveCaret); err != nil {
			return true, err
		}
	}
	return true, g.steer(ctx, all[start:], len(g.text), g.extendSelection)
}

// occurrencesIn returns the byte offsets at which a text occurs, also where two occurrences overlap.
func occurrencesIn(all, text string) (starts []int) {
	for from := 0; ; {
		found := strings.Index(all[from:], text)
		if found < 0 {
			return starts
		}
		starts = append(starts, from+found)
		from += found + 1
	}
}

// copySelection returns the editor's selected text, and whether the editor has answered.
func (g *textSelection) copySelection(ctx context.Context) (text string, answered bool, err error) {
	if err := g.field.Doc.Do(ctx, "nextFrame"); err != nil {
		return "", false, err
	}
	copied, err := page.Call[*string](ctx, g.field.Doc, "copySelection")
	if err != nil || copied == nil {
		return "", false, err
	}
	return unixLines(*copied), true, nil
}

// editorMove presses a key several times, and returns the text that lies between the first move's start and the caret.
type editorMove func(ctx context.Context, key input.Chord, times int) (passed string, err error)

// extendSelection is the editorMove that selects what it passes.
func (g *textSelection) extendSelection(ctx context.Context, key input.Chord, times int) (string, error) {
	shift := input.ModifiersNamed([]string{"Shift"})
	if err := input.PressRepeatedly(ctx, g.tab.Session, key.With(shift), times); err != nil {
		return "", err
	}
	selected, _, err := g.copySelection(ctx)
	return selected, err
}

// moveCaret is the editorMove for a caret that began at the start of the text. It selects only to measure, because
// editors are slow to change a long selection.
func (g *textSelection) moveCaret(ctx context.Context, key input.Chord, times int) (string, error) {
	if err := input.PressRepeatedly(ctx, g.tab.Session, key, times); err != nil {
		return "", err
	}
	if err := input.Press(ctx, g.tab.Session, input.SelectToStart()); err != nil {
		return "", err
	}
	passed, _, err := g.copySelection(ctx)
	if err != nil {
		return "", err
	}
	// The caret goes back to the end of the selection.
	return passed, g.pressKey(ctx, "ArrowRight")
}

// steer repeats a move until it has passed exactly rest[:goal], where rest is the editor's text from the caret onwards.
func (g *textSelection) steer(ctx context.Context, rest string, goal int, move editorMove) error {
	planner := selectionPlanner{text: rest, goal: goal, pageLines: assumedPageLines}
	passed := ""
	for range maxSelectionRounds {
		key, times := planner.next(len(passed))
		var err error
		passed, err = move(ctx, key, times)
		if err != nil || passed == rest[:goal] {
			return err
		}
		if !strings.HasPrefix(rest, passed) || len(passed) == planner.previous {
			break
		}
	}
	if err := g.pressKey(ctx, "ArrowLeft"); err != nil {
		return err
	}
	return problem.New(problem.NoEffect, "the arrow keys do not reach %s in %s", quoted(g.text), g.field).
		Try("unfold that part, or use fill to replace the whole text")
}

// selectionPlanner chooses the keys that move the end of a selection to a goal. Wrapped lines and characters of several
// code points make a key go less far or further than planned, so it is asked again after each move.
type selectionPlanner struct {
	text string
	// goal is a byte offset in text, and previous the offset from which the latest move began.
	goal, previous int
	// pageLines is how many lines a page key is thought to cover, and pages how many the latest move has pressed.
	pageLines, pages int
	// turns counts how often a move along a line has passed the goal.
	turns int
	// wentAlongLine is set if the latest move was by words or characters.
	wentAlongLine bool
}

// next returns the key to press, and how often, for a selection that ends at a byte offset.
func (p *selectionPlanner) next(at int) (key input.Chord, times int) {
	between := func(a, b int) string { return p.text[min(a, b):max(a, b)] }
	if p.pages > 0 {
		p.pageLines = max(1, strings.Count(between(p.previous, at), "\n")/p.pages)
	}
	hasPassedGoal := (p.previous < p.goal) != (at < p.goal)
	if hasPassedGoal && p.wentAlongLine {
		p.turns++
	}
	p.previous = at
	gap := between(at, p.goal)
	lines := strings.Count(gap, "\n")
	p.pages = 0
	p.wentAlongLine = lines == 0 || p.turns > 0
	// The word that the goal is in must not be passed, and neither must the rest of the one that the caret is in.
	words := len(strings.Fields(gap)) - 2
	switch {
	case lines == 0 && at < p.goal && words > 0 && p.turns == 0:
		return input.NextWord(), words
	case p.wentAlongLine && at < p.goal:
		return input.Named("ArrowRight"), max(1, utf8.RuneCountInString(gap)>>p.turns)
	case p.wentAlongLine:
		return input.Named("ArrowLeft"), max(1, utf8.RuneCountInString(gap)>>p.turns)
	case at > p.goal:
		return input.Named("ArrowUp"), lines
	case lines > p.pageLines:
		p.pages = lines / p.pageLines
		return input.Named("PageDown"), p.pages
	}
	return input.Named("ArrowDown"), lines
}
