// Package browsertest has what tests need to drive the real browser: a browser that reaches only
// loopback, a site to point it at, and the gauntlet's pages.
package browsertest

import (
	"os"
	"path/filepath"

	"gateway/libs/chrome"
	"gateway/libs/home"
)

const wrapper = `#!/bin/sh
[ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
exec "$(readlink "$(dirname "$0")/real-browser")" "$@" --disable-quic --disable-background-networking --disable-component-update --disable-sync \
	--no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost'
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
