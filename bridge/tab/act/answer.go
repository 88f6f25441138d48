package act

import (
	"context"
	"slices"

	"gateway/bridge/tab/message"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// How a page has answered a step is judged by what it marks as an alert or an error, and by what it said when the step
// was recorded. The wording of a message alone decides nothing.

// Alert is what script/act/alerts.ts finds.
type Alert struct {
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
func (r *run) newAlerts(ctx context.Context, s *step) (came []Alert) {
	ctx, cancel := r.tab.Staying(ctx)
	defer cancel()
	if ctx.Err() != nil || s.from.alerts == nil {
		return nil
	}
	for _, reply := range s.from.alerts {
		standing, _ := page.Receive[[]Alert](ctx, reply)
		s.from.standing = append(s.from.standing, standing...)
	}
	s.from.alerts = []page.Reply{}
	doc := r.focusDoc
	if doc == nil || doc.Gone() {
		doc = r.tab.Current()
	}
	for ; doc != nil; doc = doc.Parent() {
		now, _ := page.Call[[]Alert](ctx, doc, "alerts")
		came = append(
			came,
			slices.DeleteFunc(now, func(one Alert) bool { return slices.Contains(s.from.standing, one) })...)
	}
	for _, said := range r.announcements(s) {
		if said.Alert && said.Gone() {
			came = append(came, Alert{Text: said.Text})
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
