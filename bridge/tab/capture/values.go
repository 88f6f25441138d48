package capture

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"gateway/libs/textfmt"
)

var (
	formPair      = regexp.MustCompile(`(^|[?&#])([^=&#?\s"'<>{]+)=([^&#\s"<]*)`)
	multipartPair = regexp.MustCompile(`(; name="([^"]*)"\r\n\r\n)([^\r]*)`)
	// jsonScalar is a string or a number, with its member's name if it has one.
	jsonScalar = regexp.MustCompile(
		`(?:("(?:[^"\\]|\\.)*")(\s*:\s*))?("(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|[{\[]|null|true|false)`,
	)
)

// replaceValues redacts the whole values that a test picks, in a URL, a form or JSON, also one inside another.
// The names and the structure stay. An item of a list has the name "".
func replaceValues(text string, isSecret func(name, value string) bool) string {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		return replaceJSONValues(text, isSecret)
	}
	text = replaceMatches(multipartPair, text, func(parts []string) string {
		if isSecret(parts[2], parts[3]) {
			return parts[1] + redacted
		}
		return parts[1] + replaceValues(parts[3], isSecret)
	})
	return replaceMatches(formPair, text, func(parts []string) string {
		start := parts[1] + parts[2] + "="
		value := unescaped(parts[3])
		if isSecret(unescaped(parts[2]), value) {
			return start + redacted
		}
		if value != parts[3] {
			if clean := replaceValues(value, isSecret); clean != value {
				return start + url.QueryEscape(clean)
			}
		}
		return parts[0]
	})
}

func replaceJSONValues(text string, isSecret func(name, value string) bool) string {
	return replaceMatches(jsonScalar, text, func(parts []string) string {
		start := parts[1] + parts[2]
		value := unquoted(parts[3])
		if isSecret(unquoted(parts[1]), value) && !strings.ContainsAny(parts[3][:1], "{[ntf") {
			return start + textfmt.Quote(redacted)
		}
		if value != parts[3] {
			if clean := replaceValues(value, isSecret); clean != value {
				return start + textfmt.Quote(clean)
			}
		}
		return parts[0]
	})
}

func replaceMatches(pattern *regexp.Regexp, text string, replace func(parts []string) string) string {
	var out strings.Builder
	end := 0
	for _, span := range pattern.FindAllStringSubmatchIndex(text, -1) {
		parts := make([]string, len(span)/2)
		for i := range parts {
			if span[2*i] >= 0 {
				parts[i] = text[span[2*i]:span[2*i+1]]
			}
		}
		out.WriteString(text[end:span[0]] + replace(parts))
		end = span[1]
	}
	return out.String() + text[end:]
}

func unescaped(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

// unquoted returns the text of a JSON string, and any other token as it is.
func unquoted(token string) string {
	var text string
	if strings.HasPrefix(token, `"`) && json.Unmarshal([]byte(token), &text) == nil {
		return text
	}
	return token
}
