package robots

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	unreserved = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"
	// delimiters are the reserved characters of RFC 3986 that mean something else when they are percent-encoded. The
	// others are always compared in encoded form: * and $ are special in a rule, and browsers encode some apostrophes.
	delimiters = ":/?[]@!&()+,;="
)

// rule is an allow or a disallow line.
type rule struct {
	allows bool
	// pattern matches a whole path. Its only special character is *.
	pattern spelling
	// length is the size in octets by which rules are ranked.
	length int
}

func newRule(value string, allows bool) rule {
	body, isAnchored := strings.CutSuffix(value, "$")
	r := rule{allows: allows, pattern: spell(body, true)}
	r.length = len(r.pattern.exact)
	if isAnchored {
		r.length++
	} else {
		r.pattern.exact += "*"
		r.pattern.plainQuery += "*"
	}
	return r
}

func (r rule) matches(path spelling) bool {
	return matchesWildcards(r.pattern.exact, path.exact) || matchesWildcards(r.pattern.plainQuery, path.plainQuery)
}

// matchesWildcards reports whether a pattern, in which * stands for any text, matches all of a path. It never
// backtracks, so a pattern with many wildcards is not slow.
func matchesWildcards(pattern, path string) bool {
	piece, pattern, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard {
		return path == piece
	}
	rest, found := strings.CutPrefix(path, piece)
	for found {
		piece, pattern, hasWildcard = strings.Cut(pattern, "*")
		if !hasWildcard {
			return strings.HasSuffix(rest, piece)
		}
		_, rest, found = strings.Cut(rest, piece)
	}
	return false
}

// spelling is a path or a pattern with uniform percent-encoding (figures 4 and 6 of the RFC).
type spelling struct {
	exact string
	// plainQuery has the colons and slashes of the query decoded, since a URL in a query may be written either way.
	plainQuery string
}

var queryDecoder = strings.NewReplacer("%3A", ":", "%2F", "/")

// spell decodes the unreserved characters of text, keeps its delimiters, and encodes all else in upper case.
func spell(text string, keepsWildcards bool) spelling {
	var exact strings.Builder
	for i := 0; i < len(text); i++ {
		octet, wasEncoded := octetAt(text, i)
		if wasEncoded {
			i += 2
		}
		isSyntax := strings.IndexByte(delimiters, octet) >= 0 || (octet == '*' && keepsWildcards)
		if strings.IndexByte(unreserved, octet) >= 0 || (isSyntax && !wasEncoded) {
			exact.WriteByte(octet)
		} else {
			fmt.Fprintf(&exact, "%%%02X", octet)
		}
	}
	path, _, _ := strings.Cut(exact.String(), "?")
	query := exact.String()[len(path):]
	return spelling{exact: exact.String(), plainQuery: path + queryDecoder.Replace(query)}
}

// octetAt returns the octet that begins at an index of text, and whether it is written as % and two digits.
func octetAt(text string, index int) (octet byte, isEncoded bool) {
	if text[index] == '%' && index+2 < len(text) {
		if value, err := strconv.ParseUint(text[index+1:index+3], 16, 8); err == nil {
			return byte(value), true
		}
	}
	return text[index], false
}
