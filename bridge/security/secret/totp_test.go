package secret

import (
	"encoding/base32"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// rfcKey returns the URL of a key of RFC 6238, appendix B, which repeats the ten digits up to the hash's length.
func rfcKey(algorithm string, length int) string {
	seed := strings.Repeat("1234567890", 7)[:length]
	key := base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString([]byte(seed))
	return fmt.Sprintf("otpauth://totp/?secret=%s&algorithm=%s&digits=8", key, algorithm)
}

func TestCodesMatchRFC6238(t *testing.T) {
	keys := [3]string{rfcKey("SHA1", 20), rfcKey("SHA256", 32), rfcKey("SHA512", 64)}
	for _, c := range []struct {
		unixTime int64
		want     [3]string
	}{
		{59, [3]string{"94287082", "46119246", "90693936"}},
		{1111111109, [3]string{"07081804", "68084774", "25091201"}},
		{1111111111, [3]string{"14050471", "67062674", "99943326"}},
		{1234567890, [3]string{"89005924", "91819424", "93441116"}},
		{2000000000, [3]string{"69279037", "90698825", "38618901"}},
		{20000000000, [3]string{"65353130", "77737706", "47863826"}},
	} {
		for i, key := range keys {
			got, _, err := codeAt(key, time.Unix(c.unixTime, 0))
			if err != nil || got != c.want[i] {
				t.Errorf("code of %s at %d = %q, %v; want %s", key, c.unixTime, got, err, c.want[i])
			}
		}
	}
}

func TestACodeThatIsAboutToExpireIsNotUsed(t *testing.T) {
	key := rfcKey("SHA1", 20)
	for _, c := range []struct{ askedAt, wantCodeOf time.Duration }{
		{28 * time.Second, 0},
		{29 * time.Second, 30 * time.Second},
	} {
		// The bubble's clock is simulated, and starts at the beginning of a period.
		synctest.Test(t, func(t *testing.T) {
			want, _, _ := codeAt(key, time.Now().Add(c.wantCodeOf))
			time.Sleep(c.askedAt)
			got, err := freshCode(key)
			current, _, _ := codeAt(key, time.Now())
			if err != nil || got != want || got != current {
				t.Errorf("after %v: got %q, %v; want %s, and now it is %s", c.askedAt, got, err, want, current)
			}
		})
	}
}
