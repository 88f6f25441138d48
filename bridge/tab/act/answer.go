package act

import (
	"context"
	"slices"

	"gateway/bridge/recipe/record"
	"gateway/bridge/tab/message"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// How a page has answered a step is judged by what it marks as an alert or an error, and by what it said when the step
// was recorded. The wording of a message alone decides nothing.

// alert is what script/act/alerts.ts finds.
type alert struct {
	Text  string `json:"text"`
	Error bool   `json:"error"`
}

// pressingActions are those that do not check themselves.
var pressingActions = []string{"click", "dblclick", "press", "drag", "dialog"}

// noteStanding asks which alerts there are before a step's input goes to a document. It does not wait for the answer.
func (r *run) noteStanding(s *step, doc *page.Doc) {
	if s == nil {
		return
	}
	s.from.messages = r.tab.Messages.Count()
	r.before.latest = s
	if !slices.Contains(pressingActions, s.Action) || s.from.alerts != nil {
		return
	}
	for ; doc != nil; doc = doc.Parent() {
		s.from.alerts = append(s.from.alerts, doc.Start("alerts"))
	}
}

// inheritStanding gives the answer to a dialog the alerts from before the step that raised it. The page cannot be asked now.
func (r *run) inheritStanding(s *step) {
	if r.before == nil || r.before.latest == nil {
		return
	}
	raiser := r.before.latest
	s.from.alerts = raiser.from.alerts
	s.from.standing = raiser.from.standing
	r.before.latest = s
}

// newAlerts lists the alerts and errors that have come since a step's input, also those that have gone again.
// A page that cannot be asked has none.
func (r *run) newAlerts(ctx context.Context, s *step) (came []alert) {
	ctx, cancel := r.tab.Staying(ctx)
	defer cancel()
	if ctx.Err() != nil || s.from.alerts == nil {
		return nil
	}
	for _, reply := range s.from.alerts {
		standing, _ := page.Receive[[]alert](ctx, reply)
		s.from.standing = append(s.from.standing, standing...)
	}
	s.from.alerts = []page.Reply{}
	doc := r.focusDoc
	if doc == nil || doc.Gone() {
		doc = r.tab.Current()
	}
	for ; doc != nil; doc = doc.Parent() {
		now, _ := page.Call[[]alert](ctx, doc, "alerts")
		came = append(
			came,
			slices.DeleteFunc(now, func(one alert) bool { return slices.Contains(s.from.standing, one) })...)
	}
	for _, said := range r.announcements(s) {
		if said.Alert && said.Gone() {
			came = append(came, alert{Text: said.Text})
		}
	}
	return came
}

// announcements lists what live regions have said since a step's input.
func (r *run) announcements(s *step) []message.Message {
	return slices.DeleteFunc(
		r.tab.Messages.Since(s.from.messages),
		func(said message.Message) bool { return !said.Live },
	)
}

// changeCheck is how a later run can check a step that has only changed the page.
func (r *run) changeCheck(ctx context.Context, s *step, act catalog.Step) *catalog.Then {
	alerts := r.newAlerts(ctx, s)
	said := r.announcements(s)
	if len(said) > 0 && r.before != nil && len(r.pending) == 0 && !s.from.unsettled {
		steps := append(slices.Clone(r.unfiled), &record.Step{Act: &act})
		if phrase := r.Trail.Phrase(
			[]string{"status: " + said[len(said)-1].Text},
			r.before.texts,
			steps,
		); phrase != "" {
			return &catalog.Then{Says: phrase}
		}
	}
	if slices.ContainsFunc(alerts, func(one alert) bool { return one.Error }) {
		// The error is part of what was recorded, and would fail a check for a change.
		return nil
	}
	return &catalog.Then{Event: catalog.ChangeEvent, NoAlert: len(alerts) == 0 && len(r.pending) == 0}
}

// checkAnswer fails a step whose Then has no words to look for, if the page has answered with an error or with an alert
// that was not to come. What else the page has announced goes into the step's summary.
func (r *run) checkAnswer(ctx context.Context, s *step) error {
	if s.Then.Says != "" || s.Then.Event != catalog.ChangeEvent && s.Then.State == "" && !s.Then.NoAlert {
		return nil
	}
	for _, one := range r.newAlerts(ctx, s) {
		// A panel may hold anything, so opening it is judged by its state alone.
		if s.Then.NoAlert || one.Error && s.Then.State == "" {
			return s.unmet("the page says " + quoted(one.Text))
		}
	}
	s.done.Summary += r.lastWords(s)
	return nil
}

// lastWords is a clause that quotes the latest announcement since a step's input, or "".
func (r *run) lastWords(s *step) string {
	said := r.announcements(s)
	if len(said) == 0 {
		return ""
	}
	return "; the page said " + quoted(said[len(said)-1].Text)
}
