// Package pagedata reads the data that a page carries for programs: its app's state, and schema.org items.
package pagedata

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/libs/catalog"
)

func source(name, text string) catalog.DataSource {
	found := catalog.DataSource{Source: name, Bytes: len(text)}
	var compact bytes.Buffer
	// Old pages wrap their scripts in comments.
	text = strings.NewReplacer("//<![CDATA[", "", "//]]>", "", "<![CDATA[", "", "]]>", "").
		Replace(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "<!--"), "-->"))
	if err := json.Compact(&compact, []byte(text)); err != nil {
		found.Error = err.Error()
	} else {
		found.Parsed, found.Data = true, compact.Bytes()
	}
	return found
}

const linkedData = "application/ld+json"

// Sources returns a page's JSON scripts, and then the globals, given as JSON by name, that are none of those.
func Sources(p *dom.Page, globals map[string]string) (sources []catalog.DataSource) {
	for _, script := range dom.All(p.Root, func(n *html.Node) bool {
		return dom.Is(n, "script") && strings.HasSuffix(dom.Attr(n, "type"), "json")
	}) {
		if script.FirstChild != nil {
			name := cmp.Or(dom.Attr(script, "id"), dom.Attr(script, "type"))
			if dom.Attr(script, "type") == linkedData {
				name = "json-ld"
			}
			sources = append(sources, source(name, script.FirstChild.Data))
			delete(globals, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(globals)) {
		sources = append(sources, source(name, globals[name]))
	}
	return sources
}

// Items returns the schema.org items of a page's JSON-LD and microdata.
func Items(p *dom.Page) (items []catalog.SchemaItem) {
	var add func(data json.RawMessage)
	add = func(data json.RawMessage) {
		var list []json.RawMessage
		var thing struct {
			Graph json.RawMessage `json:"@graph"`
			Type  any             `json:"@type"`
		}
		if json.Unmarshal(data, &list) == nil {
			for _, each := range list {
				add(each)
			}
		} else if json.Unmarshal(data, &thing) == nil {
			if types := typesOf(thing.Type); len(types) > 0 {
				items = append(items, catalog.SchemaItem{Type: types[0], Types: types, Data: data})
			}
			add(thing.Graph)
		}
	}
	for _, found := range Sources(p, nil) {
		if found.Source == "json-ld" {
			add(found.Data)
		}
	}
	for _, scope := range dom.All(p.Root, func(n *html.Node) bool { return dom.Has(n, "itemscope") && !dom.Has(n, "itemprop") }) {
		data, _ := json.Marshal(microdata(p, scope)) // Maps of strings always encode.
		add(data)
	}
	return items
}

func typesOf(stated any) (types []string) {
	list, isList := stated.([]any)
	if !isList {
		list = []any{stated}
	}
	for _, each := range list {
		if name, _ := each.(string); name != "" {
			types = append(types, name[strings.LastIndexAny(name, "/:")+1:])
		}
	}
	return types
}

// microdata follows https://html.spec.whatwg.org/multipage/microdata.html, but for itemref.
func microdata(p *dom.Page, scope *html.Node) map[string]any {
	values := map[string][]any{}
	for kind := range strings.FieldsSeq(dom.Attr(scope, "itemtype")) {
		values["@type"] = append(values["@type"], typesOf(kind)[0])
	}
	dom.Walk(scope, func(n *html.Node) bool {
		if n == scope {
			return true
		}
		for name := range strings.FieldsSeq(dom.Attr(n, "itemprop")) {
			if dom.Has(n, "itemscope") {
				values[name] = append(values[name], microdata(p, n))
				break
			}
			link := p.Resolve(cmp.Or(dom.Attr(n, "href"), dom.Attr(n, "src")))
			values[name] = append(
				values[name],
				cmp.Or(dom.Attr(n, "content"), dom.Attr(n, "datetime"), link, dom.Text(n)),
			)
		}
		return !dom.Has(n, "itemscope")
	})
	item := map[string]any{}
	for name, all := range values {
		item[name] = all
		if len(all) == 1 {
			item[name] = all[0]
		}
	}
	return item
}
