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
	token = regexp.MustCompile(
		`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[\pL_][\pL\d_]*\(?|\.\.|[!=<>]=*|\S|\s+`,
	)
	member    = regexp.MustCompile(`^[^.\[*]+`)
	spellings = map[string]string{"=": "==", "===": "==", "!==": "!=", "and": "&&", "or": "||", "..": ":"}
)

// parse reads RFC 9535 JSONPath, or the shorter way to write it: without $ and @, with any key after a dot, and with .. in a slice.
func parse(path string) (*jsonpath.Path, error) {
	path = strings.TrimSpace(path)
	if standard, err := jsonpath.Parse(path); err == nil {
		return standard, nil
	}
	parsed, err := jsonpath.Parse(spellOut(path))
	if err != nil {
		return nil, problem.New(problem.BadRequest, "%.200q is not a path: %v", path, err).
			Try(`write JSONPath, or such as items[0].name, items[*].id or items[?price < 300 && city == "Oslo"]`)
	}
	return parsed, nil
}

func spellOut(path string) string {
	out, rest := "$", path
	if path == "$" || strings.HasPrefix(path, "$.") || strings.HasPrefix(path, "$[") {
		rest = path[1:]
	}
	for rest != "" {
		switch key := member.FindString(rest); {
		case strings.HasPrefix(rest, ".."):
			out = out + ".."
			rest = rest[2:]
		case rest[0] == '.':
			rest = rest[1:]
		case rest[0] == '*':
			out = out + "[*]"
			rest = rest[1:]
		case key != "" && strings.Trim(key, "0123456789") == "":
			out = out + "[" + key + "]"
			rest = rest[len(key):]
		case key != "":
			out = out + "[" + textfmt.Quote(key) + "]"
			rest = rest[len(key):]
		default:
			var bracket string
			bracket, rest = spellOutBracket(rest)
			out += bracket
		}
	}
	return out
}

// spellOutBracket rewrites the bracket that text begins with, and returns what follows it too.
func spellOutBracket(text string) (out, rest string) {
	depth, previous := 0, ""
	for _, at := range token.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		isName := strings.IndexFunc(word, isLetter) == 0 && !strings.HasSuffix(word, "(") && previous != "." &&
			!slices.Contains([]string{"true", "false", "null"}, word)
		switch {
		case spellings[word] != "" && previous != "." && previous != "@":
			word = spellings[word]
		case isName && (previous == "==" || previous == "!="):
			word = textfmt.Quote(word)
		case isName:
			word = "@." + word
		case word == "[":
			depth++
		case word == "]":
			depth--
			if depth == 0 {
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
