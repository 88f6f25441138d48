package sensitive

import (
	"regexp"
	"strings"
)

const (
	minLabelledKeyLength = 8
	// labelSearchBytes is how many bytes before a value are searched for its label.
	labelSearchBytes = 48
)

var (
	privateKey = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`)
	// keyLabel matches the end of the text before a credential, such as "API key: " or "Your token is ".
	keyLabel = regexp.MustCompile(
		`(?i)(?:key|token|secret|password|passphrase|passcode|bearer)\b["']?(?: is)?[\s:="']*$`,
	)
	// digestLabel matches the end of the text before a checksum or a commit id, which is random but not secret.
	digestLabel = regexp.MustCompile(
		`(?i)\b(?:commit|revision|sha-?\d*(?:sum)?|md5(?:sum)?|checksum|digest|hash)[\s:=]*$`,
	)
	// labelledCode matches a PIN or one-time code after its label. The group is the label.
	labelledCode = regexp.MustCompile(
		`(?i)\b((?:cv[vc]2?|csc|pin|otp|(?:security|verification|one-time|login) code)(?: is)?[\s:=]{1,4})\d{3,8}\b`,
	)
	// candidate matches a URL, or a run of the characters that keys are made of.
	candidate = regexp.MustCompile(`\b[a-z][a-z+]*://[^\s"'<>()]+|[\w/+][\w./+~-]{6,}[\w/+-]={0,2}`)
)

// Text redacts the card numbers, keys and codes in a text, and the tokens in its URLs.
func Text(text string) string {
	text = privateKey.ReplaceAllString(text, Redacted)
	text = labelledCode.ReplaceAllString(text, "${1}"+Redacted)
	text = replaceMatches(text, candidate, redactCandidate)
	return replaceMatches(text, groupedDigits, redactCards)
}

// replaceMatches is like ReplaceAllStringFunc, but also gives replace the text just before the match, where its label
// would be.
func replaceMatches(text string, pattern *regexp.Regexp, replace func(before, match string) string) string {
	var out strings.Builder
	copied := 0
	for _, span := range pattern.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		out.WriteString(text[copied:start])
		out.WriteString(replace(text[max(0, start-labelSearchBytes):start], text[start:end]))
		copied = end
	}
	return out.String() + text[copied:]
}

// redactCandidate returns the replacement for a match of candidate.
func redactCandidate(before, word string) string {
	switch {
	case strings.Contains(word, "://"):
		return URL(word)
	case issuedKey.MatchString(word):
		return Redacted
	case couldBeCredential(word, minLabelledKeyLength) && keyLabel.MatchString(before):
		return Redacted
	case looksRandom(word) && !digestLabel.MatchString(before):
		return Redacted
	case strings.Contains(word, "/"):
		return URL(word)
	}
	return word
}
