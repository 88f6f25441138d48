package capture

import (
	"regexp"

	"gateway/bridge/security/redact"
)

var (
	// ambiguousName is the name of a credential that sites also use for other things, as in code=DE or session=3.
	ambiguousName = regexp.MustCompile(`(?i)^(?:code|key|sig|sid|pan|pin|pass|auth)$|session|cookie|signature`)
	jsonWebToken  = regexp.MustCompile(`^eyJ[\w-]+\.[\w-]+\.[\w-]*$`)
)

// A shorter value under an ambiguous name is taken for part of the address.
const shortestToken = 16

// IsCredential reports whether a URL's parameter, as it is written there, holds a credential or a card number.
func IsCredential(name, value string) bool {
	if secretField.MatchString(name) && (len(value) >= shortestToken || !ambiguousName.MatchString(name)) {
		return true
	}
	value = unescaped(value)
	if jsonWebToken.MatchString(value) {
		return true
	}
	// The value may be a URL of its own, as after ?next=.
	hasInner := replaceValues(
		value,
		func(name, inner string) bool { return inner != value && IsCredential(name, inner) },
	) != value
	return hasInner || name != "" && redact.IsCardNumber(value)
}
