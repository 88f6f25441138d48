package act

import (
	"context"
	"slices"

	"gateway/bridge/tab/message"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// A page's response to a press is judged by what the page marks as an alert or an error, and by what it said when the
// step was recorded. The wording of a message alone decides nothing. A step's Then is the outcome that a recipe expects
// of that step.

// Alert is a message that the page marks as an alert or an error. script/act/alerts.ts finds them.
type Alert struct {
	Text string `json:"text"`
	// Error is set if the page marks the message as an error.
	Error bool `json:"error"`
}

// askForAlerts notes the tab's latest message before a step's input. For a press (see action.isPress), it also asks a
// document and its ancestors, once, which alerts they have. It does not wait for the answers, which few steps need. The
// step is nil for input that belongs to no step.
func (r *run) askForAlerts(s *step, doc *page.Doc) {
	if s == nil {
		return
	}
	s.start.lastMessage = r.tab.Messages.Count()
	r.before.latestStep = s
	if !s.action.isPress || s.start.alertReplies != nil {
		return
	}
	for ; doc != nil; doc = doc.Parent() {
		s.start.alertReplies = append(s.start.alertReplies, doc.Start("alerts"))
	}
}

// inheritAlerts gives a step that answers a dialog the alerts from before the step that raised the dialog. The page
// cannot be asked while the dialog is open.
func (r *run) inheritAlerts(s *step) {
	if r.before == nil || r.before.latestStep == nil {
		return
	}
	raiser := r.before.latestStep
	s.start.alertReplies = raiser.start.alertReplies
	s.start.alerts = raiser.start.alerts
	r.before.latestStep = s
}

// newAlerts lists the alerts that have appeared since a step's input, including those that have gone again.
// A page that cannot be asked has none.
func (r *run) newAlerts(ctx context.Context, s *step) []Alert {
	ctx, cancel := r.tab.UntilNavigation(ctx)
	defer cancel()
	if ctx.Err() != nil || s.start.alertReplies == nil {
		return nil
	}
	for _, reply := range s.start.alertReplies {
		old, _ := page.Receive[[]Alert](ctx, reply)
		s.start.alerts = append(s.start.alerts, old...)
	}
	// The replies are used up. The slice stays non-nil, because the page has been asked.
	s.start.alertReplies = []page.Reply{}

	doc := r.inputDoc
	if doc == nil || doc.Gone() {
		doc = r.tab.Current()
	}
	var alerts []Alert
	for ; doc != nil; doc = doc.Parent() {
		current, _ := page.Call[[]Alert](ctx, doc, "alerts")
		for _, alert := range current {
			if !slices.Contains(s.start.alerts, alert) {
				alerts = append(alerts, alert)
			}
		}
	}
	for _, announcement := range r.announcements(s) {
		if announcement.Alert && announcement.Gone() {
			alerts = append(alerts, Alert{Text: announcement.Text})
		}
	}
	return alerts
}

// announcements lists what the page's live regions have said since a step's input.
func (r *run) announcements(s *step) []message.Message {
	messages := r.tab.Messages.Since(s.start.lastMessage)
	return slices.DeleteFunc(messages, func(m message.Message) bool { return !m.Live })
}

// announcementClause quotes the latest announcement since a step's input, for the end of a sentence, or returns "".
func (r *run) announcementClause(s *step) string {
	announcements := r.announcements(s)
	if len(announcements) == 0 {
		return ""
	}
	return "; the page said " + quoted(announcements[len(announcements)-1].Text)
}

// verifyNoAlert fails a step whose Then is too weak to prove success, if the page has responded with an alert that the
// Then forbids. Any other announcement goes into the step's summary.
func (r *run) verifyNoAlert(ctx context.Context, s *step) error {
	if !dependsOnAlerts(*s.Then) {
		return nil
	}
	for _, alert := range r.newAlerts(ctx, s) {
		if forbids(*s.Then, alert) {
			return s.unmet("the page says " + quoted(alert.Text))
		}
	}
	s.result.Summary += r.announcementClause(s)
	return nil
}

// dependsOnAlerts reports whether new alerts bear on a Then. Words to look for are evidence enough by themselves.
func dependsOnAlerts(then catalog.Then) bool {
	return then.Says == "" && (then.Event == catalog.ChangeEvent || then.State != "" || then.NoAlert)
}

// forbids reports whether a new alert fails a Then. With NoAlert, every alert does. Otherwise only an error does, and
// not if the Then names a toggle's state: the panel that the toggle opens may hold anything, errors too.
func forbids(then catalog.Then, alert Alert) bool {
	return then.NoAlert || (alert.Error && then.State == "")
}
