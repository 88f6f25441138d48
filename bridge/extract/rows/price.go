package rows

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/prices"
)

// This file finds the price in an item of a list.

// maxPriceText is the length of the longest text that can be a price with its label.
const maxPriceText = 60

var (
	twoDigits = regexp.MustCompile(`^\d\d$`)

	priceClass = regexp.MustCompile(`(?i)price|cost|amount`)
	centsClass = regexp.MustCompile(`(?i)fraction|cents`)
)

// findPrice returns an item's current price, or "". It prefers an element that is labelled as a price, then an
// element that contains only a price, then a price within other text.
func findPrice(item *html.Node) string {
	if !strings.ContainsFunc(dom.Text(item), unicode.IsDigit) {
		return ""
	}
	var labelled, alone, withinText string
	dom.Walk(item, func(n *html.Node) bool {
		if labelled != "" || isOldPrice(n) {
			return false
		}
		price, text := readPrice(n)
		switch {
		case price != "" && n != item && isLabelledAsPrice(n) && len(prices.Any.FindAllString(text, 2)) == 1:
			labelled = price
		case price == text:
			alone = cmp.Or(alone, price)
		case hasOwnText(n):
			withinText = cmp.Or(withinText, price, prices.First(text))
		}
		return true
	})
	return cmp.Or(labelled, alone, withinText)
}

// readPrice returns an element's text without old prices, and the first price in that text if the text is short.
func readPrice(n *html.Node) (price, text string) {
	text = dom.TextWithout(n, isOldPrice)
	if len(text) > maxPriceText {
		return "", text
	}
	// Cents in an element of their own have no decimal point: "$19^99" becomes "$19.99".
	if cents := dom.First(n, isCents); cents != nil {
		trailingCents := regexp.MustCompile(`(\d)[ ^]?(` + dom.Text(cents) + `)(\D*)$`)
		text = trailingCents.ReplaceAllString(text, "$1.$2$3")
	}
	return prices.First(text), text
}

// hasOnlyPrices reports whether text contains a price, and no letters outside its prices.
func hasOnlyPrices(text string) bool {
	return prices.Any.MatchString(text) && !hasLetter(prices.Any.ReplaceAllString(text, ""))
}

func isLabelledAsPrice(n *html.Node) bool {
	return priceClass.MatchString(dom.Attr(n, "class") + dom.Attr(n, "itemprop"))
}

// isOldPrice reports whether n is struck through or labelled as a former price.
func isOldPrice(n *html.Node) bool {
	return dom.Is(n, "del", "s", "strike") || dom.Has(n, "gw-struck") ||
		prices.FormerClass.MatchString(dom.Attr(n, "class"))
}

func isCents(n *html.Node) bool {
	isSetApart := dom.Is(n, "sup") || centsClass.MatchString(dom.Attr(n, "class"))
	return isSetApart && twoDigits.MatchString(dom.Text(n))
}
