package download

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"gateway/bridge/internal/filestore"
)

const (
	maxStemBytes = 150
	// unsafeCharacters are path separators, characters that Windows forbids, and characters that a shell expands
	// inside double quotes.
	unsafeCharacters = "/\\:*?\"<>|$`!"
)

var extensionPattern = regexp.MustCompile(`(?:\.tar)?\.[[:alnum:]]{1,12}$`)

// splitExtension splits a name such as "a.tar.gz" into "a" and ".tar.gz".
func splitExtension(name string) (stem, extension string) {
	extension = extensionPattern.FindString(name)
	return strings.TrimSuffix(name, extension), extension
}

// safeName cleans a file name that a page has suggested. The result is not a path, a hidden file, a command-line flag
// or a Windows device, and a shell leaves it unchanged inside double quotes.
func safeName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(unsafeCharacters, r) {
			return '_'
		}
		return r
	}, suggested)
	name = strings.TrimLeft(name, ".-~ ")
	name = strings.TrimRight(name, ". ")
	if filestore.DeviceName.MatchString(name) {
		name = "_" + name
	}
	stem, extension := splitExtension(name)
	// Cutting at a byte count may split a character, whose remains are dropped.
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], "")
	return cmp.Or(stem, "download") + extension
}

// uniqueName returns name if it is not taken, and otherwise the first free name such as "report-2.pdf".
func uniqueName(name string, isTaken func(string) bool) string {
	stem, extension := splitExtension(name)
	for number := 2; isTaken(name); number++ {
		name = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
	return name
}
