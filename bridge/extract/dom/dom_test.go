package dom

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

func mustParse(t *testing.T, markup, address string) *Page {
	t.Helper()
	p, err := Parse([]byte(markup), address)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestVisibleTextOfASavedPage(t *testing.T) {
	for _, test := range []struct{ name, markup, want string }{
		{"blocks are separated", `<p>one</p><p>two</p>`, "one two"},
		{"inline elements are not", `<b>Gate</b><i>way</i>`, "Gateway"},
		{"head", `<title>Title</title>body`, "body"},
		{"raised cents", `$19<sup>99</sup>`, "$19^99"},
		{"footnote after a word", `note<sup>1</sup>`, "note1"},
		{"scripts and styles", `a<script>x</script><style>y</style>`, "a"},
		{"hidden attribute and style", `a<p hidden>x</p><p style="DISPLAY: none">y</p>`, "a"},
		{"hidden body", `<body hidden>a`, "a"},
		{"template", `a<template>x</template>`, "a"},
		{"declarative shadow root", `<div><template shadowrootmode=open>a</template></div>`, "a"},
		{"only the selected option", `<select><option>x<option selected>a</select>`, "a"},
		{"declared legacy encoding", "<meta charset=windows-1252>caf\xe9", "café"},
		{"UTF-8 with a stale declaration", "<meta charset=windows-1252>café", "café"},
		{"byte order mark", "\ufeffa", "a"},
	} {
		p := mustParse(t, test.markup, "")
		p.DropHidden()
		if got := Text(p.Root); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestResolve(t *testing.T) {
	const canonical = `<link rel=canonical href="https://canonical.test/c/">`
	for _, test := range []struct{ name, markup, address, link, want string }{
		{"given address", canonical, "https://a.test/b/", " x ", "https://a.test/b/x"},
		{"canonical link", canonical, "", "x", "https://canonical.test/c/x"},
		{"base element", `<base href="/base/">`, "https://a.test/b/", "x", "https://a.test/base/x"},
		{"unknown address", `<p>`, "", "x", "x"},
		{"empty link", `<p>`, "https://a.test/", "", ""},
	} {
		if got := mustParse(t, test.markup, test.address).Resolve(test.link); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestMatchedReturnsTheOutermostMatches(t *testing.T) {
	p := mustParse(t, `<div id=outer><div id=inner></div></div><div class="a b c"></div>`, "")
	if err := p.Match("div"); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, n := range p.Matched() {
		got = append(got, Describe(n))
	}
	if want := []string{"div#outer", "div.a.b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := p.Match("div["); !problem.Is(err, problem.BadRequest) {
		t.Errorf("an invalid selector gave %v, want a BadRequest", err)
	}
}

func TestNarrowedArticle(t *testing.T) {
	const markup = `<p class=pick>One.</p><p>Other.</p><p class=pick>Two.</p>`
	for selector, want := range map[string]string{".pick": "One. Two.", ".absent": ""} {
		p := mustParse(t, markup, "")
		if err := p.Match(selector); err != nil {
			t.Fatal(err)
		}
		found, err := p.Article(true)
		if got := Text(found.Body); got != want || problem.Is(err, problem.NoTarget) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", selector, got, err, want)
		}
	}
}

func TestParseStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ParseContext(ctx, []byte("<p>a"), ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

// tokens turns a readable form, "(tag|name|value:children)", into the page script's tokens.
var tokens = strings.NewReplacer("(", tokenOpen, "|", tokenPart, ":", tokenContent, ")", tokenClose).Replace

func render(t *testing.T, n *html.Node) string {
	t.Helper()
	var markup strings.Builder
	if err := html.Render(&markup, n); err != nil {
		t.Fatal(err)
	}
	return markup.String()
}

func TestBuildTree(t *testing.T) {
	for _, test := range []struct{ name, tokens, want string }{
		{"attributes", "(a|href|/x|gw-control|:go)", `<a href="/x" gw-control="">go</a>`},
		{"text around elements", "a(b:b)c", "a<b>b</b>c"},
		{"nesting that HTML would rearrange", "(p:(div:x))", "<p><div>x</div></p>"},
	} {
		root := &html.Node{Type: html.DocumentNode}
		buildTree(root, tokens(test.tokens))
		if got := render(t, root); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestAFrameKeepsItsOwnBaseURL(t *testing.T) {
	frame := &Page{Root: &html.Node{Type: html.DocumentNode}}
	frame.setBase("https://frame.test/dir/")
	for _, n := range buildTree(frame.Root, tokens("(html:(head:(title:T))(body:(a|href|x:go)))")) {
		frame.adaptForEmbedding(n)
	}
	const want = `<div gw-was="html"><div gw-was="body"><a href="https://frame.test/dir/x">go</a></div></div>`
	if got := render(t, frame.Root); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLocateUsesTheDocumentOfTheFirstElement(t *testing.T) {
	root := &html.Node{Type: html.DocumentNode}
	top := liveDoc{new(page.Doc), buildTree(root, tokens("(p:)(p:)"))}
	frame := liveDoc{new(page.Doc), buildTree(root, tokens("(p:)(p:)"))}
	p := &Page{Root: root, live: []liveDoc{top, frame}}
	doc, indexes := p.Locate(frame.nodes[1], top.nodes[1], frame.nodes[0])
	if want := []int{1, -1, 0}; doc != frame.doc || !slices.Equal(indexes, want) {
		t.Errorf("got %v (in the frame: %v), want %v in the frame", indexes, doc == frame.doc, want)
	}
}
