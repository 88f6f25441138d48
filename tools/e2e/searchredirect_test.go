package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"gateway/libs/catalog"
)

func TestAnEnginesRedirectsAreResolvedWhenRead(t *testing.T) {
	u := newUser(t)
	// The engine and the results are on one server, under two origins. The engine bars crawlers from its redirects.
	u.serveContent("/robots.txt", "text/plain", "User-agent: *\nDisallow: /goto\nDisallow: /report")
	u.site.Serve("/moon", `<title>Moon</title><p>The moon causes two tides in each day.`)
	u.site.Serve("/sun", `<title>Sun</title><p>The sun makes the tides higher.`)
	u.serveRedirect("/old-moon", "/moon")
	u.site.Mux.HandleFunc("/goto", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.FormValue("url") {
		case "CAES-moon":
			http.Redirect(w, r, u.site.Other+"/moon", http.StatusFound)
		case "CAES-again":
			http.Redirect(w, r, u.site.Other+"/old-moon", http.StatusFound)
		case "CAES-script":
			fmt.Fprintf(w, `<script>location.replace("%s/sun")</script>`, u.site.Other)
		case "CAES-barred":
			const page = `<script>location.replace("%s")</script><noscript><meta http-equiv=refresh content="0;url='%[1]s'">`
			fmt.Fprintf(w, page, u.site.Other+"/report?e=barred")
		default:
			fmt.Fprint(w, "<p>This link has expired.")
		}
	})
	results := ""
	for _, name := range []string{"moon", "again", "script", "barred", "expired"} {
		results += fmt.Sprintf(`<div><a href="/goto?url=CAES-%s"><h3>%[1]s</h3><cite>a.test</cite></a></div>`, name)
	}
	engine := u.site.Page(results) + "?q={query}"

	u.has(u.do("extract search tides --url-template", engine), "1. moon (a.test) · "+u.site.URL+"/goto?url=CAES-moon")
	got := ""
	for _, source := range decode[catalog.Researched](u, "extract research tides --url-template", engine).Sources {
		got += fmt.Sprintln(source.Rank, source.URL, source.Error, source.Highlights)
	}
	u.equal(got, fmt.Sprintf(`1 %s/moon  [The moon causes two tides in each day.]
3 %[1]s/sun  [The sun makes the tides higher.]
4 %[1]s/report?e=barred robots.txt does not allow %[1]s/report?e=barred []
5 %[2]s/goto?url=CAES-expired the search engine's link leads to no page []`, u.site.Other, u.site.URL))
	u.equal(u.sortedEvents(), "")

	link := u.site.URL + "/goto?url=CAES-script"
	u.equal(decode[catalog.PageRead](u, "extract url", link).URL, u.site.Other+"/sun")
	u.equal(decode[catalog.Navigated](u, "browser open", link).URL, u.site.Other+"/sun")
}
