package act

import (
	"context"
	"slices"
	"strings"

	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

// This file gives an effect its brief form, which is what a caller reads. The effect's other fields stay complete, for
// programs and for the observers.

// isBriefWanted reports whether a reply may leave out what is no news. A budget of 0 asks for everything.
func isBriefWanted(ctx context.Context, budget int) bool { return budget > 0 && view.HasReceipt(ctx) }

// noteEntry tells the reader what a step that has succeeded has entered into its target.
func (r *run) noteEntry(s *step) {
	if !r.touched {
		return
	}
	entry := view.Entry{Ref: s.element}
	switch s.Action {
	case "check", "uncheck":
		entry.Checked = new(s.Action == "check")
	case "fill", "type", "select":
		entry.IsSecret = s.Action != "select" && s.result.Typed == nil
		entry.Values = []string{strings.Join(s.Options, ", ")}
		if s.Text != nil {
			entry.Values = []string{*s.Text}
		}
		// A summary quotes the value that a field has rewritten.
		if value := s.result.Value; value != nil && strings.Contains(s.result.Summary, quoted(*value)) {
			entry.Values = append(entry.Values, *value)
		}
	default:
		return
	}
	r.Reader.NoteEntry(entry)
}

// endsWithTyping reports whether the last input since the baseline has entered text.
func (b *baseline) endsWithTyping() bool {
	s := b.latestStep
	if s == nil {
		return false
	}
	editsText := s.Action == "press" && (len(s.key()) == 1 || slices.Contains(editingKeys, s.key()))
	return s.Action == "fill" || s.Action == "type" || editsText
}

// editingKeys are the named keys after which a list holds suggestions or results for a field's text.
var editingKeys = []string{"Backspace", "Delete", "Enter"}

// addWholeView adds the view of a new page to an effect.
func (r *run) addWholeView(ctx context.Context, effect *catalog.Effect, budget int) (err error) {
	// A caller who opens, reloads or switches to the page that it has just read wants to read it again.
	asksAgain := r.before == nil && !r.endsSeries && r.Reader.WasLastSent(r.tab.URL())
	if asksAgain || !isBriefWanted(ctx, budget) {
		effect.View, _, err = r.Reader.Observe(ctx, view.Request{Budget: viewBudget(effect, budget)})
		return err
	}
	var brief *catalog.ViewPart
	effect.View, brief, err = r.Reader.ObserveFolded(ctx, viewBudget(effect, budget))
	if brief != nil {
		effect.Brief = new(brief.Printed())
	}
	return err
}

// addBriefChanges gives an effect that has its Changes a brief form, if that differs from them.
func (r *run) addBriefChanges(ctx context.Context, effect *catalog.Effect, changes view.Comparison, budget int) error {
	// After scrolling, whatever has come on screen is what the caller asked for.
	if r.before.screenOnly || !isBriefWanted(ctx, budget) {
		return nil
	}
	room := viewBudget(effect, budget)
	if !changes.ReplacesPage() {
		r.Reader.NoteChanged(changes.Changes, changes.After)
		changes.EndsWithTyping = r.before.endsWithTyping()
		if brief := r.Reader.Brief(ctx, changes, room); !slices.Equal(brief, effect.Changes) {
			effect.Brief = new(strings.Join(brief, "\n"))
		}
		return nil
	}
	reading, brief, err := r.Reader.ObserveFolded(ctx, room)
	if err != nil {
		return err
	}
	if brief != nil {
		reading = brief
	}
	if effect.Gate != nil {
		reading.Gate = nil
	}
	effect.Brief = new(reading.Printed())
	return nil
}

// markRepeatedErrors notes which of an effect's errors the caller has been told before, and need not read again. The
// failure of a request that was to change something is news each time.
func (r *run) markRepeatedErrors(ctx context.Context, effect *catalog.Effect, budget int) {
	if !isBriefWanted(ctx, budget) {
		return
	}
	isWrite := func(request string) bool { return !strings.HasPrefix(request, "GET ") }
	reads := slices.DeleteFunc(slices.Clone(effect.FailedRequests), isWrite)
	effect.Repeated = r.Reader.RepeatedErrors(ctx, slices.Concat(effect.PageErrors, reads))
}
