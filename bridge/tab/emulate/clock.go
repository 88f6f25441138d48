package emulate

import (
	"time"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// localLayouts are the forms of a time without an offset.
var localLayouts = []string{
	"2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05", "2006-01-02 15:04", "2006-01-02",
}

// parseClock returns the argument clock as it is stored: in RFC 3339, or "" for the real time. A time without an offset
// is in the emulated time zone, or else in this machine's, so that pages show it as it was given.
func parseClock(given, timezone string) (string, error) {
	if given == catalog.RealClock {
		return "", nil
	}
	zone := time.Local
	if timezone != "" {
		zone, _ = time.LoadLocation(timezone) // Merge has checked it.
	}
	for _, layout := range append([]string{time.RFC3339, "2006-01-02T15:04Z07:00"}, localLayouts...) {
		if parsed, err := time.ParseInLocation(layout, given, zone); err == nil && !parsed.IsZero() {
			return parsed.Format(time.RFC3339Nano), nil
		}
	}
	return "", problem.New(problem.BadRequest, "%.60q is not a time", given).
		Try("give one such as 2030-01-31T09:00 or 2030-01-31T09:00:00Z, or %s", catalog.RealClock)
}

// fixedTime returns the time of a stored clock, which is the zero time for the real clock.
func fixedTime(clock string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, clock) // Only "" fails.
	return parsed
}
