package rows

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/libs/problem"
)

// The order of a list's columns.
const (
	rankTitle = iota - 10
	rankFound
	rankPrice
	rankLink
	rankImage
	rankText
)

// Field is a column that the caller has defined.
type Field struct {
	name, attribute string
	// selector is nil for the item itself.
	selector cascadia.SelectorGroup
}

var attributeSuffix = regexp.MustCompile(`\s*@([\w:-]+)$`)

// ParseFields reads NAME=SELECTOR, NAME=SELECTOR@ATTRIBUTE, or NAME=@ATTRIBUTE for the item's own.
func ParseFields(given []string) (fields []Field, err error) {
	for _, text := range given {
		name, definition, named := strings.Cut(text, "=")
		name = strings.TrimSpace(name)
		if !named || name == "" || strings.Contains(name, "[") {
			return nil, problem.New(problem.BadRequest, "the field %.80q has no name", text).
				Try("write NAME=SELECTOR, such as price=.cost or link=a@href")
		} else if slices.ContainsFunc(fields, func(other Field) bool { return other.name == name }) {
			return nil, problem.New(problem.BadRequest, "the field %.80q is given twice", name).
				Try("give each its own name")
		}
		field, err := parseField(name, strings.TrimSpace(definition))
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func parseField(name, definition string) (field Field, err error) {
	field.name = name
	if suffix := attributeSuffix.FindStringSubmatch(definition); suffix != nil {
		field.attribute, definition = suffix[1], strings.TrimSuffix(definition, suffix[0])
	}
	if definition != "" || field.attribute == "" {
		field.selector, err = dom.Selector(definition)
	}
	return field, err
}

func (f Field) matches(item *html.Node) []*html.Node {
	if f.selector == nil {
		return []*html.Node{item}
	}
	if inside := cascadia.QueryAll(item, f.selector); len(inside) > 0 || !f.selector.Match(item) {
		return inside
	}
	return []*html.Node{item}
}

func (f Field) value(p *dom.Page, item *html.Node) string {
	var values []string
	for _, n := range f.matches(item) {
		switch {
		case f.attribute == "href" || f.attribute == "src":
			values = append(values, p.Resolve(dom.Attr(n, f.attribute)))
		case f.attribute != "":
			values = append(values, dom.Attr(n, f.attribute))
		case dom.Is(n, "img"):
			values = append(values, imageOf(p, n))
		default:
			values = append(values, cellText(n))
		}
	}
	return strings.Join(slices.Compact(slices.DeleteFunc(values, func(value string) bool { return value == "" })), "; ")
}

// fit is 1 for an item that has each field once, and less for one that lacks some or holds several records.
func fit(item *html.Node, fields []Field) float64 {
	if len(fields) == 0 {
		return 1
	}
	present, fewest := 0, math.MaxInt
	for _, field := range fields {
		if count := len(field.matches(item)); count > 0 {
			present = present + 1
			fewest = min(fewest, count)
		}
	}
	return math.Pow(float64(present)/float64(len(fields)), 2) / float64(fewest)
}

func isLink(n *html.Node) bool {
	href := dom.Attr(n, "href")
	return dom.Is(n, "a") && href != "" && href != "#" && !strings.HasPrefix(href, "javascript:")
}

func linkIn(p *dom.Page, n *html.Node) string {
	if link := cmp.Or(dom.First(n, isLink), dom.Closest(n, isLink)); link != nil {
		return p.Resolve(dom.Attr(link, "href"))
	}
	return ""
}

// imageOf prefers the address that a lazy picture is going to get.
func imageOf(p *dom.Page, img *html.Node) string {
	candidates, _, _ := strings.Cut(strings.TrimSpace(dom.Attr(img, "srcset")), " ")
	for _, address := range []string{dom.Attr(img, "data-src"), dom.Attr(img, "src"), candidates} {
		if address != "" && !strings.HasPrefix(address, "data:") {
			return p.Resolve(address)
		}
	}
	return ""
}

var (
	titleClass = regexp.MustCompile(`(?i)title|headline|(?:^|[\s_-])name(?:\s|$)`)
	// A class makes a name if it is a word, and not one of those that only style.
	wordClass    = regexp.MustCompile(`(?i)(?:^|__|-)([a-z]{3,})$`)
	stylingClass = regexp.MustCompile(
		`(?i)^(?:text|font|bg|col|flex|grid|is|has|js|css|sc|d|[mp][trblxy]?)-|^(?:text|link|image|price|title|item|row|cell|small|bold|muted|wrapper|inner|content|value|left|right|block|inline|flex)$`,
	)
)

func isHeading(n *html.Node) bool {
	return dom.Is(n, "h1", "h2", "h3", "h4", "h5", "h6") || dom.HasRole(n, "heading")
}

func titleOf(item *html.Node) *html.Node {
	for _, test := range []func(*html.Node) bool{
		isHeading,
		func(n *html.Node) bool {
			return dom.Attr(n, "itemprop") == "name" || titleClass.MatchString(dom.Attr(n, "class"))
		},
		func(n *html.Node) bool { return isLink(n) && len(textHolders(n, 2)) == 1 },
	} {
		if found := dom.First(
			item,
			func(n *html.Node) bool { return test(n) && strings.ContainsFunc(dom.Text(n), unicode.IsLetter) },
		); found != nil {
			// Its wrapper may hold more, such as where a story is from.
			if link := dom.First(found, isLink); link != nil && len(dom.Text(link))*2 > len(dom.Text(found)) {
				return link
			}
			return found
		}
	}
	return nil
}

func hasOwnText(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode &&
			strings.ContainsFunc(child.Data, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			return true
		}
	}
	return false
}

// textHolders returns up to so many of the elements that have text of their own. What only dresses a sentence is part of it.
func textHolders(item *html.Node, most int) (holders []*html.Node) {
	dom.Walk(item, func(n *html.Node) bool {
		if len(holders) == most || dom.Is(n, "button") || dom.HasRole(n, "button") && n != item {
			return false
		}
		if hasOwnText(n) && (len(holders) == 0 || !dom.Contains(holders[len(holders)-1], n) || nameOf(n) != "") {
			holders = append(holders, n)
		}
		return true
	})
	return holders
}

func nameOf(n *html.Node) string {
	if name := dom.Attr(n, "itemprop"); name != "" {
		return name
	}
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if word := wordClass.FindStringSubmatch(
			class,
		); word != nil && !stylingClass.MatchString(class) &&
			!stylingClass.MatchString(word[1]) {
			return strings.ToLower(word[1])
		}
	}
	if dom.Is(n, "time") {
		return "date"
	}
	return ""
}

const mostFound = 30

func (s *Set) readItem(p *dom.Page, item *html.Node, fields []Field) Row {
	row := Row{
		Cells: map[string]string{},
		Text:  dom.Text(item),
		Aria:  dom.Attr(item, "aria-label"),
		Node:  item,
		Href:  linkIn(p, item),
	}
	row.Index = number(item, "aria-posinset", "aria-rowindex")
	if row.Index < 0 {
		row.Index = 0
	}
	put := func(column Column, value string) {
		if value != "" || len(fields) > 0 {
			s.AddColumn(column)
			row.Cells[column.Key] = strings.TrimPrefix(row.Cells[column.Key]+"; "+value, "; ")
		}
	}
	for _, field := range fields {
		put(Column{Key: field.name, Name: field.name}, field.value(p, item))
	}
	if len(fields) > 0 {
		return row
	}
	title := titleOf(item)
	cost := priceOf(item)
	if title != nil {
		row.Href = cmp.Or(linkIn(p, title), row.Href)
		put(Column{"title", "title", rankTitle}, dom.Text(title))
	}
	unnamed := map[string]int{}
	for _, holder := range textHolders(item, mostFound) {
		text := dom.Text(holder)
		name := nameOf(holder)
		if holder == item || text == cost ||
			name == "" && cost != "" && !strings.ContainsFunc(price.ReplaceAllString(text, ""), unicode.IsLetter) &&
				price.MatchString(text) ||
			title != nil && (dom.Contains(title, holder) || dom.Contains(holder, title)) {
			continue
		}
		key := "." + name
		if name == "" {
			place := dom.Describe(
				&html.Node{Data: holder.Data, Attr: []html.Attribute{{Key: "class", Val: dom.Attr(holder, "class")}}},
			)
			unnamed[place]++
			key = fmt.Sprint(place, unnamed[place])
			name = "field"
		}
		put(Column{key, name, rankFound}, text)
	}
	put(Column{"price", "price", rankPrice}, cost)
	put(Column{"link", "link", rankLink}, row.Href)
	if img := dom.First(item, dom.Tagged("img")); img != nil {
		put(Column{"image", "image", rankImage}, imageOf(p, img))
	}
	put(Column{"text", "text", rankText}, row.Text)
	return row
}
