package redact

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"gateway/libs/textfmt"
)

// This file finds credentials that the host does not know, by the name of the header or field that holds them.

// Placeholder replaces a credential in a URL, a header or a body. Unlike Mask, it needs no escaping in any of them.
const Placeholder = "REDACTED"

// minTokenLength is the length from which a value under an ambiguous name is taken for a credential.
const minTokenLength = 16

// These patterns make up credentialName, which matches the name of a header or field that is likely to hold a
// credential.
const (
	// cardOrCodeWord names a card's number or security code, or a one-time code.
	cardOrCodeWord = `(?:card|cc)(?:[_.\[-]|%5b)?(?:num|csc)|cv[cv]|` +
		`(?:security|verification|one[_-]?time|otp|mfa|2fa|sms)[_-]?code`
	// credentialWord counts anywhere in a name.
	credentialWord = `(?:cookie|authorization|passw|passphrase|secret|token|api[_-]?key|access[_-]?key|csrf|xsrf|` +
		`credential|signature|session|` + cardOrCodeWord + `)`
	// shortCredentialName counts only as a whole name, since it is also part of ordinary words.
	shortCredentialName = `pass|pwd?|pin|pan|csc|t?otp|code|key|sig|sid|jwt|(?:x-)?auth`
	restOfName          = `[\w.%\[\]-]{0,40}`
	credentialName      = `(?:` + restOfName + credentialWord + restOfName + `|` + shortCredentialName + `)`
)

var (
	wholeCredentialName = regexp.MustCompile(`(?i)^` + credentialName + `$`)
	// ambiguousName matches credential names that sites also use for other things, as in code=DE or session=3.
	ambiguousName = regexp.MustCompile(`(?i)^(?:code|key|sig|sid|pan|pin|pass|auth)$|session|cookie|signature`)
	corsHeader    = regexp.MustCompile(`(?i)^access-control-`)
	jsonWebToken  = regexp.MustCompile(`^eyJ[\w-]+\.[\w-]+\.[\w-]*$`)

	// credentialPatterns each match a credential with its surroundings. The credential lies between the two groups.
	credentialPatterns = []*regexp.Regexp{
		// A parameter of a URL or a form.
		regexp.MustCompile(`(?i)((?:^|[?&#])` + credentialName + `=)[^&#\s"'<]+()`),
		// A part of a multipart form.
		regexp.MustCompile(`(?i)(; name="` + credentialName + `"\r\n\r\n)[^\r]+()`),
		// An <input> or <meta> element.
		regexp.MustCompile(`(?i)(\sname="` + credentialName + `"[^<>]*?\s(?:value|content)=")[^"]+(")`),
		// The password in https://user:password@host.
		regexp.MustCompile(`(://[^/\s:@"']+:)[^/\s@"']+(@)`),
	}
	// credentialMember matches a JSON member's name and the first byte of its value.
	credentialMember = regexp.MustCompile(`(?i)"` + credentialName + `"\s*:\s*["\d{\[-]`)
	// tokenParameter matches a URL parameter with a credential's name and a value of at least minTokenLength.
	tokenParameter = regexp.MustCompile(`(?i)([?&#]` + credentialName + `=)[^&#]{16,}`)

	// jsonString and escapedValue match values that may hold JSON, a form or a URL of their own.
	jsonString   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	escapedValue = regexp.MustCompile(`(?i)=[^&#\s"'<=]*%(?:3d|22)[^&#\s"'<]*`)
)

// IsCredentialName reports whether a header or field with this name is likely to hold a credential.
func IsCredentialName(name string) bool { return wholeCredentialName.MatchString(name) }

// IsCredential reports whether a URL parameter holds a credential or a card number. The name and value are given as
// the URL writes them, still escaped.
func IsCredential(name, value string) bool {
	if IsCredentialName(name) && (len(value) >= minTokenLength || !ambiguousName.MatchString(name)) {
		return true
	}
	value = queryUnescaped(value)
	if jsonWebToken.MatchString(value) {
		return true
	}
	// The value may be a URL of its own, as after ?next=.
	isNestedCredential := func(name, nested string) bool { return nested != value && IsCredential(name, nested) }
	if Values(value, isNestedCredential) != value {
		return true
	}
	return name != "" && IsCardNumber(value)
}

// Header returns the value of an HTTP header with its credentials redacted: the whole value if the name suggests a
// credential. CORS headers such as Access-Control-Allow-Credentials are settings, so their names do not count.
func Header(name, value string) string {
	if IsCredentialName(name) && !corsHeader.MatchString(name) {
		return Placeholder
	}
	return Credentials(value)
}

// CardNumbers redacts the card numbers among the values of a URL, a form or JSON, whatever their names. The person may
// have typed a card number by hand, in which case the host has no Entry for it.
func CardNumbers(text string) string {
	return Values(text, func(_, value string) bool { return IsCardNumber(value) })
}

// URLTokens redacts the long credentials in a URL's query and fragment. A short value, such as code=DE, stays, because
// it is more likely to be part of the address.
func URLTokens(address string) string {
	return tokenParameter.ReplaceAllString(address, "${1}"+Placeholder)
}

// Credentials redacts the values that have a credential's name in a URL, a form, JSON or HTML, also where one of those
// formats is nested in another.
func Credentials(text string) string {
	text = redactCredentialMembers(text)
	for _, pattern := range credentialPatterns {
		text = pattern.ReplaceAllString(text, "${1}"+Placeholder+"${2}")
	}
	text = jsonString.ReplaceAllStringFunc(text, redactInJSONString)
	return escapedValue.ReplaceAllStringFunc(text, redactInEscapedValue)
}

// redactInJSONString applies Credentials to the content of a quoted string that has escapes.
func redactInJSONString(quoted string) string {
	var content string
	if !strings.Contains(quoted, `\`) || json.Unmarshal([]byte(quoted), &content) != nil {
		return quoted
	}
	redacted := Credentials(content)
	if redacted == content {
		return quoted
	}
	return textfmt.Quote(redacted)
}

// redactInEscapedValue applies Credentials to the content of a match of escapedValue, which starts with "=".
func redactInEscapedValue(escaped string) string {
	content, _ := url.QueryUnescape(escaped[1:]) // An invalid escape gives "", so the value stays as it is.
	redacted := Credentials(content)
	if redacted == content {
		return escaped
	}
	return "=" + url.QueryEscape(redacted)
}

// redactCredentialMembers redacts the JSON members that have a credential's name. Objects and arrays keep their shape.
// If a value is truncated, the rest of the text is dropped with it.
func redactCredentialMembers(text string) string {
	var out strings.Builder
	for {
		span := credentialMember.FindStringIndex(text)
		if span == nil {
			return out.String() + text
		}
		valueStart := span[1] - 1
		out.WriteString(text[:valueStart])
		text = text[valueStart:]

		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
			return out.String() + textfmt.Quote(Placeholder)
		}
		out.WriteString(redactJSONValues(string(value), func(_, _ string) bool { return true }))
		text = text[len(value):]
	}
}
