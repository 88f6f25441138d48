package collect

import (
	"strings"
	"testing"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/rows"
)

const list = `<ul><li>The first of the results<li>The second, with <a>more</a></ul>`

// collectorOn returns a collector that has read a page in which every a element is a control.
func collectorOn(t *testing.T, markup string) *collector {
	t.Helper()
	p, err := dom.Parse(
		[]byte(strings.NewReplacer("<a>", "<a gw-control>", "<a ", "<a gw-control ").Replace(markup)),
		"",
	)
	if err != nil {
		t.Fatal(err)
	}
	set, err := rows.Find(p, rows.Query{})
	if err != nil {
		t.Fatal(err)
	}
	return &collector{snapshot: p, set: set}
}

func TestFindLoadControl(t *testing.T) {
	for _, test := range []struct {
		name, markup, want string
		isPager            bool
	}{
		{"only a control inside a row", list, "", false},
		{"load more beats next", list + `<a>Next</a><a>Load 20 more</a>`, "Load 20 more", false},
		{"German", list + `<a>Weiter</a>`, "Weiter", true},
		{"rel", list + `<a rel=next>Onward</a>`, "Onward", true},
		{"page number", list + `<a>1</a><b aria-current=page>2</b><a>4</a><a>3</a>`, "3", true},
		{"single arrow beats double", list + `<a>»</a><a>›</a>`, "›", true},
		{"below beats above", `<a>Load more</a>` + list + `<a>›</a>`, "›", true},
		{"only above", `<a>Next</a>` + list, "Next", true},
		{"nearest wins", `<div>` + list + `<a>›</a></div><a>Next</a>`, "›", true},
		{"disabled ends the search", `<div>` + list + `<a disabled>Next</a></div><a>›</a>`, "", false},
		{"unrelated control", list + `<a>none</a>`, "", false},
		{"menu button", list + `<a aria-haspopup=menu>More</a>`, "", false},
		{"sidebar", list + `<aside><a>Next</a></aside>`, "", false},
	} {
		control, isPager := collectorOn(t, test.markup).findLoadControl()
		got := ""
		if control != nil {
			got = dom.Text(control)
		}
		if got != test.want || isPager != test.isPager {
			t.Errorf("%s: got %q (pager: %v), want %q (pager: %v)", test.name, got, isPager, test.want, test.isPager)
		}
	}
}

func TestStatedTotalAndPagesLeft(t *testing.T) {
	for _, test := range []struct {
		text             string
		total, pagesLeft int
	}{
		{"1–20 of 1,345", 1345, 0},
		{"Showing 2 of 30", 30, 0},
		{"50 results per page, 70 results", 70, 0},
		{"1 items", 0, 0},
		{"<nav>Cart: 5 items</nav>", 0, 0},
		{"Page 2 of 9", 0, 7},
	} {
		c := collectorOn(t, list+test.text)
		_, pagesLeft := c.pagerPosition()
		if total := c.readStatedTotal(); total != test.total || pagesLeft != test.pagesLeft {
			t.Errorf(
				"%q: got %d rows and %d pages, want %d and %d",
				test.text,
				total,
				pagesLeft,
				test.total,
				test.pagesLeft,
			)
		}
	}
}

func TestCompleteness(t *testing.T) {
	const collected = 5
	for _, test := range []struct {
		name, reason                        string
		pages, aria, stated, gaps, declared int
		complete                            bool
	}{
		{name: "ended", reason: "end", pages: 1, complete: true},
		{name: "ended with a gap", reason: "end", pages: 1, gaps: 1},
		{name: "stalled", reason: "stalled", pages: 1},
		{name: "stalled with every row", reason: "stalled", pages: 1, stated: 5, declared: 5, complete: true},
		{name: "ended short of the total", reason: "end", pages: 2, stated: 9, declared: 9},
		{name: "ARIA beats the text", reason: "end", pages: 1, aria: 5, stated: 9, declared: 5, complete: true},
		{name: "ARIA counts one page", reason: "max", pages: 3, aria: 2},
	} {
		c := &collector{statedTotal: test.stated}
		c.Pages = test.pages
		c.merger = merger{Set: rows.Set{Rows: make([]rows.Row, collected), Declared: test.aria}, gaps: test.gaps}
		c.summarize(stopReason{code: test.reason})
		if c.Complete != test.complete || c.Declared != test.declared {
			t.Errorf(
				"%s: got %+v, want Complete %v and Declared %d",
				test.name,
				c.CollectSummary,
				test.complete,
				test.declared,
			)
		}
	}
}
