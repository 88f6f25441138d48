package grammar

import (
	"regexp"

	"gateway/bridge/match"
)

// pattern compiles an expression that must match a whole text, ignoring case.
func pattern(expression string) *regexp.Regexp {
	return regexp.MustCompile(`(?is)^(?:` + expression + `)$`)
}

// groups returns the groups that a pattern captures in a text, or nil if it does not match. The pattern sees each
// quotation as a run of NUL bytes, so that nothing in quotes is parsed as grammar, and \x00+ matches a quotation.
func groups(pattern *regexp.Regexp, text string) []string {
	at := pattern.FindStringSubmatchIndex(masked(text))
	if at == nil {
		return nil
	}
	parts := []string{}
	for i := 2; i < len(at); i += 2 {
		parts = append(parts, text[max(at[i], 0):max(at[i+1], 0)])
	}
	return parts
}

// masked returns a text with each byte of its quotations replaced by NUL, so that offsets stay the same.
func masked(text string) string {
	_, spans := match.Quoted(text)
	bytes := []byte(text)
	for _, span := range spans {
		clear(bytes[span[0]:span[1]])
	}
	return string(bytes)
}
