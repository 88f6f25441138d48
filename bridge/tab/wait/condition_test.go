package wait

import (
	"testing"

	"gateway/libs/catalog"
)

func TestWhichVerdictsAnUnreadFrameCouldChange(t *testing.T) {
	for name, c := range map[string]struct {
		condition      catalog.Condition
		found          int
		holds, inDoubt bool
	}{
		"text found":        {catalog.Condition{Type: "text"}, 1, true, false},
		"text not found":    {catalog.Condition{Type: "text"}, 0, false, true},
		"gone":              {catalog.Condition{Type: "gone"}, 0, true, true},
		"not gone":          {catalog.Condition{Type: "gone"}, 2, false, false},
		"minimum reached":   {catalog.Condition{Type: "count", Min: new(2)}, 2, true, false},
		"below the minimum": {catalog.Condition{Type: "count", Min: new(2)}, 1, false, true},
		"below the maximum": {catalog.Condition{Type: "count", Max: new(5)}, 2, true, true},
		"above the maximum": {catalog.Condition{Type: "count", Max: new(5)}, 6, false, false},
		"equal":             {catalog.Condition{Type: "count", Equals: new(0)}, 0, true, true},
		"too few":           {catalog.Condition{Type: "count", Equals: new(3)}, 1, false, true},
		"too many":          {catalog.Condition{Type: "count", Equals: new(3)}, 4, false, false},
	} {
		holds := holdsWith(c.condition, c.found)
		inDoubt := moreMatchesCouldChange(c.condition, c.found)
		if holds != c.holds || inDoubt != c.inDoubt {
			t.Errorf("%s: holds = %v and in doubt = %v, want %v and %v", name, holds, inDoubt, c.holds, c.inDoubt)
		}
	}
}

func TestContentEvidence(t *testing.T) {
	tests := []struct {
		condition catalog.Condition
		found     queryResult
		want      string
	}{
		{catalog.Condition{Text: "Paid"}, queryResult{}, `the page does not show "Paid"`},
		{catalog.Condition{Regex: `\d+`}, queryResult{}, `the page does not show /\d+/`},
		{
			catalog.Condition{Text: "Paid"},
			queryResult{Count: 1, Excerpt: "Paid in full"},
			`the page shows "Paid in full"`,
		},
		{catalog.Condition{Selector: "li"}, queryResult{Count: 3}, `"li" matches 3`},
		{catalog.Condition{Selector: "li", Visible: true, Text: "a"}, queryResult{}, `visible "li" with "a" matches 0`},
	}
	for _, test := range tests {
		if got := contentEvidence(test.condition, test.found); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
