//go:build unix

package selfupdate

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"gateway/libs/problem"
)

// fixture is an install of version 1.0.0, and a server with the release 1.1.0.
type fixture struct {
	prefix   string
	options  Options
	manifest Manifest
	archive  []byte
	// handlers replace the server's answers for some paths.
	handlers map[string]http.HandlerFunc
	requests []string
	cancel   context.CancelFunc
}

// commands returns the files of one version. Each command prints that version.
func commands(version string, names ...string) map[string]string {
	files := map[string]string{"share/doc/gateway/README.md": version}
	for _, name := range names {
		files["bin/"+name] = "#!/bin/sh\necho " + name + " version " + version + "\n"
	}
	return files
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{prefix: t.TempDir(), handlers: map[string]http.HandlerFunc{}}
	writeFiles(t, f.prefix, commands("1.0.0", "gw-act", "gw-browser", "gw-host", "gw-mine"))
	f.manifest = Manifest{Format: ManifestFormat, Version: "1.1.0"}
	f.publish(t, commands("1.1.0", "gw-act", "gw-added", "gw-browser", "gw-host"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests = append(f.requests, r.URL.Path)
		switch handler := f.handlers[r.URL.Path]; {
		case handler != nil:
			handler(w, r)
		case r.URL.Path == "/latest/manifest.json":
			_ = json.NewEncoder(w).Encode(f.manifest)
		case r.URL.Path == "/latest/gateway.tar.gz":
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(f.archive)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.options = Options{
		Program:     filepath.Join(f.prefix, "bin", "gw-browser"),
		Version:     "1.0.0",
		ManifestURL: server.URL + "/latest/manifest.json",
		Progress:    func(string) {},
	}
	return f
}

// publish makes files the content of the release's archive.
func (f *fixture) publish(t *testing.T, files map[string]string) {
	var data bytes.Buffer
	stream := gzip.NewWriter(&data)
	archive := tar.NewWriter(stream)
	for name, content := range files {
		must(t, archive.WriteHeader(&tar.Header{Name: "gateway/" + name, Mode: 0o755, Size: int64(len(content))}))
		_, err := archive.Write([]byte(content))
		must(t, err)
	}
	must(t, archive.Close())
	must(t, stream.Close())
	f.archive = data.Bytes()
	checksum := fmt.Sprintf("%x", sha256.Sum256(f.archive))
	f.manifest.Archives = map[string]Archive{platform: {URL: "gateway.tar.gz", SHA256: checksum}}
}

func TestAnUpdateReplacesOnlyTheReleasesFiles(t *testing.T) {
	f := newFixture(t)
	link := filepath.Join(t.TempDir(), "gw-browser")
	must(t, os.Symlink(f.options.Program, link))
	f.options.Program = link
	result, err := Run(t.Context(), f.options)
	if err != nil || result.Text() != "updated from 1.0.0 to 1.1.0" {
		t.Fatalf("got %+v, %v", result, err)
	}
	want := commands("1.0.0", "gw-mine")
	maps.Copy(want, commands("1.1.0", "gw-act", "gw-added", "gw-browser", "gw-host"))
	checkFiles(t, f.prefix, want)
}

func TestOnlyANewerReleaseIsDownloaded(t *testing.T) {
	for installed, want := range map[string]string{
		"1.1.0":     "1.1.0 is up to date: the latest release is 1.1.0",
		"1.10.0":    "1.10.0 is up to date: the latest release is 1.1.0",
		"1.1.0-rc1": "1.1.0 is available, and 1.1.0-rc1 is installed",
	} {
		f := newFixture(t)
		before := readFiles(t, f.prefix)
		f.options.Version = installed
		f.options.CheckOnly = strings.Contains(want, "available")
		result, err := Run(t.Context(), f.options)
		if err != nil || result.Text() != want || len(f.requests) != 1 {
			t.Errorf("%s: got %+v, %v, after %v", installed, result, err, f.requests)
		}
		checkFiles(t, f.prefix, before)
	}
}

func TestAFailedUpdateLeavesTheInstallAsItWas(t *testing.T) {
	const manifest, archive = "/latest/manifest.json", "/latest/gateway.tar.gz"
	// It is on this machine, but is not among the addresses for which plain HTTP is accepted.
	const insecure = "http://updates.localhost:1/file"
	for want, spoil := range map[string]func(*fixture){
		"NOT_CONFIGURED: no address": func(f *fixture) { f.options.ManifestURL = "" },
		"BAD_CONFIG: neither https":  func(f *fixture) { f.options.ManifestURL = insecure },
		"DOWNLOAD_FAILED: 404":       func(f *fixture) { f.handlers[archive] = http.NotFound },
		"DOWNLOAD_FAILED: checksum":  func(f *fixture) { f.archive[len(f.archive)/2]++ },
		"DOWNLOAD_FAILED: format 2":  func(f *fixture) { f.manifest.Format = 2 },
		"DOWNLOAD_FAILED: no build":  func(f *fixture) { f.manifest.Archives = nil },
		"DOWNLOAD_FAILED: it says":   func(f *fixture) { f.manifest.Version = "1.2.0" },
		"DOWNLOAD_FAILED: no SHA-256": func(f *fixture) {
			f.manifest.Archives[platform] = Archive{URL: "gateway.tar.gz"}
		},
		"DOWNLOAD_FAILED: not the manifest": func(f *fixture) {
			f.handlers[manifest] = func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Sign in</h1>") }
		},
		"DOWNLOAD_FAILED: neither https": func(f *fixture) {
			f.handlers[archive] = http.RedirectHandler(insecure, http.StatusFound).ServeHTTP
		},
		"DOWNLOAD_FAILED: unexpected EOF": func(f *fixture) {
			f.handlers[archive] = func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Length", fmt.Sprint(len(f.archive)))
				_, _ = w.Write(f.archive[:20])
			}
		},
		"DOWNLOAD_FAILED: no working gw-host": func(f *fixture) { f.publish(t, commands("1.1.0", "gw-browser")) },
		"DOWNLOAD_FAILED: outside its top folder": func(f *fixture) {
			f.publish(t, map[string]string{"../../gw-act": "other"})
		},
		"CANCELLED: cancelled": func(f *fixture) {
			f.handlers[archive] = func(http.ResponseWriter, *http.Request) { f.cancel() }
		},
		"BUSY: another update": func(f *fixture) {
			lock := flock.New(filepath.Join(f.prefix, "bin", lockFile))
			must(t, lock.Lock())
			t.Cleanup(func() { must(t, lock.Close()) })
		},
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			f.cancel = cancel
			spoil(f)
			before := readFiles(t, f.prefix)
			_, err := Run(ctx, f.options)
			code, cause, _ := strings.Cut(want, ": ")
			if !problem.Is(err, problem.Code(code)) || !strings.Contains(err.Error(), cause) {
				t.Fatalf("got %v", err)
			}
			if problem.From(err).Hint == "" {
				t.Error("there is no hint")
			}
			checkFiles(t, f.prefix, before)
		})
	}
}

func TestAPackageManagersInstallIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	prefix := filepath.Join(f.prefix, "node_modules", "gateway")
	installed := commands("1.0.0", "gw-browser", "gw-host")
	writeFiles(t, prefix, installed)
	f.options.Program = filepath.Join(prefix, "bin", "gw-browser")
	if _, err := Run(t.Context(), f.options); !problem.Is(err, problem.NotSupported) || len(f.requests) > 0 {
		t.Errorf("got %v, after %v", err, f.requests)
	}
	f.options.CheckOnly = true
	if result, err := Run(t.Context(), f.options); err != nil || !strings.Contains(result.Text(), "use npm update") {
		t.Errorf("the check gave %+v, %v", result, err)
	}
	checkFiles(t, prefix, installed)
}

// A kill after any step of a swap leaves one version, from which the next update carries on.
func TestAKilledSwapLeavesOneVersion(t *testing.T) {
	names := []string{"gw-act", "gw-added", "gw-browser", "gw-host"}
	for steps := range len(names) + 2 {
		f := newFixture(t)
		folder := filepath.Join(f.prefix, "bin")
		work := filepath.Join(folder, workFolder)
		writeFiles(t, filepath.Join(work, newFolder), commands("1.0.5", names...))
		must(t, linkOldCommands(folder, names))
		links := swapLinks(folder, names)
		for _, link := range links[:steps] {
			must(t, link.create(work))
		}
		version := "1.0.0"
		if steps == len(links) {
			version = "1.0.5"
		}
		if err := tryCommands(t.Context(), folder, version); err != nil {
			t.Errorf("after %d steps: %v", steps, err)
		}
		_, err := Run(t.Context(), f.options)
		must(t, err)
		want := commands("1.0.0", "gw-mine")
		maps.Copy(want, commands("1.1.0", names...))
		checkFiles(t, f.prefix, want)
	}
}
