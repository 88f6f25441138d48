package rows

import (
	"strings"
	"testing"

	"gateway/libs/problem"

	"gateway/bridge/extract/dom"
)

func mustParse(t *testing.T, markup string) *dom.Page {
	t.Helper()
	p, err := dom.Parse([]byte(markup), "https://a.test/")
	if err != nil {
		t.Fatal(err)
	}
	p.DropHidden()
	return p
}

func mustFind(t *testing.T, markup string, query Query) *Set {
	t.Helper()
	set, err := Find(mustParse(t, markup), query)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// flatten writes a set's headers and rows with | between cells and ; between rows.
func flatten(set *Set) string {
	table := set.Table()
	lines := []string{strings.Join(table.Headers, "|")}
	for _, row := range table.Rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return strings.Join(lines, "; ")
}

// texts joins the text of a set's rows with semicolons.
func texts(set *Set) string {
	var all []string
	for _, row := range set.Rows {
		all = append(all, row.Text)
	}
	return strings.Join(all, "; ")
}

func TestTables(t *testing.T) {
	for _, test := range []struct{ name, rows, want string }{
		{"no header", `<tr><td>1<td>2`, "col0|col1; 1|2"},
		{"repeated and missing names", `<tr><th>A<th>A<th><tr><td>1<td>2<td>3`, "A|A_2|col2; 1|2|3"},
		{"short row", `<tr><th>A<th>B<tr><td>1`, "A|B; 1|"},
		{"rowspan", `<tr><th>A<th>B<tr><td rowspan=2>x<td>1<tr><td>2<tr><td>y<td>3`, "A|B; x|1; x|2; y|3"},
		{"rowspan 0 ends with its section", `<tbody><tr><td rowspan=0>x<td>1<tr><td>2<tbody><tr><td>y<td>3`,
			"col0|col1; x|1; x|2; y|3"},
		{"stacked headers", `<tr><th rowspan=2>N<th colspan=2>2030<tr><th>Q1<th>Q2<tr><td>a<td>1<td>2`,
			"N|2030 / Q1|2030 / Q2; a|1|2"},
		{"row headers", `<tr><th>A<th>B<tr><th scope=row>x<td>`, "A|B; x|"},
		{"footer before the body", `<thead><tr><td>A<tfoot><tr><td>sum<tbody><tr><td>1`, "A; 1; sum"},
		{"title row", `<tr><th colspan=2>Title<tr><th>A<th>B<tr><td>1<td>2`, "A|B; 1|2"},
		{"section heading", `<tr><th>A<th>B<tr><th colspan=2>S<tr><td>1<td>2`, "A|B; S|S; 1|2"},
		{"filter row", `<tr><th>A<tr><td><input aria-label=Filter><tr><td>1`, "A; 1"},
		{"repeated header and spacer", `<tr><th>A<tr><td>1<tr><td><tr><th>A<tr><td>2`, "A; 1; 2"},
		{"cells without text", `<tr><th><input type=checkbox aria-label=All><th>B
			<tr><td><input type=checkbox checked><td><img alt=Star>`, "All|B; true|Star"},
		{"header in its own table", `<tr><th>A<th>B</table><table><tr><td>1<td>2`, "A|B; 1|2"},
		{"layout table around the data", `<tr><td>Menu<td><table><tr><th>Name<tr><td>Ada Lovelace</table>`,
			"Name; Ada Lovelace"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := flatten(mustFind(t, "<table>"+test.rows+"</table>", Query{Kind: kindTable})); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAVirtualGridWithPinnedColumns(t *testing.T) {
	set := mustFind(t, `<div role=grid aria-rowcount=101 aria-colcount=9>
		<p role=row aria-rowindex=1><i role=columnheader>A</i><i role=columnheader>B</i>
		<p role=row aria-rowindex=3><i role=gridcell aria-colindex=1>y</i>
		<p role=row aria-rowindex=2><i role=gridcell aria-colindex=1>x</i>
		<p role=row aria-rowindex=2><i role=gridcell aria-colindex=2>1</i>
		<p role=row aria-rowindex=4><i role=gridcell></i></div>`, Query{})
	if got, want := flatten(set), "A|B; x|1; y|"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if set.Declared != 100 || set.DeclaredColumns != 9 || set.Blank != 1 {
		t.Errorf("got %d rows of %d columns, %d blank; want 100, 9, 1", set.Declared, set.DeclaredColumns, set.Blank)
	}
}

func TestAHugeSpanIsLimited(t *testing.T) {
	set := mustFind(t, `<table><tr><td colspan=999999999>x<tr><td>y</table>`, Query{Kind: kindTable})
	if len(set.Columns) != maxColumns {
		t.Errorf("got %d columns, want %d", len(set.Columns), maxColumns)
	}
}

func TestListItems(t *testing.T) {
	for _, test := range []struct{ name, markup, want string }{
		{"content beats a longer menu", `<nav><ul><li>Home<li>Shop<li>Help<li>Blog</ul></nav><ul><li>Tea<li>Jam</ul>`,
			"Tea; Jam"},
		{"cards in rows", `<div class=row><div class=card><h3>Tea</h3></div><div class=card><h3>Jam</h3></div></div>
			<div class=row><div class=card><h3>Oil</h3></div></div>`, "Tea; Jam; Oil"},
		{"odd and even classes", `<div class=odd><b>One</b></div><div class=even><b>Two</b></div>
			<div class=odd><b>Six</b></div>`, "One; Two; Six"},
		{"sent and received messages", `<div class=in><b>Hello</b></div><div class=out><b>Hi</b></div>
			<div class=in><b>Goodbye</b></div>`, "Hello; Hi; Goodbye"},
		{"definitions", `<dl><dt>A<dd>first<dt>B<dd>second<dt>C<dd>third</dl>`, "A first; B second; C third"},
		{"spacer", `<ul><li>Tea<li><li>Jam</ul>`, "Tea; Jam"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := texts(mustFind(t, test.markup, Query{})); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

const products = `<ul>
	<li data-id=1><img src="data:," data-src=t.png><h3><a href=tea>Tea</a></h3><i class=card__brand>Leaf</i><p>$4</p>
	<li data-id=2><h3><a href=jam>Jam</a></h3><p>$5</p><button>Buy</button></ul>`

func TestInferredColumns(t *testing.T) {
	const want = "title|brand|price|link|image|text; " +
		"Tea|Leaf|$4|https://a.test/tea|https://a.test/t.png|Tea Leaf $4; Jam||$5|https://a.test/jam||Jam $5 Buy"
	if got := flatten(mustFind(t, products, Query{})); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestFields(t *testing.T) {
	fields, err := ParseFields([]string{"id=@data-id", "name = h3", "url=a@href", "absent=.nothing"})
	if err != nil {
		t.Fatal(err)
	}
	const want = "id|name|url|absent; 1|Tea|https://a.test/tea|; 2|Jam|https://a.test/jam|"
	if got := flatten(mustFind(t, products, Query{Fields: fields})); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	for _, invalid := range [][]string{{"h3"}, {"=h3"}, {"a[rel=next]"}, {"a=b", "a=c"}, {"a=["}, {"a="}} {
		if _, err := ParseFields(invalid); !problem.Is(err, problem.BadRequest) {
			t.Errorf("%q gave %v, want a BadRequest", invalid, err)
		}
	}
}

func TestPrices(t *testing.T) {
	for _, test := range []struct{ name, markup, want string }{
		{"struck price", `<del>$9</del> <b>$7</b>`, "$7"},
		{"old price by class", `<b class=price-old>$9</b> <b>$7</b>`, "$7"},
		{"labelled beats earlier", `<p>$1</p><p class=price>Now $7</p>`, "$7"},
		{"alone beats a mention", `<p>Save $1</p><p>$7</p>`, "$7"},
		{"raised cents", `<p>$19<sup>99</sup></p>`, "$19.99"},
		{"sign after the amount", `<p>1 299,00 €</p>`, "1 299,00 €"},
		{"sign between numbers", `<p>Pack of 6 $12</p>`, "$12"},
		{"no currency", `<p>12 left</p>`, ""},
	} {
		item := dom.First(mustParse(t, "<li>Tea "+test.markup).Root, dom.Tagged("li"))
		if got := findPrice(item); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestQueries(t *testing.T) {
	const markup = `<table id=small><tr><th>A<tr><td>1</table><table><tr><th>B<tr><td>2<tr><td>3</table>
		<ol><li>one<li>two<li><a gw-control href=x>six</a></ol><ul><li>a longer item<li>another longer item</ul>`
	for _, test := range []struct {
		name, selector string
		query          Query
		want           string
	}{
		{"most text", "", Query{}, "a longer item; another longer item"},
		{"largest table", "", Query{Kind: kindTable}, "2; 3"},
		{"nth table", "", Query{Kind: kindTable, Nth: 1}, "1"},
		{"table around a cell", "#small td", Query{Narrowed: true}, "1"},
		{"container", "ol", Query{Narrowed: true}, "one; two; six"},
		{"items", "li:first-child", Query{Narrowed: true}, "one; a longer item"},
		{"only item", "ol li:first-child", Query{Narrowed: true}, "one"},
		{"list around a control", "a", Query{Narrowed: true, Around: true}, "one; two; six"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := mustParse(t, markup)
			if test.selector != "" {
				if err := p.Match(test.selector); err != nil {
					t.Fatal(err)
				}
			}
			set, err := Find(p, test.query)
			if err != nil {
				t.Fatal(err)
			}
			if got := texts(set); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestLikeFindsALastPageOfOneItem(t *testing.T) {
	const other = `<ul class=tags><li>red<li>blue</ul>`
	first := mustFind(t, other+`<ul class=results><li>first result<li>second result</ul>`, Query{})
	last := mustFind(t, other+`<ul class=results><li>last</ul>`, Query{Like: first})
	if got := texts(last); got != "last" {
		t.Errorf("got %s, want last", got)
	}
}

func TestAPageWithoutRowsSaysWhatItHas(t *testing.T) {
	p := mustParse(t, `<nav><ul id=top><li><a href=a>Home</a><li><a href=b>Shop</a></ul></nav><p>No results.<p>Sorry.`)
	_, err := Find(p, Query{})
	const want = "no table or list was found; the page has a menu of 2 in ul#top, 5 words of text, 2 links"
	if !problem.Is(err, problem.NoTarget) || problem.From(err).Message != want {
		t.Errorf("got %v, want NoTarget: %s", err, want)
	}
}

func FuzzRows(f *testing.F) {
	f.Add(`<table><tr><th colspan=2>A<tr><td rowspan=0>1<td aria-colindex=9>2<tr><td><table><tr><td>3</table></table>`)
	f.Add(`<dl><dt class=a>$1<sup>99</sup><dd>x<dt class=a>2 €<dd>y<dt class=a>z</dl>
		<div role=grid><p role=row aria-rowindex=2><i role=cell>1`)
	f.Fuzz(func(t *testing.T, markup string) {
		p, err := dom.Parse([]byte(markup), "")
		if err != nil {
			return
		}
		if set, err := Find(p, Query{}); err == nil {
			table := set.Table()
			names := map[string]bool{"": true}
			for _, name := range table.Headers {
				if names[name] {
					t.Errorf("the headers are %q", table.Headers)
				}
				names[name] = true
			}
		}
	})
}
