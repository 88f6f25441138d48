package redact

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"gateway/libs/textfmt"
)

var (
	// formPair has three groups: the separator, the name and the value.
	formPair = regexp.MustCompile(`(^|[?&#])([^=&#?\s"'<>{]+)=([^&#\s"<]*)`)
	// multipartPair has three groups: the end of the part's header, the name within it, and the value.
	multipartPair = regexp.MustCompile(`(; name="([^"]*)"\r\n\r\n)([^\r]*)`)
	// jsonPair has three groups: the member's name and the colon, which an array's item lacks, and the first token of
	// the value.
	jsonPair = regexp.MustCompile(
		`(?:("(?:[^"\\]|\\.)*")(\s*:\s*))?("(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|[{\[]|null|true|false)`,
	)
)

// Values replaces with Placeholder each value that isSecret accepts in a URL, a form or JSON, also where one of those
// formats is nested in another. Names and structure stay. An item of a JSON array has the name "".
func Values(text string, isSecret func(name, value string) bool) string {
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		return redactJSONValues(text, isSecret)
	}
	return redactFormValues(redactMultipartValues(text, isSecret), isSecret)
}

func redactMultipartValues(text string, isSecret func(name, value string) bool) string {
	return replaceMatches(multipartPair, text, func(groups []string) string {
		prefix, name, value := groups[1], groups[2], groups[3]
		if isSecret(name, value) {
			return prefix + Placeholder
		}
		return prefix + Values(value, isSecret)
	})
}

func redactFormValues(text string, isSecret func(name, value string) bool) string {
	return replaceMatches(formPair, text, func(groups []string) string {
		separator, name, escaped := groups[1], groups[2], groups[3]
		prefix := separator + name + "="
		value := queryUnescaped(escaped)
		if isSecret(queryUnescaped(name), value) {
			return prefix + Placeholder
		}
		if value != escaped {
			if redacted := Values(value, isSecret); redacted != value {
				return prefix + url.QueryEscape(redacted)
			}
		}
		return groups[0]
	})
}

func redactJSONValues(text string, isSecret func(name, value string) bool) string {
	return replaceMatches(jsonPair, text, func(groups []string) string {
		name, colon, token := groups[1], groups[2], groups[3]
		prefix := name + colon
		value := unquoted(token)
		// The other tokens begin an object or an array, or are null, true or false.
		isStringOrNumber := !strings.ContainsAny(token[:1], "{[ntf")
		if isSecret(unquoted(name), value) && isStringOrNumber {
			return prefix + textfmt.Quote(Placeholder)
		}
		if value != token {
			if redacted := Values(value, isSecret); redacted != value {
				return prefix + textfmt.Quote(redacted)
			}
		}
		return groups[0]
	})
}

// replaceMatches is like ReplaceAllStringFunc, but gives replace the whole match followed by its groups.
func replaceMatches(pattern *regexp.Regexp, text string, replace func(groups []string) string) string {
	var out strings.Builder
	end := 0
	for _, span := range pattern.FindAllStringSubmatchIndex(text, -1) {
		groups := make([]string, len(span)/2)
		for i := range groups {
			if span[2*i] >= 0 {
				groups[i] = text[span[2*i]:span[2*i+1]]
			}
		}
		out.WriteString(text[end:span[0]] + replace(groups))
		end = span[1]
	}
	return out.String() + text[end:]
}

// queryUnescaped decodes a part of a URL's query. Text with an invalid escape is returned unchanged.
func queryUnescaped(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}

// unquoted returns the content of a JSON string, and any other token unchanged.
func unquoted(token string) string {
	var text string
	if strings.HasPrefix(token, `"`) && json.Unmarshal([]byte(token), &text) == nil {
		return text
	}
	return token
}
