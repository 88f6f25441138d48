package rows

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

// This file reads one item of a list as a row. Without fields, it infers the columns from the item's markup.

// The ranks of the columns of a list without fields. They are negative so that they differ from the ranks of a
// table's columns, which count from 0.
const (
	rankTitle = iota - 10
	// rankInferred is for all the columns that come from the item's remaining pieces of text.
	rankInferred
	rankPrice
	rankLink
	rankImage
	rankText
)

// maxInferredCells limits how many pieces of an item's text become cells.
const maxInferredCells = 30

// readItem reads a list item as a row, and adds the row's columns to the set.
func (s *Set) readItem(p *dom.Page, item *html.Node, fields []Field) Row {
	row := Row{
		Cells: map[string]string{},
		Text:  dom.Text(item),
		Href:  linkURL(p, item),
		Aria:  dom.Attr(item, "aria-label"),
		Index: max(intAttr(item, "aria-posinset", "aria-rowindex"), 0),
		Node:  item,
	}
	if len(fields) == 0 {
		s.inferCells(p, &row)
	}
	for _, field := range fields {
		s.addCell(&row, Column{Key: field.name, Name: field.name}, field.value(p, item))
	}
	return row
}

// addCell stores a value in a row. A second value for the same column is appended after "; ".
func (s *Set) addCell(row *Row, column Column, value string) {
	s.AddColumn(column)
	row.Cells[column.Key] = strings.TrimPrefix(row.Cells[column.Key]+"; "+value, "; ")
}

// inferCells fills a row from its item's markup: the title, other pieces of text, the price, link and image.
func (s *Set) inferCells(p *dom.Page, row *Row) {
	add := func(key, name string, rank int, value string) {
		if value != "" {
			s.addCell(row, Column{key, name, rank}, value)
		}
	}
	item := row.Node
	title := findTitle(item)
	price := findPrice(item)
	if title != nil {
		row.Href = cmp.Or(linkURL(p, title), row.Href)
		add("title", "title", rankTitle, dom.Text(title))
	}
	// A piece of text without a name is keyed by its element's tag and classes, and by its position among such
	// elements.
	unnamedCount := map[string]int{}
	for _, el := range textElements(item, maxInferredCells) {
		text := dom.Text(el)
		name := columnName(el)
		isPrice := text == price || (name == "" && price != "" && hasOnlyPrices(text))
		overlapsTitle := title != nil && (dom.Contains(title, el) || dom.Contains(el, title))
		switch {
		case el == item || isPrice || overlapsTitle:
		case name != "":
			add("."+name, name, rankInferred, text)
		default:
			selector := describeWithoutID(el)
			unnamedCount[selector]++
			add(fmt.Sprint(selector, unnamedCount[selector]), "field", rankInferred, text)
		}
	}
	add("price", "price", rankPrice, price)
	add("link", "link", rankLink, row.Href)
	if img := firstImage(item); img != nil {
		add("image", "image", rankImage, imageURL(p, img))
	}
	add("text", "text", rankText, row.Text)
}

// describeWithoutID is like dom.Describe, but ignores the element's ID, which differs from item to item.
func describeWithoutID(n *html.Node) string {
	return dom.Describe(&html.Node{Data: n.Data, Attr: []html.Attribute{{Key: "class", Val: dom.Attr(n, "class")}}})
}

// isLink reports whether n is a link that leads to a URL, rather than one that only runs a script.
func isLink(n *html.Node) bool {
	href := dom.Attr(n, "href")
	return dom.Is(n, "a") && href != "" && href != "#" && !strings.HasPrefix(href, "javascript:")
}

// linkURL returns the URL of the first link inside n, or else of the link around n, or "".
func linkURL(p *dom.Page, n *html.Node) string {
	link := cmp.Or(dom.First(n, isLink), dom.Closest(n, isLink))
	if link == nil {
		return ""
	}
	return p.Resolve(dom.Attr(link, "href"))
}

func firstImage(n *html.Node) *html.Node { return dom.First(n, dom.Tagged("img")) }

func hasImage(n *html.Node) bool { return firstImage(n) != nil }

// imageURL returns the URL of an image, or "". It prefers data-src, since a lazy image has a placeholder in src.
func imageURL(p *dom.Page, img *html.Node) string {
	firstInSrcset, _, _ := strings.Cut(strings.TrimSpace(dom.Attr(img, "srcset")), " ")
	for _, address := range []string{dom.Attr(img, "data-src"), dom.Attr(img, "src"), firstInSrcset} {
		if address != "" && !strings.HasPrefix(address, "data:") {
			return p.Resolve(address)
		}
	}
	return ""
}

var titleClass = regexp.MustCompile(`(?i)title|headline|(?:^|[\s_-])name(?:\s|$)`)

func isHeading(n *html.Node) bool {
	return dom.Is(n, "h1", "h2", "h3", "h4", "h5", "h6") || dom.HasRole(n, "heading")
}

func isLabelledAsTitle(n *html.Node) bool {
	return dom.Attr(n, "itemprop") == "name" || titleClass.MatchString(dom.Attr(n, "class"))
}

// isSimpleLink reports whether n is a link with a single piece of text, rather than a link around a whole card.
func isSimpleLink(n *html.Node) bool { return isLink(n) && len(textElements(n, 2)) == 1 }

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// findTitle returns the element that holds an item's title, or nil. It prefers a heading, then an element that is
// labelled as a title, then a simple link.
func findTitle(item *html.Node) *html.Node {
	for _, isTitle := range []func(*html.Node) bool{isHeading, isLabelledAsTitle, isSimpleLink} {
		title := dom.First(item, func(n *html.Node) bool { return isTitle(n) && hasLetter(dom.Text(n)) })
		if title == nil {
			continue
		}
		// If a link makes up most of the element, the rest is an addition, such as the name of a story's source.
		link := dom.First(title, isLink)
		if link != nil && len(dom.Text(link))*2 > len(dom.Text(title)) {
			return link
		}
		return title
	}
	return nil
}

// hasOwnText reports whether a text node directly inside n contains a letter or digit.
func hasOwnText(n *html.Node) bool {
	isAlphanumeric := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && strings.ContainsFunc(child.Data, isAlphanumeric) {
			return true
		}
	}
	return false
}

// textElements returns up to limit elements of an item that each hold a separate piece of text. It skips buttons, and
// unnamed elements inside another piece of text, such as a bold word in a sentence.
func textElements(item *html.Node, limit int) (found []*html.Node) {
	dom.Walk(item, func(n *html.Node) bool {
		isButton := dom.Is(n, "button") || (n != item && dom.HasRole(n, "button"))
		if len(found) == limit || isButton {
			return false
		}
		if !hasOwnText(n) {
			return true
		}
		insidePrevious := len(found) > 0 && dom.Contains(found[len(found)-1], n)
		if !insidePrevious || columnName(n) != "" {
			found = append(found, n)
		}
		return true
	})
	return found
}

var (
	// lastWordOfClass captures "author" in "author", "post-author" and "post__author".
	lastWordOfClass = regexp.MustCompile(`(?i)(?:^|__|-)([a-z]{3,})$`)
	// genericClass matches the classes that make bad column names: utility classes, layout words, and the names of the
	// standard columns.
	genericClass = regexp.MustCompile(`(?i)^(?:text|font|bg|col|flex|grid|is|has|js|css|sc|d|[mp][trblxy]?)-|` +
		`^(?:text|link|image|price|title|item|row|cell|small|bold|muted|wrapper|inner|content|value|` +
		`left|right|block|inline|flex)$`)
)

// columnName derives a column's name from an element's itemprop, class or tag. It returns "" if none is meaningful.
func columnName(n *html.Node) string {
	if name := dom.Attr(n, "itemprop"); name != "" {
		return name
	}
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		match := lastWordOfClass.FindStringSubmatch(class)
		if match != nil && !genericClass.MatchString(class) && !genericClass.MatchString(match[1]) {
			return strings.ToLower(match[1])
		}
	}
	if dom.Is(n, "time") {
		return "date"
	}
	return ""
}
