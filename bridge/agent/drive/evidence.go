package drive

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/match"
)

// attempt is a click or a key, together with any confirmations that it led to. Its methods look for evidence that it
// has worked in the structure of the page. They never judge by the wording of a message.
type attempt struct {
	// step is the click or the key.
	step
	// entered are the steps that set fields for it.
	entered []step
	// confirmations are the answers to the questions that it raised.
	confirmations []step
	// checked is set once the drive has waited for its evidence and found it.
	checked bool
}

func (a *attempt) steps() []step { return append([]step{a.step}, a.confirmations...) }

// evidence returns what shows that the attempt has worked, or "".
func (a *attempt) evidence(now *Scene) string {
	if now.Dialog != nil {
		return ""
	}
	if direct := cmp.Or(a.download(), a.reversed(now)); direct != "" {
		return direct
	}
	if followed := a.linkFollowed(now); followed != "" && a.Literal {
		return followed
	}
	if now.Busy && !a.before.Busy || len(match.Without(now.Errors, a.before.Errors)) > 0 {
		return ""
	}
	// Pages announce their successes as alerts too, and these two signs are strong enough to outweigh one.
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

// refusal returns the page's sign that the attempt has failed, or "".
func (a *attempt) refusal(now *Scene) string {
	for _, s := range a.steps() {
		if view := s.acted.View; view != nil && view.HTTPStatus >= 400 {
			return fmt.Sprintf("the page has answered with HTTP %d", view.HTTPStatus)
		}
	}
	if a.On != nil && !a.On.Submits {
		return ""
	}
	for _, sent := range a.fields() {
		if field := now.counterpart(sent); field != nil && field.Is("invalid") {
			return "the page has refused " + brief(field)
		}
	}
	return ""
}

// failedRequest returns a request that failed on the page of the attempt, or "". The images and scripts of a page
// that it led to do not count.
func (a *attempt) failedRequest() string {
	for _, s := range a.steps() {
		if s.acted.View == nil && len(s.acted.FailedRequests) > 0 {
			return s.acted.FailedRequests[0]
		}
	}
	return ""
}

// fields lists the fields that the attempt may have sent: those of its form, or else those that were set for it.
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

func (a *attempt) raisedAlert(now *Scene) bool {
	hadDialog := slices.ContainsFunc(a.confirmations, func(s step) bool {
		return s.before.Dialog != nil && s.before.Dialog.Type == "alert"
	})
	return hadDialog || len(now.newAlerts(a.before)) > 0
}

// asksForMore reports whether the attempt has led to a question or to the next part of a form, so that its work
// is not finished.
func (a *attempt) asksForMore(now *Scene) bool {
	// A page with more controls than these beside a form is about something else.
	const mostBesideForm = 3
	return slices.ContainsFunc(now.arrivals(a.before), func(c *match.Control) bool {
		switch {
		case inDialog(c):
			return true
		case !inContent(c):
			return false
		case a.Decisive && a.On.LeadsAway() && c.Role == "button":
			// A link that names an end, such as "Delete", mostly leads to the button that brings it about.
			return true
		case isEmpty(c) && !isSearchBox(c):
			beside := now.Where(func(other *match.Control) bool { return inContent(other) && other.Form != c.Form })
			return c.Type == "password" || c.Is("required") || c.Form > 0 && len(beside) <= mostBesideForm
		}
		return c.Submits && !c.InList() && (affirms(c) || a.On != nil && sameVerb(c.Name, a.On.Name))
	})
}

func (a *attempt) download() string {
	for _, s := range a.steps() {
		if len(s.acted.Downloads) > 0 {
			return "a file has been downloaded"
		}
	}
	return ""
}

// reversed looks for the control that would undo the attempt in place of the one that was pressed: Unfollow for
// Follow, or Sign in for Sign out.
func (a *attempt) reversed(now *Scene) string {
	if a.On == nil {
		return ""
	}
	verb := firstWord(a.On.Name)
	opposite := cmp.Or(opposites[verb], "un"+verb)
	for _, c := range now.Controls {
		if firstWord(c.Name) == opposite && recordOf(c) == recordOf(a.On) && !a.before.has(c) && !now.has(a.On) {
			return brief(c) + " has taken the place of " + quote(a.On.Name)
		}
	}
	return ""
}

// opposites has the verbs that are not undone by the same verb with "un".
var opposites = map[string]string{"logout": "login", "enable": "disable", "disable": "enable"}

func (a *attempt) formGone(now *Scene) string {
	fields := a.fields()
	if len(fields) == 0 || slices.ContainsFunc(fields, now.hasLike) || a.On != nil && now.hasLike(a.On) {
		return ""
	}
	return "the form has gone"
}

func (a *attempt) dialogGone(now *Scene) string {
	if a.On == nil || !inDialog(a.On) || slices.ContainsFunc(now.Controls, inDialog) {
		return ""
	}
	return "the dialog has closed"
}

// recordGone requires the row's subject to have gone with the control, and the other rows to have stayed.
func (a *attempt) recordGone(now *Scene) string {
	if a.On == nil || recordOf(a.On) == "" || pathOf(now.At.URL) != pathOf(a.before.At.URL) {
		return ""
	}
	subject := recordOf(a.On)
	isOtherRow := func(c *match.Control) bool { return c.Family == a.On.Family && recordOf(c) != subject }
	wasInList := slices.ContainsFunc(a.before.Controls, isOtherRow)
	if wasInList && !slices.ContainsFunc(now.Controls, isOtherRow) ||
		now.mentions(subject) >= a.before.mentions(subject) {
		return ""
	}
	// Unless the control removes things, a text in the row's place may be the reason why it could not work.
	removes := match.Commits(a.On.Name + " " + strings.Join(a.On.Hints, " "))
	if !removes && len(now.saidSince(a.before)) > 0 {
		return ""
	}
	return "the row of " + quote(subject) + " has gone"
}

// mentions counts the texts that have a phrase, apart from those of live regions.
func (s *Scene) mentions(phrase string) int {
	others := match.Without(s.texts(), slices.Concat(s.Alerts, s.Statuses))
	return len(slices.DeleteFunc(others, func(text string) bool { return !strings.Contains(text, phrase) }))
}

// recordAdded requires an entered text to have left its field and to stand on the page by itself.
func (a *attempt) recordAdded(now *Scene) string {
	for _, s := range a.entered {
		field := now.counterpart(s.On)
		if s.Action != "fill" || s.Text == nil || field == nil || !isEmpty(field) {
			continue
		}
		if count(now.texts(), *s.Text) > count(a.before.texts(), *s.Text) {
			return "what was entered has been added to the page"
		}
	}
	return ""
}

func count(texts []string, text string) int { return len(match.Shared(texts, []string{text})) }

// counter is a short text with one number, such as "Cart (2)" or "2 items in cart".
var counter = regexp.MustCompile(`^(\D{0,20}?)(\d{1,6})(\D{0,20})$`)

// countRisen looks for a counter of what the control names as its object: the cart of "Add to cart".
func (a *attempt) countRisen(now *Scene) string {
	if a.On == nil {
		return ""
	}
	name := match.Gist(a.On.Name)
	if len(name) < 2 {
		return ""
	}
	object := name[len(name)-1]
	before := countersOf(a.before, object)
	for label, number := range countersOf(now, object) {
		if was, had := before[label]; had && number > was {
			return fmt.Sprintf("the count of %s has risen to %d", quote(object), number)
		}
	}
	return ""
}

// countersOf returns the numbers of the counters that have a word, by their words.
func countersOf(scene *Scene, word string) map[string]int {
	numbers := map[string]int{}
	for _, text := range scene.texts() {
		parts := counter.FindStringSubmatch(text)
		if parts == nil {
			continue
		}
		if label := match.Gist(parts[1] + " " + parts[3]); slices.Contains(label, word) {
			numbers[strings.Join(label, " ")], _ = strconv.Atoi(parts[2]) // The pattern has only digits there.
		}
	}
	return numbers
}

// stateChanged looks at the state that a click on such a control is meant to give it.
func (a *attempt) stateChanged(now *Scene) string {
	if a.On == nil {
		return ""
	}
	if a.Literal && a.On.Can("type") {
		return brief(a.On) + " has been given the focus"
	}
	// A tab has the state of the link in it.
	for _, was := range a.before.Where(func(c *match.Control) bool { return c.ID == a.On.ID || isTabOf(c, a.On) }) {
		control := now.counterpart(was)
		if control == nil {
			continue
		}
		for _, state := range []string{"selected", "current"} {
			if control.Is(state) && (!was.Is(state) || was.Role == "tab") {
				return brief(control) + " is " + state
			}
		}
		for _, state := range []string{"checked", "pressed", "sort=ascending", "sort=descending"} {
			if control.Is(state) != was.Is(state) {
				return brief(control) + " has changed its state"
			}
		}
		if a.Literal && control.Is("expanded") != was.Is("expanded") {
			return brief(control) + " has opened or closed"
		}
	}
	return a.optionTaken(now)
}

func isTabOf(tab, c *match.Control) bool { return tab.Role == "tab" && tab.Name == c.Name }

func (a *attempt) optionTaken(now *Scene) string {
	for _, field := range now.Where((*match.Control).IsField) {
		was := a.before.counterpart(field)
		if a.On.Name != "" && field.Value == a.On.Name && was != nil && was.Value != field.Value {
			return brief(field) + " holds the option"
		}
	}
	return ""
}

// opened is for a goal that only asks to click or open something: a heading or a dialog with its name has come.
func (a *attempt) opened(now *Scene) string {
	if !a.Literal || a.On == nil || a.On.Name == "" || a.On.Submits {
		return ""
	}
	heading := regexp.MustCompile(`(?im)^#+ ` + regexp.QuoteMeta(a.On.Name) + `$`)
	isNamedDialog := func(c *match.Control) bool { return c.Role == "dialog" && strings.EqualFold(c.Name, a.On.Name) }
	hasHeading := heading.MatchString(now.Text) && !heading.MatchString(a.before.Text)
	if hasHeading || slices.ContainsFunc(now.arrivals(a.before), isNamedDialog) {
		return quote(a.On.Name) + " has opened"
	}
	return ""
}

// resultsShown is for a search, whose form usually stays: the address has the query, or new controls mention it.
func (a *attempt) resultsShown(now *Scene) string {
	if len(a.entered) != 1 || a.entered[0].Text == nil || !isSearchBox(a.entered[0].On) {
		return ""
	}
	query := *a.entered[0].Text
	address, err := url.QueryUnescape(now.At.URL)
	if err == nil && now.At.URL != a.before.At.URL && strings.Contains(address, query) {
		return "the address has the query"
	}
	isResult := func(c *match.Control) bool {
		return !c.IsField() && len(match.Shared(match.Terms(query), match.Terms(c.Name+" "+c.Subject()))) > 0
	}
	if slices.ContainsFunc(now.arrivals(a.before), isResult) {
		return "results have come"
	}
	return ""
}

// affirms reports whether a button's name begins by saying yes.
func affirms(c *match.Control) bool {
	return slices.Contains([]string{"ok", "yes", "confirm"}, firstWord(c.Name))
}

func sameVerb(a, b string) bool { return firstWord(a) != "" && firstWord(a) == firstWord(b) }

// firstWord returns the first word of a text in the form that it shares with its synonyms, or "".
func firstWord(text string) string {
	if gist := match.Gist(text); len(gist) > 0 {
		return gist[0]
	}
	return ""
}
