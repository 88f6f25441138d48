//go:build linux

package e2e

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

// newUserWithoutBrowser returns a user whose machine has no browser and no package manager.
func newUserWithoutBrowser(t *testing.T) *user {
	u := newHostOwner(t)
	return u.with("PATH="+u.folder, "GW_CHROME=")
}

// launcher returns a shell script that runs the real browser with the real PATH.
func launcher() string {
	return fmt.Sprintf("#!/bin/sh\nPATH='%s' exec '%s' \"$@\"\n", os.Getenv("PATH"), browserPath)
}

func TestInstallFromThePackageManager(t *testing.T) {
	u := newUserWithoutBrowser(t)
	u.has(u.refused("NO_BROWSER", "observe"), "gw-browser install")
	u.write("packaged", launcher())
	u.write("sudo", "#!/bin/sh\nexec \"$@\"")
	u.write("apt-get", "#!/bin/sh\ncase \"$*\" in install*chromium*) /bin/cp packaged chromium;; esac")
	u.equal(u.do("browser install"), filepath.Join(u.folder, "chromium"))
	u.has(u.do("observe"), "about:blank")
	u.lacks(u.try("browser install").stderr, "running")
}

func TestInstallChromeForTesting(t *testing.T) {
	u := newUserWithoutBrowser(t)
	offer := func(name string, write func(io.Writer)) string {
		u.site.Mux.HandleFunc("/"+name+".zip", func(w http.ResponseWriter, _ *http.Request) { write(w) })
		u.site.Mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w,
				`{"channels": {"Stable": {"downloads": {"chrome": [{"platform": "win64", "url": "%[1]s/absent"},
				{"platform": "linux64", "url": "%[1]s/%[2]s.zip"},
					{"platform": "linux-arm64", "url": "%[1]s/%[2]s.zip"}]}}}}`, u.site.URL, name)
		})
		return u.site.URL + "/" + name
	}
	holding := func(path, program string) func(io.Writer) {
		return func(w io.Writer) {
			archive := zip.NewWriter(w)
			header := &zip.FileHeader{Name: path}
			header.SetMode(0o755)
			file, _ := archive.CreateHeader(header)
			_, _ = io.WriteString(file, program)
			_ = archive.Close()
		}
	}
	u.has(u.refused("NO_BROWSER", "browser install --index", u.site.URL+"/absent"), "no package manager", "404")
	damaged := offer("damaged", func(w io.Writer) { _, _ = io.WriteString(w, "PK") })
	u.has(u.refused("NO_BROWSER", "browser install --index", damaged), "zip")
	astray := offer("astray", holding("../../astray", launcher()))
	u.has(u.refused("NO_BROWSER", "browser install --index", astray), "unpacking")
	left, _ := os.ReadDir(u.home)
	if len(left) > 0 {
		t.Errorf("failed downloads left %v", left)
	}
	u.equal(u.do("browser install --index", offer("good", holding("chrome-linux64/chrome", launcher()))),
		filepath.Join(u.home, "browser/chrome-linux64/chrome"))

	// A download that does not start leaves the one that does.
	broken := offer("broken", holding("chrome-linux64/chrome", brokenLauncher))
	u.has(u.refused("NO_BROWSER", "browser install --download --index", broken), "No usable sandbox")
	u.has(u.do("observe"), "about:blank")
}
