package vault

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

const (
	maxImportMiB = 32
	// sessionCookieExpiry is the expiry time of a cookie that lasts until the browser closes.
	sessionCookieExpiry = -1
)

// Import reads a Playwright storageState file. It does not import IndexedDB data, but reports whether the file has
// any, so that the caller can say so.
func Import(path string) (signIn SignIn, hasIndexedDB bool, err error) {
	text, err := textfile.Open(path, maxImportMiB)
	if err != nil {
		return signIn, false, err
	}
	data := []byte(textfile.Unfenced(text))
	err = json.Unmarshal(data, &signIn)
	if err == nil {
		err = signIn.normalize()
	}
	if err != nil {
		return signIn, false, problem.New(problem.BadRequest, "%s is not a storageState file: %v", path, err).
			Try(`it is JSON with "cookies" and "origins", as Playwright's storageState() writes`)
	}
	return signIn, containsIndexedDB(data), nil
}

func containsIndexedDB(storageState []byte) bool {
	var state struct{ Origins []struct{ IndexedDB []any } }
	_ = json.Unmarshal(storageState, &state) // The answer only decides whether the caller prints a notice.
	for _, origin := range state.Origins {
		if len(origin.IndexedDB) > 0 {
			return true
		}
	}
	return false
}

// normalize validates an imported sign-in, and fills in its domain and the defaults of its cookies.
func (s *SignIn) normalize() error {
	if s.Cookies == nil && s.Origins == nil {
		return errors.New("it has neither cookies nor origins")
	}
	for i, given := range s.Origins {
		origin := urlmatch.Origin(given.Origin)
		if !strings.HasPrefix(origin, "http") || given.Under != urlmatch.Origin(given.Under) {
			return fmt.Errorf("%.100q is not a web origin", given.Origin)
		}
		for _, item := range slices.Concat(given.Local, given.Session) {
			if !isJSONString(item.Name) || !isJSONString(item.Value) {
				return fmt.Errorf("an item of %s has a name or a value that is not text", given.Origin)
			}
		}
		s.Origins[i].Origin = origin
		s.Domain = cmp.Or(s.Domain, urlmatch.Host(origin))
	}
	for i, cookie := range s.Cookies {
		if cookie.Domain == "" {
			return fmt.Errorf("the cookie %.60q has no domain", cookie.Name)
		}
		s.Cookies[i].Path = cmp.Or(cookie.Path, "/")
		s.Cookies[i].Expires = cmp.Or(cookie.Expires, sessionCookieExpiry)
		s.Domain = cmp.Or(s.Domain, strings.TrimPrefix(cookie.Domain, "."))
	}
	return nil
}

func isJSONString(value json.RawMessage) bool { return bytes.HasPrefix(value, []byte(`"`)) }

// Export encodes a sign-in as a Playwright storageState file. That format has no sessionStorage and no partitions, so
// a frame's partitioned localStorage is exported only if the origin has no top-level storage.
func (s SignIn) Export() ([]byte, error) {
	exported := SignIn{Cookies: []catalog.Cookie{}, Origins: []Origin{}}
	for _, cookie := range s.Cookies {
		cookie.SameSite = cmp.Or(cookie.SameSite, "Lax")
		exported.Cookies = append(exported.Cookies, cookie)
	}
	for _, origin := range s.Origins {
		isShadowed := origin.Under != "" && s.hasTopLevelStorage(origin.Origin)
		if len(origin.Local) > 0 && !isShadowed {
			exported.Origins = append(exported.Origins, Origin{Origin: origin.Origin, Local: origin.Local})
		}
	}
	return json.MarshalIndent(exported, "", "  ")
}

func (s SignIn) hasTopLevelStorage(origin string) bool {
	return slices.ContainsFunc(s.Origins, func(o Origin) bool { return o.Origin == origin && o.Under == "" })
}
