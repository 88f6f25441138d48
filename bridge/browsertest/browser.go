// Package browsertest helps tests that drive a real browser. It provides a browser that can reach only loopback, a web
// site to point the browser at, and the gauntlet: a set of small pages with traps for browser agents.
package browsertest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"gateway/libs/chrome"
	"gateway/libs/home"
)

// loopbackFlags cut the browser off from the network. They are quoted so that both sh and cmd.exe read them. The mock
// keychain keeps macOS from asking for a real one, which a test's home folder does not have.
const loopbackFlags = `--disable-quic --disable-background-networking --disable-component-update --disable-sync ` +
	`--use-mock-keychain ` +
	`"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost"`

// loopbackWrapper is a shell script that runs the browser beside it with every host but loopback made unresolvable.
const loopbackWrapper = `#!/bin/sh
[ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
[ -n "$GW_PROXY" ] || set -- --no-proxy-server "$@"
exec "$(readlink "$(dirname "$0")/real-browser")" "$@" ` + loopbackFlags + "\n"

// LoopbackBrowser writes a program into folder that runs the installed browser cut off from the network. It returns the
// program's path, to be used as GW_CHROME.
func LoopbackBrowser(folder string) (string, error) {
	dir, err := home.Find()
	if err != nil {
		return "", err
	}
	found, err := chrome.Find(dir)
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		path := filepath.Join(folder, "loopback-browser.cmd")
		return path, os.WriteFile(path, []byte(`@"`+found+`" %* `+loopbackFlags+"\r\n"), 0o755)
	}
	if err := os.Symlink(found, filepath.Join(folder, "real-browser")); err != nil {
		return "", err
	}
	path := filepath.Join(folder, "loopback-browser")
	return path, os.WriteFile(path, []byte(loopbackWrapper), 0o755)
}

// Need skips the test if err, the result of looking for a dependency other than the browser, is not nil. In CI, where
// every dependency must be installed, it fails the test instead.
func Need(t *testing.T, dependency string, err error) {
	t.Helper()
	if err == nil {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("this test needs %s: %v", dependency, err)
	}
	t.Skipf("this test needs %s: %v", dependency, err)
}
