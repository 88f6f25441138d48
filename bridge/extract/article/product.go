package article

import (
	"cmp"

	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"gateway/bridge/extract/prices"
	"gateway/libs/catalog"
)

// This file finds a product's price and specifications.

const (
	// maxPriceDistance is how many blocks from the product's name its price may be.
	maxPriceDistance = 25
	// minSpecificationProbability is enough for a table of names and values on a product's page.
	minSpecificationProbability = 0.15
	minSpecifications           = 2
)

// findProduct returns the facts of a product's page, and makes its price and specifications main text. It returns nil
// if the page has neither.
func (s *selection) findProduct() *catalog.Product {
	declaredPrice, declared := s.meta.declaredProduct()
	product := &catalog.Product{Price: declaredPrice, Specifications: s.keepSpecifications()}
	if product.Price == "" {
		product.Price = s.keepShownPrice()
	}
	if len(product.Specifications) == 0 {
		product.Specifications = declared
	}
	if product.Price == "" && len(product.Specifications) == 0 {
		return nil
	}
	return product
}

// declaredProduct returns the price and the properties that the page's JSON-LD or meta tags give.
func (e embedded) declaredProduct() (price string, properties []catalog.Specification) {
	for _, object := range e.objects {
		if !strings.Contains(namesIn(object["@type"], nil), "Product") {
			continue
		}
		for _, offer := range appendObjects(nil, object["offers"]) {
			if amount := cmp.Or(scalarAt(offer, "price"), scalarAt(offer, "lowPrice")); amount != "" {
				price = cmp.Or(price, strings.TrimSpace(amount+" "+stringAt(offer, "priceCurrency")))
			}
		}
		for _, property := range appendObjects(nil, object["additionalProperty"]) {
			found := catalog.Specification{Name: scalarAt(property, "name"), Value: scalarAt(property, "value")}
			if found.Name != "" && found.Value != "" {
				properties = append(properties, found)
			}
		}
		break
	}
	if amount := cmp.Or(e.metaValues("product:price:amount", "og:price:amount")...); price == "" && amount != "" {
		price = strings.TrimSpace(amount + " " + cmp.Or(e.metaValues("product:price:currency", "og:price:currency")...))
	}
	return price, properties
}

// scalarAt returns a JSON-LD value that is a text or a number.
func scalarAt(object map[string]any, key string) string {
	if number, isNumber := object[key].(float64); isNumber {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return cleanText(stringAt(object, key))
}

// keepShownPrice returns the first price under the product's name that is not a former price, or "".
func (s *selection) keepShownPrice() string {
	start := max(0, s.TitleBlock())
	for i := start; i < min(len(s.Blocks), start+maxPriceDistance); i++ {
		if s.Blocks[i].Length() > sentenceLength {
			continue
		}
		var current strings.Builder
		for _, text := range s.Blocks[i].Texts {
			if !isFormerPrice(text) {
				current.WriteString(text.Data)
			}
		}
		if price := prices.First(collapseSpace(current.String())); price != "" {
			s.IsMain[i] = true
			return price
		}
	}
	return ""
}

func isFormerPrice(text *html.Node) bool {
	const levels = 2
	node := text.Parent
	for level := 0; level < levels && node != nil; level++ {
		isStruck := hasTag(node, atom.Del, atom.S, atom.Strike) || hasAttr(node, "gw-struck")
		if isStruck || prices.FormerClass.MatchString(attr(node, "class")) {
			return true
		}
		node = node.Parent
	}
	return false
}

// keepSpecifications returns the names and values of the tables with two columns, and of the definition lists, that
// may be main text. It keeps each of those whole.
func (s *selection) keepSpecifications() (all []catalog.Specification) {
	walk(s.root, func(node *html.Node) bool {
		if !hasTag(node, atom.Table, atom.Dl) || hasDescendant(node, atom.Table, atom.Dl) {
			return !hasTag(node, atom.Nav, atom.Footer)
		}
		var blocks []int
		var likeliest float32
		for inner := range node.Descendants() {
			if index, isInBlock := s.blockOf[inner]; isInBlock {
				blocks = append(blocks, index)
				likeliest = max(likeliest, s.Probabilities[index])
			}
		}
		if found := pairsIn(node); len(found) >= minSpecifications && likeliest >= minSpecificationProbability {
			all = append(all, found...)
			for _, index := range blocks {
				s.IsMain[index] = true
			}
		}
		return false
	})
	return all
}

// pairsIn returns the names and values of a definition list, or of a table's rows that have two cells.
func pairsIn(list *html.Node) (pairs []catalog.Specification) {
	term := ""
	walk(list, func(node *html.Node) bool {
		var found catalog.Specification
		switch node.DataAtom {
		case atom.Dt:
			term = oneLine(node)
		case atom.Dd:
			found = catalog.Specification{Name: term, Value: oneLine(node)}
		case atom.Tr:
			isNoCell := func(child *html.Node) bool { return !hasTag(child, atom.Td, atom.Th) }
			cells := slices.DeleteFunc(slices.Collect(node.ChildNodes()), isNoCell)
			if len(cells) == 2 && cells[1].DataAtom == atom.Td {
				found = catalog.Specification{Name: oneLine(cells[0]), Value: oneLine(cells[1])}
			}
		default:
			return true
		}
		found.Name = strings.TrimRight(found.Name, " :")
		if found.Name != "" && found.Value != "" && textLength(found.Name) <= sentenceLength {
			pairs = append(pairs, found)
		}
		return false
	})
	return pairs
}

// finishProduct adds the facts that the page has only declared to the tree, which has been cut.
func finishProduct(body *html.Node, product *catalog.Product) {
	text := collapseSpace(writeText(body))
	if product.Price != "" && !strings.Contains(text, product.Price) {
		body.InsertBefore(label(element(atom.P, textNode("Price: "+product.Price))), body.FirstChild)
	}
	list := element(atom.Ul)
	for _, specification := range product.Specifications {
		if !strings.Contains(text, specification.Value) {
			list.AppendChild(element(atom.Li, textNode(specification.Name+": "+specification.Value)))
		}
	}
	body.AppendChild(label(list))
}
