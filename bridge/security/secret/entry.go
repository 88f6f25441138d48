package secret

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pquerna/otp"

	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	maxNameLength = 64
	maxValueBytes = 4096
)

var validName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.@-]*$`)

// entry is one stored secret.
type entry struct {
	// Origins are those of the documents into which the secret may be entered.
	Origins []string `json:"origins"`
	// Value is the password, or an otpauth URL if TOTP is set.
	Value string `json:"value"`
	TOTP  bool   `json:"totp,omitempty"`
}

// newEntry validates the arguments of Store.Set, and normalises the origins and the TOTP key.
func newEntry(args catalog.SetSecretArgs) (entry, error) {
	switch {
	case !validName.MatchString(args.Name) || utf8.RuneCountInString(args.Name) > maxNameLength:
		return entry{}, problem.New(problem.BadRequest, "%.80q cannot be the name of a secret", args.Name).
			Try("use up to %d letters, digits and . _ - @, without spaces, and begin with a letter, a digit or _", maxNameLength).
			About("name")
	case args.Value == "" || len(args.Value) > maxValueBytes || strings.ContainsAny(args.Value, "\r\n"):
		return entry{}, problem.New(problem.BadRequest, "a secret is one line, of 1 to %d bytes", maxValueBytes).
			Try("give it on standard input, or when asked").About("value")
	case len(args.Origins) == 0:
		return entry{}, problem.New(problem.BadRequest, "a secret needs an origin").
			Try("add --origin https://example.com").About("origins")
	}
	origins, err := parseOrigins(args.Origins)
	if err != nil {
		return entry{}, err
	}
	if !args.TOTP && !strings.HasPrefix(args.Value, otpauthScheme) {
		return entry{Origins: origins, Value: args.Value}, nil
	}
	keyURL := otpauthURL(args.Value)
	if _, _, err := codeAt(keyURL, time.Now()); err != nil {
		return entry{}, problem.New(problem.BadRequest, "that is not a TOTP key").
			Try("give the base32 key, or the otpauth://totp URL, that the site shows with its QR code").About("value")
	}
	return entry{Origins: origins, Value: keyURL, TOTP: true}, nil
}

// parseOrigins reads origins as people write them: several in one argument, and with or without a scheme.
func parseOrigins(arguments []string) (origins []string, err error) {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'“”`, r) }
	items := strings.FieldsFunc(strings.Join(arguments, " "), isSeparator)
	if len(items) == 0 {
		items = arguments // They are only separators, and are rejected below.
	}
	for _, item := range items {
		if !strings.Contains(item, "://") {
			item = urlmatch.WithScheme(item)
		}
		origin := urlmatch.Origin(item)
		if !strings.HasPrefix(origin, "http") || strings.Contains(item, "*") {
			return nil, problem.New(problem.BadRequest, "%.100q is not an origin", item).
				Try("write one such as https://example.com, and separate several with commas").About("origins")
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

// includes reports whether e has the value and all the origins of other, so that replacing other with e loses nothing.
func (e entry) includes(other entry) bool {
	for _, origin := range other.Origins {
		if !slices.Contains(e.Origins, origin) {
			return false
		}
	}
	return e.Value == other.Value && e.TOTP == other.TOTP
}

// textToRedact returns the password, or the base32 key inside an otpauth URL.
func (e entry) textToRedact() string {
	if e.TOTP {
		if key, err := otp.NewKeyFromURL(e.Value); err == nil {
			return key.Secret()
		}
	}
	return e.Value
}
