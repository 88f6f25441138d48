// Package clienttest stands in for gw-host in the tests of its clients.
package clienttest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"gateway/libs/home"
	"gateway/libs/version"
)

// Token is the token that the fake host publishes.
const Token = "test-token"

// StartHost points GW_HOME at a new folder, and serves handler as that folder's running host until the test ends.
func StartHost(t *testing.T, handler http.HandlerFunc) home.Dir {
	t.Helper()
	dir := home.Dir(t.TempDir())
	t.Setenv("GW_HOME", string(dir))
	t.Setenv("GW_PROFILE", "")
	t.Setenv("GW_REMOTE", "")
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)

	lock := dir.HostLock()
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = lock.Close() })
	host := home.Host{PID: os.Getpid(), URL: server.URL, Token: Token, Version: version.Version}
	if err := dir.WriteJSON(home.HostFile, host); err != nil {
		t.Fatal(err)
	}
	return dir
}
