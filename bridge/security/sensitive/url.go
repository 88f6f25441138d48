package sensitive

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Redacted stands in the place of what has been taken out.
const Redacted = "REDACTED"

const (
	shortestPathToken  = 8
	shortestQueryToken = 6
)

var (
	urlParts = regexp.MustCompile(`^([a-zA-Z][\w+.-]*://[^/?#]*)?(.*)$`)
	userInfo = regexp.MustCompile(`(://[^/:@]*:)[^/@]+@`)
	urlField = regexp.MustCompile(`[/?#&;][^/?#&;]*`)
	// credentialName matches the name of a parameter that carries a credential.
	credentialName = regexp.MustCompile(
		`(?i)token|nonce|csrf|xsrf|secret|passw|signature|credential|sess(?:ion|key|id)|` +
			`(?:api|access|auth|reset|activation)[-_]?(?:key|code)|^(?:key|code|sig|sid|jwt|otp|auth|ticket|hmac|pwd?)$`,
	)
	// credentialStep matches a part of a path that is followed by a token, as in /reset/TOKEN.
	credentialStep = regexp.MustCompile(
		`(?i)(?:^|[-_])(?:reset|recover[y]?|password|verify|verification|confirm(?:ation)?|` +
			`activate|activation|invites?|invitations?|magic|login|signin|auth|unsubscribe|unlock|tokens?|share)(?:$|[-_])`,
	)
	// publicName matches what precedes the identifier of a thing, which may look random and grants nothing.
	publicName = regexp.MustCompile(
		`(?i)^(?:(?:commit|blob|blame|tree|compare|revision|version|product|item|order|post|` +
			`article|issue|page|doc|document|video|track|album|artist|episode|playlist|list|channel|user|project|block)s?|` +
			`v|q|query|search|sha|ref|id|\w+_id)$`,
	)
)

// URL returns an address with the tokens in its path, query and fragment redacted.
func URL(address string) string {
	parts := urlParts.FindStringSubmatch(address)
	if parts == nil {
		return address
	}
	var path fieldJudge
	return userInfo.ReplaceAllString(
		parts[1],
		"${1}"+Redacted+"@",
	) + urlField.ReplaceAllStringFunc(
		parts[2],
		path.redact,
	)
}

// HasToken reports whether an address carries a token.
func HasToken(address string) bool { return URL(address) != address }

// fieldJudge goes through the segments and parameters of one URL, in order.
type fieldJudge struct {
	previous string
	// sinceStep is 1 at the segment after a credentialStep, and 2 at the next, as in /reset/USER/TOKEN. It is 0 before any.
	sinceStep int
}

// redact takes a field with the separator before it.
func (j *fieldJudge) redact(field string) string {
	separator, text := field[:1], field[1:]
	if name, value, isParameter := strings.Cut(text, "="); isParameter && strings.Trim(value, "=") != "" {
		return separator + name + "=" + redactParameter(name, value)
	}
	name := j.previous
	afterStep := j.sinceStep == 1 || j.sinceStep == 2
	j.previous = text
	if credentialStep.MatchString(text) && len(strings.FieldsFunc(text, isSeparator)) <= 3 {
		j.sinceStep = 1
	} else if j.sinceStep > 0 {
		j.sinceStep++
	}
	if plain := unescaped(
		text,
	); afterStep && couldBeCode(plain, shortestPathToken) &&
		!strings.HasPrefix(text, Redacted) {
		return separator + Redacted
	}
	return separator + redactUnlabelled(name, text)
}

func redactParameter(name, value string) string {
	plain := unescaped(value)
	switch {
	case strings.HasPrefix(value, Redacted):
		return value
	case credentialName.MatchString(name) && isParameterToken(name, plain):
		return Redacted
	case plain != value && strings.Contains(plain, "/") && !looksRandom(plain):
		// It is an address itself, as in ?next=%2Freset%2FTOKEN.
		if inner := URL(plain); inner != plain {
			return url.QueryEscape(inner)
		}
		return value
	}
	return redactUnlabelled(name, value)
}

// isParameterToken asks less of a value whose name is unmistakable than of one named key or code, which may be a product's.
func isParameterToken(name, value string) bool {
	if strings.EqualFold(name, "key") || strings.EqualFold(name, "code") {
		return couldBeCode(value, shortestStretch)
	}
	return len(value) >= shortestQueryToken && hasDigit(value) || len(value) >= shortestStretch ||
		couldBeCode(value, shortestQueryToken)
}

// redactUnlabelled judges a value by its shape. It may be only a page's identifier, so a short digest is kept,
// by which two such pages stay apart.
func redactUnlabelled(name, value string) string {
	plain := unescaped(value)
	if issuedKey.MatchString(plain) {
		return Redacted
	}
	if publicName.MatchString(name) || strings.HasPrefix(value, Redacted) || !keyShape.MatchString(plain) ||
		!looksRandom(plain) {
		return value
	}
	digest := sha256.Sum256([]byte(value))
	return fmt.Sprintf("%s-%x", Redacted, digest[:4])
}

var keyShape = regexp.MustCompile(`^[\w./+=:~-]+$`)

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
