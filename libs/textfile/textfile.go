// Package textfile reads text as people's programs save it. Every reader of users' text files decodes them here.
package textfile

import (
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/editorconfig-checker/editorconfig-checker/v3/pkg/encoding"

	"gateway/libs/problem"
)

// Open reads a whole file as Read does. It refuses a file over maxMiB.
func Open(path string, maxMiB int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", problem.New(problem.BadRequest, "%v", err).Try("check the path")
	}
	defer file.Close()
	return Read(file, path, maxMiB)
}

var unixLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns all of a source as decoded text with Unix line ends. Errors call the source by name.
func Read(source io.Reader, name string, maxMiB int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxMiB<<20+1))
	if err != nil {
		return "", problem.New(problem.BadRequest, "cannot read %s: %v", name, err).Try("check the path")
	}
	if int64(len(data)) > maxMiB<<20 {
		return "", problem.New(problem.BadRequest, "%s is over the limit of %d MiB", name, maxMiB).
			Try("send less at a time")
	}
	text, err := Decode(data, name)
	return unixLineEnds.Replace(text), err
}

// supported lists prefixes of the names of the encodings that Gateway reads. The library guesses other encodings from
// letter frequencies, and takes a short windows-1252 file with "Größe" for Greek. An error is better than wrong text.
var supported = []string{"utf-", "ascii", "windows-1252", "iso-8859-1", "windows-1254", "iso-8859-9", "binary"}

// Decode turns the bytes of a whole file into text, without a byte order mark. Errors call the file by name.
func Decode(data []byte, name string) (string, error) {
	const hint = `save it as UTF-8, which Excel calls "CSV UTF-8"`
	text, charset, err := encoding.Decode(data)
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", problem.New(problem.BadRequest, "%s is not text in UTF-8, UTF-16 or windows-1252", name).Try(hint)
	}
	isSupported := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(charset), prefix) }
	if !slices.ContainsFunc(supported, isSupported) {
		const message = "%s is not UTF-8, and its encoding is uncertain: it may be %s"
		return "", problem.New(problem.BadRequest, message, name, charset).Try(hint)
	}
	return strings.TrimPrefix(text, "\ufeff"), nil
}
