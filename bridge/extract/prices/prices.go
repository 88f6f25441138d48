// Package prices recognises prices in text and markup.
package prices

import (
	"cmp"
	"regexp"
)

// Parts of the price patterns.
const (
	minus    = `[-−]?`
	currency = `(?:[A-Z]{0,2}\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NOK|SEK|DKK|PLN|kr|Kč)\b\.?|zł|円|元)`
	amount   = `\d+(?:[.,']\d+| \d{3}\b)*`
)

var (
	// Any matches an amount with its currency before or after it.
	Any      = regexp.MustCompile(minus + currency + ` ?` + amount + `|` + minus + amount + ` ?` + currency)
	prefixed = regexp.MustCompile(minus + currency + amount)
	// FormerClass matches the classes of an element that shows what something used to cost.
	FormerClass = regexp.MustCompile(`(?i)(?:^|[\s_-])(?:old|was|strike\w*|compare|original)(?:[\s_-]|$)`)
)

// First returns the first price in text, or "". It prefers a leading currency sign, so "6 $12" gives "$12".
func First(text string) string { return cmp.Or(prefixed.FindString(text), Any.FindString(text)) }
