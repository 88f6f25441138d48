package drive

import (
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// change modifies a test's control.
type change = func(*match.Control)

func control(id int, role, name string, changes ...change) *match.Control {
	actions := map[string][]string{"textbox": {"click", "fill", "type"}, "checkbox": {"click", "check"}}[role]
	if actions == nil {
		actions = []string{"click"}
	}
	c := &match.Control{
		Mark:   catalog.Mark{ID: id, Role: role, Name: name, Actions: actions},
		Area:   "main",
		Family: role,
	}
	return changed(c, changes...)
}

// changed returns a copy of a control with some changes.
func changed(c *match.Control, changes ...change) *match.Control {
	other := *c
	for _, apply := range changes {
		apply(&other)
	}
	return &other
}

func inForm(c *match.Control) {
	c.Form = 1
	c.Submits = c.Role == "button"
}

func asDialog(c *match.Control) { c.Area = "dialog" }

func withState(state string) change { return func(c *match.Control) { c.State = []string{state} } }

func withValue(text string) change { return func(c *match.Control) { c.Value = text } }

func withMark(id int) change { return func(c *match.Control) { c.ID = id } }

func ofType(kind string) change { return func(c *match.Control) { c.Type = kind } }

func withHref(href string) change { return func(c *match.Control) { c.Href = href } }

func inRow(subject string) change {
	return func(c *match.Control) {
		c.Rows = []match.Row{{Texts: []string{subject}, Names: []string{subject}, Item: true}}
	}
}

// pageAt makes a page state from a URL path, the view's text and some controls.
func pageAt(path, text string, controls ...*match.Control) *PageState {
	return &PageState{
		At:   catalog.Page{URL: "http://shop.test" + path},
		Text: text,
		Page: match.Page{Controls: controls},
	}
}

func withAlert(s *PageState, text string) *PageState {
	s.Alerts = []string{text}
	s.Text += "\n" + text
	return s
}

func withError(s *PageState, text string) *PageState {
	s.Errors = []string{text}
	return withAlert(s, text)
}

func busy(s *PageState) *PageState {
	s.Busy = true
	return s
}
