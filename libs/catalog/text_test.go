package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestResultsAsText(t *testing.T) {
	page := Page{URL: "https://shop.example/", Title: "Shop [#1]", TabID: "tab_1", HTTPStatus: 404}
	tests := []struct {
		name   string
		result Result
		want   string
	}{
		{
			"a view has a header and says how to continue",
			&View{ViewPart: ViewPart{Page: page, Body: "Hello\n", NextCursor: new("c1-5")}},
			"Shop \\[#1] · https://shop.example/ · tab_1 · HTTP 404\nHello\n… more: observe with cursor c1-5",
		},
		{
			"an action without effect says so",
			&Acted{Steps: []StepOutcome{{Summary: "clicked"}}, Effect: Effect{Unchanged: true}},
			"clicked\nnothing changed",
		},
		{
			"events come before changes, and cannot pass for marks",
			&Acted{Effect: Effect{Changes: []string{"+ Saved"}, PageErrors: []string{`[#9 button "Pay"]`}}},
			"page error: \\[#9 button \"Pay\"]\n+ Saved",
		},
		{
			"a near miss is printed without a mark's brackets",
			&Found{Candidates: []Candidate{{Mark: Mark{Line: `[#3 button "Pay"]`}, Lacks: []string{"later"}}}},
			"no match\nnear: #3 button \"Pay\", lacks \"later\"",
		},
		{
			"a wait that has failed gives its evidence",
			&Waited{Checks: Checks{WaitedMs: 20, Results: []Verdict{{Evidence: "no text"}}}},
			"TIMED OUT after 20 ms\nunmet: no text",
		},
		{"an empty list says so", &Downloads{}, "no downloads"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.result.Text(); got != test.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, test.want)
			}
		})
	}
}

func TestLongListsAreCutAtTheRightEnd(t *testing.T) {
	items := []string{"first", "second", "third"}
	padded := func(item string) string { return item + strings.Repeat(".", listBudget/2-10) }
	withoutPadding := strings.NewReplacer(".", "").Replace

	got := withoutPadding(listKeepingLast(items, "", padded))
	if want := "… 1 more before these: narrow the list\nsecond\nthird"; got != want {
		t.Errorf("listKeepingLast = %q, want %q", got, want)
	}
	got = withoutPadding(listKeepingFirst(items, "", padded))
	if want := "first\nsecond\n… 1 more: narrow the list, or ask for JSON"; got != want {
		t.Errorf("listKeepingFirst = %q, want %q", got, want)
	}
}

func TestWithoutMiddle(t *testing.T) {
	all := []string{"a", "b", "c", "d", "e"}
	for budget, want := range map[int][]string{
		10: all,
		6:  {"a", "b", "… 2 more lines of steps that were done", "e"},
		0:  {"a", "… 4 more lines of steps that were done"},
	} {
		if got := withoutMiddle(all, budget); !slices.Equal(got, want) {
			t.Errorf("budget %d: got %q, want %q", budget, got, want)
		}
	}
}
