package sensitive

import (
	"regexp"
	"strings"
)

const (
	shortestLabelledKey = 8
	// labelReach is how many bytes before a value are searched for its label.
	labelReach = 48
)

var (
	privateKey = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`)
	// keyLabel matches the end of the text before a credential, such as "API key: " or "Your token is ".
	keyLabel = regexp.MustCompile(
		`(?i)(?:key|token|secret|password|passphrase|passcode|bearer)\b["']?(?: is)?[\s:="']*$`,
	)
	// digestLabel does the same for a checksum or a commit, which is no credential.
	digestLabel = regexp.MustCompile(
		`(?i)\b(?:commit|revision|sha-?\d*(?:sum)?|md5(?:sum)?|checksum|digest|hash)[\s:=]*$`,
	)
	shortCode = regexp.MustCompile(
		`(?i)\b((?:cv[vc]2?|csc|pin|otp|(?:security|verification|one-time|login) code)(?: is)?[\s:=]{1,4})\d{3,8}\b`,
	)
	digitGroups = regexp.MustCompile(`\d+(?:[ \x{a0}\x{2009}\x{202f}-]\d+)*`)
	digitGroup  = regexp.MustCompile(`\d+`)
	// word matches a web address, or a run of the characters that keys are made of.
	word = regexp.MustCompile(`\b[a-z][a-z+]*://[^\s"'<>()]+|[\w/+][\w./+~-]{6,}[\w/+-]={0,2}`)
)

// Text returns a text with its card numbers, keys, codes and the tokens of its URLs redacted.
func Text(text string) string {
	text = privateKey.ReplaceAllString(text, Redacted)
	text = shortCode.ReplaceAllString(text, "${1}"+Redacted)
	text = replaceMatches(text, word, func(start, end int) string {
		return redactWord(text[max(0, start-labelReach):start], text[start:end])
	})
	return replaceMatches(text, digitGroups, func(start, end int) string {
		if isFraction := start > 1 && text[start-1] == '.' && hasDigit(text[start-2:start-1]); isFraction {
			return text[start:end]
		}
		return redactCards(text[start:end])
	})
}

// replaceMatches is like ReplaceAllStringFunc, but gives the place of each match, so that its surroundings can be read.
func replaceMatches(text string, pattern *regexp.Regexp, replace func(start, end int) string) string {
	var out strings.Builder
	done := 0
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		out.WriteString(text[done:match[0]])
		out.WriteString(replace(match[0], match[1]))
		done = match[1]
	}
	return out.String() + text[done:]
}

func redactWord(before, word string) string {
	switch {
	case strings.Contains(word, "://"):
		return URL(word)
	case issuedKey.MatchString(word), couldBeCode(word, shortestLabelledKey) && keyLabel.MatchString(before):
		return Redacted
	case looksRandom(word) && !digestLabel.MatchString(before):
		return Redacted
	case strings.Contains(word, "/"):
		return URL(word)
	}
	return word
}

const shortestCard, longestCard = 13, 19

// redactCards takes groups of digits. A card's number may be only some of them, as when its expiry date follows.
func redactCards(text string) string {
	if len(text) < shortestCard {
		return text
	}
	groups := digitGroup.FindAllStringIndex(text, -1)
	var out strings.Builder
	done := 0
	for first := 0; first < len(groups); first++ {
		if count := cardGroups(text, groups[first:]); count > 0 {
			out.WriteString(text[done:groups[first][0]] + Redacted)
			first += count - 1
			done = groups[first][1]
		}
	}
	return out.String() + text[done:]
}

// cardGroups returns how many groups, from the first, make a card's number, or 0. Cards are printed in groups of four or more.
func cardGroups(text string, groups [][]int) int {
	digits := ""
	for i, group := range groups {
		digits += text[group[0]:group[1]]
		if IsCardNumber(digits) {
			return i + 1
		}
		if group[1]-group[0] < 4 || len(digits) >= longestCard {
			break
		}
	}
	return 0
}

// IsCardNumber checks the length, the first digit, which is 2 to 6 for payment cards, and the Luhn check digit.
func IsCardNumber(digits string) bool {
	if len(digits) < shortestCard || len(digits) > longestCard || digits[0] < '2' || digits[0] > '6' {
		return false
	}
	// Only Visa has issued numbers as short as the bar codes of products.
	if len(digits) == shortestCard && digits[0] != '4' {
		return false
	}
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2/10 + digit*2%10
		}
		sum += digit
	}
	return sum%10 == 0
}
