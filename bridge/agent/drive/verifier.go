package drive

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"gateway/bridge/match"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// step is a move that has been made, with the page states before and after it.
type step struct {
	Move
	before, after *PageState
	acted         *catalog.Acted
}

// transientMessages returns the messages that appeared and disappeared during the step, such as toasts.
func (s step) transientMessages() []string {
	var texts []string
	for _, message := range s.acted.Messages {
		if !message.Earlier {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

// verdict is the verifier's judgement of a step or of the whole drive.
type verdict struct {
	// evidence describes what shows success, or is "".
	evidence string
	// doubt describes why success is not certain, or is "".
	doubt string
	// refusal describes the page's sign of failure, or is "".
	refusal string
	// messages are what the page has said since the step that is being judged.
	messages []string
}

func (v verdict) confirmed() bool { return v.evidence != "" && v.doubt == "" && v.refusal == "" }

// quoteMessages returns the page's messages as a suffix for a Stop's message, or "" if there are none.
func (v verdict) quoteMessages() string {
	const maxQuoted = 3
	if len(v.messages) == 0 {
		return ""
	}
	return "; the page says " + quote(strings.Join(v.messages[:min(len(v.messages), maxQuoted)], " "))
}

// stop returns the outcome of a drive that ends with this verdict.
func (v verdict) stop() *Stop {
	messages := v.quoteMessages()
	switch {
	case v.refusal != "":
		return newStop(catalog.DriveFailed, "%s%s", v.refusal, messages)
	case v.confirmed():
		return newStop(catalog.DriveDone, "%s%s", v.evidence, messages)
	}
	doubt := cmp.Or(v.doubt, "no step has shown that the goal is reached")
	return newStop(catalog.Unconfirmed, "%s%s", doubt, cmp.Or(messages, "; the page has said nothing new"))
}

// verifier follows a drive's steps, whichever planner chose them, and judges whether each one had its effect.
type verifier struct {
	// attempt is the latest click or key press (see attempt.go). It is nil once another kind of step has followed,
	// apart from an answer to the attempt's own dialog.
	attempt *attempt
	// messages are what the page has said since that attempt, including messages that have since disappeared.
	messages []string
	// entered are the steps that have set a field or a checkbox since the last attempt.
	entered []step
	// unconfirmed are the earlier attempts that showed no effect.
	unconfirmed []unconfirmedAttempt
	// evidence describes the success of the latest step whose judgement is final, or is "".
	evidence string
}

// unconfirmedAttempt is the move of an attempt that showed no effect, and the final verdict on it.
type unconfirmedAttempt struct {
	verdict
	move Move
}

// add records a step.
func (v *verifier) add(s step) {
	if v.confirms(s.Move, s.before) {
		v.attempt.confirmations = append(v.attempt.confirmations, s)
		v.messages = nil
		if s.before.Dialog != nil && s.before.Dialog.Type == "alert" {
			v.messages = []string{s.before.Dialog.Message}
		}
		return
	}
	v.closeAttempt(s)
	switch {
	case s.Probe:
		// A probe needs no evidence.
	case slices.Contains([]string{"fill", "select", "check", "uncheck"}, s.Action):
		v.entered = append(slices.DeleteFunc(v.entered, s.overrides), s)
	case s.Action == "click" || s.Action == "dblclick" || s.Action == "press":
		v.attempt = &attempt{step: s, entered: v.entered}
		v.entered = nil
		// A retry on the same control replaces the earlier attempt.
		isRetried := func(earlier unconfirmedAttempt) bool { return !s.Repeats && earlier.move.String() == s.String() }
		v.unconfirmed = slices.DeleteFunc(v.unconfirmed, isRetried)
	case s.Action == "dialog":
		v.evidence = "the dialog has been answered"
	case s.Action == "hover":
		v.evidence = describe(s.On) + " has the pointer"
	case s.Action == "focus":
		v.evidence = describe(s.On) + " has the focus"
	case s.Action == "scroll" && s.Literal:
		v.evidence = "it has scrolled as far as was asked or possible"
	}
}

// overrides reports whether a step replaces an earlier one, by setting the same field. A radio button also replaces
// another of its group, unless the goal asked for both.
func (s step) overrides(earlier step) bool {
	if s.On.Role == "radio" && earlier.On.Role == "radio" {
		now := s.after.counterpart(earlier.On)
		return !s.Literal && now != nil && !now.Is("checked")
	}
	return s.On.ID == earlier.On.ID
}

// confirms reports whether a move answers a dialog that the latest attempt opened. The closing of that dialog is not
// evidence of anything, so the answer is judged as part of the attempt.
func (v *verifier) confirms(move Move, now *PageState) bool {
	if v.attempt == nil || move.Probe {
		return false
	}
	if move.Action == "dialog" {
		return true
	}
	isDialogButton := move.Action == "click" && move.On.Role == "button" && inDialog(move.On)
	return isDialogButton && slices.Contains(now.newControls(v.attempt.before), move.On)
}

// closeAttempt makes the final judgement on the latest attempt, from the page as it was just before the next step.
func (v *verifier) closeAttempt(next step) {
	if v.attempt == nil {
		return
	}
	result := v.judgeAttempt(next.before)
	if result.confirmed() {
		v.evidence = result.evidence
	} else if !v.ledTo(next.Move, next.before) {
		// The drive has gone on, so a refusal now counts only as a doubt.
		result.doubt = cmp.Or(result.refusal, result.doubt)
		result.refusal = ""
		v.unconfirmed = append(v.unconfirmed, unconfirmedAttempt{result, v.attempt.Move})
	}
	v.attempt = nil
	v.messages = nil
}

// ledTo reports whether the latest attempt revealed the target of the next move without any sign of trouble, as opening
// a menu or a wizard's next page does. Such an attempt needs no other evidence.
func (v *verifier) ledTo(next Move, now *PageState) bool {
	a := v.attempt
	isNew := next.On != nil && slices.Contains(now.newControls(a.before), next.On)
	return isNew && !a.raisedAlert(now) && a.refusal(now) == "" && a.failedRequest() == ""
}

// collectMessages adds to v.messages what the page has said since the latest attempt.
func (v *verifier) collectMessages(now *PageState) {
	var messages []string
	for _, s := range v.attempt.steps() {
		messages = append(messages, s.transientMessages()...)
	}
	for _, text := range slices.Backward(append(messages, now.messagesSince(v.attempt.before)...)) {
		// Digits are ignored, so that a clock or a countdown counts only once.
		isRepeat := func(earlier string) bool { return withoutDigits(earlier) == withoutDigits(text) }
		if !slices.ContainsFunc(v.messages, isRepeat) {
			v.messages = slices.Insert(v.messages, 0, text)
		}
	}
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// judgeAttempt returns the verdict on the latest attempt, which must exist.
func (v *verifier) judgeAttempt(now *PageState) verdict {
	a := v.attempt
	v.collectMessages(now)
	result := verdict{evidence: a.evidence(now), refusal: a.refusal(now), messages: v.messages}
	request := a.failedRequest()
	switch {
	case request != "" && result.evidence == "":
		result.refusal = cmp.Or(result.refusal, "a request has failed: "+textfmt.EscapeMarks(request))
	case request != "":
		result.doubt = result.evidence + ", but a request has failed: " + textfmt.EscapeMarks(request)
	case result.evidence == "":
		result.doubt = "nothing shows that " + a.String() + " has worked"
	}
	if result.evidence == "" && len(result.messages) == 0 {
		// If the page fails twice with the same message, the second one is not new. Quote the existing alerts.
		result.messages = slices.Concat(now.Alerts, match.Without(now.Statuses, now.Alerts))
	}
	return result
}

// judge returns the verdict on all steps so far. Fields that were set after the latest attempt are judged in its place.
// An earlier attempt that showed no effect overrules any verdict but a refusal.
func (v *verifier) judge(now *PageState) verdict {
	result := verdict{evidence: v.evidence}
	if v.attempt != nil {
		result = v.judgeAttempt(now)
	}
	for _, s := range v.entered {
		result = s.judgeSetting(now)
		if !result.confirmed() {
			break
		}
	}
	if len(v.unconfirmed) > 0 && result.refusal == "" {
		return v.unconfirmed[0].verdict
	}
	return result
}

// undone returns a field or checkbox that the drive has set and the page has since reset, or nil.
func (v *verifier) undone(now *PageState) *match.Control {
	for _, s := range v.entered {
		if field := now.counterpart(s.On); field != nil && s.isUndone(field) {
			return field
		}
	}
	return nil
}

// isUndone reports whether field, which is the step's field as it is now, has lost the value that the step gave it.
func (s step) isUndone(field *match.Control) bool {
	if s.Action == "check" || s.Action == "uncheck" {
		return isChecked(field) != (s.Action == "check")
	}
	set := s.after.counterpart(s.On)
	hasChanged := set != nil && currentValue(set) != currentValue(field)
	isReset := currentValue(field) == currentValue(s.On) || isEmpty(field)
	return hasChanged && isReset
}

// judgeSetting returns the verdict on a step that set a field or a checkbox and that no attempt has followed. The
// action checked the value when it entered it, so the only question is whether the page has kept the value.
func (s step) judgeSetting(now *PageState) verdict {
	result := verdict{messages: append(s.transientMessages(), now.messagesSince(s.before)...)}
	field := now.counterpart(s.On)
	set := s.after.counterpart(s.On)
	maySubmit := func(c *match.Control) bool { return c.Role == "button" && inContent(c) && c.Form == s.On.Form }
	switch {
	case field == nil:
		result.doubt = describe(s.On) + " has gone from the page"
	case field.Is("invalid"):
		result.refusal = "the page has refused " + describe(field)
	case s.isUndone(field) || (set != nil && currentValue(set) != currentValue(field)):
		result.doubt = describe(field) + " no longer holds what it was given"
	// A View means that the step loaded a new page, whose failed images and scripts do not count.
	case s.acted.View == nil && len(s.acted.FailedRequests) > 0:
		result.doubt = "a request has failed: " + textfmt.EscapeMarks(s.acted.FailedRequests[0])
	case len(now.newAlerts(s.before)) > 0:
		result.doubt = describe(field) + " is set, but the page has raised an alert"
	// Unless the goal asked only to set the field, a button in the field's form may still have to be pressed.
	case !s.Literal && slices.ContainsFunc(now.Controls, maySubmit):
		result.doubt = describe(field) + " is set, but its form has not been sent"
	default:
		result.evidence = describe(field) + " is as it was set"
	}
	return result
}

func isChecked(c *match.Control) bool { return c.Is("checked") || c.Is("pressed") || c.Is("selected") }

// currentValue returns a field's value. A password's value is never read, so for a password it returns "filled".
func currentValue(field *match.Control) string {
	if field.Is("filled") {
		return "filled"
	}
	return field.Value
}
