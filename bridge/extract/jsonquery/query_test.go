package jsonquery

import "testing"

func TestQueries(t *testing.T) {
	root, err := Decode([]byte(`{"id":12345678901234567890,"content-type":"a<b","rows":[
		{"city":"Oslo","price":250,"to":{"code":"OSL"}},{"city":"Rome","price":300.5,"sold":true},
		{"city":"a..b]","price":90,"to":null}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for q, want := range map[Query]string{
		{Path: "id"}:                                    `12345678901234567890`,
		{Path: "content-type"}:                          `"a<b"`,
		{Path: ".rows.1.city"}:                          `"Rome"`,
		{Path: "rows[-1].price"}:                        `90`,
		{Path: "rows[0..2].city"}:                       `["Oslo","Rome"]`,
		{Path: "rows[*].price", Limit: 2}:               `[250,300.5]`,
		{Path: "rows[].price", Limit: 2, FromEnd: true}: `[300.5,90]`,
		{Path: "rows[?price < 300].city"}:               `["Oslo","a..b]"]`,
		{Path: "rows[?price<300 and city=Oslo].price"}:  `[250]`,
		{Path: `rows[?city == 'a..b]'].price`}:          `[90]`,
		{Path: `rows[?to.code === "OSL" || sold].city`}: `["Oslo","Rome"]`,
		{Path: `rows[?search(city, "om")].city`}:        `["Rome"]`,
		{Path: "$.rows[?(@.price > 300)].city"}:         `["Rome"]`,
		{Path: "..code"}:                                `["OSL"]`,
		{Path: "rows", Filter: "price < 100"}:           `[{"city":"a..b]","price":90,"to":null}]`,
		{Path: "rows", View: "keys"}:                    `["city","price","sold","to"]`,
		{Path: "rows[*].to", View: "schema"}:            `[{"code":"string"}]`,
		{Path: "rows[1]", View: "schema"}:               `{"city":"string","price":"number","sold":"boolean"}`,
		{Path: "rows[*].city", Budget: 108}:             `["Oslo"]`,
		{Path: "id", Budget: 9}:                         `"12345…"`,
		{Path: "rows[*].price", View: "summary"}:        `{"bytes":14,"length":3,"shape":["number"],"type":"array"}`,
		{Path: "absent"}:                                `null`,
	} {
		if got, err := Run(root, q); err != nil || string(got.Data) != want {
			t.Errorf("%+v gave %+v, %v; want %s", q, got, err, want)
		}
	}
	for _, path := range []string{"rows[", "rows[?price <]", `rows["`} {
		if got, err := Run(root, Query{Path: path}); err == nil {
			t.Errorf("%s gave %s", path, got.Data)
		}
	}
}
