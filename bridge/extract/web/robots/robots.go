// Package robots reads a robots.txt file as RFC 9309 specifies, and also its Crawl-delay, which the RFC leaves open.
package robots

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// maxDelay keeps an absurd Crawl-delay from overflowing a time.Duration.
const maxDelay = 24 * time.Hour

// Rules is what a robots.txt file asks of one crawler. The zero value allows everything.
type Rules struct {
	// Delay is the time to leave between two requests.
	Delay time.Duration
	rules []rule
}

// audience says whether some user-agent lines name the crawler, or all crawlers.
type audience struct{ crawler, anyone bool }

// productToken matches the name at the start of a user-agent line's value, as in "Gateway/2.0".
var productToken = regexp.MustCompile(`^(?:[A-Za-z_-]+|\*(?:\s|$))`)

func (a *audience) add(value, crawler string) {
	name := strings.TrimSpace(productToken.FindString(value))
	a.crawler = a.crawler || strings.EqualFold(name, crawler)
	a.anyone = a.anyone || name == "*"
}

// Parse merges the groups that name the crawler, or else the groups for all crawlers (section 2.2.1). It skips the
// lines that it cannot understand.
func Parse(text, crawler string) Rules {
	var own, common Rules
	addressedBy := func(a audience) *Rules {
		switch {
		case a.crawler:
			return &own
		case a.anyone:
			return &common
		}
		return &Rules{}
	}
	// Only a rule ends a group's list of crawlers (section 2.2.4). A Crawl-delay is meant for the crawlers directly
	// above it, so those are tracked apart.
	var group, latest audience
	var isNamed, groupHasRules, latestHasRecords bool
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\ufeff"), isLineEnd) {
		switch key, value := splitRecord(line); key {
		case "user-agent":
			if groupHasRules {
				group = audience{}
			}
			if latestHasRecords {
				latest = audience{}
			}
			groupHasRules, latestHasRecords = false, false
			group.add(value, crawler)
			latest.add(value, crawler)
			isNamed = isNamed || group.crawler
		case "allow", "disallow":
			groupHasRules, latestHasRecords = true, true
			if rules := addressedBy(group); value != "" {
				rules.rules = append(rules.rules, newRule(value, key == "allow"))
			}
		case "crawl-delay":
			latestHasRecords = true
			rules := addressedBy(latest)
			rules.Delay = max(rules.Delay, parseDelay(value))
		}
	}
	if isNamed {
		return own
	}
	return common
}

// splitRecord returns a line's key in lower case, and its value without any comment. Both are "" if it has no colon.
func splitRecord(line string) (key, value string) {
	record, _, _ := strings.Cut(line, "#")
	key, value, hasColon := strings.Cut(record, ":")
	if !hasColon {
		return "", ""
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

// parseDelay reads a number of seconds. Anything else gives 0.
func parseDelay(value string) time.Duration {
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(seconds) || math.IsInf(seconds, 0) || seconds < 0 {
		return 0
	}
	return time.Duration(min(seconds, maxDelay.Seconds()) * float64(time.Second))
}

// Allows reports whether the crawler may request a path, which includes any query. The longest rule that matches
// decides, and Allow wins a tie (section 2.2.2).
func (r Rules) Allows(path string) bool {
	target := spell(path, false)
	if target.exact == "/robots.txt" {
		return true
	}
	decisive := rule{allows: true}
	for _, candidate := range r.rules {
		isLonger := candidate.length > decisive.length
		winsTie := candidate.length == decisive.length && candidate.allows
		if (isLonger || winsTie) && candidate.matches(target) {
			decisive = candidate
		}
	}
	return decisive.allows
}
