package match

import (
	"slices"
	"testing"
)

func TestParseDescription(t *testing.T) {
	type traits struct {
		ordinal                    int
		any, all, picks, namesKind bool
	}
	for text, want := range map[string]traits{
		"the Save button":     {namesKind: true},
		"select Alice":        {},
		"the 21st row":        {ordinal: 21, picks: true},
		"the last link":       {ordinal: -1, picks: true, namesKind: true},
		"the top result":      {ordinal: 1, picks: true},
		"the cheapest flight": {picks: true},
		"any checkbox":        {any: true, namesKind: true},
		"all checkboxes":      {all: true, namesKind: true},
		"the All link":        {namesKind: true},
		`"first" class`:       {},
	} {
		d := ParseDescription(text)
		if got := (traits{d.Ordinal, d.Any, d.All, d.PicksFromList(), d.NamesKind()}); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func TestOrdinalsAndSuperlatives(t *testing.T) {
	flights := table("", []string{"link Details", "button Book"},
		"Aerie|Oslo to Rome|2h 5m|€1,200.00", "Borealis|Rome to Oslo|7h|€89.50", "Cirrus|Oslo to Paris|55 min|€310.00")
	page := pageOf("Flights", controls("link Latest news", "radio First class", "button Select all"), flights)
	expect(t, page, map[string]string{
		"the cheapest flight's book button": "button Book @ Borealis",
		"book the shortest flight":          "button Book @ Cirrus",
		"book the cheapest flight to Paris": "button Book @ Cirrus",
		"book Oslo to Rome":                 "button Book @ Aerie",
		"the first Book button":             "button Book @ Aerie",
		"all Book buttons":                  "button Book @ Aerie; button Book @ Borealis; button Book @ Cirrus",
		"latest news":                       "link Latest news",
		"first class":                       "radio First class",
		"select all":                        "button Select all",
		"book the cheapest hotel":           "",
		"book the cheapest direct flight":   "",
		"book the second cheapest flight":   "",
		"book the best rated flight":        "",
		"book Paris to Oslo":                "",
	})
	page.Partial = true
	expect(t, page, map[string]string{"the last Book button": ""})

	expect(t, pageOf("", table("", []string{"button Buy"}, "Basic|Free", "Plus|$5", "Pro|$9")),
		map[string]string{"buy the cheapest": ""})
	withoutSecond := slices.Delete(table("", deleteButton, "a1", "a2", "a3", "a4"), 1, 2)
	expect(t, pageOf("", withoutSecond), map[string]string{
		"delete the second row":    "",
		"the second Delete button": "button Delete @ a3",
	})
}
