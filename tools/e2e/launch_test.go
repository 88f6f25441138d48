//go:build linux

package e2e

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

// brokenLauncher notes that it was run, and fails as Chromium does without user namespaces.
const brokenLauncher = "#!/bin/sh\nprintf x >> \"$0.runs\"\necho 'No usable sandbox!' >&2\nexit 1\n"

func TestTheNextBrowserIsTriedAndRemembered(t *testing.T) {
	u := newUserWithoutBrowser(t)
	u.write("chromium", brokenLauncher)
	u.has(u.refused("NO_BROWSER", "browser install"), "chromium did not start: No usable sandbox!", "sandbox = false")
	u.has(u.refused("NO_BROWSER", "observe"), "chromium did not start: No usable sandbox!", "sandbox = false")

	working := u.write("google-chrome", launcher())
	u.equal(u.do("browser install"), working)
	u.has(u.do("browser doctor"), "runs a page, as "+working, "note  "+u.folder+"/chromium did not start")
	runs := u.read("chromium.runs")
	u.do("browser stop")
	u.has(u.do("observe"), "about:blank")
	u.equal(u.read("chromium.runs"), runs)
}

func TestASnapGetsFoldersThatItCanReach(t *testing.T) {
	u := newUserWithoutBrowser(t)
	u = u.with("HOME=" + u.folder)
	if err := os.MkdirAll(filepath.Join(u.folder, "snap/bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	u.write("chromium-browser", "#!/bin/sh\nexec "+u.write("snap/bin/chromium", launcher())+` "$@"`)
	for _, caller := range []*user{u, u.with("GW_ISOLATED=1", "GW_SESSION=apart")} {
		caller.open(`<a download=note.txt href="data:text/plain,Tea">Get</a>`)
		caller.do("act click @Get")
		listing := caller.repeatUntil("(3 bytes)", "browser downloads")
		u.has(listing, u.home, "note.txt")
	}
	u.equal(u.read(filepath.Join(u.home, "downloads/note.txt")), "Tea")
	profiles, _ := filepath.Glob(filepath.Join(u.folder, "snap/chromium/common/gateway/*/profile/Default"))
	if _, err := os.Stat(filepath.Join(u.home, "profile")); err == nil || len(profiles) != 1 {
		t.Errorf("the profile is in the state folder, or is not one of %q", profiles)
	}
}

func TestThePersonsSettingsForTheBrowser(t *testing.T) {
	u := newHostOwner(t)
	authority := browsertest.NewAuthority(t)
	serve := func(certificate tls.Certificate) string {
		server := httptest.NewUnstartedServer(u.site.Mux)
		server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		t.Cleanup(server.Close)
		return server.URL + "/agent"
	}
	u.site.Serve("/agent", `<p><script>document.write(navigator.userAgent)</script>`)
	u.write("manifest.json", `{"manifest_version": 3, "name": "Greeter", "version": "1",
		"content_scripts": [{"matches": ["<all_urls>"], "js": ["greet.js"], "run_at": "document_end"}]}`)
	u.write("greet.js", `document.body.append("Greetings")`)

	u.configure("[browser]\nflags = ['disable-gpu']")
	u.has(u.refused("BAD_CONFIG", "observe"), "browser.flags", "disable-gpu")
	u.configure(fmt.Sprintf("[browser]\ncertificate_authorities = [%q]", filepath.Join(u.folder, "greet.js")))
	u.has(u.refused("BAD_CONFIG", "observe"), "greet.js: it has no certificate")

	u.configure(fmt.Sprintf(
		"[browser]\nflags = ['--user-agent=Tea pot']\nsandbox = false\nextensions = [%q]\ncertificate_authorities = [%q]",
		u.folder,
		u.write("ca.pem", authority.PEM),
	))
	trusted := serve(authority.Issue(t, "127.0.0.1"))
	u.has(u.do("browser open", trusted), "Tea pot", "Greetings")
	u.has(u.with("GW_ISOLATED=1", "GW_SESSION=apart").do("browser open", trusted), "Tea pot")
	u.has(u.do("browser status"), "without its sandbox, because config.toml switches it off")

	// The authority vouches neither for another host's certificate, nor for a chain that only lists it.
	forged := browsertest.NewAuthority(t).Issue(t, "127.0.0.1")
	forged.Certificate = append(forged.Certificate, authority.DER)
	for _, certificate := range []tls.Certificate{authority.Issue(t, "127.0.0.2"), forged} {
		u.has(u.refused("NAVIGATION_FAILED", "browser open", serve(certificate)), "CERT")
	}
}

func TestSigningInInAnOrdinaryWindow(t *testing.T) {
	u := newHostOwner(t)
	// The site gives every visitor a session cookie, and replaces it at the sign-in.
	u.site.Mux.HandleFunc("/enter", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: r.FormValue("as"), HttpOnly: true})
		_, _ = fmt.Fprint(w, `<html><script>localStorage.user = new URLSearchParams(location.search).get("as");
			fetch("/report?e=" + localStorage.user + (navigator.webdriver ? "-driven" : ""))</script>`)
	})
	u.site.Mux.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, _ = fmt.Fprintf(w, `<html><p>%s <script>document.write(localStorage.user)</script>`, r.Header.Get("Cookie"))
	})
	u.do("browser open", u.site.URL+"/enter?as=guest")
	u.has(u.do("browser open", u.site.URL+"/account"), "sid=guest guest")
	u.has(u.refused("NOT_SUPPORTED", "browser sign-in"), "no display", "context export")

	person := u.with(startDesktop(t))
	apart := u.with("GW_ISOLATED=1", "GW_SESSION=apart")
	apart.open("Private work")
	person.has(person.refused("BUSY", "browser sign-in"), "apart", "--force")
	apart.closeTabs()

	signedIn := person.runInBackground("browser", "sign-in", u.site.URL+"/enter?as=ann")
	u.awaitEvent("ann")
	u.lacks(strings.Join(u.browserProcesses(), "\n"), "--remote-debugging")
	u.has(u.try("observe").stderr, "HUMAN_IN_PROGRESS", "signing in")
	u.do("browser sign-in --done")
	u.has(signedIn().stdout, "the window has closed")

	u.has(u.try("observe").String(), "sid=ann ann", "so that the person could sign in")
	u.lacks(u.do("browser tabs"), "/enter")
}
