package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// rowsCase is a page, the flags that extract its rows, and the expected CSV, in which SITE stands for the URL of the
// site.
type rowsCase struct{ html, flags, want string }

// testRows checks that each case gives the expected rows, both from the live page and from a saved file.
func testRows(t *testing.T, kind string, cases map[string]rowsCase) {
	each(t, cases, func(u *user, c rowsCase) {
		u.open(c.html)
		want := strings.ReplaceAll(c.want, "SITE", u.site.URL)
		u.equal(u.do("extract "+kind+" --format csv "+c.flags), want)
		reply := u.do("extract "+kind+" --format csv "+c.flags+" --base-url "+u.site.URL+" --file",
			u.write("saved.html", c.html))
		u.equal(reply, want)
	})
}

func TestTables(t *testing.T) {
	testRows(t, "table", map[string]rowsCase{
		"spans, and two header rows": {
			html: `<table><thead><tr><th rowspan=2>City<th colspan=2>Rain<tr><th>May<th>June<tbody>
			<tr><th scope=row rowspan=2>Oslo<td>1<td>2<tr><td colspan=2>dry</table>`,
			want: "City,Rain / May,Rain / June\nOslo,1,2\nOslo,dry,dry",
		},
		"row headers only": {
			html: `<table><tr><th>Weight<td>2 kg<tr><th>Colour<td>red</table>`,
			want: "col0,col1\nWeight,2 kg\nColour,red",
		},
		"an empty corner": {
			html: `<table><tr><td><th>A<th>A<tr><th>x<td>1<td>2<tr><th>x<td>1<td>2</table>`,
			want: "col0,A,A_2\nx,1,2\nx,1,2",
		},
		"a table in a cell": {
			html: `<table><tr><th>Kit<th>Parts<tr><td>Tent<td><table><tr><td>pole<td>4</table>` +
				`<tr><td>Mat<td>none</table>`,
			want: "Kit,Parts\nTent,pole 4\nMat,none",
		},
		"a table for layout": {
			html: `<table><tr><td>Menu<td><table><tr><th>A<th>B<tr><td>one<td>two<tr><td>three<td>four</table></table>`,
			want: "A,B\none,two\nthree,four",
		},
		"an ARIA grid": {
			html: `<div role=grid><div role=row><span role=columnheader>A</span><span role=columnheader>B</span></div>
			<div role=row><span role=rowheader>1</span>` +
				`<span role=gridcell><input type=checkbox checked></span></div></div>`,
			want: "A,B\n1,true",
		},
		"what is hidden": {
			html: `<table><tr><th>A<th>B<tr hidden><td>no<td>no` +
				`<tr><td><span style="display:none">003</span>3<td>a<br>b</table>`,
			want: "A,B\n3,a b",
		},
		"formulas": {
			html: `<table><tr><th>A<th>B<tr><td>=1+1<td>-4.5<tr><td>@SUM(A1)<td>-2+3<tr><td>say "a, b"<td>+7</table>`,
			want: "A,B\n'=1+1,-4.5\n'@SUM(A1),'-2+3\n\"say \"\"a, b\"\"\",+7",
		},
		"the second": {
			html:  `<table><tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td>4</table><table><tr><th>C<tr><td>5</table>`,
			flags: "--nth 2",
			want:  "C\n5",
		},
	})
}

const productCards = `<nav><ul><li><a href=/>Home</a><li><a href=/a>About</a><li><a href=/b>Blog</a>` +
	`<li><a href=/c>Contact</a></ul></nav><main>
	<div class=card data-id=1><img src=/1.png><h3><a href=/tea>Tea</a></h3><span class=origin>Assam</span> ` +
	`<b><del>$6.00</del> $4.50</b><button>Add</button></div>
	<div class=card data-id=2><img src=/2.png><h3><a href=/oats>Oats</a></h3><b>1.299,00 €</b><button>Add</button></div>
	<div class="card new" data-id=3><img src=/2.png>` +
	`<h3><a href=/oats>Oats</a></h3><b>1.299,00 €</b><button>Add</button></div></main>`

func TestLists(t *testing.T) {
	testRows(t, "list", map[string]rowsCase{
		"cards": {
			html: productCards,
			want: `title,origin,price,link,image,text
Tea,Assam,$4.50,SITE/tea,SITE/1.png,Tea Assam $6.00 $4.50 Add
Oats,,"1.299,00 €",SITE/oats,SITE/2.png,"Oats 1.299,00 € Add"
Oats,,"1.299,00 €",SITE/oats,SITE/2.png,"Oats 1.299,00 € Add"`,
		},
		"prices among other numbers": {
			html: `<ul><li><h3>Pack of 6</h3><b>$12.00</b><li>` +
				`<h3>Lamp</h3><i>Save $10</i> <b class=price>$20<sup>99</sup></b></ul>`,
			want: "title,field,price,text\nPack of 6,,$12.00,Pack of 6 $12.00\n" +
				"Lamp,Save $10,$20.99,Lamp Save $10 $20^99",
		},
		"classes that differ": {
			html: `<main><p class=sent><b>one</b><p class=got><b>two</b><p class=sent><b>three</b>` +
				`<p class=sent><b>four</b></main>`,
			flags: "--field t=b",
			want:  "t\none\ntwo\nthree\nfour",
		},
		"records of two rows": {
			html: `<dl>` + strings.Repeat(`<dt><a href=/a>Term</a><dd>What it means, at length`, 3) + `</dl>`,
			want: "title,field,link,text" +
				strings.Repeat("\nTerm,\"What it means, at length\",SITE/a,\"Term What it means, at length\"", 3),
		},
		"given fields": {
			html:  productCards,
			flags: "--field name=h3 --field from=.origin --field id=@data-id",
			want:  "name,from,id\nTea,Assam,1\nOats,,2\nOats,,3",
		},
		"by its items": {
			html:  productCards,
			flags: "--selector 'nav li' --field to=a@href --limit 2",
			want:  "to\nSITE/\nSITE/a",
		},
		"by its container": {
			html:  `<ul><li>long enough one<li>long enough two</ul><ol><li>a<li>b</ol>`,
			flags: "--selector ol",
			want:  "text\na\nb",
		},
	})
}

func TestRowsInFramesAndShadowRoots(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", `<table><caption>Framed</caption><tr><th>A<tr><td>1<tr><td>2</table>`)
	u.open(`<iframe src="{{OTHER}}/inner"></iframe><div id=host><i>slotted</i></div>
		<script>$("host").attachShadow({mode: ` +
		`"closed"}).innerHTML = "<table><tr><th>B<th>C<tr><td><slot></slot><td><input value=typed></table>"</script>`)
	u.equal(u.do("extract tables"),
		"## Framed\n\n| A |\n| --- |\n| 1 |\n| 2 |\n\n## Table 2\n\n| B | C |\n| --- | --- |\n| slotted | typed |")
	u.equal(u.do("extract table --nth 2 --format jsonl"), `{"B":"slotted","C":"typed"}`)
	u.equal(u.do("extract tables -o all.xlsx"), "all.xlsx")
	u.equal(u.do("extract file all.xlsx --sheet 2 --format csv"), "B,C\nslotted,typed")
}

func TestAListsRowsHaveMarks(t *testing.T) {
	u := newUser(t)
	u.open(productCards)
	got := decode[struct{ Rows []catalog.Item }](u, "browser call extract")
	u.equal(fmt.Sprint(got.Rows[0].Mark), u.mark("Tea"))
	u.has(u.do("extract list --field t=h3"), "| Tea | "+u.mark("Tea")+" |")
	u.equal(u.do("extract list --format text --field t=a --ref @About"), "t\nHome\nAbout\nBlog\nContact")
}

func TestRowsComeInPages(t *testing.T) {
	u := newUser(t)
	u.open(`<table id=t><tr><th>N</table>` +
		`<script>for (let i = 0; i < 450; i++) $("t").insertRow().insertCell().append(i)</script>`)
	var counts []int
	last := ""
	for cursor := ""; cursor != "" || counts == nil; {
		page := decode[catalog.Extracted](u, "browser call extract", `{"kind":"table","cursor":"`+cursor+`"}`)
		counts = append(counts, page.Count)
		last = cursor
		cursor = page.NextCursor
	}
	u.equal(fmt.Sprint(counts), "[200 200 50]")
	u.eval(`$("t").deleteRow(3)`)
	u.refused("STALE_REF", "extract table --cursor", last)
	u.equal(fmt.Sprint(strings.Count(u.do("extract table --format csv"), "\n")), "450")
}

// When an extractor finds nothing, its error lists the tables and lists that the page does have.
func TestNothingFoundNamesWhatThereIs(t *testing.T) {
	u := newUser(t)
	u.open(productCards)
	u.has(u.refused("NO_TARGET", "extract table"), "no table was found; the page has a list of 3 in main")
	u.has(u.refused("NO_TARGET", "extract list --selector .nothing"), "nothing that shows matches")
	u.has(u.refused("NO_TARGET", "extract list --field a=.nothing"), "a list of 3")
	u.refused("BAD_REQUEST", "extract list --field h3")
	u.refused("BAD_REQUEST", "extract list --selector 'p['")
	u.refused("BAD_REQUEST", "extract article --format csv")
	u.refused("BAD_REQUEST", "extract list -o no/such.csv")
	u.open(`<nav><ul><li><a href=/a>Teas</a><li><a href=/b>Pots</a></ul></nav><h1>No results</h1>`)
	u.has(u.refused("NO_TARGET", "extract list"), "a menu of 2")
	u.open(`<table><tr><th>Day<th>Tide<tr><td>Mon<td>high</table>`)
	u.has(u.refused("NO_TARGET", "extract table --nth 2"), "a table of 1 row (Day, Tide)")
	u.equal(u.do("extract list --format csv"), "Day,Tide\nMon,high")
}

var articlePage = `<title>Tides turn | The Post</title><meta name=author content="Ada Byron">` +
	`<meta property="article:published_time" content="2031-03-14">
	<nav><a href=/>Home</a> <a href=/news>News</a></nav><article><h1>Tides turn</h1><p>` +
	strings.Repeat("The moon pulls the sea, and the sea follows it. ", 12) +
	`<p>See <a href=/chart>the café's chart</a> for the times of each high water along the coast.</article>` +
	`<footer>All rights reserved</footer>`

func TestArticles(t *testing.T) {
	u := newUser(t)
	u.open(articlePage)
	live := u.do("extract article")
	u.has(live, "# Tides turn\n\nAda Byron · 2031-03-14\n\nThe moon", "[the café's chart]("+u.site.URL+"/chart)")
	u.lacks(live, "Home", "rights")
	saved := u.write("saved.html",
		articlePage+`<img src="`+u.site.URL+`/report?e=fetched"><script>document.body.append("ran")</script>`)
	text := u.do("extract article --format text --file", saved)
	u.equal(text, strings.Repeat("The moon pulls the sea, and the sea follows it. ", 11)+
		"The moon pulls the sea, and the sea follows it.\n\n"+
		"See the café's chart for the times of each high water along the coast.")
	u.equal(u.run(articlePage, "extract", "article", "--format", "text", "--file", "-").stdout, strings.TrimSpace(text))
	u.has(u.do("extract article --format json --file", saved),
		`{"title":"Tides turn","author":"Ada Byron","date":"2031-03-14","text":"The moon`)
	u.has(u.do("extract article --file", u.write("old.html", "<meta charset=windows-1252><p>Caf\xe9 au lait")),
		"Café au lait")
	u.equal(fmt.Sprint(u.site.Events()), "[]")
	u.refused("UNREADABLE", "extract article --file", u.write("empty.html", ""))
	u.refused("BAD_REQUEST", "extract article --file missing.html")
}

func TestMainContentOfOtherPages(t *testing.T) {
	u := newUser(t)
	const menu = `<nav><a href=/>Home</a> <a href=/about>About us</a></nav>`
	u.open(`<title>Which ferry takes bicycles? - Forum</title>` + menu + `<h1>Which ferry takes bicycles?</h1>
		<div class=thread><div class="post message"><div class=post-header><a class=username href=/users/ann>ann</a>
		<time datetime=2031-03-14>Friday</time></div><div class=post-body><p>I want to cross with my bicycle on Sunday.
		Does anyone know which ferry I should take?</div><a href=/reply>Reply</a></div>
		<div class="post message"><div class=post-header><a class=username href=/users/bo>bo</a>
		<time datetime=2031-03-15>Saturday</time></div><div class=post-body><p>I took mine on the early one, thanks.</div>
		<a href=/reply>Reply</a></div></div>`)
	u.has(u.do("extract article"), "**ann** · 2031-03-14\n\nI want", "**bo** · 2031-03-15\n\nI took mine")
	u.has(
		u.do("extract article --format json"),
		`"pageType":"forum"`,
		`{"author":"bo","date":"2031-03-15","text":"I took`,
	)

	u.open(menu + `<form><label>Email <input></label><button>Sign in</button></form>`)
	u.has(u.refused("NO_TARGET", "extract article"), "no main content", "gw-observe")
	u.has(u.do("extract article --selector body"), "About us")
}

// Embedded app state and schema.org data are extracted.
func TestDataForPrograms(t *testing.T) {
	u := newUser(t)
	u.open(`<script id=__NEXT_DATA__ type=application/json>{"props": {"id": 12345678901234567890}}</script><script>
		window.__INITIAL_STATE__ = {cart: [1]}</script>
		<script type=application/ld+json>{"@graph": [{"@type": "Product", "name": "Tea"},
		{"@type": ["Store", "Place"]}]}</script><script type=application/ld+json>{oops</script>
		<p itemscope itemtype=https://schema.org/Person><span itemprop=name>Ada</span>`)
	u.has(u.do("extract app-data"), `"data":{"props":{"id":12345678901234567890}}`, `"source":"__INITIAL_STATE__"`,
		`"parsed":false`)
	u.equal(u.do("extract schema-org --type product"),
		`{"type":"Product","types":["Product"],"data":{"@type":"Product","name":"Tea"}}`)
	u.has(u.refused("NO_TARGET", "extract schema-org --type Recipe"), "Person, Place, Product, Store")
}
