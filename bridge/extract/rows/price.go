package rows

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

const currency = `(?:[A-Z]{0,2}\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NOK|SEK|DKK|PLN|kr|Kč)\b\.?|zł|円|元)`

const (
	amount = `\d+(?:[.,']\d+| \d{3}\b)*`
	// No price with its label is longer.
	longestPrice = 60
)

var (
	price     = regexp.MustCompile(`[-−]?` + currency + ` ?` + amount + `|[-−]?` + amount + ` ?` + currency)
	signFirst = regexp.MustCompile(`[-−]?` + currency + amount)
	oldClass  = regexp.MustCompile(`(?i)(?:^|[\s_-])(?:old|was|strike\w*|compare|original)(?:[\s_-]|$)`)
	costClass = regexp.MustCompile(`(?i)price|cost|amount`)
	centClass = regexp.MustCompile(`(?i)fraction|cents`)
	cents     = regexp.MustCompile(`^\d\d$`)
)

func isStruck(n *html.Node) bool {
	return dom.Is(n, "del", "s", "strike") || dom.Has(n, "gw-struck") || oldClass.MatchString(dom.Attr(n, "class"))
}

// priceIn reads the price in an element. Raised cents get their point back.
func priceIn(n *html.Node) (found, text string) {
	text = dom.TextWithout(n, isStruck)
	if len(text) > longestPrice {
		return "", text
	}
	if small := dom.First(n, func(el *html.Node) bool {
		return (dom.Is(el, "sup") || centClass.MatchString(dom.Attr(el, "class"))) && cents.MatchString(dom.Text(el))
	}); small != nil {
		text = regexp.MustCompile(`(\d)[ ^]?(`+dom.Text(small)+`)(\D*)$`).ReplaceAllString(text, "$1.$2$3")
	}
	// In "6 $12" the sign is the second number's.
	return cmp.Or(signFirst.FindString(text), price.FindString(text)), text
}

// priceOf prefers an element that is named as a price, then one that is nothing else, then any mention.
func priceOf(item *html.Node) string {
	if !strings.ContainsFunc(dom.Text(item), unicode.IsDigit) {
		return ""
	}
	var named, alone, mentioned string
	dom.Walk(item, func(n *html.Node) bool {
		if named != "" || isStruck(n) {
			return false
		}
		found, text := priceIn(n)
		switch {
		case found != "" && costClass.MatchString(dom.Attr(n, "class")+dom.Attr(n, "itemprop")) && n != item && len(price.FindAllString(text, 2)) == 1:
			named = found
		case found == text:
			alone = cmp.Or(alone, found)
		case hasOwnText(n):
			mentioned = cmp.Or(mentioned, found, signFirst.FindString(text), price.FindString(text))
		}
		return true
	})
	return cmp.Or(named, alone, mentioned)
}
