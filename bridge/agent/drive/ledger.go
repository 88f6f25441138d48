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

// step is a move that has been made, with the scenes on either side of it.
type step struct {
	Move
	before, after *Scene
	acted         *catalog.Acted
}

// pastMessages returns the messages that came and went during the step.
func (s step) pastMessages() []string {
	var texts []string
	for _, message := range s.acted.Messages {
		if !message.Earlier {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

// verdict is how a drive stands. It is confirmed if it has evidence and no doubt.
type verdict struct {
	evidence, doubt string
	// refusal is the page's sign that a step has failed.
	refusal string
	// said is what the page has said since the step that the verdict is about.
	said []string
}

func (v verdict) confirmed() bool { return v.evidence != "" && v.doubt == "" && v.refusal == "" }

// remarks quotes what the page has said, for the end of a message. It is "" if that is nothing.
func (v verdict) remarks() string {
	const mostQuoted = 3
	if len(v.said) == 0 {
		return ""
	}
	return "; the page says " + quote(strings.Join(v.said[:min(len(v.said), mostQuoted)], " "))
}

// ending returns the verdict as the end of a drive.
func (v verdict) ending() *Ending {
	said := v.remarks()
	switch {
	case v.refusal != "":
		return ending(catalog.DriveFailed, "%s%s", v.refusal, said)
	case v.confirmed():
		return ending(catalog.DriveDone, "%s%s", v.evidence, said)
	}
	doubt := cmp.Or(v.doubt, "no step has shown that the goal is reached")
	return ending(catalog.Unconfirmed, "%s%s", doubt, cmp.Or(said, "; the page has said nothing new"))
}

// ledger keeps a drive's steps, whichever pilot has chosen them, and says whether each has shown its effect.
type ledger struct {
	// attempt is the latest click or key, unless another step has followed it.
	attempt *attempt
	// heard is what the page has said since that attempt, including messages that have gone again.
	heard []string
	// entered are the steps that have set a field or a box since the last attempt.
	entered []step
	// doubts are the verdicts on earlier attempts that showed no effect.
	doubts []doubt
	// evidence is that of the latest step that needs no further look.
	evidence string
}

type doubt struct {
	verdict
	move Move
}

// add records a step.
func (l *ledger) add(s step) {
	if l.confirms(s.Move, s.before) {
		l.attempt.confirmations = append(l.attempt.confirmations, s)
		l.heard = nil
		if s.before.Dialog != nil && s.before.Dialog.Type == "alert" {
			l.heard = []string{s.before.Dialog.Message}
		}
		return
	}
	l.closeAttempt(s)
	switch {
	case s.Probe:
	case slices.Contains([]string{"fill", "select", "check", "uncheck"}, s.Action):
		l.entered = append(slices.DeleteFunc(l.entered, s.overrides), s)
	case s.Action == "click" || s.Action == "dblclick" || s.Action == "press":
		l.attempt = &attempt{step: s, entered: l.entered}
		l.entered = nil
		// Another try at the same control settles the earlier one.
		l.doubts = slices.DeleteFunc(l.doubts, func(d doubt) bool { return !s.Again && d.move.String() == s.String() })
	case s.Action == "dialog":
		l.evidence = "the dialog has been answered"
	case s.Action == "hover" || s.Action == "focus":
		l.evidence = brief(s.On) + " has the " + map[string]string{"hover": "pointer", "focus": "focus"}[s.Action]
	case s.Action == "scroll" && s.Literal:
		l.evidence = "it has scrolled as far as was asked or possible"
	}
}

// overrides reports whether a step sets the same field as an earlier one, or another radio button of its group.
func (s step) overrides(earlier step) bool {
	if s.On.Role == "radio" && earlier.On.Role == "radio" {
		now := s.after.counterpart(earlier.On)
		return !s.Literal && now != nil && !now.Is("checked")
	}
	return s.On.ID == earlier.On.ID
}

// confirms reports whether a move answers a question that the latest attempt has raised. That the question then
// closes shows nothing, so the two are judged as one.
func (l *ledger) confirms(move Move, now *Scene) bool {
	if l.attempt == nil || move.Probe {
		return false
	}
	if move.Action == "dialog" {
		return true
	}
	isDialogButton := move.Action == "click" && move.On.Role == "button" && inDialog(move.On)
	return isDialogButton && slices.Contains(now.arrivals(l.attempt.before), move.On)
}

// closeAttempt gives the latest attempt its final verdict, as the next step is about to change the page.
func (l *ledger) closeAttempt(next step) {
	if l.attempt == nil {
		return
	}
	if v := l.judgeAttempt(next.before); v.confirmed() {
		l.evidence = v.evidence
	} else if !l.ledTo(next.Move, next.before) {
		v.doubt = cmp.Or(v.refusal, v.doubt)
		v.refusal = ""
		l.doubts = append(l.doubts, doubt{v, l.attempt.Move})
	}
	l.attempt, l.heard = nil, nil
}

// ledTo reports whether the latest attempt has brought the target of the next move, as a menu or a wizard does.
func (l *ledger) ledTo(next Move, now *Scene) bool {
	a := l.attempt
	isNew := next.On != nil && slices.Contains(now.arrivals(a.before), next.On)
	return isNew && !a.raisedAlert(now) && a.refusal(now) == "" && a.failedRequest() == ""
}

// hear notes what the page has said since the latest attempt.
func (l *ledger) hear(now *Scene) {
	var said []string
	for _, s := range l.attempt.steps() {
		said = append(said, s.pastMessages()...)
	}
	for _, text := range slices.Backward(append(said, now.saidSince(l.attempt.before)...)) {
		// A clock says the same thing again with other digits.
		isRepeat := func(earlier string) bool { return withoutDigits(earlier) == withoutDigits(text) }
		if !slices.ContainsFunc(l.heard, isRepeat) {
			l.heard = slices.Insert(l.heard, 0, text)
		}
	}
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

func (l *ledger) judgeAttempt(now *Scene) verdict {
	a := l.attempt
	l.hear(now)
	v := verdict{evidence: a.evidence(now), refusal: a.refusal(now), said: l.heard}
	request := a.failedRequest()
	switch {
	case request != "" && v.evidence == "":
		v.refusal = cmp.Or(v.refusal, "a request has failed: "+textfmt.EscapeMarks(request))
	case request != "":
		v.doubt = v.evidence + ", but a request has failed: " + textfmt.EscapeMarks(request)
	case v.evidence == "":
		v.doubt = "nothing shows that " + a.String() + " has worked"
	}
	if v.evidence == "" && len(v.said) == 0 {
		// A second refusal in the same words changes nothing on the page.
		v.said = slices.Concat(now.Alerts, match.Without(now.Statuses, now.Alerts))
	}
	return v
}

// judge returns the verdict on all steps so far.
func (l *ledger) judge(now *Scene) verdict {
	v := verdict{evidence: l.evidence}
	if l.attempt != nil {
		v = l.judgeAttempt(now)
	}
	for _, s := range l.entered {
		v = s.judgeSetting(now)
		if !v.confirmed() {
			break
		}
	}
	if len(l.doubts) > 0 && v.refusal == "" {
		return l.doubts[0].verdict
	}
	return v
}

// undone returns a field or box that the page has put back as it was before the drive set it, or nil.
func (l *ledger) undone(now *Scene) *match.Control {
	for _, s := range l.entered {
		if field := now.counterpart(s.On); field != nil && s.isUndone(field) {
			return field
		}
	}
	return nil
}

// isUndone reports whether a step's field, as it is now, has lost what the step gave it.
func (s step) isUndone(field *match.Control) bool {
	if s.Action == "check" || s.Action == "uncheck" {
		return isOn(field) != (s.Action == "check")
	}
	set := s.after.counterpart(s.On)
	return set != nil && holding(set) != holding(field) && (holding(field) == holding(s.On) || isEmpty(field))
}

// judgeSetting returns the verdict on a step that has set a field or a box, and that no attempt has followed.
// act has checked the value as it entered it, so what remains is whether the page has kept it.
func (s step) judgeSetting(now *Scene) verdict {
	v := verdict{said: append(s.pastMessages(), now.saidSince(s.before)...)}
	field := now.counterpart(s.On)
	set := s.after.counterpart(s.On)
	maySend := func(c *match.Control) bool { return c.Role == "button" && inContent(c) && c.Form == s.On.Form }
	switch {
	case field == nil:
		v.doubt = brief(s.On) + " has gone from the page"
	case field.Is("invalid"):
		v.refusal = "the page has refused " + brief(field)
	case s.isUndone(field) || set != nil && holding(set) != holding(field):
		v.doubt = brief(field) + " no longer holds what it was given"
	case s.acted.View == nil && len(s.acted.FailedRequests) > 0:
		v.doubt = "a request has failed: " + textfmt.EscapeMarks(s.acted.FailedRequests[0])
	case len(now.newAlerts(s.before)) > 0:
		v.doubt = brief(field) + " is set, but the page has raised an alert"
	case !s.Literal && slices.ContainsFunc(now.Controls, maySend):
		v.doubt = brief(field) + " is set, but its form has not been sent"
	default:
		v.evidence = brief(field) + " is as it was set"
	}
	return v
}

func isOn(c *match.Control) bool { return c.Is("checked") || c.Is("pressed") || c.Is("selected") }

// holding returns a field's value, or for a password only whether it has one.
func holding(field *match.Control) string {
	if field.Is("filled") {
		return "filled"
	}
	return field.Value
}
