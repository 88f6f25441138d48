package script

import (
	_ "embed"
	"strconv"
	"time"
)

//go:embed clock.js
var clock string

// FixClock returns a script that fixes the date in the world that runs it. The zero time brings the real date back.
// The browser takes no arguments for a script that runs in each new document, so the number is part of the source.
func FixClock(at time.Time) string {
	argument := "null"
	if !at.IsZero() {
		argument = strconv.FormatInt(at.UnixMilli(), 10)
	}
	return "(" + clock + ")(" + argument + ")"
}
