package match

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// superlative is the least or the most of some measure.
type superlative struct {
	// sign is 1 for the most, and -1 for the least.
	sign    float64
	measure func(text string) (float64, bool)
}

var (
	priced = regexp.MustCompile(
		`(?i)\p{Sc} ?(\d[\d.,]*)|(\d[\d.,]*) ?(?:\p{Sc}|usd|eur|gbp|kr\b)|(?:^|\s)(\d[\d,]*[.,]\d\d)(?:$|\s)`)
	rated = regexp.MustCompile(
		`(?i)(\d(?:[.,]\d)?) ?(?:stars?|★|/ ?(?:5|10)|out of)|(?:rating|rated|★):? ?(\d(?:[.,]\d)?)|(?:^|\s)(\d[.,]\d)(?:$|\s)`,
	)
	numbered = regexp.MustCompile(`(?:^|[^\w.,])(-?\d[\d.,]*)`)
	lasting  = regexp.MustCompile(
		`(?i)(?:(\d+) ?h(?:ours?|rs?)?(?: ?(\d+) ?(?:m|mins?|minutes)?)?|(\d+) ?(?:m|mins?|minutes))\b`)
	timed = regexp.MustCompile(
		`(?i)\d{4}-\d\d-\d\d(?: \d\d:\d\d)?|\d{1,2}:\d\d(?: ?[ap]m)?|\d{1,2} \pL{3} \d{4}|\pL{3} \d{1,2}, \d{4}`)
	decimals = regexp.MustCompile(`[.,](\d{1,2})$`)
)

// superlatives maps each wording, as phraseKey gives it, to its meaning.
var superlatives = loadSuperlatives()

func loadSuperlatives() map[string]*superlative {
	measures := map[string]func(string) (float64, bool){
		"price": amount(priced), "rating": amount(rated), "duration": minutes, "date": moment, "number": size,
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

// amount returns a measure that reads the first number which a pattern matches, with either decimal mark.
func amount(pattern *regexp.Regexp) func(string) (float64, bool) {
	return func(text string) (float64, bool) {
		match := pattern.FindStringSubmatch(text)
		if match == nil {
			return 0, false
		}
		digits := decimals.ReplaceAllString(strings.TrimRight(strings.Join(match[1:], ""), ".,"), "_$1")
		value, err := strconv.ParseFloat(strings.NewReplacer(".", "", ",", "", "_", ".").Replace(digits), 64)
		return value, err == nil
	}
}

// size is a row's price, or else its only number. Of several, one may be an id or a date.
func size(text string) (float64, bool) {
	price, isPriced := amount(priced)(text)
	if isPriced || len(numbered.FindAllString(text, 2)) > 1 {
		return price, isPriced
	}
	return amount(numbered)(text)
}

func minutes(text string) (float64, bool) {
	match := lasting.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	// A part that is absent counts as 0.
	hours, _ := strconv.Atoi(match[1])
	rest, _ := strconv.Atoi(match[2] + match[3])
	return float64(60*hours + rest), true
}

var momentLayouts = []string{
	"2006-01-02 15:04",
	time.DateOnly,
	"15:04",
	"3:04 PM",
	"3:04PM",
	"2 Jan 2006",
	"Jan 2, 2006",
}

func moment(text string) (float64, bool) {
	for _, layout := range momentLayouts {
		at, err := time.Parse(layout, strings.ToUpper(timed.FindString(text)))
		if err == nil {
			return float64(at.Unix()), true
		}
	}
	return 0, false
}

// among returns the controls whose rows have the extreme value. A row may have two prices, such as an old and
// a new one, and then the winner by each is returned.
func (s *superlative) among(controls []*Control) []*Control {
	byFirstPrice := s.winners(controls, func(row string) string { return row })
	byLastPrice := s.winners(controls, func(row string) string {
		prices := priced.FindAllStringIndex(row, -1)
		if len(prices) < 2 {
			return row
		}
		return row[:prices[0][0]] + row[prices[len(prices)-1][0]:]
	})
	return slices.DeleteFunc(slices.Clone(controls), func(c *Control) bool {
		return !slices.Contains(byFirstPrice, c) && !slices.Contains(byLastPrice, c)
	})
}

// winners measures a part of each control's row. There are none if a row of the list cannot be measured,
// since that one, which may say "Free" or "Yesterday", could be the winner.
func (s *superlative) winners(controls []*Control, part func(row string) string) []*Control {
	var best []*Control
	var unmeasured, measured []string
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
