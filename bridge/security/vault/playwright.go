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

const largestStateMiB = 32

// Import reads a Playwright storageState file. It also reports whether that has IndexedDB data, which is left out.
func Import(path string) (state SignIn, hasDatabases bool, err error) {
	text, err := textfile.Open(path, largestStateMiB)
	if err != nil {
		return state, false, err
	}
	text = textfile.Unfenced(text)
	err = json.Unmarshal([]byte(text), &state)
	if err == nil {
		err = state.tidy()
	}
	if err != nil {
		return state, false, problem.New(problem.BadRequest, "%s is not a storageState file: %v", path, err).
			Try(`it is JSON with "cookies" and "origins", as Playwright's storageState() writes`)
	}
	var rest struct{ Origins []struct{ IndexedDB []any } }
	_ = json.Unmarshal([]byte(text), &rest) // It only decides a remark.
	return state, slices.ContainsFunc(
		rest.Origins,
		func(o struct{ IndexedDB []any }) bool { return len(o.IndexedDB) > 0 },
	), nil
}

func (s *SignIn) tidy() error {
	if s.Cookies == nil && s.Origins == nil {
		return errors.New("it has neither cookies nor origins")
	}
	for i, origin := range s.Origins {
		s.Origins[i].Origin = urlmatch.Origin(origin.Origin)
		if !strings.HasPrefix(s.Origins[i].Origin, "http") || origin.Under != urlmatch.Origin(origin.Under) {
			return fmt.Errorf("%.100q is not a web origin", origin.Origin)
		}
		for _, item := range slices.Concat(origin.Local, origin.Session) {
			if !bytes.HasPrefix(item.Name, []byte(`"`)) || !bytes.HasPrefix(item.Value, []byte(`"`)) {
				return fmt.Errorf("an item of %s has a name or a value that is not text", origin.Origin)
			}
		}
		s.Domain = cmp.Or(s.Domain, urlmatch.Host(origin.Origin))
	}
	for i, cookie := range s.Cookies {
		if cookie.Domain == "" {
			return fmt.Errorf("the cookie %.60q has no domain", cookie.Name)
		}
		s.Cookies[i].Path, s.Cookies[i].Expires = cmp.Or(cookie.Path, "/"), cmp.Or(cookie.Expires, -1)
		s.Domain = cmp.Or(s.Domain, strings.TrimPrefix(cookie.Domain, "."))
	}
	return nil
}

// Export writes a sign-in as Playwright reads it. That has no sessionStorage, and one localStorage for each origin.
func (s SignIn) Export() ([]byte, error) {
	state := SignIn{Cookies: []catalog.Cookie{}, Origins: []Origin{}}
	for _, cookie := range s.Cookies {
		cookie.SameSite = cmp.Or(cookie.SameSite, "Lax")
		state.Cookies = append(state.Cookies, cookie)
	}
	for _, origin := range s.Origins {
		hasOwn := slices.ContainsFunc(
			s.Origins,
			func(other Origin) bool { return other.Origin == origin.Origin && other.Under == "" },
		)
		if len(origin.Local) > 0 && (origin.Under == "" || !hasOwn) {
			state.Origins = append(state.Origins, Origin{Origin: origin.Origin, Local: origin.Local})
		}
	}
	return json.MarshalIndent(state, "", "  ")
}
