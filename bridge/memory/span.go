package memory

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/memory/store"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

var (
	age = regexp.MustCompile(
		`^(\d{1,5}(?:\.\d+)?) ?(s|sec|second|m|min|minute|h|hour|d|day|w|week|mo|month|y|year)s?(?: ago)?$`,
	)
	units = map[string]time.Duration{
		"s":  time.Second,
		"m":  time.Minute,
		"h":  time.Hour,
		"d":  24 * time.Hour,
		"w":  7 * 24 * time.Hour,
		"mo": 30 * 24 * time.Hour,
		"y":  365 * 24 * time.Hour,
	}
)

// Moment reads an age, a date or time (local unless it says otherwise), or milliseconds since 1970. It returns the last of these, or 0 for "".
func Moment(name, given string) (int64, error) {
	text := strings.TrimSpace(given)
	if millis, err := strconv.ParseInt(text, 10, 64); text == "" || err == nil && millis > 1e11 {
		return millis, nil
	}
	if parts := age.FindStringSubmatch(strings.ToLower(text)); parts != nil && !strings.HasSuffix(text, "ms") {
		count, _ := strconv.ParseFloat(parts[1], 64) // The pattern has checked it.
		unit := units[parts[2][:1]]
		if strings.HasPrefix(parts[2], "mo") {
			unit = units["mo"]
		}
		return time.Now().UnixMilli() + 1 - int64(count*float64(unit.Milliseconds())), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z0700"} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return max(at.UnixMilli(), 1), nil
		}
	}
	return 0, problem.New(problem.BadRequest, "%s cannot be %.40q", name, given).
		Try("write an age such as 90m, 12h, 7d or 2w, or a date such as 2031-03-14")
}

// domainOf also takes a whole URL.
func domainOf(given string) (domain policy.Domain, err error) {
	if origin := urlmatch.Origin(given); origin != "" {
		given = origin
	}
	if err := domain.UnmarshalText([]byte(given)); err != nil {
		return domain, problem.New(problem.BadRequest, "%.200v", err).Try("correct the domain")
	}
	return domain, nil
}

func filterOf(s *store.Store, span catalog.Span) (filter store.Filter, err error) {
	filter.Since, err = Moment("since", string(span.Since))
	if err != nil {
		return filter, err
	}
	filter.Before, err = Moment("before", string(span.Before))
	if err != nil || span.Domain == "" {
		return filter, err
	}
	domain, err := domainOf(span.Domain)
	if err != nil {
		return filter, err
	}
	origins, err := s.Origins()
	filter.Origins = append(
		[]string{},
		slices.DeleteFunc(origins, func(origin string) bool { return !domain.Covers(origin) })...)
	return filter, err
}

// hides reports whether a page is of a domain that has been excluded or denied since it was stored.
func (m *Memory) hides(page store.Page) bool { return m.policy.Config().Withholds(page.Origin) }

func describe(page store.Page) catalog.Remembered {
	return catalog.Remembered{
		URL:       page.URL,
		Title:     page.Title,
		Domain:    urlmatch.Host(page.Origin),
		Kind:      page.Kind,
		VisitedAt: page.At,
	}
}
