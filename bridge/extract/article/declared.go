package article

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// declared is what a page tells programs about itself.
type declared struct {
	titleTag, baseTag string
	// meta is keyed by lower-case name, property or itemprop.
	meta   map[string]string
	linked linkedArticle
}

// linkedArticle is an article as JSON-LD describes it.
type linkedArticle struct{ headline, author, publisher, date, body string }

func readDeclared(doc *html.Node) declared {
	d := declared{meta: map[string]string{}}
	var things []map[string]any
	walk(doc, func(node *html.Node) bool {
		switch node.DataAtom {
		case atom.Title:
			d.titleTag = cmp.Or(d.titleTag, oneLine(node))
		case atom.Base:
			d.baseTag = cmp.Or(d.baseTag, attr(node, "href"))
		case atom.Meta:
			for _, key := range []string{"name", "property", "itemprop"} {
				name := strings.ToLower(attr(node, key))
				d.meta[name] = cmp.Or(d.meta[name], attr(node, "content"))
			}
		case atom.Script:
			var value any
			if strings.Contains(attr(node, "type"), "ld+json") &&
				json.Unmarshal([]byte(preformatted(node)), &value) == nil {
				things = appendThings(things, value)
			}
		}
		return node.DataAtom != atom.Svg
	})
	d.linked = articleAmong(things)
	return d
}

func (d declared) resolveBase(address *url.URL) *url.URL {
	if base, err := url.Parse(absolute(d.baseTag, address)); err == nil && base.IsAbs() {
		return base
	}
	return address
}

// metas returns the values of those names that the page has, in order.
func (d declared) metas(names ...string) (values []string) {
	for _, name := range names {
		if value := plain(d.meta[name]); value != "" {
			values = append(values, value)
		}
	}
	return values
}

func appendThings(things []map[string]any, value any) []map[string]any {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			things = appendThings(things, item)
		}
	case map[string]any:
		things = appendThings(appendThings(append(things, value), value["@graph"]), value["mainEntity"])
	}
	return things
}

func articleAmong(things []map[string]any) linkedArticle {
	nameByID := map[string]string{}
	for _, thing := range things {
		if id := stringAt(thing, "@id"); id != "" {
			nameByID[id] = cmp.Or(nameByID[id], stringAt(thing, "name"))
		}
	}
	var found linkedArticle
	for _, thing := range things {
		types := namesIn(thing["@type"], nil)
		if slices.ContainsFunc(
			[]string{"Article", "Posting", "Report"},
			func(t string) bool { return strings.Contains(types, t) },
		) {
			return linkedArticle{
				headline:  plain(cmp.Or(stringAt(thing, "headline"), stringAt(thing, "name"))),
				author:    namesIn(thing["author"], nameByID),
				publisher: namesIn(thing["publisher"], nameByID),
				date:      cmp.Or(stringAt(thing, "datePublished"), stringAt(thing, "dateCreated"), found.date),
				body:      stringAt(thing, "articleBody"),
			}
		}
		found.date = cmp.Or(found.date, stringAt(thing, "datePublished"))
	}
	return found
}

func stringAt(thing map[string]any, key string) string {
	text, _ := thing[key].(string)
	return text
}

// namesIn reads a name, a thing with a name, a reference to one, or a list of these.
func namesIn(value any, nameByID map[string]string) string {
	switch value := value.(type) {
	case string:
		return plain(value)
	case map[string]any:
		return plain(cmp.Or(stringAt(value, "name"), nameByID[stringAt(value, "@id")]))
	case []any:
		var all []string
		for _, item := range value {
			if name := namesIn(item, nameByID); name != "" {
				all = append(all, name)
			}
		}
		return strings.Join(all, ", ")
	}
	return ""
}

// plain undoes the entities and markup that pages leave in their metadata.
func plain(text string) string {
	if strings.Contains(text, "</") {
		if doc, err := html.Parse(strings.NewReader(text)); err == nil {
			return squeeze(Text(doc))
		}
	}
	return squeeze(html.UnescapeString(text))
}
