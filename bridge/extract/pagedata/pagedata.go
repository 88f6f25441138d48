// Package pagedata reads the machine-readable data embedded in a page: JSON scripts, app state in global variables,
// and schema.org items.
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

// jsonLDSource is the source name of every JSON-LD script.
const jsonLDSource = "json-ld"

// Sources returns the page's JSON scripts in document order, followed by the global variables in name order. globals
// maps a variable's name to its value as JSON. A variable with the same name as a script is deleted from globals.
func Sources(p *dom.Page, globals map[string]string) (sources []catalog.DataSource) {
	for _, script := range dom.All(p.Root, isJSONScript) {
		if script.FirstChild == nil {
			continue
		}
		name := sourceName(script)
		sources = append(sources, parseSource(name, script.FirstChild.Data))
		delete(globals, name)
	}
	for _, name := range slices.Sorted(maps.Keys(globals)) {
		sources = append(sources, parseSource(name, globals[name]))
	}
	return sources
}

func isJSONScript(n *html.Node) bool {
	return dom.Is(n, "script") && strings.HasSuffix(dom.Attr(n, "type"), "json")
}

func sourceName(script *html.Node) string {
	mediaType := dom.Attr(script, "type")
	if mediaType == "application/ld+json" {
		return jsonLDSource
	}
	return cmp.Or(dom.Attr(script, "id"), mediaType)
}

var cdataRemover = strings.NewReplacer("//<![CDATA[", "", "//]]>", "", "<![CDATA[", "", "]]>", "")

// parseSource returns text as compact JSON, or records why it is not JSON.
func parseSource(name, text string) catalog.DataSource {
	source := catalog.DataSource{Source: name, Bytes: len(text)}

	// Old pages wrap their scripts in HTML comments or CDATA sections.
	text = strings.TrimPrefix(strings.TrimSpace(text), "<!--")
	text = strings.TrimSuffix(text, "-->")
	text = cdataRemover.Replace(text)

	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		source.Error = err.Error()
		return source
	}
	source.Parsed = true
	source.Data = compact.Bytes()
	return source
}

// Items returns the page's schema.org items: first those in JSON-LD, then those in microdata.
func Items(p *dom.Page) (items []catalog.SchemaItem) {
	for _, source := range Sources(p, nil) {
		if source.Source == jsonLDSource {
			items = appendItems(items, source.Data)
		}
	}
	for _, scope := range dom.All(p.Root, isTopLevelItem) {
		data, _ := json.Marshal(microdata(p, scope)) // Maps of strings always encode.
		items = appendItems(items, data)
	}
	return items
}

func isTopLevelItem(n *html.Node) bool { return dom.Has(n, "itemscope") && !dom.Has(n, "itemprop") }

// appendItems appends the objects in data that have an @type. It looks inside arrays and @graph members.
func appendItems(items []catalog.SchemaItem, data json.RawMessage) []catalog.SchemaItem {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil {
		for _, element := range list {
			items = appendItems(items, element)
		}
		return items
	}
	var object struct {
		Graph json.RawMessage `json:"@graph"`
		Type  any             `json:"@type"`
	}
	if json.Unmarshal(data, &object) != nil {
		return items
	}
	if types := typeNames(object.Type); len(types) > 0 {
		items = append(items, catalog.SchemaItem{Type: types[0], Types: types, Data: data})
	}
	return appendItems(items, object.Graph)
}

// typeNames returns the short names in an @type value, which is a string or an array of strings.
func typeNames(value any) (names []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, element := range list {
		if name, _ := element.(string); name != "" {
			names = append(names, shortTypeName(name))
		}
	}
	return names
}

// shortTypeName turns "https://schema.org/Product" or "schema:Product" into "Product".
func shortTypeName(name string) string { return name[strings.LastIndexAny(name, "/:")+1:] }

// microdata converts the item at scope to the form of a JSON-LD object. It follows
// https://html.spec.whatwg.org/multipage/microdata.html, except that it ignores itemref.
func microdata(p *dom.Page, scope *html.Node) map[string]any {
	properties := map[string][]any{}
	for itemType := range strings.FieldsSeq(dom.Attr(scope, "itemtype")) {
		properties["@type"] = append(properties["@type"], shortTypeName(itemType))
	}
	dom.Walk(scope, func(n *html.Node) bool {
		if n == scope {
			return true
		}
		isNestedItem := dom.Has(n, "itemscope")
		for name := range strings.FieldsSeq(dom.Attr(n, "itemprop")) {
			if isNestedItem {
				// Only the first name gets the item, or the output could grow exponentially with the nesting.
				properties[name] = append(properties[name], microdata(p, n))
				break
			}
			properties[name] = append(properties[name], propertyValue(p, n))
		}
		return !isNestedItem
	})
	item := map[string]any{}
	for name, values := range properties {
		if len(values) == 1 {
			item[name] = values[0]
		} else {
			item[name] = values
		}
	}
	return item
}

func propertyValue(p *dom.Page, n *html.Node) string {
	link := p.Resolve(cmp.Or(dom.Attr(n, "href"), dom.Attr(n, "src")))
	return cmp.Or(dom.Attr(n, "content"), dom.Attr(n, "datetime"), link, dom.Text(n))
}
