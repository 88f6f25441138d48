package act

import (
	"context"
	"strings"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// relay types into a terminal, once. A line break is Enter.
func (r *run) relay(ctx context.Context, s *step, t *target, text string) error {
	r.say(s, "typed into", "type into", "%s", t)
	if r.dry {
		return nil
	}
	r.notes = append(r.notes, "a terminal keeps no text to check; if its screen is not in the view, take a screenshot")
	return r.send(ctx, t.Doc, func(ctx context.Context) error {
		r.guarded = []*page.Doc{t.Doc}
		if err := t.Doc.Do(ctx, "enter", map[string]any{"ref": t.ID, "box": -1}); err != nil {
			return err
		}
		s.sent = true
		for line := range strings.Lines(text) {
			keys, ended := strings.CutSuffix(line, "\n")
			err := r.pace.Type(ctx, r.tab.Session, keys)
			if err == nil && ended {
				err = input.Press(ctx, r.tab.Session, input.Named("Enter"))
			}
			if err != nil {
				return err
			}
		}
		seen, err := page.Call[report](ctx, t.Doc, "report", false)
		if err == nil && seen.Stopped {
			return focusLost(t)
		}
		return err
	})
}
