package search

import (
	"fmt"
	"strings"
	"testing"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/web"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// outcome describes hits on one line, or gives the code of the error.
func outcome(hits []catalog.Hit, err error) string {
	if err != nil {
		return string(problem.From(err).Code)
	}
	var lines []string
	for _, hit := range hits {
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(hit.Title, hit.URL, hit.Snippet)))
		if hit.Redirect {
			lines = append(lines, "redirect to "+hit.ShownAddress)
		}
	}
	return strings.Join(lines, "; ")
}

func TestResultsPages(t *testing.T) {
	const (
		result  = `<div><h3><a href="https://a.test/">A</a></h3><cite>a.test</cite><p>About A</p></div>`
		parsed  = "A https://a.test/ About A"
		blocked = string(problem.FetchBlocked)
	)
	for _, test := range []struct{ name, query, markup, want string }{
		{"link in a heading", "q", result, parsed},
		{"heading in a link", "q", `<div><a href="https://a.test/"><h3>A</h3>a.test</a><p>About A</div>`, parsed},
		{"labelled snippet", "q", `<li><h2><a href="https://a.test/">A</a></h2>Cached<p class=snippet>About A`, parsed},
		{"advertisement", "q", `<div class=ad><h3><a href="https://ad.test/">Buy</a></h3></div>` + result, parsed},
		{"the engine's own link", "q", `<div><h3><a href="/maps">Maps</a></h3></div>` + result, parsed},
		{"click tracker", "q", `<h3><a href="/l?uddg=https%3A%2F%2Fa.test%2F">A</a></h3>`, "A https://a.test/"},
		{"base64 click tracker", "q", `<h3><a href="/ck?u=a1aHR0cHM6Ly9hLnRlc3Qv">A</a></h3>`, "A https://a.test/"},
		{
			"opaque redirect", "q", `<div><a href="/goto?url=CAESWQHr-_c="><h3>A</h3><cite>a.test › b</cite></a><p>About`,
			"A https://www.engine.test/goto?url=CAESWQHr-_c= About; redirect to a.test › b",
		},
		{
			"opaque redirect in another form", "q", `<h2><a href="/ck/a?!&&p=0a1b2c3d4e5f&ntb=1">A</a></h2>`,
			"A https://www.engine.test/ck/a?!&&p=0a1b2c3d4e5f&ntb=1; redirect to ",
		},
		{"redirect to the engine", "q", `<h2><a href="/ck/a?p=0a1b2c3d4e5f&u=a1L2ltYWdlcw">Images</a></h2>`, ""},
		{"plain redirect to the engine", "q", `<h3><a href="/url?q=/maps&usg=AOvVaw0a1b2c">Maps</a></h3>`, ""},
		{"the engine's link with a token", "q", `<h3><a href="/travel?ved=2ahUKEwiO36aC">Flights</a></h3>`, ""},
		{"advertisement's counter", "q", `<h3><a href="/aclk?ai=DChcSEwjB9r&url=https://ad.test/">Buy</a></h3>`, ""},
		{"advertisement's redirect", "q", `<div data-text-ad=1><h3><a href="/goto?url=CAESWQHr">Buy</a></h3>`, ""},
		{"redirect in navigation", "q", `<nav><h3><a href="/goto?url=CAESWQHr">Help</a></h3></nav>`, ""},
		{
			"no box around results", "q",
			`<h3><a href="https://a.test/">A</a></h3><p>About A</p><h3><a href="https://b.test/">B</a></h3>`,
			parsed + "; B https://b.test/",
		},
		{
			"no headings", "q",
			`<ul><li><a href="https://a.test/">A</a> About A<li><a href="https://b.test/">B</a></ul>`,
			parsed + "; B https://b.test/",
		},
		{"no results", "q", `<p>Nothing was found.`, ""},
		{"challenge", "tides", `<p>We have seen unusual traffic.`, blocked},
		{"challenge with one link", "tides", `<title>Just a moment</title>` + result, blocked},
		{"the query is repeated", "captcha", `<p>No results for captcha.`, ""},
		{"a result about challenges", "captcha", `<title>I am not a robot</title>` + result, parsed},
	} {
		p, err := dom.Parse([]byte(test.markup), "https://www.engine.test/search?q=q")
		if err != nil {
			t.Fatal(err)
		}
		if got := outcome(parseResultsPage(p, test.query, true)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestJSONResults(t *testing.T) {
	for body, want := range map[string]string{
		`{"results":[{"title":"A","url":"https://a.test/","content":"About"}]}`: "A https://a.test/ About",
		`{"results":[]}`: "",
		`{"results":[],"unresponsive_engines":[["google","timeout"]]}`: string(problem.FetchBlocked),
		`{"error":"no"}`: string(problem.Unreadable),
	} {
		if got := outcome(parseJSONResults(&web.Response{Body: []byte(body)})); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestRankedDropsRepeatsAndOtherSchemes(t *testing.T) {
	var hits []catalog.Hit
	urls := []string{"https://a.test/", "https://a.test/", "javascript:go()", "https://b.test/", "https://c.test/"}
	for _, url := range urls {
		hits = append(hits, catalog.Hit{URL: url})
	}
	results := ranked(hits, 2)
	if got := outcome(results, nil); got != "https://a.test/; https://b.test/" || results[1].Rank != 2 {
		t.Errorf("got %+v, want a.test and b.test with ranks 1 and 2", results)
	}
}

func TestChoiceOfEngines(t *testing.T) {
	const refused = string(problem.BadRequest)
	for _, test := range []struct {
		name string
		args catalog.Search
		want string
	}{
		{"default", catalog.Search{}, "google duckduckgo brave"},
		{"a list beats one engine", catalog.Search{Engine: "google", Engines: []string{"Bing, brave"}}, "bing brave"},
		{"no public fallback for SearXNG", catalog.Search{SearXNG: "http://localhost:8888/search/"}, "searxng"},
		{"no public fallback for a template", catalog.Search{Template: "https://a.test/{query}"}, "custom"},
		{"unknown engine", catalog.Search{Engine: "gogle"}, refused},
		{"template without a placeholder", catalog.Search{Template: "https://a.test/"}, refused},
		{"SearXNG without an address", catalog.Search{Engine: "searxng"}, refused},
	} {
		list, err := engines(test.args)
		var names []string
		for _, e := range list {
			names = append(names, e.name)
		}
		if got := strings.Join(names, " ") + outcome(nil, err); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
