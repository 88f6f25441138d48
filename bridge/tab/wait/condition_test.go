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
			t.Errorf("%s: holds %v, in doubt %v", name, holds, inDoubt)
		}
	}
}
