package view

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func (p *fakePage) observe(t *testing.T, request Request) *catalog.ViewPart {
	t.Helper()
	reading, _, err := p.reader.Observe(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

// readAll follows the cursors to the end of the view.
func (p *fakePage) readAll(t *testing.T, request Request) []*catalog.ViewPart {
	t.Helper()
	var readings []*catalog.ViewPart
	for range 100 {
		reading := p.observe(t, request)
		readings = append(readings, reading)
		if reading.NextCursor == nil {
			return readings
		}
		request.Cursor = *reading.NextCursor
	}
	t.Fatal("paging does not end")
	return nil
}

func joinBodies(readings []*catalog.ViewPart) string {
	var joined strings.Builder
	for _, reading := range readings {
		joined.WriteString(reading.Body)
	}
	return joined.String()
}

func rows(count int) []string {
	var units []string
	for i := range count {
		units = append(units, fmt.Sprintf(`Row %d [@%d button "Open"]`, i+1, i+1))
	}
	return units
}

func TestPagesKeepToTheBudgetAndJoinToTheWholeView(t *testing.T) {
	const budget = 220
	for name, units := range map[string][]string{
		"short lines":          rows(20),
		"a long line":          {"Before", strings.Repeat("word ", 80), "After"},
		"no spaces":            {strings.Repeat("é🙂", 150)},
		"a long line of marks": {strings.Join(rows(15), " ")},
		"a preformatted block": {strings.Join(rows(15), "\n")},
		"a frame":              {"Before", framePlaceholder("f", `[@99 frame]`), "After"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newFakePage(t, units...)
			p.addFrame("f", rows(15)...)
			readings := p.readAll(t, Request{Budget: budget})
			if len(readings) < 2 {
				t.Fatal("the view was not split")
			}
			for _, reading := range readings {
				if size := utf8.RuneCountInString(reading.Printed()); size > budget {
					t.Errorf("a page has %d characters:\n%s", size, reading.Printed())
				}
			}
			whole := p.observe(t, Request{})
			if got := joinBodies(readings); got != whole.Body {
				t.Errorf("joined pages = %q, want %q", got, whole.Body)
			}
			if got := readings[len(readings)-1].Total; got != whole.Total {
				t.Errorf("total = %d, want %d", got, whole.Total)
			}
		})
	}
}

func TestObserveSelectsPartOfTheView(t *testing.T) {
	longMark := `button "` + strings.Repeat("x", 300) + `"]`
	for name, c := range map[string]struct {
		units    []string
		request  Request
		want     string
		wantMore bool
	}{
		"a line limit":           {[]string{"a", "b", "c"}, Request{Limit: 2}, "a\nb\n", true},
		"exactly the line limit": {[]string{"a", "b"}, Request{Limit: 2}, "a\nb\n", false},
		"a numeric cursor":       {[]string{"one", "two", "three"}, Request{Cursor: "4"}, "two\nthree\n", false},
		"a mark over the budget": {[]string{"[@5 " + longMark}, Request{Budget: 200}, "[#1 " + longMark + "\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			got := newFakePage(t, c.units...).observe(t, c.request)
			if got.Body != c.want || got.Truncated != c.wantMore {
				t.Errorf("got %q with more = %v, want %q with %v", got.Body, got.Truncated, c.want, c.wantMore)
			}
		})
	}
}

func TestOnlyShownMarksUseUpNumbers(t *testing.T) {
	p := newFakePage(t, rows(20)...)
	shown := len(catalog.MarksIn(p.observe(t, Request{Budget: 220}).Body))
	if _, numbered := p.Tab.Mark(shown + 1); numbered {
		t.Errorf("%d marks were shown, but more have numbers", shown)
	}
}

func TestAScrolledPage(t *testing.T) {
	p := newFakePage(t, "top", "middle", "lower", "end")
	p.scrolledTo = 2
	if got := p.observe(t, Request{Budget: 1000}).Body; got != "top\nmiddle\nlower\nend\n" {
		t.Errorf("a page that fits = %q, want it from the top", got)
	}
	var got []string
	for _, reading := range p.readAll(t, Request{Budget: 1000, Limit: 2}) {
		got = append(got, fmt.Sprint(strings.Fields(reading.Body), reading.MoreAbove))
	}
	// The wrap to the top counts as a line of the second page.
	if want := []string{"[lower end] true", "[top] false", "[middle] false"}; !slices.Equal(got, want) {
		t.Errorf("pages and MoreAbove = %q, want %q", got, want)
	}
}

func TestCursors(t *testing.T) {
	p := newFakePage(t, rows(5)...)
	name := *p.observe(t, Request{Limit: 2}).NextCursor
	if again := *p.observe(t, Request{Limit: 2}).NextCursor; again != name {
		t.Errorf("an unchanged page gave the cursors %s and %s", name, again)
	}
	check := func(description string, request Request, want problem.Code) {
		if _, _, err := p.reader.Observe(t.Context(), request); codeOf(err) != want {
			t.Errorf("%s: got %v, want %s", description, err, want)
		}
	}
	check("another form", Request{Cursor: name, Form: "ax"}, problem.BadRequest)
	check("not a cursor", Request{Cursor: "next"}, problem.BadRequest)
	check("an unknown cursor", Request{Cursor: "c1-99"}, problem.StaleRef)
	p.Navigate(shop + "next")
	check("the previous page's cursor", Request{Cursor: name}, problem.StaleRef)
}

func TestFramesAreReadInPlace(t *testing.T) {
	p := newFakePage(t, "Before", framePlaceholder("f", "[@1 frame]"), framePlaceholder("gone", "[@2 frame]"), "After")
	p.addFrame("f", `[@1 button "Pay"]`)
	ctx, skipped := CountSkippedFrames(t.Context())
	reading, _, err := p.reader.Observe(ctx, Request{})
	if err != nil {
		t.Fatal(err)
	}
	const want = "Before\n[#1 frame]\n[#2 button \"Pay\"]\n[#3 frame unreadable]\nAfter\n"
	if reading.Body != want || skipped.Count() != 1 {
		t.Errorf("got %q with %d frames skipped, want %q with 1", reading.Body, skipped.Count(), want)
	}
}

func TestAnElementInAGatedFrameIsRefused(t *testing.T) {
	p := newFakePage(t, "Prove that you are human")
	frame := p.addFrame("captcha")
	p.gate = "captcha"
	p.Script("isGated", func(_ string, args []json.RawMessage) any { return decode[string](args[1]) == "captcha" })
	p.observe(t, Request{})
	for name, c := range map[string]struct {
		ref  page.Ref
		want problem.Code
	}{
		"an element in the frame": {page.Ref{Doc: frame, ID: 1}, problem.HumanRequired},
		"the frame itself":        {page.Ref{Doc: frame}, problem.HumanRequired},
		"an element outside":      {page.Ref{Doc: p.top, ID: 1}, ""},
	} {
		if err := p.reader.CheckGate(t.Context(), c.ref); codeOf(err) != c.want {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	p.Navigate(shop + "next")
	if gate := p.reader.Gate(); gate != nil {
		t.Errorf("the next page has the gate %v", gate)
	}
}

func TestSafeCut(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		at   int
		want string
	}{
		"plain text":         {"abcdef", 3, "abc"},
		"past the end":       {"abc", 9, "abc"},
		"before the start":   {"abc", -1, ""},
		"inside a character": {"aé", 2, "a"},
		"inside a mark":      {`go [@1 "x"] on`, 6, "go "},
		"right after a mark": {`[@1 "x"] on`, 8, `[@1 "x"]`},
		"inside an escape":   {`a\[#1`, 2, "a"},
	} {
		text := pagetest.ScriptText(c.text)
		if got := text[:safeCut(text, c.at)]; got != pagetest.ScriptText(c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
