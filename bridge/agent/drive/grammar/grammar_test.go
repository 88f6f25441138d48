package grammar

import (
	"fmt"
	"strings"
	"testing"

	"gateway/bridge/match"
)

func isVerb(text string) bool {
	canonical := match.CanonicalWords(text)
	return len(canonical) > 0 && match.IsVerb(canonical[0])
}

// show writes each clause as "verb target", followed by its other fields in a compact notation.
func show(clauses []Clause) string {
	var all []string
	for _, c := range clauses {
		parts := []string{string(c.Verb), c.Direction, c.Target}
		for _, choice := range c.Choices {
			parts = append(parts, "["+choice+"]")
		}
		for _, entry := range c.Entries {
			source := map[Source]string{Unquoted: "?", FromValues: "$", Suggested: "…" + entry.Ending}[entry.Source]
			parts = append(parts, fmt.Sprintf("{%s=%s%s}", entry.Field, entry.Text, source))
		}
		if c.Record != "" {
			parts = append(parts, "@"+c.Record)
		}
		if c.Purpose != "" {
			parts = append(parts, "for:"+c.Purpose)
		}
		if c.Times != 0 {
			parts = append(parts, fmt.Sprint("x", c.Times))
		}
		if c.Accepts != nil {
			parts = append(parts, fmt.Sprint("accepts:", *c.Accepts))
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	return strings.Join(all, "; ")
}

func TestGoalsOfTheGrammar(t *testing.T) {
	for _, c := range [][2]string{
		{`Click the Save button.`, `click the Save button`},
		{`Please click "Not now, thanks" twice`, `click "Not now, thanks" x2`},
		{`Click Not now`, `click Not now`},
		{`double-click the title, then press Ctrl+a`, `dblclick the title; press Ctrl+a`},
		{`Hover over Help and focus the email field`, `hover Help; focus the email field`},
		{`Press Submit`, `click Submit`},
		{`Press the Page Down key 3 times`, `press PageDown x3`},
		{`Open Settings > Profile`, `open Settings; open Profile`},
		{`Select File > Export`, `open File; click Export`},
		{`Scroll`, `scroll down`},
		{`Scroll down to the bottom of the terms`, `scroll bottom the terms`},
		{`Close the notice by clicking the "x"`, `click the "x" for:Close the notice`},
		{
			`Find the mail by Ann and click the trash icon to delete it`,
			`click the trash icon @the mail by Ann for:delete`,
		},
		{`Find the teapot and delete it`, `achieve delete @the teapot`},
		{`Find and click the file named "a.txt"`, `click "a.txt"`},
		{`Click the link named "Terms"`, `click the link named "Terms"`},
		{`Click a "checkbox" widget`, `click a checkbox`},
		{`For Ann, click Edit`, `click Edit @Ann`},
		{`Switch between the tabs to find and click "Export"`, `click "Export"`},

		{`Tick Gift wrap, untick Newsletter and save`, `check [Gift wrap]; uncheck [Newsletter]; achieve save`},
		{`Turn email alerts off`, `uncheck [email alerts]`},
		{`Make sure that backups are on`, `check [backups]`},
		{`Select Red, Green and Blue from the list`, `select the list [Red] [Green] [Blue]`},
		{`Select nothing and click OK`, `select; click OK accepts:true`},

		{`Enter "a, b and then c" as the note`, `enter {the note=a, b and then c}`},
		{`Enter "do not delete" in "Notes"`, `enter {"Notes"=do not delete}`},
		{
			`Enter the user "ada" and the password "x" into the fields`,
			`enter {the user=ada} {the password the fields=x}`,
		},
		{`Type 3/25/2027 as the date`, `enter {the date=3/25/2027}`},
		{`Set the city to New York and the year to 1999`, `enter {the city=New York} {the year=1999}`},
		{`Set the date to next week`, `enter {the date=next week?}`},
		{`Fill the name with 'Ada'`, `enter {the name=Ada}`},
		{`Enter my email`, `enter {my email=$}`},
		{`Fill in the form and submit`, `enter; achieve submit`},
		{`Fill in the contact form and send it`, `enter contact; achieve send`},
		{`Tick Alerts and save the changes`, `check [Alerts]; achieve save`},
		{`Clear the note field`, `enter {the note field=}`},
		{`Use the search box to enter "tea"`, `enter {the search box=tea}`},
		{`Enter a city that starts with "Os" and ends with "lo"`, `enter {=Os…lo}`},
		{`Search for "blue teapot"`, `search {=blue teapot}`},
		{`Search for cheap teapots`, `search {=cheap teapots?}`},

		{`Sign in`, `achieve Sign in`},
		{`Check out`, `achieve Check out`},
		{`Log in with the email "a@example.com"`, `achieve Log in {the email=a@example.com}`},
		{`Delete the draft and confirm`, `achieve Delete the draft; achieve confirm accepts:true`},
		{`Accept the terms and conditions`, `achieve Accept the terms and conditions`},
		{`Open Dr. Who. Click Play`, `open Dr. Who; click Play`},
		{"1. Open Billing\n2. Click Pay", `open Billing; click Pay`},
	} {
		clauses, err := Parse(c[0], isVerb)
		if got := show(clauses); err != nil || got != c[1] {
			t.Errorf("%s\n got %s (%v)\nwant %s", c[0], got, err, c[1])
		}
	}
}

func TestGoalsOutsideTheGrammar(t *testing.T) {
	// Each goal has the words that its refusal must name.
	for goal, cause := range map[string]string{
		`Do not delete the kettle`:                        `"Do" is not a verb`,
		`Drag the box to the left`:                        `"Drag" is not a verb`,
		`What does the teapot cost?`:                      `"What" is not a verb`,
		`Click Save, then celebrate`:                      `"celebrate" is not a verb`,
		`Click Save. It must be green.`:                   `"It" is not a verb`,
		`Delete everything except the kettle`:             `"except"`,
		`Click Pay if the total is 5`:                     `"if"`,
		`Open Billing and click Pay unless it is overdue`: `"unless"`,
		`Click the row that has no owner`:                 `"that"`,
		`Click Save or Cancel`:                            `"or"`,
		`Tick the boxes that aren't ticked`:               `"that"`,
		`Delete the orders before March`:                  `"before"`,
		`Buy a teapot cheaper than the kettle`:            `"than"`,
		`Tick Ann and delete it`:                          `"it"`,
		`Delete it`:                                       `"it"`,
		`Add two teapots to the cart`:                     `"two" is an amount`,
		`Delete the draft twice`:                          `can be repeated`,
		`Click Next 0 times`:                              `can be repeated`,
		`Set the city to Oslo and dance`:                  `"dance" is not a field and its text`,
		`Type "ada" in all capitals`:                      `"all capitals" does not name fields`,
		`Find the cheapest flight`:                        `what to do with "the cheapest flight"`,
		`Click "Save`:                                     `not closed`,
		`Scroll until the end`:                            `"Scroll" is not a verb`,
		`.`:                                               `nothing to do`,
	} {
		if clauses, err := Parse(goal, isVerb); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %s (%v), want an error with %s", goal, show(clauses), err, cause)
		}
	}
}

func TestTextsOfAFreeGoal(t *testing.T) {
	entries := Texts(`Set the city to Oslo. Somehow leave the note "back at 5" for whoever is on duty`)
	got := show([]Clause{{Entries: entries}})
	if want := `{the city=Oslo} {Somehow leave the note=back at 5}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzParse checks that a goal is either refused or has something to do, and that no text is made up.
func FuzzParse(f *testing.F) {
	seeds := []string{
		`Enter "a" as b, then click c > d twice`, "1. \n, and", `In a, in b, set "" to ''`, "\x00 to \xff",
	}
	for _, goal := range seeds {
		f.Add(goal)
	}
	f.Fuzz(func(t *testing.T, goal string) {
		clauses, err := Parse(goal, isVerb)
		if err == nil && len(clauses) == 0 {
			t.Fatal("a goal was accepted with nothing to do")
		}
		for _, entry := range Texts(goal) {
			for word := range strings.FieldsSeq(entry.Text) {
				if !strings.Contains(goal, word) {
					t.Fatalf("%q is not in the goal", word)
				}
			}
		}
	})
}
