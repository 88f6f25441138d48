package pairing

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// startExtension returns an Extension that believes its listener to be open, so that tests need no port.
func startExtension(t *testing.T, dir home.Dir) *Extension {
	t.Helper()
	e := &Extension{Home: dir}
	e.server = &http.Server{}
	if err := e.Start(); err != nil {
		t.Fatal(err)
	}
	return e
}

func pair(t *testing.T, e *Extension) (code, token string) {
	t.Helper()
	code, err := e.NewCode()
	if err != nil {
		t.Fatal(err)
	}
	_, code, _ = strings.Cut(code, "-")
	token, err = e.Pair(code)
	if err != nil || token == "" {
		t.Fatalf("Pair = %q, %v; want a token", token, err)
	}
	return code, token
}

func TestEachCredentialOpensOnlyItsOwnDoor(t *testing.T) {
	e := startExtension(t, home.Dir(t.TempDir()))
	code, token := pair(t, e)
	if again, _ := e.Pair(code); again != "" {
		t.Error("a code worked twice")
	}
	ticket := e.NewTicket()
	for _, tc := range []struct {
		name, credential string
		isTicket, want   bool
	}{
		{"the token", token, false, true},
		{"no token", "", false, false},
		{"the token as a ticket", token, true, false},
		{"a ticket as the token", ticket, false, false},
		{"a code as a ticket", e.issue("code", time.Minute), true, false},
		{"an expired ticket", e.issue("ticket", -time.Second), true, false},
		{"a ticket", ticket, true, true},
		{"the same ticket again", ticket, true, false},
	} {
		if got := e.Admit(tc.credential, tc.isTicket) != nil; got != tc.want {
			t.Errorf("%s: admitted = %v, want %v", tc.name, got, tc.want)
		}
	}
}

func TestAPairingLastsUntilItIsReplacedOrEnded(t *testing.T) {
	dir := home.Dir(t.TempDir())
	e := startExtension(t, dir)
	_, first := pair(t, e)
	lifetime := e.Admit(first, false)
	_, second := pair(t, e)
	if lifetime.Err() == nil || e.Admit(first, false) != nil {
		t.Error("pairing again did not end the first pairing")
	}
	if startExtension(t, dir).Admit(second, false) == nil {
		t.Error("the token did not survive a restart")
	}
	if err := e.Unpair(); err != nil {
		t.Fatal(err)
	}
	if e.Admit(second, false) != nil || startExtension(t, dir).Admit(second, false) != nil {
		t.Error("the token still works after unpairing")
	}
	if _, err := e.ClaimRelay(t.Context()); !problem.Is(err, problem.NoBrowser) {
		t.Errorf("claiming the relay after unpairing: %v, want %s", err, problem.NoBrowser)
	}
}

func TestParseScope(t *testing.T) {
	one := []string{"example.com"}
	for _, tc := range []struct {
		name string
		args catalog.PairArgs
		want time.Duration // 0 if the request must be refused.
	}{
		{"the default lifetime", catalog.PairArgs{Domains: one}, time.Hour},
		{"the longest lifetime", catalog.PairArgs{Domains: one, TTL: "720h"}, 720 * time.Hour},
		{"too long", catalog.PairArgs{Domains: one, TTL: "721h"}, 0},
		{"negative", catalog.PairArgs{Domains: one, TTL: "-1m"}, 0},
		{"not a duration", catalog.PairArgs{Domains: one, TTL: "soon"}, 0},
		{"no domains", catalog.PairArgs{}, 0},
		{"two domains in one", catalog.PairArgs{Domains: []string{"a.example, b.example"}}, 0},
	} {
		_, lifetime, err := parseScope(tc.args)
		if lifetime != tc.want || problem.Is(err, problem.BadRequest) != (tc.want == 0) {
			t.Errorf("%s: got %v, %v; want %v", tc.name, lifetime, err, tc.want)
		}
	}
}
