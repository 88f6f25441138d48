package memory

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/memory/store"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file turns a caller's times and domain into a filter on the stored pages.

var (
	agePattern = regexp.MustCompile(
		`^(\d{1,5}(?:\.\d+)?) ?(s|sec|second|m|min|minute|h|hour|d|day|w|week|mo|month|y|year)s?(?: ago)?$`,
	)
	ageUnits = map[string]time.Duration{
		"s":  time.Second,
		"m":  time.Minute,
		"h":  time.Hour,
		"d":  24 * time.Hour,
		"w":  7 * 24 * time.Hour,
		"mo": 30 * 24 * time.Hour,
		"y":  365 * 24 * time.Hour,
	}
	timeLayouts = []string{
		time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04",
		"2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z0700",
	}
)

// ParseTime converts an argument to Unix milliseconds, or to 0 if it is empty. The argument is an age such as "7d", a
// date or time (local unless it has a zone), or Unix milliseconds. name is the argument's name, for the error.
func ParseTime(name, value string) (int64, error) {
	// A smaller number is more likely to be a year, or seconds, than a time before 1973.
	const minMillis = 1e11
	text := strings.TrimSpace(value)
	if text == "" {
		return 0, nil
	}
	if millis, err := strconv.ParseInt(text, 10, 64); err == nil && millis > minMillis {
		return millis, nil
	}
	if age, ok := parseAgeMillis(text); ok {
		// The extra millisecond makes "before 0s" include the present.
		return time.Now().UnixMilli() + 1 - age, nil
	}
	for _, layout := range timeLayouts {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			// 0 would mean that no time was given.
			return max(at.UnixMilli(), 1), nil
		}
	}
	return 0, problem.New(problem.BadRequest, "%s cannot be %.40q", name, value).
		Try("write an age such as 90m, 12h, 7d or 2w, or a date such as 2031-03-14")
}

// parseAgeMillis parses an age such as "90m" or "2 weeks ago".
func parseAgeMillis(text string) (millis int64, ok bool) {
	match := agePattern.FindStringSubmatch(strings.ToLower(text))
	// The pattern would read "500ms" as a plural of minutes.
	if match == nil || strings.HasSuffix(text, "ms") {
		return 0, false
	}
	count, _ := strconv.ParseFloat(match[1], 64) // The pattern has checked the number.
	unit := ageUnits[match[2][:1]]
	if strings.HasPrefix(match[2], "mo") {
		unit = ageUnits["mo"]
	}
	return int64(count * float64(unit.Milliseconds())), true
}

// parseDomain parses a domain, or takes the origin of a URL.
func parseDomain(given string) (domain policy.Domain, err error) {
	if origin := urlmatch.Origin(given); origin != "" {
		given = origin
	}
	if err := domain.UnmarshalText([]byte(given)); err != nil {
		return domain, problem.New(problem.BadRequest, "%.200v", err).Try("correct the domain")
	}
	return domain, nil
}

// filterOf converts a caller's span of time and domain into a filter for the store.
func filterOf(s *store.Store, span catalog.MemoryFilter) (filter store.Filter, err error) {
	filter.Since, err = ParseTime("since", string(span.Since))
	if err != nil {
		return filter, err
	}
	filter.Before, err = ParseTime("before", string(span.Before))
	if err != nil || span.Domain == "" {
		return filter, err
	}
	domain, err := parseDomain(span.Domain)
	if err != nil {
		return filter, err
	}
	origins, err := s.Origins()
	// If no origin matches, the list must be empty rather than nil, which would select every page.
	filter.Origins = []string{}
	for _, origin := range origins {
		if domain.Covers(origin) {
			filter.Origins = append(filter.Origins, origin)
		}
	}
	return filter, err
}

// isExcluded reports whether the policy has excluded or denied a page's domain since the page was stored.
func (m *Memory) isExcluded(page store.Page) bool {
	return m.policy.Config().ExcludesFromMemory(page.Origin)
}

// describe converts a stored page to its form in replies.
func describe(page store.Page) catalog.MemoryEntry {
	return catalog.MemoryEntry{
		URL:       page.URL,
		Title:     page.Title,
		Domain:    urlmatch.Host(page.Origin),
		Kind:      page.Kind,
		VisitedAt: page.At,
	}
}
