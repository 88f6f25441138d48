package view

import (
	"encoding/json"
	"testing"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func TestLocate(t *testing.T) {
	const (
		one = `{"found": [{"ref": 1}], "total": 1}`
		two = `{"found": [{"ref": 1}, {"frame": "f"}], "total": 1}`
	)
	for name, c := range map[string]struct {
		// matches is the script's answer in the top document. The frame "f" has one match, with ref 2.
		matches       string
		nth           *int
		preferred     int
		wantRef       int
		wantCode      problem.Code
		wantRetryable bool
	}{
		"one match":         {matches: one, wantRef: 1},
		"no match":          {matches: `{}`, wantCode: problem.NoTarget, wantRetryable: true},
		"a hidden match":    {matches: `{"hidden": 1}`, wantCode: problem.NotVisible, wantRetryable: true},
		"two matches":       {matches: two, wantCode: problem.Ambiguous},
		"nth, in a frame":   {matches: two, nth: new(2), wantRef: 2},
		"nth is too high":   {matches: two, nth: new(3), wantCode: problem.NoTarget, wantRetryable: true},
		"a preferred match": {matches: two, preferred: 1, wantRef: 1},
	} {
		t.Run(name, func(t *testing.T) {
			p := newFakePage(t)
			p.addFrame("f")
			answers := map[string]string{mainFrame: c.matches, "f": `{"found": [{"ref": 2}], "total": 1}`}
			p.Script("search", func(frame string, _ []json.RawMessage) any { return json.RawMessage(answers[frame]) })
			if c.preferred != 0 {
				p.reader.PreferMatch(".pay", page.Ref{Doc: p.top, ID: c.preferred})
			}
			ref, err := p.reader.Locate(t.Context(), catalog.Target{Selector: ".pay", Nth: c.nth}, "click")
			if ref.ID != c.wantRef || codeOf(err) != c.wantCode {
				t.Errorf("got ref %d and %v, want ref %d and %q", ref.ID, err, c.wantRef, c.wantCode)
			}
			if got := IsRetryable(err); got != c.wantRetryable {
				t.Errorf("retryable = %v, want %v", got, c.wantRetryable)
			}
		})
	}
}

func TestAnExactNameInAFrameBeatsAPartialNameOutside(t *testing.T) {
	p := newFakePage(t)
	frame := p.addFrame("f")
	answers := map[string]string{
		mainFrame: `{"found": [{"ref": 1}, {"frame": "f"}], "total": 1, "leads": [{"name": "Pay later"}]}`,
		"f":       `{"found": [{"ref": 2}], "total": 1, "leads": [{"name": "Pay"}]}`,
	}
	p.Script("search", func(frame string, _ []json.RawMessage) any { return json.RawMessage(answers[frame]) })
	ref, err := p.reader.Locate(t.Context(), catalog.Target{Name: "Pay"}, "click")
	if ref != (page.Ref{Doc: frame, ID: 2}) {
		t.Errorf("got ref %d and %v, want the frame's ref 2", ref.ID, err)
	}
}

func TestPlacementRect(t *testing.T) {
	box := catalog.Rect{X: 10, Y: 20, Width: 30, Height: 40}
	for name, c := range map[string]struct {
		placement Placement
		want      catalog.Rect
	}{
		"unchanged": {Placement{{}, {X: 1}, {Y: 1}}, box},
		"moved and halved": {
			Placement{{X: 100}, {X: 100.5}, {X: 100, Y: 0.5}}, catalog.Rect{X: 105, Y: 10, Width: 15, Height: 20},
		},
		"rotated": {Placement{{}, {Y: 1}, {X: -1}}, catalog.Rect{X: -60, Y: 10, Width: 40, Height: 30}},
	} {
		if got := c.placement.Rect(box); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestDropEchoes(t *testing.T) {
	const description = "Click the green button to continue"
	for name, c := range map[string]struct{ controlName, near, want string }{
		"the whole description":   {"Go", description, ""},
		"a truncated description": {"Go", "Click the green button to…", ""},
		"a short text":            {"Go", "Click the green", "Click the green"},
		"a control's only label":  {"", description, description},
	} {
		var control match.Control
		control.Name = c.controlName
		control.Near = c.near
		dropEchoes(&control, description)
		if control.Near != c.want {
			t.Errorf("%s: the nearby text is %q, want %q", name, control.Near, c.want)
		}
	}
}
