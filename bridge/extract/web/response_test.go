package web

import (
	"net/http"
	"slices"
	"testing"

	"gateway/bridge/extract/dom"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func TestFilename(t *testing.T) {
	for _, test := range []struct{ name, url, mediaType, disposition, want string }{
		{"from the path", "https://a.test/x/report.pdf?v=1", "application/pdf", "", "report.pdf"},
		{"extension from the type", "https://a.test/export", "text/csv", "", "export.csv"},
		{"front page", "https://a.test/", "text/html", "", "page.html"},
		{"header, without folders", "https://a.test/x", "text/csv", `attachment; filename="../q1.csv"`, "q1.csv"},
	} {
		r := Response{
			URL:    test.url,
			Type:   test.mediaType,
			Header: http.Header{"Content-Disposition": {test.disposition}},
		}
		if got := r.Filename(); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestFailure(t *testing.T) {
	for status, want := range map[int]problem.Code{
		401: problem.FetchBlocked, 429: problem.FetchBlocked,
		404: problem.NavigationFailed, 500: problem.NavigationFailed,
	} {
		if err := (&Response{Status: status}).Failure(); !problem.Is(err, want) {
			t.Errorf("status %d gave %v, want %v", status, err, want)
		}
	}
	if err := (&Response{Status: http.StatusOK}).Failure(); err != nil {
		t.Errorf("status 200 gave %v", err)
	}
}

func TestTextUsesTheDeclaredCharset(t *testing.T) {
	header := http.Header{"Content-Type": {"text/plain; charset=iso-8859-1"}}
	r := Response{Type: "text/plain", Header: header, Body: []byte("caf\xe9\r\nbar\r\n")}
	if got, want := r.Text(), "café\nbar"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinksThatAreNeverFollowed(t *testing.T) {
	p, err := dom.Parse([]byte(`<a href="ok#top">A</a><a href=b rel="me nofollow">B</a><a href=c>Sign out</a>
		<a href="/logout">D</a><a href=e data-method=post>E</a><a href="mailto:f@a.test">F</a>`), "https://a.test/")
	if err != nil {
		t.Fatal(err)
	}
	markdown := []byte("[A](ok) ![image](a.png) [D](/unsubscribe)")
	for name, got := range map[string][]Link{
		"page":     (&Response{Page: p}).Links(p.Root),
		"Markdown": (&Response{URL: "https://a.test/", Type: "text/markdown", Body: markdown}).Links(),
	} {
		if want := []Link{{URL: "https://a.test/ok"}}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestMarkdownRequest(t *testing.T) {
	for _, test := range []struct {
		name       string
		header     http.Header
		body, want string
	}{
		{"Link header", http.Header{"Link": {`</a.md>; type="text/markdown"`}}, "", "https://a.test/a.md"},
		{"link element", nil, `<link rel=alternate type="text/markdown" href=b.md>`, "https://a.test/b.md"},
		{"negotiation", http.Header{"Vary": {"Cookie, Accept"}}, "", "https://a.test/"},
		{"another Vary", http.Header{"Vary": {"Accept-Encoding"}}, "", ""},
	} {
		r := Response{URL: "https://a.test/", Type: "text/html", Header: test.header, Body: []byte(test.body)}
		request, ok := r.MarkdownRequest()
		if ok != (test.want != "") || (ok && request.URL != test.want) {
			t.Errorf("%s: got %q, %v; want %q", test.name, request.URL, ok, test.want)
		}
	}
}

func TestRecommendedForm(t *testing.T) {
	llms := catalog.Offer{Available: true, URL: "https://a.test/llms.txt"}
	both := catalog.Surface{LLMsTxt: llms, Alternates: []string{"https://a.test/a.md"}}
	for _, test := range []struct {
		name, url string
		surface   catalog.Surface
		want      string
	}{
		{"front page", "https://a.test/", both, formLLMsTxt},
		{"inner page", "https://a.test/a", both, formMarkdown},
		{"nothing offered", "https://a.test/", catalog.Surface{LLMsTxt: catalog.Offer{URL: llms.URL}}, formRendered},
	} {
		if got := recommend(&test.surface, test.url); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
