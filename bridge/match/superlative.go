package match

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// superlative is the meaning of a word such as "cheapest": the least or the most of some quantity.
type superlative struct {
	// sign is 1 for the most, and -1 for the least.
	sign float64
	// measure reads the quantity from a row's text, and reports whether the text has one.
	measure func(text string) (float64, bool)
}

var (
	// pricePattern matches a number beside a currency, or a number by itself that has two decimals.
	pricePattern = regexp.MustCompile(`(?i)\p{Sc} ?(\d[\d.,]*)|(\d[\d.,]*) ?(?:\p{Sc}|usd|eur|gbp|kr\b)|` +
		`(?:^|\s)(\d[\d,]*[.,]\d\d)(?:$|\s)`)
	// ratingPattern matches "4.5 stars", "4/5", "4 out of 5", "rated 4", or a number such as "4.5" by itself.
	ratingPattern = regexp.MustCompile(`(?i)(\d(?:[.,]\d)?) ?(?:stars?|★|/ ?(?:5|10)|out of)|` +
		`(?:rating|rated|★):? ?(\d(?:[.,]\d)?)|(?:^|\s)(\d[.,]\d)(?:$|\s)`)
	numberPattern   = regexp.MustCompile(`(?:^|[^\w.,])(-?\d[\d.,]*)`)
	durationPattern = regexp.MustCompile(`(?i)(?:(\d+) ?h(?:ours?|rs?)?(?: ?(\d+) ?(?:m|mins?|minutes)?)?|` +
		`(\d+) ?(?:m|mins?|minutes))\b`)
	timePattern = regexp.MustCompile(`(?i)\d{4}-\d\d-\d\d(?: \d\d:\d\d)?|\d{1,2}:\d\d(?: ?[ap]m)?|` +
		`\d{1,2} \pL{3} \d{4}|\pL{3} \d{1,2}, \d{4}`)
	// decimalPart matches a final "." or "," and one or two digits. Before three digits, either separates thousands.
	decimalPart = regexp.MustCompile(`[.,](\d{1,2})$`)
)

// superlatives maps the phraseKey of each superlative to its meaning.
var superlatives = loadSuperlatives()

func loadSuperlatives() map[string]*superlative {
	measures := map[string]func(string) (float64, bool){
		"price":    numberReader(pricePattern),
		"rating":   numberReader(ratingPattern),
		"duration": readMinutes,
		"date":     readTime,
		"number":   readSize,
	}
	byWording := map[string]*superlative{}
	for name, measure := range measures {
		for end, sign := range map[string]float64{"least ": -1, "most ": 1} {
			for _, wording := range lists.Get(end + name) {
				byWording[phraseKey(strings.Fields(wording))] = &superlative{sign, measure}
			}
		}
	}
	return byWording
}

// numberReader returns a measure that reads the first number that a pattern captures. It accepts both "1,200.50" and
// "1.200,50".
func numberReader(pattern *regexp.Regexp) func(string) (float64, bool) {
	return func(text string) (float64, bool) {
		match := pattern.FindStringSubmatch(text)
		if match == nil {
			return 0, false
		}
		digits := strings.TrimRight(strings.Join(match[1:], ""), ".,")
		// Set the decimal mark aside as "_" while the thousands separators are removed.
		digits = decimalPart.ReplaceAllString(digits, "_$1")
		value, err := strconv.ParseFloat(strings.NewReplacer(".", "", ",", "", "_", ".").Replace(digits), 64)
		return value, err == nil
	}
}

// readSize reads a row's price, or else its only number. It refuses to choose among several numbers, since one may be
// an id or a date.
func readSize(text string) (float64, bool) {
	price, isPriced := numberReader(pricePattern)(text)
	if isPriced || len(numberPattern.FindAllString(text, 2)) > 1 {
		return price, isPriced
	}
	return numberReader(numberPattern)(text)
}

// readMinutes reads a duration such as "2h 5m" or "55 min".
func readMinutes(text string) (float64, bool) {
	match := durationPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	// A part that is absent counts as 0.
	hours, _ := strconv.Atoi(match[1])
	rest, _ := strconv.Atoi(match[2] + match[3])
	return float64(60*hours + rest), true
}

var timeLayouts = []string{
	"2006-01-02 15:04",
	time.DateOnly,
	"15:04",
	"3:04 PM",
	"3:04PM",
	"2 Jan 2006",
	"Jan 2, 2006",
}

// readTime reads a date or a time of day, as Unix seconds.
func readTime(text string) (float64, bool) {
	for _, layout := range timeLayouts {
		at, err := time.Parse(layout, strings.ToUpper(timePattern.FindString(text)))
		if err == nil {
			return float64(at.Unix()), true
		}
	}
	return 0, false
}

// among returns the controls whose rows have the extreme value. A row may have two prices, such as an old and a new
// one. If the first and the last prices give different winners, both are returned, and the caller sees the ambiguity.
func (s *superlative) among(controls []*Control) []*Control {
	byFirstPrice := s.winners(controls, func(row string) string { return row })
	byLastPrice := s.winners(controls, func(row string) string {
		prices := pricePattern.FindAllStringIndex(row, -1)
		if len(prices) < 2 {
			return row
		}
		return row[:prices[0][0]] + row[prices[len(prices)-1][0]:]
	})
	return filter(controls, func(c *Control) bool {
		return slices.Contains(byFirstPrice, c) || slices.Contains(byLastPrice, c)
	})
}

// winners returns the controls with the extreme value. part chooses the text to measure from a control's name and row.
// winners returns nil if only some controls of a Family can be measured, since a row that says "Free" or "Yesterday"
// could be the real winner. It also returns nil if there are several controls and only one can be measured.
func (s *superlative) winners(controls []*Control, part func(row string) string) []*Control {
	var best []*Control
	var unmeasured, measured []string // The families of the controls.
	extreme := 0.0
	for _, c := range controls {
		value, has := s.measure(part(c.Name + " ; " + strings.Join(c.RowTexts(), " ; ")))
		if !has {
			unmeasured = append(unmeasured, c.Family)
			continue
		}
		measured = append(measured, c.Family)
		value *= s.sign
		switch {
		case best == nil || value > extreme:
			best = []*Control{c}
			extreme = value
		case value == extreme:
			best = append(best, c)
		}
	}
	if len(Shared(unmeasured, measured)) > 0 || len(measured) < min(2, len(controls)) {
		return nil
	}
	return best
}
