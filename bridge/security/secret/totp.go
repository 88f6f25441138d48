package secret

import (
	"errors"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

const (
	otpauthScheme = "otpauth://"
	// minCodeValidity is how long a code must still be valid, so that it has not expired when it reaches the site.
	minCodeValidity = 2 * time.Second
)

// otpauthURL turns a base32 key, which sites often print in groups, into an otpauth URL. A URL is returned unchanged.
func otpauthURL(key string) string {
	if strings.HasPrefix(key, otpauthScheme) {
		return key
	}
	bare := strings.NewReplacer(" ", "", "-", "", "=", "").Replace(key)
	return otpauthScheme + "totp/?secret=" + strings.ToUpper(bare)
}

// freshCode returns the current code of a TOTP key. If that code is about to expire, it waits for the next.
func freshCode(keyURL string) (string, error) {
	code, validFor, err := codeAt(keyURL, time.Now())
	if err != nil || validFor >= minCodeValidity {
		return code, err
	}
	time.Sleep(validFor)
	code, _, err = codeAt(keyURL, time.Now().Add(time.Millisecond))
	return code, err
}

// codeAt returns the code of a TOTP key at a moment (RFC 6238), and how much longer that code is valid.
func codeAt(keyURL string, moment time.Time) (code string, validFor time.Duration, err error) {
	key, err := otp.NewKeyFromURL(keyURL)
	if err != nil || key.Type() != "totp" || key.Secret() == "" || key.Period() == 0 {
		return "", 0, errors.New("it is not a TOTP key")
	}
	code, err = totp.GenerateCodeCustom(key.Secret(), moment, totp.ValidateOpts{
		Period:    uint(key.Period()),
		Digits:    key.Digits(),
		Algorithm: key.Algorithm(),
		Encoder:   key.Encoder(),
	})
	period := time.Duration(key.Period()) * time.Second
	return code, period - time.Duration(moment.UnixNano())%period, err
}
