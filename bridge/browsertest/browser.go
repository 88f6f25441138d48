// Package browsertest has what tests need to drive the real browser: a browser that reaches only
// loopback, a site to point it at, and the gauntlet's pages.
package browsertest

import (
	"os"
	"path/filepath"
	"testing"

	"gateway/libs/chrome"
	"gateway/libs/home"
)

const wrapper = `#!/bin/sh
[ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
[ -n "$GW_PROXY" ] || set -- --no-proxy-server "$@"
exec "$(readlink "$(dirname "$0")/real-browser")" "$@" --disable-quic --disable-background-networking --disable-component-update --disable-sync \
	--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost'
`

// LoopbackBrowser writes into folder a program for GW_CHROME that runs the real browser cut off from the network.
func LoopbackBrowser(folder string) (string, error) {
	dir, err := home.Find()
	if err != nil {
		return "", err
	}
	found, err := chrome.Find(dir)
	if err != nil {
		return "", err
	}
	if err := os.Symlink(found, filepath.Join(folder, "real-browser")); err != nil {
		return "", err
	}
	path := filepath.Join(folder, "loopback-browser")
	return path, os.WriteFile(path, []byte(wrapper), 0o755)
}

// Need skips a test for the lack of something other than the browser. In CI it fails instead.
func Need(t *testing.T, what string, missing error) {
	t.Helper()
	if missing != nil && os.Getenv("CI") != "" {
		t.Fatalf("it needs %s: %v", what, missing)
	} else if missing != nil {
		t.Skipf("it needs %s: %v", what, missing)
	}
}
