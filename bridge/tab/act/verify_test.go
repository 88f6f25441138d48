package act

import (
	"testing"

	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

func TestWhetherAStepHasReachedItsPath(t *testing.T) {
	const site = "https://shop.test"
	tests := []struct {
		name, wanted, before, now string
		reached                   bool
	}{
		{"no path is wanted", "", "/cart", "/cart", true},
		{"the wanted path", "/thanks", "/cart", "/thanks?id=1", true},
		{"another path", "/thanks", "/cart", "/error", false},
		{"a wildcard", "/order/*", "/cart", "/order/17", true},
		{"a wildcard that fits only the old page", "/order/*", "/order/17", "/order/17", false},
		{"a wildcard that fits a new page too", "/order/*", "/order/17", "/order/18", true},
	}
	for _, test := range tests {
		missing := missingPath(test.wanted, site+test.before, site+test.now)
		if (missing == "") != test.reached {
			t.Errorf("%s: missing = %q, want reached = %v", test.name, missing, test.reached)
		}
	}
}

func TestOnlyANewLineProvesAnOutcome(t *testing.T) {
	before := []view.PhraseLine{{Text: "Saved 1 item"}}
	tests := map[string]struct {
		now  []view.PhraseLine
		want bool
	}{
		"no line":               {nil, false},
		"the old line":          {before, false},
		"another text":          {[]view.PhraseLine{{Text: "Saved 1 item"}, {Text: "Saved 2 items"}}, true},
		"the old text, redrawn": {[]view.PhraseLine{{Text: "Saved 1 item", Renewed: true}}, true},
	}
	for name, test := range tests {
		if got := hasNewLine(before, test.now); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestWhichAlertsFailAStep(t *testing.T) {
	tests := map[string]struct {
		then                   catalog.Then
		wantPlain, wantOnError bool
	}{
		"a change":                 {catalog.Then{Event: catalog.ChangeEvent}, false, true},
		"a change without alerts":  {catalog.Then{Event: catalog.ChangeEvent, NoAlert: true}, true, true},
		"a toggle's state":         {catalog.Then{State: "expanded"}, false, false},
		"a state without alerts":   {catalog.Then{State: "checked", NoAlert: true}, true, true},
		"words that the page says": {catalog.Then{Says: "Saved", NoAlert: true}, false, false},
		"a path":                   {catalog.Then{Path: "/next"}, false, false},
	}
	for name, test := range tests {
		fails := func(alert Alert) bool { return dependsOnAlerts(test.then) && forbids(test.then, alert) }
		if got := fails(Alert{}); got != test.wantPlain {
			t.Errorf("%s: a plain alert fails it = %v, want %v", name, got, test.wantPlain)
		}
		if got := fails(Alert{Error: true}); got != test.wantOnError {
			t.Errorf("%s: an error fails it = %v, want %v", name, got, test.wantOnError)
		}
	}
}

func TestAToggleInTheWantedStateIsNotPressed(t *testing.T) {
	tests := map[string]struct {
		then  *catalog.Then
		state string
		want  bool
	}{
		"the wanted state":   {&catalog.Then{State: "expanded"}, "expanded", true},
		"the other state":    {&catalog.Then{State: "expanded"}, "collapsed", false},
		"an agent's click":   {nil, "expanded", false},
		"no toggle or state": {&catalog.Then{Event: catalog.ChangeEvent}, "", false},
	}
	for name, test := range tests {
		s := &step{Step: catalog.Step{Then: test.then}}
		s.noteToggle(testTarget(control{Toggled: test.state}))
		if s.alreadyToggled != test.want || s.toggleBefore != test.state {
			t.Errorf("%s: alreadyToggled = %v, toggleBefore = %q", name, s.alreadyToggled, s.toggleBefore)
		}
	}
}
