//go:build linux

package e2e

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gateway/bridge/browsertest"
)

// bare is a user whose machine has no browser and no package manager.
func bare(t *testing.T) *user {
	u := newOwner(t)
	return u.with("PATH="+u.folder, "GW_CHROME=")
}

// launcher is a program that runs the real browser, which needs the real PATH.
func launcher() string {
	return fmt.Sprintf("#!/bin/sh\nPATH='%s' exec '%s' \"$@\"\n", os.Getenv("PATH"), browserPath)
}

func TestInstallFromThePackageManager(t *testing.T) {
	u := bare(t)
	u.has(u.refused("NO_BROWSER", "observe"), "gw-browser install")
	u.write("packaged", launcher())
	u.write("sudo", "#!/bin/sh\nexec \"$@\"")
	u.write("apt-get", "#!/bin/sh\ncase \"$*\" in install*chromium*) /bin/cp packaged chromium;; esac")
	u.equal(u.do("browser install"), filepath.Join(u.folder, "chromium"))
	u.has(u.do("observe"), "about:blank")
	u.equal(u.try("browser install").stderr, "")
}

func TestInstallChromeForTesting(t *testing.T) {
	u := bare(t)
	offer := func(name string, write func(io.Writer)) string {
		u.site.Mux.HandleFunc("/"+name+".zip", func(w http.ResponseWriter, _ *http.Request) { write(w) })
		u.site.Mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"channels": {"Stable": {"downloads": {"chrome": [{"platform": "win64", "url": "%[1]s/absent"},
				{"platform": "linux64", "url": "%[1]s/%[2]s.zip"}, {"platform": "linux-arm64", "url": "%[1]s/%[2]s.zip"}]}}}}`, u.site.URL, name)
		})
		return u.site.URL + "/" + name
	}
	holding := func(path string) func(io.Writer) {
		return func(w io.Writer) {
			archive, header := zip.NewWriter(w), &zip.FileHeader{Name: path}
			header.SetMode(0o755)
			file, _ := archive.CreateHeader(header)
			_, _ = io.WriteString(file, launcher())
			_ = archive.Close()
		}
	}
	u.has(u.refused("NO_BROWSER", "browser install --index", u.site.URL+"/absent"), "no package manager", "404")
	u.has(u.refused("NO_BROWSER", "browser install --index", offer("damaged", func(w io.Writer) { _, _ = io.WriteString(w, "PK") })), "zip")
	u.has(u.refused("NO_BROWSER", "browser install --index", offer("astray", holding("../../astray"))), "unpacking")
	if left, _ := os.ReadDir(u.home); len(left) > 0 {
		t.Errorf("failed downloads left %v", left)
	}
	u.equal(u.do("browser install --index", offer("good", holding("chrome-linux64/chrome"))), filepath.Join(u.home, "browser/chrome-linux64/chrome"))
	u.has(u.do("observe"), "about:blank")
}

func TestAVisibleWindow(t *testing.T) {
	_, missing := exec.LookPath("Xvfb")
	browsertest.Need(t, "Xvfb", missing)
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp")
	out, _ := screen.StdoutPipe()
	if err := screen.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = screen.Process.Signal(syscall.SIGTERM)
		_ = screen.Wait()
	})
	display, _ := bufio.NewReader(out).ReadString('\n')
	u := newOwner(t).with("GW_HEADLESS=", "DISPLAY=:"+strings.TrimSpace(display))
	u.write("a.txt", "one")
	u.open(`<input aria-label=Name><a href="/slow?body=Second" target=_blank>Open</a><button onclick="$('f').click()">Attach</button><input type=file id=f hidden onchange="log(this.files[0].name)">`)
	u.has(u.do("browser status"), "in a window")
	u.has(u.do("act click @Open"), "new tab: tab_2")
	u.has(u.do("act batch 'fill 1 Ada' 'upload 3 a.txt'"), `value="Ada"`)
	u.logged("a.txt")
	u.do("observe screenshot")
	u.do("browser close 2")
	u.do("browser close")
	u.has(u.open("Again"), "Again")
}
