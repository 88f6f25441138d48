// Package textfile reads text as people's programs save it.
package textfile

import (
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gateway/libs/problem"
)

// Open reads a file of at most so many MiB.
func Open(path string, mostMiB int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", problem.New(problem.BadRequest, "%v", err).Try("check the path")
	}
	defer file.Close()
	return Read(file, path, mostMiB)
}

// Read returns text with Unix line ends. A byte order mark, as Windows programs write, decides its encoding.
func Read(source io.Reader, name string, mostMiB int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(Decoded(source), mostMiB<<20+1))
	switch {
	case err != nil:
		return "", problem.New(problem.BadRequest, "cannot read %s: %v", name, err).Try("check the path")
	case int64(len(data)) > mostMiB<<20:
		return "", problem.New(problem.BadRequest, "%s is over the limit of %d MiB", name, mostMiB).Try("send less at a time")
	case !IsText(data):
		return "", problem.New(problem.BadRequest, "%s is not UTF-8 text", name).Try("save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// Decoded reads a stream in the encoding that its byte order mark gives, and without one as it is.
func Decoded(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
}

// IsText reports whether decoded bytes are text.
func IsText(data []byte) bool { return utf8.Valid(data) && !slices.Contains(data, 0) }

// ErrJSONArray is the failure for JSON Lines that begin with a bracket.
var ErrJSONArray = problem.New(problem.BadRequest, "this is a JSON array, and not JSON Lines").Try("put one object on each line, as jq -c '.[]' does")
