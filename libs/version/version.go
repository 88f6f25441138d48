// Package version names this release.
package version

import (
	"slices"
	"strconv"
	"strings"
)

// Version is shared by every binary. A build may set it.
var Version = "0.1.0"

// IsOlder reports whether another version comes before this one.
func IsOlder(other string) bool { return slices.Compare(numbers(other), numbers(Version)) < 0 }

// numbers returns the parts of a version such as v1.2.3-rc1 as 1, 2 and 3.
func numbers(version string) (list []int) {
	version, _, _ = strings.Cut(strings.TrimPrefix(version, "v"), "-")
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part) // A part that is not a number counts as 0.
		list = append(list, number)
	}
	return list
}
