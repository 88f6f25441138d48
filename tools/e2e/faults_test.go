//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/bridge/session/restore"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/version"
)

const sessionID = "sid-4f9a7c1e"

// leaveSignIn leaves a session cookie, and a token in each kind of storage. /account shows all three.
func (u *user) leaveSignIn() {
	u.site.Mux.HandleFunc("/in", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: sessionID, HttpOnly: true})
	})
	u.site.Mux.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintf(w, `<html><p>%s <script>document.write(localStorage.a, " ", sessionStorage.b)</script><p>
			<button onclick="fetch('/in').then(() => { localStorage.a = 'local'; `+
			`sessionStorage.b = 'session' })">Sign in</button>`, r.Header.Get("Cookie"))
	})
	u.do("browser open", u.site.URL+"/account")
	u.do("act click @Sign")
}

const signedIn = "sid=" + sessionID + " local session"

// awaitSaved waits until the host has the sign-in on disk.
func (u *user) awaitSaved() {
	browsertest.Eventually(u.T, "the sign-in being saved", func() bool {
		state, _ := (&restore.File{Home: home.Dir(u.home)}).Read(u.Context())
		return len(state.Cookies) > 0 && len(state.Local) > 0
	})
}

// onDisk lists the files of the state folder that hold a text.
func (u *user) onDisk(text string) (paths []string) {
	_ = filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			if bytes.Contains(data, []byte(text)) || bytes.Contains(data,
				[]byte(strings.Join(strings.Split(text, ""), "\x00"))) {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths
}

var kills = map[string]func(*user){
	"the browser": func(u *user) { u.kill("--type=", false) },
	"the host":    func(u *user) { _ = syscall.Kill(u.host().PID, syscall.SIGKILL) },
	"a renderer":  func(u *user) { u.kill("--type=renderer", true) },
}

func eachKill(t *testing.T, test func(u *user, kill func(*user))) {
	t.Parallel()
	for name, kill := range kills {
		t.Run(name, func(t *testing.T) { test(newOwner(t), kill) })
	}
}

func TestTheNextCommandRecovers(t *testing.T) {
	eachKill(t, func(u *user, kill func(*user)) {
		u.do("browser emulate --width 700 --height 500")
		u.open("First")
		u.do("browser open --new-tab about:blank")
		u.leaveSignIn()
		old := u.mark("Sign in")
		u.awaitSaved()
		kill(u)
		got := u.try("observe")
		u.has(got.stdout, "tab_2\n"+signedIn)
		u.has(got.stderr, "recovered")
		u.refused("STALE_REF", "act click", old)
		u.equal(u.eval("innerWidth"), "700")
		u.has(u.do("browser switch 1"), "First")
		u.equal(fmt.Sprint(u.onDisk(sessionID)), "[]")

		u.do("browser stop")
		browsertest.Eventually(u.T, "the browser's end", func() bool { return len(u.browserProcesses()) == 0 })
		u.lacks(u.try("browser open", u.site.URL+"/account").String(), sessionID, "recovered")
	})
}

func TestAnActionCutShortIsNeverRepeated(t *testing.T) {
	eachKill(t, func(u *user, kill func(*user)) {
		u.open(`<a href="/report?e=paid&body=Paying">Pay</a>`)
		u.awaitTabSaved()
		answered := make(chan outcome)
		go func() { answered <- u.run("", "act", "click", "1", "--await-text", "Paid", "--timeout", "100s") }()
		browsertest.Eventually(u.T,
			"the payment's page", func() bool { return strings.Contains(u.do("browser tabs"), "e=paid") })
		kill(u)
		got := <-answered
		u.has(got.stderr, "its outcome is unknown")
		u.equal(fmt.Sprint(got.status > 0), "true")
		u.has(u.view(), `"Pay"`)
		u.equal(fmt.Sprint(u.site.Events()), "[paid]")
	})
}

func (u *user) awaitTabSaved() {
	browsertest.Eventually(u.T, "the tab being saved", func() bool {
		state, _ := (&restore.File{Home: home.Dir(u.home)}).Read(u.Context())
		return len(state.Sessions) > 0
	})
}

func (u *user) configure(text string) {
	if err := os.MkdirAll(u.home, 0o700); err != nil {
		u.Fatal(err)
	}
	if err := home.WriteFile(filepath.Join(u.home, home.ConfigFile), []byte(text)); err != nil {
		u.Fatal(err)
	}
}

func TestAnIdleHostStopsAndComesBack(t *testing.T) {
	u := newOwner(t)
	u.leaveSignIn()
	u.configure(`idle_stop = "1s"`)
	u.do("browser tabs")
	browsertest.Eventually(t,
		"the host's end", func() bool { return !home.Dir(u.home).HostAlive() && len(u.browserProcesses()) == 0 })
	u.configure("")
	u.has(u.try("observe").String(), signedIn, "the host had stopped")
}

func TestAnOlderHostIsReplacedOnlyWhenIdle(t *testing.T) {
	u := newOwner(t)
	u.leaveSignIn()
	waited := make(chan outcome)
	go func() { waited <- u.run("", "observe", "wait", "--text", "Released", "--timeout", "100s") }()
	browsertest.Eventually(t,
		"the wait", func() bool { return decode[catalog.Health](u, "browser status").Calls["wait_for"] > 0 })
	old := u.host()
	old.Version = "0.0.9"
	if err := home.Dir(u.home).WriteJSON(home.HostFile, old); err != nil {
		t.Fatal(err)
	}
	u.eval(`document.body.append("Released")`)
	u.equal(fmt.Sprint((<-waited).status, u.host().PID == old.PID), "0 true")
	u.has(u.view(), signedIn)
	u.equal(fmt.Sprint(u.host().Version, u.host().PID == old.PID), version.Version+"false")
}

func TestIsolatedSessionsShareAndLeaveNothing(t *testing.T) {
	u := newOwner(t)
	u.leaveSignIn()
	const trace = "isolated-7d3b"
	alone := u.with("GW_SESSION=" + trace)
	u.lacks(alone.do("browser open --isolated", u.site.URL+"/account?"+trace), sessionID, "local ")
	alone.eval(`document.cookie = "own=` + trace + `;max-age=999"; localStorage.own = "` + trace + `"`)
	u.equal(fmt.Sprint(len(decode[catalog.CookieList](alone, "browser cookies get --all").Cookies)), "1")
	u.lacks(u.do("browser cookies get --all")+u.do("browser tabs"), trace)
	u.lacks(u.do("browser open --isolated", u.site.URL+"/account"), sessionID, trace)
	u.has(alone.do("extract url --selector body", u.site.URL+"/account"), trace)
	u.has(alone.do("browser open", u.site.URL+"/download?name=own.txt&body="+trace), "own.txt")
	u.equal(alone.do("extract file"), trace)
	alone.do("browser close")
	u.lacks(alone.do("browser open --isolated", u.site.URL+"/account"), trace)

	c := u.with("GW_SESSION=").connect("--isolated")
	u.lacks(c.must("navigate_to", args{"url": u.site.URL + "/account"}), sessionID)
	u.do("browser stop")
	u.equal(fmt.Sprint(u.onDisk(trace)), "[]")
}

func TestProfilesRunSideBySide(t *testing.T) {
	u := newOwner(t)
	t.Cleanup(func() { u.do("browser stop --profile work") })
	u.configure("[domains]\ndeny = ['localhost']")
	u.leaveSignIn()
	u.lacks(u.do("browser open --profile work", u.site.URL+"/account"), sessionID)
	u.has(u.do("browser reload"), signedIn)
	u.with("GW_PROFILE=work").refused("FORBIDDEN", "browser open", u.site.Other)
	u.refused("BAD_REQUEST", "browser tabs --profile ../other")
}

func TestAFullDiskDamagesNothing(t *testing.T) {
	u := newOwner(t)
	_, missing := exec.LookPath("prlimit")
	browsertest.Need(t, "prlimit", missing)
	u.leaveSignIn()
	u.do("browser context save work")
	u.do("browser script save hello 1")
	u.run("hunter2!", "browser", "secret", "set", "shop", "--origin", u.site.URL)
	u.awaitSaved()
	// Writes past this size now fail for the host, as they would on a full disk.
	said, err := exec.Command("prlimit", "--fsize=20", "--pid", fmt.Sprint(u.host().PID)).CombinedOutput()
	if err != nil {
		t.Fatal(err, string(said))
	}
	u.refused("DISK_FULL", "browser context save work")
	u.refused("DISK_FULL", "browser script save hello 2")
	u.refused("DISK_FULL", "browser secret delete shop")
	u.has(u.do("browser open", u.site.URL+"/account?again"), signedIn)
	kills["the host"](u)
	u.has(u.view(), signedIn)
	u.has(u.do("browser context open work")+u.do("browser script run hello")+u.do("browser secret list"),
		"1 cookie", "\n1\n", "shop for")
}

func TestDoctor(t *testing.T) {
	u := newOwner(t)
	u.has(u.do("browser doctor"), "ok    launch: Chrome/", "ok    domain rules")
	u.refused("NO_HOST", "browser status")
	u.configure("[domains]\ndenny = []")
	if err := os.Chmod(filepath.Join(u.home, "vault.key"), 0o644); err != nil {
		t.Fatal(err)
	}
	u.has(u.with("GW_CHROME=/absent").refused("UNHEALTHY", "browser doctor"),
		"found 3 faults", "line 2: there is no setting domains.denny", "fix: run chmod", "gw-browser install")
}
