package capture

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"gateway/bridge/security/redact"
	"gateway/libs/textfmt"
)

const redacted = "REDACTED"

// cardOrCodeName is part of the name of a card's number or security code, or of a one-time code.
const cardOrCodeName = `(?:card|cc)(?:[_.\[-]|%5b)?(?:num|csc)|cv[cv]|(?:security|verification|one[_-]?time|otp|mfa|2fa|sms)[_-]?code`

// secretName is the name of a header or a field that is likely to hold a credential.
const secretName = `(?:[\w.%\[\]-]{0,40}(?:cookie|authorization|passw|passphrase|secret|token|api[_-]?key|access[_-]?key|csrf|xsrf|credential|signature|session|` + cardOrCodeName + `)[\w.%\[\]-]{0,40}|pass|pwd?|pin|pan|csc|t?otp|code|key|sig|sid|jwt|(?:x-)?auth)`

var (
	secretField = regexp.MustCompile(`(?i)^` + secretName + `$`)
	// In each, what stands between the two groups is the value.
	secretValues = []*regexp.Regexp{
		regexp.MustCompile(`(?i)((?:^|[?&#])` + secretName + `=)[^&#\s"'<]+()`),
		regexp.MustCompile(`(?i)(; name="` + secretName + `"\r\n\r\n)[^\r]+()`),
		regexp.MustCompile(`(?i)(\sname="` + secretName + `"[^<>]*?\s(?:value|content)=")[^"]+(")`),
		regexp.MustCompile(`(://[^/\s:@"']+:)[^/\s@"']+(@)`),
	}
)

// redactor hides credentials if it is true.
type redactor bool

func (on redactor) field(name, value string) string {
	if bool(on) && secretField.MatchString(name) && !corsHeader.MatchString(name) {
		return redacted
	}
	return on.text(value)
}

// cardNumbers hides the values that are card numbers, whatever their names. The person may have typed them by hand.
func (on redactor) cardNumbers(text string) string {
	if !on {
		return text
	}
	return replaceValues(text, func(_, value string) bool { return redact.IsCardNumber(value) })
}

var corsHeader = regexp.MustCompile(`(?i)^access-control-`)

var (
	secretMember = regexp.MustCompile(`(?i)"` + secretName + `"\s*:\s*["\d{\[-]`)
	// These may hold JSON, a form or a URL of their own.
	jsonString   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	escapedValue = regexp.MustCompile(`(?i)=[^&#\s"'<=]*%(?:3d|22)[^&#\s"'<]*`)
)

// text hides the values of such fields in a URL, a form, JSON or HTML, also where one is inside another.
func (on redactor) text(text string) string {
	if !on {
		return text
	}
	text = withoutSecretMembers(text)
	for _, value := range secretValues {
		text = value.ReplaceAllString(text, "${1}"+redacted+"${2}")
	}
	text = jsonString.ReplaceAllStringFunc(text, func(quoted string) string {
		var inner string
		if strings.Contains(quoted, `\`) && json.Unmarshal([]byte(quoted), &inner) == nil {
			if clean := on.text(inner); clean != inner {
				return textfmt.Quote(clean)
			}
		}
		return quoted
	})
	return escapedValue.ReplaceAllStringFunc(text, func(escaped string) string {
		inner, _ := url.QueryUnescape(escaped[1:]) // What is not validly escaped holds nothing.
		if clean := on.text(inner); clean != inner {
			return "=" + url.QueryEscape(clean)
		}
		return escaped
	})
}

// withoutSecretMembers hides JSON values, and keeps the shape of objects and lists.
// A value that is cut short takes the rest of the text with it.
func withoutSecretMembers(text string) string {
	var out strings.Builder
	for found := secretMember.FindStringIndex(text); found != nil; found = secretMember.FindStringIndex(text) {
		out.WriteString(text[:found[1]-1])
		text = text[found[1]-1:]
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
			return out.String() + textfmt.Quote(redacted)
		}
		out.WriteString(replaceJSONValues(string(value), func(_, _ string) bool { return true }))
		text = text[len(value):]
	}
	return out.String() + text
}

var longSecret = regexp.MustCompile(`(?i)([?&#]` + secretName + `=)[^&#]{16,}`)

// WithoutTokens hides the credentials in a URL's query. A short value, such as code=DE, is taken for part of the address.
func WithoutTokens(url string) string { return longSecret.ReplaceAllString(url, "${1}"+redacted) }
