package wait

import (
	"encoding/json"
	"testing"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

func TestConditionsOnAPageWithAFrame(t *testing.T) {
	const url = "https://shop.test/basket"
	b := pagetest.New(t)
	b.Navigate(url)
	b.AddFrame("shown", pagetest.MainFrame, url)
	b.AddFrame("hidden", pagetest.MainFrame, url)
	shownFrames := map[string][]string{pagetest.MainFrame: {"shown"}}
	b.Script("shownFrames", func(frame string, _ []json.RawMessage) any { return shownFrames[frame] })
	b.Script("facts", func(string, []json.RawMessage) any { return page.Facts{URL: url} })
	// Every document has one match for any selector or text, and the URL matches no regular expression.
	b.Script("measure", func(frame string, _ []json.RawMessage) any { return queryResult{Count: 1, Excerpt: frame} })
	b.Script("passage", func(string, []json.RawMessage) any { return nil })

	tests := map[string]struct {
		condition catalog.Condition
		met       bool
		evidence  string
	}{
		"text is quoted from its first match": {
			catalog.Condition{Type: "text", Text: "a"}, true, `the page shows "main"`,
		},
		"not inverts the verdict": {
			catalog.Condition{Type: "text", Text: "a", Not: true},
			false,
			`the page shows "main"`,
		},
		"only shown frames count": {
			catalog.Condition{Type: "count", Selector: "li", Equals: new(2)}, true, `"li" matches 2`,
		},
		"an element has not gone": {catalog.Condition{Type: "gone", Selector: "li"}, false, `"li" matches 2`},
		"a part of the URL":       {catalog.Condition{Type: "url", Pattern: "/basket"}, true, "the URL is " + url},
		"another URL":             {catalog.Condition{Type: "url", Pattern: "/paid"}, false, "the URL is " + url},
		"a URL must match its regular expression too": {
			catalog.Condition{Type: "url", Pattern: "/basket", Regex: "paid"}, false, "the URL is " + url,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			report, met, err := Once([]catalog.Condition{test.condition}).Run(t.Context(), &view.Reader{Tab: b.Tab})
			if err != nil {
				t.Fatal(err)
			}
			if evidence := report.Results[0].Evidence; met != test.met || evidence != test.evidence {
				t.Errorf("got %t with %q, want %t with %q", met, evidence, test.met, test.evidence)
			}
		})
	}
}
