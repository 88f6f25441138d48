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

// embedded is the metadata in a page's title, base and meta elements and in its JSON-LD.
type embedded struct {
	titleTag, baseTag string
	// meta maps the lower-case name, property or itemprop of a meta element to its content.
	meta   map[string]string
	jsonLD jsonLDArticle
	// objects are the JSON-LD objects.
	objects   []map[string]any
	bodyClass string
}

// jsonLDArticle is an article as JSON-LD describes it.
type jsonLDArticle struct{ headline, author, publisher, date, body string }

// readEmbedded collects the metadata of doc. Where a value is given twice, the first wins.
func readEmbedded(doc *html.Node) embedded {
	e := embedded{meta: map[string]string{}}
	walk(doc, func(node *html.Node) bool {
		switch node.DataAtom {
		case atom.Title:
			e.titleTag = cmp.Or(e.titleTag, oneLine(node))
		case atom.Body:
			e.bodyClass = attr(node, "class") + " " + attr(node, "id")
		case atom.Base:
			e.baseTag = cmp.Or(e.baseTag, attr(node, "href"))
		case atom.Meta:
			for _, key := range []string{"name", "property", "itemprop"} {
				name := strings.ToLower(attr(node, key))
				e.meta[name] = cmp.Or(e.meta[name], attr(node, "content"))
			}
		case atom.Script:
			isJSONLD := strings.Contains(attr(node, "type"), "ld+json")
			var value any
			if isJSONLD && json.Unmarshal([]byte(preformatted(node)), &value) == nil {
				e.objects = appendObjects(e.objects, value)
			}
		}
		// An SVG image has title elements of its own.
		return node.DataAtom != atom.Svg
	})
	e.jsonLD = findJSONLDArticle(e.objects)
	return e
}

// declarations returns the texts with which the page names its own kind.
func (e embedded) declarations() []string {
	texts := []string{"og-" + e.meta["og:type"], e.meta["generator"], e.bodyClass}
	for _, name := range []string{"article:published_time", "product:price:amount", "og:price:amount", "author"} {
		if e.meta[name] != "" {
			texts = append(texts, "meta-"+name)
		}
	}
	var types []string
	for _, object := range e.objects {
		types = append(types, "schema"+namesIn(object["@type"], nil))
	}
	slices.Sort(types)
	return append(texts, slices.Compact(types)...)
}

// maxJSONLDText is how much of the text in JSON-LD is compared with the page's blocks.
const maxJSONLDText = 50_000

// jsonLDText returns the running text in the JSON-LD: descriptions, bodies, questions and answers.
func (e embedded) jsonLDText() string {
	var text strings.Builder
	for _, object := range e.objects {
		answer, _ := object["acceptedAnswer"].(map[string]any)
		for _, part := range []string{
			stringAt(object, "name"), stringAt(object, "description"), stringAt(object, "articleBody"),
			stringAt(object, "text"), stringAt(answer, "text"),
		} {
			text.WriteString(part[:min(len(part), max(0, maxJSONLDText-text.Len()))])
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// resolveBase returns the base URL of the page at address, taking its base element into account.
func (e embedded) resolveBase(address *url.URL) *url.URL {
	base, err := url.Parse(absolute(e.baseTag, address))
	if err == nil && base.IsAbs() {
		return base
	}
	return address
}

// metaValues returns the non-empty contents of the meta elements with the given names, in the order of names.
func (e embedded) metaValues(names ...string) (values []string) {
	for _, name := range names {
		if value := cleanText(e.meta[name]); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// appendObjects appends the objects in a JSON-LD value, including those under @graph and mainEntity.
func appendObjects(objects []map[string]any, value any) []map[string]any {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			objects = appendObjects(objects, item)
		}
	case map[string]any:
		objects = append(objects, value)
		objects = appendObjects(objects, value["@graph"])
		objects = appendObjects(objects, value["mainEntity"])
	}
	return objects
}

// findJSONLDArticle reads the first object that is an article. An earlier object, such as the web page, may supply the
// date.
func findJSONLDArticle(objects []map[string]any) jsonLDArticle {
	nameByID := map[string]string{}
	for _, object := range objects {
		if id := stringAt(object, "@id"); id != "" {
			nameByID[id] = cmp.Or(nameByID[id], stringAt(object, "name"))
		}
	}
	var found jsonLDArticle
	for _, object := range objects {
		types := namesIn(object["@type"], nil)
		if containsAny(types, "Article", "Posting", "Report") {
			return jsonLDArticle{
				headline:  cleanText(cmp.Or(stringAt(object, "headline"), stringAt(object, "name"))),
				author:    namesIn(object["author"], nameByID),
				publisher: namesIn(object["publisher"], nameByID),
				date:      cmp.Or(stringAt(object, "datePublished"), stringAt(object, "dateCreated"), found.date),
				body:      stringAt(object, "articleBody"),
			}
		}
		found.date = cmp.Or(found.date, stringAt(object, "datePublished"))
	}
	return found
}

func stringAt(object map[string]any, key string) string {
	text, _ := object[key].(string)
	return text
}

// namesIn returns the names in a JSON-LD value, separated by commas. The value is a string, an object with a name, a
// reference by @id to such an object, or a list of these.
func namesIn(value any, nameByID map[string]string) string {
	switch value := value.(type) {
	case string:
		return cleanText(value)
	case map[string]any:
		return cleanText(cmp.Or(stringAt(value, "name"), nameByID[stringAt(value, "@id")]))
	case []any:
		var names []string
		for _, item := range value {
			if name := namesIn(item, nameByID); name != "" {
				names = append(names, name)
			}
		}
		return strings.Join(names, ", ")
	}
	return ""
}

// cleanText decodes the entities and collapses the white space that pages leave in their metadata. If the text has a
// closing tag, it is parsed as HTML and loses its markup too.
func cleanText(text string) string {
	if strings.Contains(text, "</") {
		if doc, err := html.Parse(strings.NewReader(text)); err == nil {
			return collapseSpace(Text(doc))
		}
	}
	return collapseSpace(html.UnescapeString(text))
}
