// Package httpauth holds the checks that Gateway's HTTP listeners make of every request.
package httpauth

import (
	"crypto/subtle"
	"fmt"
	"net/http"

	"gateway/libs/problem"
)

// RejectBrowsers refuses requests that web pages make. Browsers mark those with Origin or Sec-Fetch-Site, and a page
// that has pointed its own name at loopback (DNS rebinding) still sends that name as the Host.
func RejectBrowsers(r *http.Request, port int) error {
	if r.Host != fmt.Sprintf("127.0.0.1:%d", port) && r.Host != fmt.Sprintf("localhost:%d", port) {
		return problem.New(problem.Forbidden, "the Host header names another host").Try("use http://127.0.0.1:%d", port)
	}
	if len(r.Header.Values("Origin")) > 0 || r.Header.Get("Sec-Fetch-Site") != "" {
		return problem.New(problem.Forbidden, "requests from browsers are refused").
			Try("call from a program, with no Origin header")
	}
	return nil
}

// RequireBearer refuses a request that lacks the token. The hint names keptIn, the place where the token is stored.
func RequireBearer(w http.ResponseWriter, r *http.Request, token, keptIn string) error {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) == 1 {
		return nil
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	return problem.New(problem.Unauthorized, "the token is missing or wrong").
		Try("send Authorization: Bearer with the token in %s", keptIn)
}
