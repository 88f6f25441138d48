package sensitive

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Redacted replaces a card number, a key or a token.
const Redacted = "REDACTED"

const (
	minPathTokenLength  = 8
	minQueryTokenLength = 6
	// maxIntroducerWords keeps a title such as "how-to-reset-your-router" from counting as a tokenIntroducer.
	maxIntroducerWords = 3
)

var (
	// urlParts has two groups: the scheme and authority, if there are any, and the rest.
	urlParts = regexp.MustCompile(`^([a-zA-Z][\w+.-]*://[^/?#]*)?(.*)$`)
	userInfo = regexp.MustCompile(`(://[^/:@]*:)[^/@]+@`)
	// urlField matches a path segment or a parameter, with the separator before it.
	urlField = regexp.MustCompile(`[/?#&;][^/?#&;]*`)
	// credentialName matches the name of a parameter that carries a credential.
	credentialName = regexp.MustCompile(
		`(?i)token|nonce|csrf|xsrf|secret|passw|signature|credential|sess(?:ion|key|id)|` +
			`(?:api|access|auth|reset|activation)[-_]?(?:key|code)|` +
			`^(?:key|code|sig|sid|jwt|otp|auth|ticket|hmac|pwd?)$`,
	)
	// tokenIntroducer matches a path segment that is followed by a token, as in /reset/TOKEN.
	tokenIntroducer = regexp.MustCompile(
		`(?i)(?:^|[-_])(?:reset|recover[y]?|password|verify|verification|confirm(?:ation)?|` +
			`activate|activation|invites?|invitations?|magic|login|signin|auth|` +
			`unsubscribe|unlock|tokens?|share)(?:$|[-_])`,
	)
	// publicName matches a segment or a parameter name that is followed by an identifier. An identifier may look
	// random, but grants no access.
	publicName = regexp.MustCompile(
		`(?i)^(?:(?:commit|blob|blame|tree|compare|revision|version|product|item|order|post|` +
			`article|issue|page|doc|document|video|track|album|artist|episode|playlist|` +
			`list|channel|user|project|block)s?|` +
			`v|q|query|search|sha|ref|id|\w+_id)$`,
	)
	keyCharacters = regexp.MustCompile(`^[\w./+=:~-]+$`)
)

// URL redacts the password of a URL, and the tokens in its path, query and fragment.
func URL(address string) string {
	parts := urlParts.FindStringSubmatch(address)
	if parts == nil {
		return address
	}
	authority := userInfo.ReplaceAllString(parts[1], "${1}"+Redacted+"@")
	var scanner urlScanner
	return authority + urlField.ReplaceAllStringFunc(parts[2], scanner.redactField)
}

// HasToken reports whether URL would redact anything in an address.
func HasToken(address string) bool { return URL(address) != address }

// urlScanner visits the segments and parameters of one URL in order. It has state because the meaning of a segment
// depends on the segments before it.
type urlScanner struct {
	previousSegment string
	// tokenSegments is how many of the next segments may be tokens. A tokenIntroducer sets it to two, to cover
	// /reset/USER/TOKEN.
	tokenSegments int
}

// redactField returns the replacement for a match of urlField.
func (s *urlScanner) redactField(field string) string {
	separator, text := field[:1], field[1:]
	name, value, _ := strings.Cut(text, "=")
	isParameter := strings.Trim(value, "=") != "" // Trailing signs are only the padding of base64.
	if isParameter {
		return separator + name + "=" + redactParameter(name, value)
	}
	return separator + s.redactSegment(text)
}

func (s *urlScanner) redactSegment(segment string) string {
	previous := s.previousSegment
	expectsToken := s.tokenSegments > 0
	s.previousSegment = segment
	if tokenIntroducer.MatchString(segment) && len(strings.FieldsFunc(segment, isSeparator)) <= maxIntroducerWords {
		s.tokenSegments = 2
	} else if expectsToken {
		s.tokenSegments--
	}

	if expectsToken && !isRedacted(segment) && couldBeCredential(pathUnescaped(segment), minPathTokenLength) {
		return Redacted
	}
	return redactUnlabelled(previous, segment)
}

func redactParameter(name, value string) string {
	if isRedacted(value) {
		return value
	}
	decoded := pathUnescaped(value)
	if credentialName.MatchString(name) && isParameterToken(name, decoded) {
		return Redacted
	}
	// The value may be a URL itself, as in ?next=%2Freset%2FTOKEN.
	isURL := decoded != value && strings.Contains(decoded, "/") && !looksRandom(decoded)
	if !isURL {
		return redactUnlabelled(name, value)
	}
	if redacted := URL(decoded); redacted != decoded {
		return url.QueryEscape(redacted)
	}
	return value
}

// isParameterToken judges the value of a parameter that matches credentialName. The names "key" and "code" need more
// evidence than the others, because they are also used for products.
func isParameterToken(name, value string) bool {
	if strings.EqualFold(name, "key") || strings.EqualFold(name, "code") {
		return couldBeCredential(value, minKeyRunLength)
	}
	if len(value) < minQueryTokenLength {
		return false
	}
	return hasDigit(value) || len(value) >= minKeyRunLength || couldBeCredential(value, minQueryTokenLength)
}

// redactUnlabelled redacts a value by its shape alone. The name is the parameter's name or the previous segment. A
// random value may be only a page's identifier, so its replacement has a short digest that keeps two such pages apart.
func redactUnlabelled(name, value string) string {
	decoded := pathUnescaped(value)
	if issuedKey.MatchString(decoded) {
		return Redacted
	}
	if publicName.MatchString(name) || isRedacted(value) {
		return value
	}
	if !keyCharacters.MatchString(decoded) || !looksRandom(decoded) {
		return value
	}
	digest := sha256.Sum256([]byte(value))
	return fmt.Sprintf("%s-%x", Redacted, digest[:4])
}

func isRedacted(value string) bool { return strings.HasPrefix(value, Redacted) }

// pathUnescaped decodes percent escapes. Text with an invalid escape is returned unchanged.
func pathUnescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
