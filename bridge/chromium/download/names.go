package download

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"gateway/bridge/internal/filestore"
)

const longestStem = 150

var ending = regexp.MustCompile(`(?:\.tar)?\.[[:alnum:]]{1,12}$`)

// safeName makes a name that a page chose into one that is no path, hidden file or flag, and means nothing to a shell in double quotes.
func safeName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune("/\\:*?\"<>|$`!", r) {
			return '_'
		}
		return r
	}, suggested)
	name = strings.TrimRight(strings.TrimLeft(name, ".-~ "), ". ")
	if filestore.Device.MatchString(name) {
		name = "_" + name
	}
	end := ending.FindString(name)
	stem := strings.TrimSuffix(name, end)
	return cmp.Or(strings.ToValidUTF8(stem[:min(len(stem), longestStem)], ""), "download") + end
}

func uniqueName(name string, taken func(string) bool) string {
	end := ending.FindString(name)
	stem := strings.TrimSuffix(name, end)
	for number := 2; taken(name); number++ {
		name = fmt.Sprintf("%s-%d%s", stem, number, end)
	}
	return name
}
