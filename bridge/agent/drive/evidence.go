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

// download checks whether the attempt has downloaded a file.
func (a *attempt) download() string {
	for _, s := range a.steps() {
		if len(s.acted.Downloads) > 0 {
			return "a file has been downloaded"
		}
	}
	return ""
}

// reversed checks whether the pressed control has been replaced by its opposite, such as Unfollow for Follow, or
// Sign in for Sign out.
func (a *attempt) reversed(now *PageState) string {
	if a.On == nil {
		return ""
	}
	verb := firstWord(a.On.Name)
	opposite := cmp.Or(opposites[verb], "un"+verb)
	for _, c := range now.Controls {
		if firstWord(c.Name) == opposite && subjectOf(c) == subjectOf(a.On) && !a.before.has(c) && !now.has(a.On) {
			return describe(c) + " has taken the place of " + quote(a.On.Name)
		}
	}
	return ""
}

// opposites maps the verbs whose opposite is not formed with "un".
var opposites = map[string]string{"logout": "login", "enable": "disable", "disable": "enable"}

// formGone checks that the submitted fields and their button have all gone.
func (a *attempt) formGone(now *PageState) string {
	fields := a.fields()
	buttonRemains := a.On != nil && now.hasLike(a.On)
	if len(fields) == 0 || slices.ContainsFunc(fields, now.hasLike) || buttonRemains {
		return ""
	}
	return "the form has gone"
}

// dialogGone checks that the dialog that contained the pressed control has closed.
func (a *attempt) dialogGone(now *PageState) string {
	if a.On == nil || !inDialog(a.On) || slices.ContainsFunc(now.Controls, inDialog) {
		return ""
	}
	return "the dialog has closed"
}

// recordGone checks that the page has the same path, and mentions the subject of the pressed control's row less often
// than before. If the list had other rows, at least one of them must still be there.
func (a *attempt) recordGone(now *PageState) string {
	if a.On == nil || subjectOf(a.On) == "" || pathOf(now.At.URL) != pathOf(a.before.At.URL) {
		return ""
	}
	subject := subjectOf(a.On)
	isOtherRow := func(c *match.Control) bool { return c.Family == a.On.Family && subjectOf(c) != subject }
	wasInList := slices.ContainsFunc(a.before.Controls, isOtherRow)
	wholeListGone := wasInList && !slices.ContainsFunc(now.Controls, isOtherRow)
	if wholeListGone || now.mentions(subject) >= a.before.mentions(subject) {
		return ""
	}
	// If the control is not one that removes things, a new text may be an error that has replaced the row.
	removes := match.HasRiskyVerb(a.On.Name + " " + strings.Join(a.On.Hints, " "))
	if !removes && len(now.messagesSince(a.before)) > 0 {
		return ""
	}
	return "the row of " + quote(subject) + " has gone"
}

// recordAdded checks that an entered text has left its field and now appears on the page as a text of its own.
func (a *attempt) recordAdded(now *PageState) string {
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

// counter matches a short text with one number, such as "Cart (2)" or "2 items in cart".
var counter = regexp.MustCompile(`^(\D{0,20}?)(\d{1,6})(\D{0,20})$`)

// countRisen checks whether a counter of the pressed control's object has risen, such as the cart of "Add to cart".
func (a *attempt) countRisen(now *PageState) string {
	if a.On == nil {
		return ""
	}
	// The object is the last word of the name. A name of one word is only a verb.
	name := match.CanonicalWords(a.On.Name)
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

// countersOf returns the values of the counters whose label has a word, keyed by label.
func countersOf(page *PageState, word string) map[string]int {
	numbers := map[string]int{}
	for _, text := range page.texts() {
		parts := counter.FindStringSubmatch(text)
		if parts == nil {
			continue
		}
		if label := match.CanonicalWords(parts[1] + " " + parts[3]); slices.Contains(label, word) {
			numbers[strings.Join(label, " ")], _ = strconv.Atoi(parts[2]) // The pattern has only digits there.
		}
	}
	return numbers
}

// stateChanged checks whether the pressed control has taken the state that a click should give it, such as selected.
func (a *attempt) stateChanged(now *PageState) string {
	if a.On == nil {
		return ""
	}
	// If the goal was only to click a text field, there is no further effect to look for.
	if a.Literal && a.On.Can("type") {
		return describe(a.On) + " has been given the focus"
	}
	// When the link inside a tab is clicked, it is the tab that changes state.
	for _, was := range a.before.Where(func(c *match.Control) bool { return c.ID == a.On.ID || isTabOf(c, a.On) }) {
		control := now.counterpart(was)
		if control == nil {
			continue
		}
		for _, state := range []string{"selected", "current"} {
			// A tab counts even if it was selected already.
			if control.Is(state) && (!was.Is(state) || was.Role == "tab") {
				return describe(control) + " is " + state
			}
		}
		for _, state := range []string{"checked", "pressed", "sort=ascending", "sort=descending"} {
			if control.Is(state) != was.Is(state) {
				return describe(control) + " has changed its state"
			}
		}
		if a.Literal && control.Is("expanded") != was.Is("expanded") {
			return describe(control) + " has opened or closed"
		}
	}
	return a.optionTaken(now)
}

func isTabOf(tab, c *match.Control) bool { return tab.Role == "tab" && tab.Name == c.Name }

// optionTaken checks whether a field has taken the pressed control's name as its value, as a custom dropdown does.
func (a *attempt) optionTaken(now *PageState) string {
	for _, field := range now.Where((*match.Control).IsField) {
		was := a.before.counterpart(field)
		if a.On.Name != "" && field.Value == a.On.Name && was != nil && was.Value != field.Value {
			return describe(field) + " holds the option"
		}
	}
	return ""
}

// opened checks whether a heading or a dialog with the pressed control's name has appeared. That is evidence only if
// the goal was just to click or open the control.
func (a *attempt) opened(now *PageState) string {
	if !a.Literal || a.On == nil || a.On.Name == "" || a.On.Submits {
		return ""
	}
	heading := regexp.MustCompile(`(?im)^#+ ` + regexp.QuoteMeta(a.On.Name) + `$`)
	isNamedDialog := func(c *match.Control) bool { return c.Role == "dialog" && strings.EqualFold(c.Name, a.On.Name) }
	hasHeading := heading.MatchString(now.Text) && !heading.MatchString(a.before.Text)
	if hasHeading || slices.ContainsFunc(now.newControls(a.before), isNamedDialog) {
		return quote(a.On.Name) + " has opened"
	}
	return ""
}

// resultsShown checks whether a search has run. The search form usually stays, so the evidence is that the URL has the
// query or that new controls mention it.
func (a *attempt) resultsShown(now *PageState) string {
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
	if slices.ContainsFunc(now.newControls(a.before), isResult) {
		return "results have come"
	}
	return ""
}
