package article

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var address = &url.URL{Scheme: "https", Host: "www.harbour.example", Path: "/news/ferry"}

func parse(t testing.TB, source string) *html.Node {
	t.Helper()
	doc, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// prose returns paragraphs that each begin with name and a number.
func prose(name string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "<p>%s%d said that the ferry, which left at dawn, would cross the sound twice a day, "+
			"weather allowing, until the new bridge is opened to traffic in the spring.</p>", name, i)
	}
	return text.String()
}

func story(inside string) string {
	return "<article>" + prose("First", 4) + inside + prose("Last", 4) + "</article>"
}

func ending(with string) string {
	return "<article>" + prose("First", 4) + prose("Last", 4) + with + "</article>"
}

func TestFindLeavesOut(t *testing.T) {
	const stray = "Stray words that are long enough, and plain enough, to pass for a sentence."
	const links = `<ul><li><a href="/a">Stray one</a></li><li><a href="/b">Stray two</a></li></ul>`
	for name, page := range map[string]string{
		"hidden":        story(`<p style="display: none">` + stray + `</p>`),
		"aside":         story(`<aside>` + stray + `</aside>`),
		"named box":     story(`<p class="postShareBar">` + stray + `</p>`),
		"microdata":     story(`<p itemprop="author">Stray</p>`),
		"caption":       story(`<figure><img src="a.png"><figcaption>` + stray + `</figcaption></figure>`),
		"credit":        story(`<p>Photo: Stray Agency</p>`),
		"label":         story(`<p>Story continues, Stray reader</p>`),
		"link list":     story(`<h3>Stray picks</h3>` + links),
		"pointer":       story(`<p>Read more: <a href="/a">Stray dogs take over the harbour</a></p>`),
		"bare pointer":  story(`<a href="/a">Also today: Stray dogs take over the harbour</a>`),
		"headline link": story(`<p><a href="/a">STRAY DOGS TAKE OVER THE HARBOUR</a></p>`),
		"header":        story(`<header><h1>Ferry</h1><p>` + stray + `</p></header>`),
		"unchosen box":  story(`<div class="widget"><p>` + stray + `</p><p>Two</p></div>`),
		"title": `<title>Stray ferry</title><article><p>Stray ferry</p>` +
			prose("First", 4) + prose("Last", 4),
		"byline":           `<article><p>By Ann Stray</p>` + prose("First", 4) + prose("Last", 4),
		"closing line":     ending(`<p>Follow Stray on the radio.</p>`),
		"trailing heading": ending(`<h3>Stray</h3>`),
		"appendix":         ending(`<h3>You may also like</h3><p>` + stray + `</p>`),
		"long gallery": `<div itemprop="articleBody">` + story("") + `<div class="sidebar-gallery">` +
			prose("Stray", 30) + `</div></div>`,
		"long comments": story("") + `<div class="comments-content">` + prose("Stray", 40) + `</div>`,
		"teasers": story("") + `<div>` +
			strings.Repeat(`<article><a href="/a">Next</a>`+prose("Stray", 4)+`</article>`, 8) + `</div>`,
	} {
		text := Text(Find(parse(t, page), address).Body)
		if strings.Contains(strings.ToLower(text), "stray") || !strings.Contains(text, "First0") ||
			!strings.Contains(text, "Last3") {
			t.Errorf("%s: got %q", name, text)
		}
	}
}

func TestFindKeeps(t *testing.T) {
	for name, page := range map[string]string{
		"split article": `<div><div><div class="part">` + prose("First", 12) +
			`</div></div><hr><div><div class="part">` + prose("Kept", 1) + `</div></div></div>`,
		"marked body": `<div><div itemprop="articleBody">` + prose("Kept", 2) + `</div></div><div><div>` +
			prose("Other", 14) + `</div></div>`,
		"linked data": `<script type="application/ld+json">{"@type":"NewsArticle",
			"articleBody":"Kept, though the page shows nothing yet."}</script><p>Wait</p>`,
		"other section": `<main><section><h2>A</h2>` + prose("First", 20) +
			`</section><section id="comments"><h2>Comments</h2><p>Kept.</p></section></main>`,
		"around a list": `<div><p>Kept:</p><ul><li>` + prose("First", 9) + `</li></ul></div>`,
		"table":         story(`<div class="meta"><table><tr><td>Kept</td><td>2</td></tr></table></div>`),
		"code":          story(`<pre><span class="comment"># Kept</span></pre>`),
		"quoted post":   story(`<div class="social-embed"><blockquote><p>Kept</p></blockquote></div>`),
		"in a sentence": story(`<p>It sailed on <span class="date">Kept Monday</span>, at last.</p>`),
		"filed under":   story(`<p class="category-social">Kept</p>`),
		"misnamed body": `<div class="related share">` + prose("Kept", 5) + `</div>`,
		"listing label": story(`<figure><pre>x</pre><figcaption>Kept</figcaption></figure>`),
		"index":         `<main><ul><li><a href="/a">Kept</a></ul></main><div>` + prose("Licence", 2) + `</div>`,
		"around a table": `<div class="section"><h2>Kept</h2><div><table><tr><td>` +
			prose("First", 9) + `<td>2</table></div></div>`,
		"short page": `<p>Kept.</p>`,
		"only links": `<nav><a href="/a">Kept</a></nav>`,
		"Chinese":    `<nav><a href="/">首页</a></nav><div><p>渡轮每天清晨出发，横渡海峡两次，直到新桥通车。</p><p>Kept，天气不好时停航。</p></div>`,
	} {
		if text := Text(Find(parse(t, page), address).Body); !strings.Contains(text, "Kept") {
			t.Errorf("%s: got %q", name, text)
		}
	}
}

func TestCaptionDescribesItsPicture(t *testing.T) {
	doc := parse(t, story(`<figure><img src="data:," data-src="a.png"><figcaption>The ferry</figcaption></figure>`))
	got := Markdown(Find(doc, address).Body, nil)
	if !strings.Contains(got, "![The ferry](https://www.harbour.example/news/a.png)") {
		t.Errorf("got %q", got)
	}
}

func TestNoText(t *testing.T) {
	if Find(nil, nil).Body != nil || Find(parse(t, `<script>go()</script><p> </p>`), nil).Body != nil ||
		Text(nil)+Markdown(nil, nil) != "" {
		t.Error("found text where there is none")
	}
}

func TestInputIsUnchanged(t *testing.T) {
	doc := parse(t, story(`<script>go()</script><dl><dt><a href="a">A</a></dt></dl><nav>B</nav>`))
	var before, after strings.Builder
	_ = html.Render(&before, doc)
	Find(doc, address)
	Markdown(doc, address)
	Text(doc)
	_ = html.Render(&after, doc)
	if before.String() != after.String() {
		t.Errorf("got %s", after.String())
	}
}

func TestVeryDeepNesting(t *testing.T) {
	if testing.Short() {
		t.Skip("converts trees that are 5,000 levels deep")
	}
	for tag := range tagSet("div p a table td li blockquote section") {
		node := textNode("Deep down.")
		for range 5000 {
			node = element(tag, textNode("word "), node)
		}
		doc := element(atom.Html, element(atom.Body, node))
		if !strings.Contains(Markdown(Find(doc, nil).Body, nil), "Deep down.") {
			t.Errorf("%s: lost the text", tag)
		}
	}
}
