package act

import (
	"context"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// maxQuoted is the length at which a value or a URL is cut off in a summary or an error.
const maxQuoted = 300

// reportStep tells the observer how a step has ended, and returns the step's error as the caller is to see it.
func (r *run) reportStep(ctx context.Context, s *step, err error) error {
	if err != nil {
		err = r.explainBusy(s, err)
		r.notifyFailure(ctx, s, err)
		return err
	}
	if !r.dryRun {
		r.noteEntry(s)
		r.observer.StepDone(r.stepReport(ctx, s))
	}
	return nil
}

// reportAction adds the page's changes to the result, tells the observer that the action has ended, and returns the
// action's error. That is err, or else a failure that has only shown since the last step.
func (r *run) reportAction(ctx context.Context, last *step, result *catalog.Acted, err error) error {
	hadNoEffect := err == nil && r.verifyChange(ctx, last) != nil
	if r.acted {
		budget := max(minViewBudget, catalog.DefaultBudget-len(result.Text()))
		result.Effect, result.Delta = r.effect(ctx, budget)
	}
	if hadNoEffect {
		err = last.errIfUnchanged
		result.Steps = result.Steps[:len(result.Steps)-1]
		r.observer.StepRetracted()
		r.notifyFailure(ctx, last, err)
	}
	r.observer.ActionEnded(ActionReport{
		Succeeded:   err == nil,
		Awaited:     r.awaits,
		Effect:      result.Effect,
		LinesBefore: r.linesBefore(),
		NewLines:    r.newLines(ctx, result.Effect),
	})
	if err != nil {
		return err
	}
	if crash := r.tab.Crash(); crash != nil {
		return crash
	}
	if refused := r.activity.Summary().Refused; refused != nil {
		return refused
	}
	if r.acted {
		return busyAfterwards(ctx, "the input was sent")
	}
	return nil
}

// notifyFailure reports a failed step to the observer, unless the step has sent no input.
func (r *run) notifyFailure(ctx context.Context, s *step, err error) {
	if r.touched {
		r.observer.StepFailed(r.stepReport(ctx, s), err)
	}
}

// stepReport describes a step that has just ended, for the observer.
func (r *run) stepReport(ctx context.Context, s *step) StepReport {
	report := StepReport{
		Step:          s.Step,
		Targets:       s.byMeaning,
		IsPress:       s.action.isPress,
		TypedSecret:   s.typedSecret,
		Sent:          s.sent,
		TabID:         r.tab.ID(),
		URLBefore:     s.start.url,
		URL:           r.tab.URL(),
		Dialog:        r.tab.Dialog(),
		Downloaded:    r.happened(s, catalog.DownloadEvent),
		TabClosed:     r.tab.Closed(),
		Changed:       r.happened(s, catalog.ChangeEvent),
		FormRefused:   r.formWasRefused(s),
		SiteRefused:   r.httpRefusal(s) != "",
		SettledBefore: !s.start.unsettled,
		Settled:       len(r.pending) == 0,
		LinesBefore:   r.linesBefore(),
		ToggledTo:     func() string { return r.toggledTo(ctx, s) },
		Feedback:      func() Feedback { return r.feedback(ctx, s) },
	}
	report.Step.Action = s.result.Action
	if s.Action == "press" {
		report.Key = s.key()
		report.IsCaretKey = s.chord.MovesCaret()
	}
	for _, opened := range r.activity.Summary().Tabs[len(s.start.events.Tabs):] {
		report.OpenedTabs = append(report.OpenedTabs, opened.ID())
	}
	return report
}

// linesBefore returns a function that lists the lines of the baseline, or nil if there is no baseline.
func (r *run) linesBefore() func() []string {
	if r.before == nil {
		return nil
	}
	return r.before.texts
}

// toggledTo returns the new state of the toggle that a step has flipped without leaving the page, or "".
func (r *run) toggledTo(ctx context.Context, s *step) string {
	state := r.toggleState(ctx, s)
	if state == s.toggleBefore || r.tab.URL() != s.start.url {
		return ""
	}
	return state
}

func (r *run) feedback(ctx context.Context, s *step) Feedback {
	feedback := Feedback{Alerts: r.newAlerts(ctx, s)}
	if announcements := r.announcements(s); len(announcements) > 0 {
		feedback.Announced = true
		feedback.Announcement = announcements[len(announcements)-1].Text
	}
	return feedback
}

// quoted quotes a value for a summary or an error, so that no part of the value can pass for a mark.
func quoted(value string) string {
	return textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(value, maxQuoted)))
}

func quotedList(values []string) string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = quoted(value)
	}
	return strings.Join(list, ", ")
}
