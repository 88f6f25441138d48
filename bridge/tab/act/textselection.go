package act

import (
	"context"
	"strings"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// textSelection is the gesture of select_text. The page script selects the text, except in a code editor, which keeps a
// selection of its own (see textselection_code.go).
type textSelection struct {
	onTarget
	// field is the element that holds the text. It is the target, or the input that the target wraps.
	field *target
	text  string
}

func (r *run) resolveTextSelection(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locateField(ctx, s)
	if err != nil {
		return nil, err
	}
	field := t
	if t.Inner != 0 {
		field, err = inspect(ctx, page.Ref{Doc: t.Doc, ID: t.Inner})
		if err != nil {
			return nil, err
		}
	}
	switch {
	case field.Secret:
		// Whether a text is found would give the secret away, one guess at a time.
		return nil, problem.New(problem.NotEditable, "%s is secret, so its text cannot be searched", field).
			Try("use fill to replace all of it")
	case field.Kind != "text" && field.Kind != "rich" && field.Kind != "code" && field.Kind != "other":
		return nil, problem.New(problem.NotEditable, "%s has no text that can be selected", field).
			Try("use fill or select to set it")
	}
	s.element = field.Ref
	text := unixLines(s.text())
	r.summarize(s, "selected", "select", "%s in %s", quoted(text), field)
	return &textSelection{onTarget: onTarget{r, s, t}, field: field, text: text}, nil
}

// aim also looks for the text, so that a refusal leaves the focus and the selection alone. An editor renders only part
// of its text, and gives the rest only to input.
func (g *textSelection) aim(ctx context.Context) error {
	if err := g.aimAt(ctx, g.step, g.target, toPoint); err != nil || g.field.Kind == "code" {
		return err
	}
	_, err := g.findInPage(ctx)
	return err
}

func (g *textSelection) send(ctx context.Context) error {
	return g.sendTo(ctx, g.field.Doc, func(ctx context.Context) error {
		if g.field.Kind == "code" {
			if isEditor, err := g.selectByKeys(ctx); err != nil || isEditor {
				return err
			}
		}
		index, err := g.findInPage(ctx)
		if err != nil {
			return err
		}
		g.step.verify = g.verify
		return g.field.Doc.Do(ctx, "selectText", g.field.ID, g.text, index)
	})
}

// findInPage returns which of the text's occurrences, from 0, the step means.
func (g *textSelection) findInPage(ctx context.Context) (int, error) {
	count, err := page.Call[int](ctx, g.field.Doc, "countText", g.field.ID, g.text)
	if err != nil {
		return 0, err
	}
	return g.chooseOccurrence(count)
}

// chooseOccurrence returns which of the text's occurrences, from 0, the step means. It fails if that is uncertain.
func (g *textSelection) chooseOccurrence(count int) (int, error) {
	wanted := g.step.Occurrence
	switch {
	case count == 0:
		return 0, problem.New(problem.NoTarget, "%s does not contain %s", g.field, quoted(g.text)).
			Try("give the text exactly as it is there, in the same case")
	case wanted == nil && count > 1:
		return 0, problem.New(problem.Ambiguous, "%s contains %s %d times", g.field, quoted(g.text), count).
			Try("give more of the text, or say which occurrence, from 1")
	case wanted == nil:
		return 0, nil
	case *wanted > count:
		const format = "%s has no occurrence %d of %s, only %d"
		return 0, problem.New(problem.NoTarget, format, g.field, *wanted, quoted(g.text), count).
			Try("occurrence counts from 1")
	}
	return *wanted - 1, nil
}

// verify reads the selection back from the settled page, which may have moved it.
func (g *textSelection) verify(ctx context.Context) error {
	selected, err := page.Call[string](ctx, g.field.Doc, "selectedText", g.field.ID)
	if err != nil {
		return err
	}
	// The browser puts one or two line breaks between blocks, and applies a style's capitals.
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if selected == "" || !strings.EqualFold(withoutSpace(selected), withoutSpace(g.text)) {
		return g.wrongSelectionError(selected)
	}
	return nil
}

func (g *textSelection) wrongSelectionError(selected string) error {
	const format = "the selection in %s is %s, and not %s"
	return problem.New(problem.ValueMismatch, format, g.field, quoted(selected), quoted(g.text)).
		Try("the page controls its selection: use fill to replace the whole text")
}
