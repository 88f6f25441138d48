//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

func TestReadURLLeavesTheSessionAlone(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<input aria-label=Note value=kept><script>document.cookie = "who=ada"</script>`)
	u.site.Serve("/rude", `<p id=p></p><a id=a href="/download?name=x.txt&body=x"></a>
		<script>alert(1); p.append("Drawn for " + document.cookie); open("/slow"); setTimeout(() => a.click(), 10);
		onbeforeunload = () => "stay"</script>`)
	u.serveRedirect("/old", "/rude")
	u.equal(u.do("extract url", u.site.URL+"/old"), "Drawn for who=ada")
	u.equal(u.do("extract url", u.site.URL+"/download?name=t.csv&body=a%3Bb%0A1%3B2"),
		"| a | b |\n| --- | --- |\n| 1 | 2 |")
	u.serveContent("/latin", "text/plain; charset=iso-8859-1", "caf\xe9")
	u.equal(u.do("extract url", u.site.URL+"/latin"), "café")
	u.has(u.refused("NAVIGATION_FAILED", "extract url", u.site.URL+"/status?code=404&body=Gone"), "404")
	u.refused("FETCH_BLOCKED", "extract url", u.site.URL+"/status?code=429")
	u.site.Mux.HandleFunc("/huge", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Content-Length", "999000000")
	})
	u.has(u.refused("BAD_REQUEST", "extract url", u.site.URL+"/huge"), "32 MiB")
	u.equal(u.view(), `[#1 textbox "Note" value="kept"]`)
	got := fmt.Sprint(len(decode[catalog.Tabs](u, "browser tabs").Tabs),
		len(decode[catalog.Downloads](u, "browser downloads").Downloads))
	u.equal(got, "1 0")
}

func TestReadURLPagesJoin(t *testing.T) {
	u := newUser(t)
	url := u.site.Page(`<p><script>document.write(Math.random())</script>` +
		strings.Repeat("<p>Tide och måne, a line of prose that is long enough to count.", 60))
	joined := ""
	pages := 0
	for cursor := ""; cursor != "" || pages == 0; pages++ {
		page := decode[catalog.PageRead](u, "extract url --max-chars 1000 --cursor", cursor, url)
		joined += page.Content
		cursor = page.NextCursor
	}
	got := fmt.Sprint(pages > 3, strings.Count(joined, "Tide och måne, a line of prose that is long enough to count."))
	u.equal(got, "true 60")
	u.has(u.do("extract url --max-chars 500", url), "more characters: go on with cursor ")
}

// Gateway finds the versions of a page that a site offers to language models, such as llms.txt and Markdown.
func TestFormsForModels(t *testing.T) {
	u := newUser(t)
	// Like many sites, it answers every other address with its front page.
	u.site.Serve("/", "<h1>Home</h1>")
	u.equal(u.do("extract surface", u.site.URL), "recommended: rendered")
	u.refused("NO_LLM_SURFACE", "extract llm", u.site.URL)

	u.serveContent("/llms.txt", "text/plain", "# Site\n")
	u.serveContent("/sitemap.xml", "application/xml", "<urlset></urlset>")
	u.serveContent("/guide.md", "text/markdown", "# Guide, as written")
	u.site.Serve("/guide", `<link rel=alternate type=text/markdown href=guide.md><p>Guide, as drawn`)
	u.site.Mux.HandleFunc("/both", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", strings.Split(r.Header.Get("Accept"), ",")[0])
		fmt.Fprint(w, "Negotiated")
	})
	u.has(u.do("extract surface", u.site.URL), "recommended: llms_txt", "sitemap: ")
	u.equal(u.do("extract llm", u.site.URL), "# Site")
	u.has(u.refused("NO_LLM_SURFACE", "extract llm --as llms_full", u.site.URL), "it offers llms_txt")
	u.equal(decode[catalog.Fetched](u, "extract llm", u.site.URL+"/both").Via, "negotiation")
	u.do("browser open", u.site.URL+"/guide")
	u.equal(u.do("extract llm"), "# Guide, as written")
	u.has(u.do("extract crawl --format jsonl --delay-ms 0", u.site.URL+"/guide"), "as written")
	u.has(u.do("extract crawl --format jsonl --prefer-llm=false", u.site.URL+"/guide"), "as drawn")
}

// serveManual serves a small site with a robots.txt. Each page reports its path as an event when it loads.
func (u *user) serveManual() {
	u.serveContent("/robots.txt", "text/plain", "User-agent: *\nDisallow: /private")
	u.serveContent("/notes.txt", "text/plain", "Plain notes")
	u.serveRedirect("/moved", "/private/b")
	u.serveRedirect("/again", "/one")
	cases := map[string]string{
		"/{$}":      "one one#part two private/a logout moved again missing notes.txt a.png {{OTHER}}/away",
		"/one":      "deep two",
		"/two":      "",
		"/deep":     "deeper",
		"/deeper":   "",
		"/private/": "",
		"/logout":   "",
		"/away":     "",
	}
	for path, links := range cases {
		html := "<title>Page " + path + `</title><p>Text of ` + path +
			`<script>fetch("/report?e=" + location.pathname)</script>`
		for link := range strings.FieldsSeq(links) {
			html += `<li><a href="` + link + `">link</a>`
		}
		u.site.Serve(path, html)
	}
}

func TestCrawl(t *testing.T) {
	u := newUser(t)
	u.serveManual()
	visited := func(flags string) (paths []string) {
		for _, page := range decode[catalog.Crawled](u, "extract crawl --delay-ms 0 "+flags, u.site.URL).Pages {
			path := fmt.Sprint(page.Depth, strings.TrimPrefix(page.URL, u.site.URL))
			if page.Error != "" {
				path += "!"
			}
			paths = append(paths, path)
		}
		return paths
	}
	u.equal(fmt.Sprint(visited("--max-pages 50 -o site.jsonl")), "[0/ 1/one 1/two 1/missing! 1/notes.txt 2/deep]")
	u.has(u.read("site.jsonl"), `"title":"Page /two","text":"# Page /two\n\nText of /two"}`, `"text":"Plain notes"`)
	u.equal(fmt.Sprint(slices.Sorted(slices.Values(u.site.Events()))), "[/ /deep /one /two]")
	u.equal(fmt.Sprint(visited("--max-pages 2")), "[0/ 1/one]")
	u.equal(fmt.Sprint(visited("--max-depth 5 --match '/one|deep/'")), "[0/ 1/one 2/deep 3/deeper]")
	u.has(u.try("extract crawl --max-pages 3 --delay-ms 0", u.site.URL).stderr, "stopped at max_pages")
	u.has(u.refused("FETCH_BLOCKED", "extract crawl", u.site.URL+"/private/a"), "robots.txt")
	u.refused("NAVIGATION_FAILED", "extract crawl", u.site.URL+"/missing")
	u.equal(fmt.Sprint(len(decode[catalog.Tabs](u, "browser tabs").Tabs)), "0")
}

func TestACancelledCrawlKeepsWhatItHas(t *testing.T) {
	u := newUser(t)
	// The delay holds the second page back for longer than the test lasts.
	u.serveContent("/robots.txt", "text/plain", "User-agent: Gateway\nCrawl-delay: 200")
	u.site.Serve("/first", `<p>First page<a href="/report?e=second">On</a>`)
	var out, remarks bytes.Buffer
	crawl := u.command(filepath.Join(binaries, "gw-extract"), "crawl", "--format", "markdown", u.site.URL+"/first")
	crawl.Stdout = &out
	crawl.Stderr = &remarks
	if err := crawl.Start(); err != nil {
		t.Fatal(err)
	}
	browsertest.Eventually(t, "the first page being kept", func() bool {
		files, _ := filepath.Glob(filepath.Join(u.home, "saved", "pages_*.md"))
		return slices.ContainsFunc(files, func(file string) bool {
			data, _ := os.ReadFile(file)
			return bytes.Contains(data, []byte("First page"))
		})
	})
	_ = crawl.Process.Signal(os.Interrupt)
	_ = crawl.Wait()
	u.has(out.String(), "First page")
	u.has(remarks.String(), "CANCELLED: deep_crawl was cancelled, with 1 page kept")
	u.equal(fmt.Sprint(crawl.ProcessState.ExitCode(), u.site.Events()), "1 []")
}

func TestSearchResultsAreFoundByTheirShape(t *testing.T) {
	each(t, map[string]string{
		"headings in links": `<div id=tads><a href=https://ad.example><h3>Ad</h3></a></div>` +
			`<div><a href="/url?q=https://a.example/1"><h3>One</h3><cite>a.example</cite></a><span>first</span></div>
			<div><a href=https://b.example/><h3>Two</h3></a><span>second</span></div>`,
		"links in headings": `<div class=result><h2><a href="/l/?uddg=https%3A%2F%2Fa.example%2F1">One</a></h2>` +
			`<a class=result__url href=#>a.example</a><a class=result__snippet href=#>first</a></div>
			<div class=result><h2><a href="/ck/a?u=a1aHR0cHM6Ly9iLmV4YW1wbGUv">Two</a></h2><p>second</div>`,
		"a plain list": `<ol><li><a href=https://a.example/1>One</a> first` +
			`<li><a href=https://b.example/>Two</a> second</ol>`,
		"no boxes": `<h3><a href=https://a.example/1>One</a></h3><p>first<h3><a href=https://b.example/>Two</a></h3>` +
			`<p>second`,
	}, func(u *user, results string) {
		url := u.site.Page(`<nav><a href=/images>Images</a></nav>` + results +
			`<footer><h3><a href=/terms>Terms</a></h3></footer>`)
		u.equal(u.do("extract search tides --url-template", url+"?q={query}"),
			"1. One · https://a.example/1\nfirst\n2. Two · https://b.example/\nsecond")
	})
}

func TestSearchTriesEnginesInTurn(t *testing.T) {
	u := newUser(t)
	u.site.Mux.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"results":[{"title":%q,"url":"%s/moon","content":"c"},{"title":"Gone","url":"%[2]s/gone"}]}`,
			r.FormValue("q"), u.site.URL)
	})
	wall := u.site.Page(`<p>Our systems have detected unusual traffic.`+
		`<ul><li><a href=/terms>Terms of use</a><li><a href=/why>Learn more</a></ul>`) + "?q={query}"
	u.has(u.refused("FETCH_BLOCKED", "extract search tides --url-template", wall), "custom blocked the search")
	got := decode[catalog.Searched](u, "extract search 'a&b #c+' --engines custom,searxng --url-template", wall,
		"--searxng-url", u.site.URL)
	u.equal(fmt.Sprint(got.Attempts[0].Blocked, got.Attempts[1].Blocked, " ", got.Engine, " ", got.Results[0].Title),
		"true false searxng a&b #c+")
	u.equal(u.do("extract search tides --url-template", u.site.Page("<p>Nothing found")+"?q={query}"), "no results")
	u.has(u.refused("BAD_REQUEST", "extract search tides --engines bingo"), "did you mean bing")
	u.refused("BAD_REQUEST", "extract search tides --url-template", u.site.URL)

	u.site.Serve("/moon", `<p>Boats are moored along the quay all through the summer.`+
		`<p>The moon causes two tides in each day, by pulling on the sea.<p>月の引力が潮の満ち引きを起こします。`)
	research := u.do("extract research 'what causes a tide' --searxng-url", u.site.URL)
	u.has(research, "> The moon causes two tides", "404 Not Found")
	u.lacks(research, "Boats")
	u.has(u.do("extract research 引力とは --searxng-url", u.site.URL), "> 月の引力")
}

func TestPrerenderWarmsTheCache(t *testing.T) {
	u := newUser(t)
	fetches := make(chan bool, 10)
	u.site.Mux.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=600")
		fetches <- true
	})
	u.site.Serve("/next", `<title>Next</title><script src=/app.js></script>`)
	u.open(`<a href=/report?e=out>Sign out</a> <a href=/next>On</a>`)
	u.equal(u.do("extract prerender --signed-in"), u.site.URL+"/next · Next")
	u.do("act click @On")
	u.equal(fmt.Sprint(len(fetches), u.site.Events()), "1 []")
}
