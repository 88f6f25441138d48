package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// repeatHTML joins count copies of a format, in which each %[1]d is the copy's number from 1.
func repeatHTML(format string, count int) string {
	var html strings.Builder
	for number := 1; number <= count; number++ {
		fmt.Fprintf(&html, format, number)
	}
	return html.String()
}

// foldedRegion returns the mark that opens the first folded part after some words of a reply.
func (u *user) foldedRegion(reply, words string) string {
	u.Helper()
	found := regexp.MustCompile(regexp.QuoteMeta(words) + `.*observe with region (\d+)`).FindStringSubmatch(reply)
	if found == nil {
		u.Fatalf("nothing is folded after %q in:\n%s", words, reply)
	}
	return found[1]
}

// serveShopPage serves a page with landmarks around its content, and returns its URL.
func (u *user) serveShopPage(name, header, content string) string {
	links := strings.Replace(repeatHTML(`<li><a href="/aisle-%[1]d">Aisle number %[1]d</a></li>`, 12),
		`href="/`+name+`"`, `aria-current="page" href="/`+name+`"`, 1)
	u.serveContent("/"+name, "text/html", `<title>`+name+`</title>
		<header>`+repeatHTML(`<a href="#">Department %[1]d</a> `, 8)+header+`</header>
		<nav aria-label="Aisles"><ul>`+links+`</ul></nav>
		<main><h1>`+name+`</h1><nav>`+repeatHTML(`<p><a href="#">Filter number %[1]d</a>`, 8)+`</nav>`+content+`</main>
		<footer>`+repeatHTML(`<p>Small print, clause %[1]d`, 8)+`</footer>`)
	return u.site.URL + "/" + name
}

func TestPartsThatWereReadAreFolded(t *testing.T) {
	u := newUser(t)
	const emptyCart = `<a href="#" id="cart">Cart (0)</a> <a href="#">Sign out</a>`
	first := u.serveShopPage("aisle-1", emptyCart, "")
	second := u.serveShopPage("aisle-2", emptyCart, `<button onclick="cart.textContent = 'Cart (1)'">Add</button>`)
	u.serveShopPage("aisle-3", emptyCart, "")
	u.serveShopPage("aisle-4", `<a href="#">Cart (0)</a><p role="alert">Signed out.</p>`, "")
	u.serveShopPage("aisle-5", `<a href="#">Cart (0)</a><p role="alert">Signed out.</p>`, "")
	third := u.serveShopPage("aisle-6", `<a href="#">Cart (0)</a>`, "")
	u.has(u.do("browser open", first), "Department 3", "Aisle number 7", "clause 4")

	reply := u.do("act click --name", "Aisle number 2")
	u.has(reply, `navigation "Aisles"] … 12 controls as before, now at "Aisle number 2"`, "Filter number 8")
	u.lacks(reply, "Department 3", "Aisle number 7", "clause 4", "Cart")
	u.has(u.do("observe --region", u.foldedRegion(reply, "banner")), "Department 3")
	u.has(u.do("observe --region", u.foldedRegion(reply, "contentinfo")), "clause 4")
	u.has(u.do("observe"), "Department 3", "Aisle number 7", "clause 4")
	u.has(u.do("browser open", second), "Aisle number 7")

	// The count is as it was on the earlier pages, but not as the caller last read it.
	u.has(u.do("act click --name Add"), "Cart (1)")
	reply = u.do("act click --name", "Aisle number 3")
	u.has(reply, "Cart (0)")
	u.lacks(reply, "Department 3")
	u.has(u.do("act click --name", "Aisle number 4"), "alert: Signed out.")
	u.has(u.do("act click --name", "Aisle number 5"), "alert: Signed out.")
	u.has(u.do("browser open", third), `now without "alert: Signed out."`)

	opened := decode[catalog.Navigated](u, "browser open", first)
	u.has(opened.View.Body, "Aisle number 7")
	u.lacks(opened.Text(), "Aisle number 7")
	u.has(u.do("browser open --budget 0", second), "Aisle number 7")
	u.has(u.do("browser open --new-tab", first), "Aisle number 7")
}

func TestOnlyWhatWasSentIsFolded(t *testing.T) {
	u := newUser(t)
	first := u.serveShopPage("aisle-1", "", "")
	second := u.serveShopPage("aisle-2", "", "")
	u.writeRecipe("steps:\n  - open: SITE/aisle-1\n")
	u.do("record replay r.yaml")
	u.do("act batch --quiet", "open "+first, "expect --text clause")
	u.has(u.do("browser open --budget 450", second), "Department 3", "… more")
	reply := u.do("browser open", first)
	u.has(reply, "Aisle number 12", "clause 4")
	u.lacks(reply, "Department 3")
}

func TestFoldingWithoutLandmarksSparesTheContent(t *testing.T) {
	u := newUser(t)
	serve := func(name, content string) string {
		u.serveContent("/"+name, "text/html", `<title>`+name+`</title>
			<div>`+repeatHTML(`<div><a href="#">Section number %[1]d</a></div>`, 10)+`</div>
			<div><h1>Results for `+name+`</h1><p>Found in `+name+`.</p>
			<ul>`+repeatHTML(`<li><a href="#">Green tea number %[1]d</a></li>`, 10)+`</ul>`+content+`</div>
			<div>`+repeatHTML(`<div><a href="#">Legal page number %[1]d</a></div>`, 8)+`</div>`)
		return u.site.URL + "/" + name
	}
	u.do("browser open", serve("tea", ""))
	reply := u.do("browser open", serve("green", ""))
	u.has(reply, `10 controls as before, from "Section number 1"`, "Green tea number 5")
	u.lacks(reply, "Section number 5", "Legal page number 5")
	u.has(u.do("observe --region", u.foldedRegion(reply, "Legal")), "Legal page number 5")

	// A long page ends where it would have ended unfolded, and its cursor leads on from there.
	long := serve("long", repeatHTML(`<p>Row %[1]d of a long report.</p>`, 200))
	folded := u.do("browser open --budget 2000", long)
	whole := u.do("observe --budget 2000")
	rows := strings.Count(folded, "of a long report")
	if extra := rows - strings.Count(whole, "of a long report"); extra < 0 || extra > 1 || len(folded) >= len(whole) {
		t.Errorf("folded:\n%s\nwhole:\n%s", folded, whole)
	}
	next := viewBody(u.do("observe --cursor", regexp.MustCompile(`c\d+-\d+`).FindString(folded)))
	u.equal(strings.Split(next, "\n")[0], fmt.Sprintf("Row %d of a long report.", rows+1))
}

func TestAReplyHasOnlyTheNews(t *testing.T) {
	u := newUser(t)
	days := `<tr>` + regexp.MustCompile(`>(7|14|21|28)</button>`).
		ReplaceAllString(repeatHTML(`<td><button>%[1]d</button>`, 30), "$0<tr>")
	u.open(`<form id="order" aria-label="Order" onsubmit="this.replaceWith('Thank you'); return false">
		<label>Name <input></label><p><label>Code <input id="code"></label>
		<p><label>City <input id="city"></label>
		<p><label><input type="checkbox" onchange="$('code').value = ''; $('city').value = 'Porto'"> Gift</label>
		<p><button>Send</button></form>
		<button onclick="$('month').hidden = false">Date</button>
		<div id="month" hidden><h2>June</h2><table>` + days + `</table></div>
		<button onclick="$('teas').hidden = !$('teas').hidden">Tea</button>
		<input aria-label="Search" oninput="$('teas').hidden = false">
		<div role="listbox" id="teas" hidden style="position: absolute; right: 0; top: 0">` +
		repeatHTML(`<div role="option">Tea %[1]d</div>`, 20) + `</div>
		<button onclick="document.body.innerHTML = '<h1>Next</h1>' + '<p>New text'.repeat(10)">Replace</button>`)

	reply := u.do(
		"act batch",
		"fill --name Name Ada",
		"fill --name Code X1",
		"fill --name City Oslo",
		"check --name Gift",
	)
	u.has(reply, `textbox "City" value="Porto"]`, `~ [#3 textbox "Code"]`)
	u.lacks(reply, `value="Ada"`, `"Gift" checked`)
	reply = u.do("act click --name Send")
	u.has(reply, `- form "Order" (6 lines)`, "Thank you")
	u.lacks(reply, "City")

	reply = u.do("act click --name Date")
	u.has(reply, "+ ## June", `30 days, "1" to "30"`)
	u.has(u.do("observe --region", u.foldedRegion(reply, "days")), `button "17"`)
	reply = u.do("act click --role button --name Tea")
	u.has(reply, `20 options, "Tea 1", "Tea 2"`, `… "Tea 20"`)
	u.has(u.do("observe --region", u.foldedRegion(reply, "options")), `option "Tea 19"`)
	u.has(u.do("act click --role button --name Tea"), `- listbox "Tea 1" … (21 lines)`)
	u.has(u.do("act fill --name Search t"), `option "Tea 19"`)

	reply = u.do("act click --name Replace")
	u.has(reply, "\n# Next\nNew text\n")
	u.lacks(reply, "\n- ")
}

func TestRepeatedErrorsAreCounted(t *testing.T) {
	u := newUser(t)
	const broken = `<script>missing()</script><button onclick="missing()">Try</button>`
	u.has(u.do("browser open", u.site.Page(broken)), "missing is not defined")
	reply := u.do("browser open", u.site.Page(broken))
	u.has(reply, "page error: 1 as before")
	u.lacks(reply, "missing is not defined")
	u.has(u.do("act click --name Try"), "missing is not defined")
	u.has(u.do("act click --name Try"), "missing is not defined")
}
