package drive

import (
	"cmp"
	"fmt"
	"slices"

	"gateway/bridge/match"
)

// attempt is a click or a key press, together with the confirmations that followed it.
//
// Its methods in evidence.go and evidence_navigation.go each check for one kind of evidence that the attempt worked.
// Each returns a description of the evidence, or "" if there is none. They look at the page's structure and never at
// the wording of a message, which may be in any language.
type attempt struct {
	// step is the click or the key press.
	step
	// entered are the steps that set fields before the attempt.
	entered []step
	// confirmations are the steps that answered the dialogs that the attempt opened.
	confirmations []step
	// checked is set once a checkpoint has waited for the attempt's evidence and found it.
	checked bool
}

func (a *attempt) steps() []step { return append([]step{a.step}, a.confirmations...) }

// evidence returns a description of what shows that the attempt worked, or "". The strongest kinds are tried first, and
// each sign of trouble rules out the kinds after it.
func (a *attempt) evidence(now *PageState) string {
	if now.Dialog != nil {
		return ""
	}
	if direct := cmp.Or(a.download(), a.reversed(now)); direct != "" {
		return direct
	}
	if followed := a.linkFollowed(now); followed != "" && a.Literal {
		return followed
	}
	startedLoading := now.Busy && !a.before.Busy
	hasNewErrors := len(match.Without(now.Errors, a.before.Errors)) > 0
	if startedLoading || hasNewErrors {
		return ""
	}
	// Pages also announce successes as alerts, so these two strong signs count even if there is an alert.
	if strong := cmp.Or(a.recordGone(now), a.countRisen(now)); strong != "" && !a.asksForMore(now) {
		return strong
	}
	if a.raisedAlert(now) {
		return ""
	}
	if shown := cmp.Or(a.stateChanged(now), a.opened(now), a.resultsShown(now)); shown != "" {
		return shown
	}
	if a.asksForMore(now) {
		return ""
	}
	return cmp.Or(a.linkFollowed(now), a.recordAdded(now), a.formGone(now), a.dialogGone(now), a.pageLeft(now))
}

// refusal describes the page's sign that the attempt failed, an HTTP error or an invalid field, or returns "".
func (a *attempt) refusal(now *PageState) string {
	for _, s := range a.steps() {
		if view := s.acted.View; view != nil && view.HTTPStatus >= 400 {
			return fmt.Sprintf("the page has answered with HTTP %d", view.HTTPStatus)
		}
	}
	// An invalid field counts only after a key press or a click on a submit button.
	if a.On != nil && !a.On.Submits {
		return ""
	}
	for _, sent := range a.fields() {
		if field := now.counterpart(sent); field != nil && field.Is("invalid") {
			return "the page has refused " + describe(field)
		}
	}
	return ""
}

// failedRequest returns a request that failed on the attempt's page, or "". If the attempt loaded a new page, the
// failures of that page's images and scripts do not count.
func (a *attempt) failedRequest() string {
	for _, s := range a.steps() {
		if s.acted.View == nil && len(s.acted.FailedRequests) > 0 {
			return s.acted.FailedRequests[0]
		}
	}
	return ""
}

// fields lists the fields that the attempt may have submitted: those of its form, or else those set before it.
func (a *attempt) fields() []*match.Control {
	if a.On != nil && a.On.Form > 0 {
		return a.before.Where(func(c *match.Control) bool { return c.Form == a.On.Form && c.IsField() })
	}
	var fields []*match.Control
	for _, s := range a.entered {
		if a.before.hasLike(s.On) {
			fields = append(fields, s.On)
		}
	}
	return fields
}

// raisedAlert reports whether the attempt has caused an alert, on the page or as a JavaScript dialog.
func (a *attempt) raisedAlert(now *PageState) bool {
	hadDialog := slices.ContainsFunc(a.confirmations, func(s step) bool {
		return s.before.Dialog != nil && s.before.Dialog.Type == "alert"
	})
	return hadDialog || len(now.newAlerts(a.before)) > 0
}

// asksForMore reports whether the attempt has led to a confirmation or to the next part of a form, so that its work is
// not finished.
func (a *attempt) asksForMore(now *PageState) bool {
	// On a page with more other controls than this, a new form is not the main thing.
	const maxBesideForm = 3
	return slices.ContainsFunc(now.newControls(a.before), func(c *match.Control) bool {
		switch {
		case inDialog(c):
			return true
		case !inContent(c):
			return false
		case a.Decisive && a.On.Navigates() && c.Role == "button":
			// A link that names an intent, such as "Delete", usually leads to the button that carries it out.
			return true
		case isEmpty(c) && !isSearchBox(c):
			beside := now.Where(func(other *match.Control) bool { return inContent(other) && other.Form != c.Form })
			isMainForm := c.Form > 0 && len(beside) <= maxBesideForm
			return c.Type == "password" || c.Is("required") || isMainForm
		}
		repeatsVerb := a.On != nil && sameVerb(c.Name, a.On.Name)
		return c.Submits && !c.InList() && (isAffirmative(c) || repeatsVerb)
	})
}
