package jsonquery

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/theory/jsonpath"

	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

var (
	// tokenPattern splits the inside of a bracket into strings, numbers, names, operators, other signs and spaces.
	tokenPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|` +
		`[\pL_][\pL\d_]*\(?|\.\.|[!=<>]=*|\S|\s+`)
	memberName = regexp.MustCompile(`^[^.\[*]+`)
	// operatorAliases maps the operators of other languages to those of JSONPath.
	operatorAliases = map[string]string{"=": "==", "===": "==", "!==": "!=", "and": "&&", "or": "||", "..": ":"}
)

// parsePath parses an RFC 9535 JSONPath or its shorthand. The shorthand may omit $ and @, put any key after a dot, and
// write a slice as [0..2].
func parsePath(path string) (*jsonpath.Path, error) {
	path = strings.TrimSpace(path)
	if standard, err := jsonpath.Parse(path); err == nil {
		return standard, nil
	}
	parsed, err := jsonpath.Parse(expandShorthand(path))
	if err != nil {
		return nil, problem.New(problem.BadRequest, "%.200q is not a path: %v", path, err).
			Try(`write JSONPath, or such as items[0].name, items[*].id or items[?price < 300 && city == "Oslo"]`)
	}
	return parsed, nil
}

// expandShorthand rewrites a shorthand path as standard JSONPath, such as rows.0.id as $["rows"][0]["id"].
func expandShorthand(path string) string {
	rest := path
	if path == "$" || strings.HasPrefix(path, "$.") || strings.HasPrefix(path, "$[") {
		rest = path[1:]
	}
	expanded := "$"
	for rest != "" {
		var segment string
		segment, rest = expandSegment(rest)
		expanded += segment
	}
	return expanded
}

// expandSegment rewrites the first segment of text, and returns the text after that segment.
func expandSegment(text string) (segment, rest string) {
	key := memberName.FindString(text)
	switch {
	case strings.HasPrefix(text, ".."):
		return "..", text[2:]
	case text[0] == '.':
		return "", text[1:]
	case text[0] == '*':
		return "[*]", text[1:]
	case text[0] == '[':
		return expandBracket(text)
	case strings.Trim(key, "0123456789") == "":
		return "[" + key + "]", text[len(key):]
	}
	return "[" + textfmt.Quote(key) + "]", text[len(key):]
}

// expandBracket rewrites the bracket at the start of text, and returns the text after that bracket. In a filter, a bare
// name is a string if it follows == or !=, and otherwise a member of the current item.
func expandBracket(text string) (out, rest string) {
	depth, previous := 0, ""
	for _, at := range tokenPattern.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		isName := strings.IndexFunc(word, isLetter) == 0 && !strings.HasSuffix(word, "(") && previous != "." &&
			!slices.Contains([]string{"true", "false", "null"}, word)
		switch {
		case operatorAliases[word] != "" && previous != "." && previous != "@":
			word = operatorAliases[word]
		case isName && (previous == "==" || previous == "!="):
			word = textfmt.Quote(word)
		case isName:
			word = "@." + word
		case word == "[":
			depth++
		case word == "]":
			depth--
			if depth == 0 {
				// Empty brackets mean every item, as in jq.
				return strings.Replace(out+word, "[]", "[*]", 1), text[at[1]:]
			}
		}
		out += word
		if strings.TrimSpace(word) != "" {
			previous = word
		}
	}
	return out, ""
}

func isLetter(r rune) bool { return r == '_' || unicode.IsLetter(r) }
