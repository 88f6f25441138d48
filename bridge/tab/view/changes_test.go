package view

import (
	"slices"
	"strings"
	"testing"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"the same":        {"a|b", "a|b", ""},
		"added":           {"a|c", "a|b|c", "+ b"},
		"removed":         {"a|b|c", "a|c", "- b"},
		"replaced":        {"a|b", "a|c", "- b|+ c"},
		"moved":           {"a|b|c|d", "b|c|d|a", "~ a"},
		"repeated":        {"a|b", "a|b|b", "+ b"},
		"blank lines":     {"a| |b", "a|b|", ""},
		"the same mark":   {`[@4 switch]`, `[@4 switch checked]`, "~ [#1 switch checked]"},
		"a different ref": {`[@4 button]`, `[@5 button]`, "- [button]|+ [#1 button]"},
		"many removed":    {"1|2|3|4|5|6|7|8|9|10", "", "- 1|- 2|- 3|- 4|- 5|- 6|- 7|- 8|- … and 2 more lines"},
		"over the budget": {
			"", "a|" + strings.Repeat("b", 200) + "|c", "+ a|… and 2 more lines: observe shows them",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newFakePage(t)
			changes := Compare(p.lines(c.before), p.lines(c.after))
			if got := strings.Join(changes.Render(200), "|"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWithoutDropsLinesWhoseMarksChangedLater(t *testing.T) {
	p := newFakePage(t)
	earlier := Compare(nil, p.lines("text|[@1 a]|[@2 b]|[@3 c]"))
	later := Compare(p.lines("text|[@1 a]|[@2 b]"), p.lines("[@1 a checked]"))
	if got, want := earlier.Without(later).Render(1000), []string{"+ text", "+ [#1 c]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDiff(t *testing.T) {
	for name, c := range map[string]struct {
		since    *int
		want     []string
		wantCode problem.Code
	}{
		"the oldest revision": {since: nil, want: []string{"+ b", "+ c"}},
		"the last reading":    {since: new(-1), want: []string{"+ c"}},
		"a numbered revision": {since: new(1), want: []string{"+ b", "+ c"}},
		"a future revision":   {since: new(9), wantCode: problem.BadRequest},
	} {
		t.Run(name, func(t *testing.T) {
			p := newFakePage(t, "a")
			p.observe(t, Request{})
			p.units[mainFrame] = []string{"a", "b"}
			p.observe(t, Request{})
			p.units[mainFrame] = []string{"a", "b", "c"}
			diff, err := p.reader.Diff(t.Context(), c.since)
			if codeOf(err) != c.wantCode {
				t.Fatalf("error = %v, want %q", err, c.wantCode)
			}
			if err == nil && (!slices.Equal(diff.Lines, c.want) || diff.To != 3) {
				t.Errorf("got %q up to revision %d, want %q up to 3", diff.Lines, diff.To, c.want)
			}
		})
	}
}

func TestHistoryStaysWithinItsLimits(t *testing.T) {
	var h history
	for i := range maxRevisions + 5 {
		state := catalog.State{NodeCount: i, TextLen: maxHistoryText / 2}
		h.save(revision{state: state, lines: []Line{{}}})
		h.save(revision{state: state, lines: []Line{{}}}) // An unchanged view replaces its revision.
	}
	withLines := 0
	for _, saved := range h.saved {
		withLines += len(saved.lines)
	}
	oldest := h.saved[0].state.NodeCount
	if len(h.saved) != maxRevisions || oldest != 5 || withLines != 3 {
		t.Errorf(
			"%d revisions from %d, %d with lines; want %d from 5, and 3",
			len(h.saved),
			oldest,
			withLines,
			maxRevisions,
		)
	}
}

func TestNewControlsAreThoseThatNoReplyHasShown(t *testing.T) {
	p := newFakePage(t, `[@1 button "Old"]`)
	p.observe(t, Request{})
	p.units[mainFrame] = []string{`[@1 button "Old" disabled]`, "New text", `[@2 button "New"]`}
	snapshot, err := p.reader.Snapshot(t.Context(), SnapshotOptions{})
	if err != nil {
		t.Fatal(err)
	}
	got := p.reader.NewControls(snapshot).Render(1000)
	if want := []string{`+ [#2 button "New"]`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABudgetOfZeroShowsEveryChange(t *testing.T) {
	p := newFakePage(t)
	if got, want := Compare(nil, p.lines("a|b")).Render(0), []string{"+ a", "+ b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
