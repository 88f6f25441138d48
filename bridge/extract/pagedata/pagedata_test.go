package pagedata

import (
	"fmt"
	"slices"
	"testing"

	"gateway/bridge/extract/dom"
)

func mustParse(t *testing.T, markup string) *dom.Page {
	t.Helper()
	p, err := dom.Parse([]byte(markup), "https://shop.test/")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSources(t *testing.T) {
	p := mustParse(t, `
		<script id=state type="application/json">{ "a": 1 }</script>
		<script type="application/ld+json"><!-- [2] --></script>
		<script type="text/json">//<![CDATA[ 3 //]]></script>
		<script id=broken type="application/json">{a}</script>
		<script id=empty type="application/json"></script>
		<script>var code = 1</script>`)
	var got []string
	for _, source := range Sources(p, map[string]string{"z": "5", "b": "4", "state": `"the script again"`}) {
		got = append(got, fmt.Sprintf("%s=%s", source.Source, string(source.Data)))
		if source.Parsed != (source.Error == "") {
			t.Errorf("%s has Parsed %v and Error %q", source.Source, source.Parsed, source.Error)
		}
	}
	want := []string{`state={"a":1}`, "json-ld=[2]", "text/json=3", "broken=", "b=4", "z=5"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestItems(t *testing.T) {
	jsonLD := func(data string) string { return `<script type="application/ld+json">` + data + `</script>` }
	for _, test := range []struct {
		name, markup string
		want         []string
	}{
		{
			"array and graph",
			jsonLD(`[{"@type":"A"},{"@graph":[{"@type":["schema:B","https://schema.org/C"]},{"name":"untyped"}]}]`),
			[]string{`[A] {"@type":"A"}`, `[B C] {"@type":["schema:B","https://schema.org/C"]}`},
		},
		{"invalid JSON", jsonLD(`{"@type":"A",}`), nil},
		{
			"microdata values",
			`<div itemscope itemtype="https://schema.org/Product"><a itemprop=url href=tea>x</a>
			<b itemprop=tag>a</b><b itemprop=tag content=b>x</b></div>`,
			[]string{`[Product] {"@type":"Product","tag":["a","b"],"url":"https://shop.test/tea"}`},
		},
		{
			"nested microdata",
			`<div itemscope itemtype=Product>
			<p itemprop=offers itemscope itemtype=Offer><b itemprop=price>4</b></p></div>`,
			[]string{`[Product] {"@type":"Product","offers":{"@type":"Offer","price":"4"}}`},
		},
	} {
		var got []string
		for _, item := range Items(mustParse(t, test.markup)) {
			got = append(got, fmt.Sprint(item.Types, " ", string(item.Data)))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}
