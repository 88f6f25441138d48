package drive

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"gateway/bridge/match"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// plan runs a LocalPlanner over a sequence of page states, of which the last repeats. It returns each move, and then
// "finished" or the state that the planner stopped in.
func plan(t *testing.T, args catalog.DriveArgs, pages []*PageState) string {
	t.Helper()
	planner := NewLocalPlanner(args, nil)
	var log []string
	for i := range defaultMaxSteps {
		page := *pages[min(i, len(pages)-1)]
		move, err := planner.Next(t.Context(), &page)
		if errors.Is(err, errFinished) {
			return strings.Join(append(log, "finished"), ", ")
		}
		if stop, ok := errors.AsType[*Stop](err); ok {
			return strings.Join(append(log, stop.State), ", ")
		}
		if err != nil {
			t.Fatal(err)
		}
		words := []string{cmp.Or(move.Action, "wait")}
		if move.On != nil {
			words = append(words, move.On.Name, move.On.Subject())
		}
		words = append(words, move.text())
		log = append(log, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		if move.OnDone != nil {
			move.OnDone(&catalog.Acted{})
		}
	}
	return strings.Join(log, ", ")
}

func TestLocalPlanner(t *testing.T) {
	pageWith := func(controls ...*match.Control) *PageState { return pageAt("/", "", controls...) }
	only := func(controls ...*match.Control) []*PageState { return []*PageState{pageWith(controls...)} }
	covered := func(c *match.Control) { c.BehindDialog = true }
	asking := func(message string) *PageState {
		return &PageState{Dialog: &catalog.Dialog{Type: "confirm", Message: message}}
	}

	signIn := only(
		control(1, "textbox", "Email", inForm),
		control(2, "textbox", "Password", inForm, ofType("password")),
		control(3, "button", "Sign in", inForm),
	)
	list := pageWith(control(1, "button", "Delete", inRow("Kettle")), control(2, "button", "Delete", inRow("Teapot")))
	save := control(1, "button", "Save")
	overlaid := []*PageState{pageWith(changed(save, covered), control(2, "button", "Close", asDialog)), pageWith(save)}
	menu := control(2, "button", "More", withState("collapsed"))
	account := map[string]string{"email": "a@example.com", "password": "x"}

	for _, c := range []struct {
		name, goal string
		values     map[string]string
		pages      []*PageState
		want       string
	}{
		{"a click", "Click Save twice", nil, only(save), "click Save, click Save, finished"},
		{"an unparsed goal", "Click Save if it is green", nil, only(save), catalog.NeedsAgent},
		{"a click with no match", "Click Export", nil, only(save), "wait, " + catalog.DriveBlocked},
		{"an intent with no match", "Export", nil, only(save), "wait, " + catalog.DriveBlocked},
		{"a click with two matches", "Click Delete", nil, []*PageState{list}, catalog.NeedsAgent},
		{"an intent with two matches", "Delete", nil, []*PageState{list}, catalog.NeedsAgent},
		{"a covered click", "Click Save", nil, overlaid, "click Close, click Save, finished"},
		{"a covered intent", "Save", nil, overlaid, "click Close, click Save, finished"},
		{
			"a control in a closed menu", "Click Save", nil,
			[]*PageState{pageWith(menu), pageWith(menu, save)},
			"click More, click Save, finished",
		},
		{
			"a name with and in it", "Click Save and close", nil,
			only(save, control(2, "button", "Save and close")),
			"click Save and close, finished",
		},
		{
			"values come before the press", "Sign in", account, signIn,
			"fill Email a@example.com, fill Password x, click Sign in, finished",
		},
		{
			"a missing password", "Sign in", map[string]string{"email": "a@example.com"}, signIn,
			"fill Email a@example.com, " + catalog.NeedsInput,
		},
		{"a value with no field", "Click Save", map[string]string{"note": "hi"}, only(save), catalog.NeedsAgent},
		{
			"a missing second field stops the first", `Enter "a" as the email and "b" as the phone`, nil, signIn,
			catalog.DriveBlocked,
		},
		{
			"a confirmation of the intent", "Delete the teapot", nil,
			[]*PageState{list, asking("Delete Teapot?"), list},
			"click Delete Teapot, dialog, finished",
		},
		{
			"a confirmation of something more", "Delete the teapot", nil,
			[]*PageState{list, asking("Delete all 12 products?")},
			"click Delete Teapot, " + catalog.NeedsAgent,
		},
		{
			"checkboxes", "Tick News and Offers", nil,
			only(control(1, "checkbox", "News"), control(2, "checkbox", "Offers")),
			"check News, check Offers, finished",
		},
		{
			"a search", `Search for "tea"`, nil, only(control(1, "textbox", "Search")),
			"fill Search tea, press Enter, finished",
		},
	} {
		if got := plan(t, catalog.DriveArgs{Goal: c.goal, Values: c.values}, c.pages); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

// staticBrowser shows a page that never changes, and answers every step with err.
type staticBrowser struct {
	Browser
	err   error
	steps int
}

func (b *staticBrowser) Look(context.Context) (*PageState, error) { return pageAt("/", ""), nil }

func (b *staticBrowser) Do(context.Context, catalog.Step, bool) (*catalog.Acted, error) {
	b.steps++
	return &catalog.Acted{}, b.err
}

// repeatingPlanner always chooses the same move.
type repeatingPlanner Move

func (p repeatingPlanner) Next(context.Context, *PageState) (Move, error) { return Move(p), nil }

func TestRunStopsAPlannerThatMakesNoProgress(t *testing.T) {
	scroll := catalog.Step{Action: "scroll"}
	sure := Move{Step: scroll, Confidence: 1}
	for _, c := range []struct {
		name      string
		move      Move
		stepError error
		wantState string
		wantSteps int
	}{
		{"low confidence", Move{Step: scroll, Confidence: 0.1}, nil, catalog.NeedsAgent, 0},
		{"a loop", sure, nil, catalog.DriveBlocked, 1},
		{"endless repeats", Move{Step: scroll, Confidence: 1, Repeats: true}, nil, catalog.OutOfSteps, defaultMaxSteps},
		{"stale marks", sure, problem.New(problem.StaleRef, "stale"), catalog.DriveFailed, maxFailedSteps},
		{"a forbidden step", sure, problem.New(problem.Forbidden, "forbidden"), catalog.DriveBlocked, 1},
	} {
		browser := &staticBrowser{err: c.stepError}
		run := Run{Browser: browser, Planner: repeatingPlanner(c.move), OnDecision: func(string, time.Duration) {}}
		result, err := run.Do(t.Context())
		if err == nil || result.State != c.wantState || browser.steps != c.wantSteps {
			t.Errorf("%s: got %s after %d steps (%v), want %s after %d",
				c.name, result.State, browser.steps, err, c.wantState, c.wantSteps)
		}
	}
}
