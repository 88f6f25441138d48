package act

import (
	"context"
	"strings"
	"unicode/utf8"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// A code editor follows only keys, and renders only part of its text. But it answers a copy event with whatever is
// selected. So the selection is extended by keys, and the length of the copied text says how far it has come.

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
		if err := g.extendSelection(ctx, all, start); err != nil {
			return true, err
		}
		// The caret goes to the end of the selection.
		if err := g.pressKey(ctx, "ArrowRight"); err != nil {
			return true, err
		}
	}
	return true, g.extendSelection(ctx, all[start:], len(g.text))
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

// extendSelection selects rest[:goal], where rest is the editor's text from the caret onwards.
func (g *textSelection) extendSelection(ctx context.Context, rest string, goal int) error {
	shift := input.ModifiersNamed([]string{"Shift"})
	planner := selectionPlanner{text: rest, goal: goal, pageLines: assumedPageLines}
	selected := ""
	for range maxSelectionRounds {
		key, times := planner.next(len(selected))
		if err := input.PressRepeatedly(ctx, g.tab.Session, input.Named(key).With(shift), times); err != nil {
			return err
		}
		var err error
		selected, _, err = g.copySelection(ctx)
		if err != nil || selected == rest[:goal] {
			return err
		}
		if !strings.HasPrefix(rest, selected) || len(selected) == planner.previous {
			break
		}
	}
	if err := g.pressKey(ctx, "ArrowLeft"); err != nil {
		return err
	}
	return g.wrongSelectionError(selected)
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
	// wentAlongLine is set if the latest move was by single characters.
	wentAlongLine bool
}

// next returns the key to press, and how often, for a selection that ends at a byte offset.
func (p *selectionPlanner) next(at int) (key string, times int) {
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
	switch {
	case p.wentAlongLine && at < p.goal:
		return "ArrowRight", max(1, utf8.RuneCountInString(gap)>>p.turns)
	case p.wentAlongLine:
		return "ArrowLeft", max(1, utf8.RuneCountInString(gap)>>p.turns)
	case at > p.goal:
		return "ArrowUp", lines
	case lines > p.pageLines:
		p.pages = lines / p.pageLines
		return "PageDown", p.pages
	}
	return "ArrowDown", lines
}
