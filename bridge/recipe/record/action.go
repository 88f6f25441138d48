package record

import (
	"slices"

	"gateway/bridge/match"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// maxKeyLength is the length at which a key is cut off in the title of an omission.
const maxKeyLength = 300

// ObserveAction implements act.ActionObserver. The action's steps join the recording together, when the action ends.
func (r *Recording) ObserveAction() act.StepObserver {
	return &actionRecorder{recording: r}
}

// actionRecorder turns the steps of one action into recipe steps, each with a check that a replay can use.
type actionRecorder struct {
	recording *Recording
	// steps are the action's steps so far. They are not in the recording yet.
	steps []*Step
}

// EnteredData implements act.StepObserver.
func (r *actionRecorder) EnteredData() []string {
	return r.recording.recentData(r.steps)
}

// StepDone implements act.StepObserver.
func (r *actionRecorder) StepDone(report act.StepReport) {
	if report.FormRefused {
		r.steps = append(r.steps, Omission(title(report), "the browser refused to send the form"))
		return
	}
	step := recipeStep(report)
	r.steps = append(r.steps, step)
	if step.Act.Then == nil {
		step.Act.Then = r.inferCheck(report)
	}
}

// StepFailed implements act.StepObserver. The step becomes an omission (see Omission), because its input may have
// changed the page. The exception is a press that has only left the page busy.
func (r *actionRecorder) StepFailed(report act.StepReport, err error) {
	if report.Sent && report.IsPress && problem.Is(err, problem.PageBusy) {
		// The input has arrived, and the page is still handling it, so the step is recorded after all.
		r.steps = append(r.steps, recipeStep(report))
		return
	}
	why := "it failed with " + string(problem.From(err).Code) + " after its input was sent"
	r.steps = append(r.steps, Omission(title(report), why))
}

// StepSkipped implements act.StepObserver. The step is recorded as it was given, since its target may be there in a
// replay. A step with a mark or a text is not: a mark does not last, and nothing says whether the text is a password.
func (r *actionRecorder) StepSkipped(report act.StepReport) {
	step := report.Step
	if step.MarkID == nil && step.Text == nil && step.Action != "drag" {
		r.steps = append(r.steps, recipeStep(report))
	}
}

// StepRetracted implements act.StepObserver.
func (r *actionRecorder) StepRetracted() {
	r.steps = r.steps[:max(0, len(r.steps)-1)]
}

// ActionEnded implements act.StepObserver.
func (r *actionRecorder) ActionEnded(report act.ActionReport) {
	if report.Succeeded && !report.Awaited {
		r.addReplyCheck(report)
	}
	r.recording.Add(r.steps...)
}

// title names a step by its action and target. It never includes typed text.
func title(report act.StepReport) string {
	text := report.Step.Action
	if report.Key != "" {
		text += " " + textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(report.Key, maxKeyLength)))
	}
	if len(report.Targets) > 0 && report.Targets[0].Phrase() != "" {
		text += " on " + report.Targets[0].Phrase()
	}
	return text
}

// recipeStep returns a step with its targets described by meaning and without any password. It adds no check.
func recipeStep(report act.StepReport) *Step {
	step := report.Step
	step.ToMarkID = nil
	step.ToSelector = ""
	step.ToName = ""
	step.ToX = nil
	step.ToY = nil
	step.Secret = false
	if len(report.Targets) > 0 {
		step.Target = report.Targets[0]
	}
	if step.Action == "drag" {
		step.To = &report.Targets[1]
	}
	if report.TypedSecret || step.Action == "check" || step.Action == "uncheck" {
		step.Text = nil
	}
	return &Step{
		Act:    &step,
		Secret: report.TypedSecret,
		Tab:    report.TabID,
		URL:    report.URLBefore,
		Opened: report.OpenedTabs,
	}
}

// inferCheck returns the most specific outcome of the latest step that a replay can check, or nil if there is none.
// Steps that enter or choose a value need no check, because they read the value back.
func (r *actionRecorder) inferCheck(report act.StepReport) *catalog.Then {
	path := match.PathOf(report.URL)
	switch {
	case report.Dialog != nil:
		question := dialogPhrase(report.Dialog.Message, r.EnteredData())
		return &catalog.Then{Event: catalog.DialogEvent, Says: question}
	case report.SiteRefused:
		return nil
	case report.Downloaded:
		return &catalog.Then{Event: catalog.DownloadEvent}
	case len(report.OpenedTabs) > 0:
		return &catalog.Then{Event: catalog.TabEvent}
	case path != match.PathOf(report.URLBefore) && !report.TabClosed:
		return &catalog.Then{Path: path}
	}
	if state := report.ToggledTo(); state != "" {
		return &catalog.Then{State: state}
	}
	// The effect of a caret key depends on where the caret was and on the size of the window.
	if report.IsPress && !report.IsCaretKey && report.Changed {
		return r.changeCheck(report)
	}
	return nil
}

// changeCheck returns the check for a step whose only outcome is a change to the page.
func (r *actionRecorder) changeCheck(report act.StepReport) *catalog.Then {
	feedback := report.Feedback()
	// On a page that had not settled, the announcement may belong to another step.
	isAttributable := report.Settled && report.SettledBefore && report.LinesBefore != nil
	if feedback.Announced && isAttributable {
		lines := []string{"status: " + feedback.Announcement}
		if phrase := replyPhrase(lines, report.LinesBefore, r.EnteredData()); phrase != "" {
			return &catalog.Then{Says: phrase}
		}
	}
	if slices.ContainsFunc(feedback.Alerts, func(alert act.Alert) bool { return alert.Error }) {
		// The error is part of what was recorded, and it would fail a check for a change.
		return nil
	}
	return &catalog.Then{Event: catalog.ChangeEvent, NoAlert: len(feedback.Alerts) == 0 && report.Settled}
}

// addReplyCheck makes the last step check for the words with which the page replied, such as "Order placed".
// It does nothing if an earlier step may have caused the reply.
func (r *actionRecorder) addReplyCheck(report act.ActionReport) {
	if len(r.steps) == 0 || slices.ContainsFunc(r.steps, (*Step).isOmission) {
		return
	}
	if report.NewLines == nil || len(report.Effect.Pending) > 0 {
		return
	}
	earlier := r.steps[:len(r.steps)-1]
	last := r.steps[len(r.steps)-1].Act
	hasCheck := func(step *Step) bool { return step.Act.Then != nil }
	if !canTakeReply(last.Then) || slices.ContainsFunc(earlier, hasCheck) {
		return
	}
	if phrase := replyPhrase(report.NewLines(), report.LinesBefore, r.EnteredData()); phrase != "" {
		last.Then = &catalog.Then{Path: last.Then.Path, Says: phrase}
	}
}

// canTakeReply reports whether a check is for a new path or a mere change, and has no words to look for yet.
func canTakeReply(check *catalog.Then) bool {
	if check == nil || check.Says != "" {
		return false
	}
	return check.Path != "" || check.Event == catalog.ChangeEvent
}
