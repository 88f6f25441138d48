package policy

import (
	"fmt"
	"slices"

	"gateway/libs/problem"
)

// Switched judges the use of something that has a switch. what is shown to the person.
func (p *Policy) Switched(who Caller, name, what string, scene SceneReader) error {
	switch p.Config().switchFor(name) {
	case "deny":
		return problem.New(problem.Forbidden, "the switch for %s is off", name).Try(personsHint)
	case "confirm":
		return p.confirmed(who, what, what, scene)
	}
	return nil
}

// Tool judges a call. name is the switch that it is under, or "", and tabID the tab that it uses, or "".
func (p *Policy) Tool(who Caller, tool, name string, args []byte, tabID string, scene SceneReader) error {
	what := fmt.Sprintf("%s %s", tool, args)
	if tabID != "" {
		what += " in " + tabID
	}
	if p.Asks(tool, name) {
		return p.confirmed(who, what, what, scene)
	}
	return p.Switched(who, name, what, scene)
}

// Asks reports whether every call of a tool, which is under a switch or "", needs confirming.
func (p *Policy) Asks(tool, name string) bool {
	config := p.Config()
	return config.switchFor(name) == "confirm" ||
		slices.Contains(config.Confirm.Tools, tool) && config.switchFor(name) != "deny"
}

// Deed is input that is about to be sent.
type Deed struct {
	// TabID is the tab that it goes to. A confirmation is for that tab alone.
	TabID string
	// URLs are those of the page, and of the frame that it goes to.
	URLs []string
	// Presses holds the names of the controls that it may work.
	Presses []string
	// Entered is what the step types, chooses or uploads. It is never shown, since it may be a password.
	Entered []string
	Summary string
	// Scene reads what the page's fields hold. A confirmation is for those values alone.
	Scene SceneReader
}

// Watches reports whether any input needs confirming.
func (p *Policy) Watches() bool {
	confirm := p.Config().Confirm
	return len(confirm.Controls)+len(confirm.Domains) > 0
}

// Deed judges input.
func (p *Policy) Deed(who Caller, deed Deed) error {
	confirm := p.Config().Confirm
	onDomain := slices.ContainsFunc(deed.URLs, func(url string) bool {
		to, networked := placeOf(url)
		return networked && anyCovers(confirm.Domains, to)
	})
	named := slices.ContainsFunc(confirm.Controls, func(phrase string) bool {
		return slices.ContainsFunc(deed.Presses, func(name string) bool { return hasPhrase(name, phrase) })
	})
	if !onDomain && !named {
		return nil
	}
	step := fmt.Sprintf("%q", []any{deed.TabID, deed.URLs, deed.Presses, deed.Entered, deed.Summary})
	return p.confirmed(who, deed.Summary+" on "+withoutQuery(deed.URLs[0]), step, deed.Scene)
}

// CheckVideo returns the failure of the recording tools while their switch is off.
func (p *Policy) CheckVideo() error {
	if p.Config().switchFor(Recording) == "deny" {
		return problem.New(problem.RecordingOff, "the person has switched recording off").Try(personsHint)
	}
	return nil
}
