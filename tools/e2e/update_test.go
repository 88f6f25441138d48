//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"

	"gateway/libs/home"
)

func TestUpdate(t *testing.T) {
	u := newHostOwner(t)
	u.makeFolders("installed", "release/bin")
	for _, name := range []string{"gw-browser", "gw-host"} {
		if err := os.Link(filepath.Join(binaries, name), filepath.Join(u.folder, "installed", name)); err != nil {
			t.Fatal(err)
		}
		u.write("release/bin/"+name, "#!/bin/sh\necho version 99.0.0")
	}
	installed := func(words ...string) outcome {
		return u.finish(u.command(filepath.Join(u.folder, "installed/gw-browser"), words...), "")
	}
	u.has(u.refused("NOT_CONFIGURED", "browser update"), "under [update] in "+filepath.Join(u.home, home.ConfigFile))

	archive := u.finish(u.command("tar", "-czf", "-", "release"), "").stdout
	var requests atomic.Int64
	u.site.Mux.HandleFunc("/manifest.json", func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprintf(w, `{"format": 1, "version": "99.0.0", "archives": {"%s/%s": {"url": "archive", "sha256": "%x"}}}`,
			runtime.GOOS, runtime.GOARCH, sha256.Sum256([]byte(archive)))
	})
	u.site.Mux.HandleFunc("/archive", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, archive) })
	u.configure(fmt.Sprintf("[update]\nurl = %q", u.site.URL+"/manifest.json"))

	u.has(installed("open", u.site.Page("<title>Kept</title>")).stdout, "Kept")
	u.equal(fmt.Sprint(requests.Load()), "0")
	u.has(installed("update", "--check", "--json").stdout, `"latest":"99.0.0","newer":true,"updated":false`)
	u.has(installed("update").stdout, "to 99.0.0\nthe old host has ended")
	u.has(installed().stdout, "version 99.0.0")
	u.has(u.do("browser tabs"), "Kept")
}
