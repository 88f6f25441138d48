package httpauth

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"gateway/libs/problem"
)

func TestRequestsFromBrowsersAreRefused(t *testing.T) {
	for _, c := range []struct {
		name, host string
		header     http.Header
		refused    bool
	}{
		{"a program", "127.0.0.1:8931", nil, false},
		{"a program that uses the name localhost", "localhost:8931", nil, false},
		{"another port", "127.0.0.1:8932", nil, true},
		{"another name for loopback", "rebound.example:8931", nil, true},
		{"an origin", "127.0.0.1:8931", http.Header{"Origin": {"https://shop.example"}}, true},
		{"an empty origin", "127.0.0.1:8931", http.Header{"Origin": {""}}, true},
		{"the address bar", "127.0.0.1:8931", http.Header{"Sec-Fetch-Site": {"none"}}, true},
	} {
		err := RejectBrowsers(&http.Request{Host: c.host, Header: c.header}, 8931)
		if problem.Is(err, problem.Forbidden) != c.refused {
			t.Errorf("%s: got the error %v, want refused = %v", c.name, err, c.refused)
		}
	}
}

func TestOnlyTheWholeTokenIsAccepted(t *testing.T) {
	for authorization, accepted := range map[string]bool{
		"Bearer token":  true,
		"":              false,
		"token":         false,
		"Bearer tok":    false,
		"Bearer tokens": false,
	} {
		response := httptest.NewRecorder()
		request := &http.Request{Header: http.Header{"Authorization": {authorization}}}
		err := RequireBearer(response, request, "token", "host.json")
		wasChallenged := response.Header().Get("WWW-Authenticate") == "Bearer"
		if problem.Is(err, problem.Unauthorized) == accepted || wasChallenged == accepted {
			t.Errorf("%q: got the error %v and challenge %v, want accepted = %v",
				authorization, err, wasChallenged, accepted)
		}
	}
}
