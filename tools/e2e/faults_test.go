//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/bridge/session/restore"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/version"
)

// eachKill runs a subtest, with a private host, for each of killers.
func eachKill(t *testing.T, test func(u *user, kill func(*user))) {
	t.Parallel()
	for name, kill := range killers {
		t.Run(name, func(t *testing.T) { test(newHostOwner(t), kill) })
	}
}

// After a crash, the next command restores the tabs, the sign-in and the emulation. The sign-in is never on disk as
// plain text.
func TestTheNextCommandRecovers(t *testing.T) {
	eachKill(t, func(u *user, kill func(*user)) {
		u.do("browser emulate --width 700 --height 500")
		u.open("First")
		u.do("browser open --new-tab about:blank")
		u.signInToAccount()
		old := u.mark("Sign in")
		u.awaitSignInSaved()
		kill(u)
		got := u.try("observe")
		u.has(got.stdout, "tab_2\n"+signedInText)
		u.has(got.stderr, "recovered")
		u.refused("STALE_REF", "act click", old)
		u.equal(u.eval("innerWidth"), "700")
		u.has(u.do("browser switch 1"), "First")
		u.equal(fmt.Sprint(u.stateFilesContaining(sessionID)), "[]")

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

func TestAnIdleHostStopsAndComesBack(t *testing.T) {
	u := newHostOwner(t)
	u.signInToAccount()
	u.configure(`idle_stop = "1s"`)
	u.do("browser tabs")
	browsertest.Eventually(t,
		"the host's end", func() bool { return !home.Dir(u.home).HostAlive() && len(u.browserProcesses()) == 0 })
	u.configure("")
	u.has(u.try("observe").String(), signedInText, "the host had stopped")
}

func TestAnOlderHostIsReplacedOnlyWhenIdle(t *testing.T) {
	u := newHostOwner(t)
	u.signInToAccount()
	waited := make(chan outcome)
	go func() { waited <- u.run("", "observe", "wait", "--text", "Released", "--timeout", "100s") }()
	browsertest.Eventually(t,
		"the wait", func() bool { return decode[catalog.Health](u, "browser status").Calls["wait_for"] > 0 })
	old := u.hostInfo()
	old.Version = "0.0.9"
	if err := home.Dir(u.home).WriteJSON(home.HostFile, old); err != nil {
		t.Fatal(err)
	}
	u.eval(`document.body.append("Released")`)
	u.equal(fmt.Sprint((<-waited).status, u.hostInfo().PID == old.PID), "0 true")
	u.has(u.view(), signedInText)
	u.equal(fmt.Sprint(u.hostInfo().Version, u.hostInfo().PID == old.PID), version.Version+"false")
}

func TestIsolatedSessionsShareAndLeaveNothing(t *testing.T) {
	u := newHostOwner(t)
	u.signInToAccount()
	const trace = "isolated-7d3b"
	isolated := u.with("GW_SESSION=" + trace)
	u.lacks(isolated.do("browser open --isolated", u.site.URL+"/account?"+trace), sessionID, "local ")
	isolated.eval(`document.cookie = "own=` + trace + `;max-age=999"; localStorage.own = "` + trace + `"`)
	u.equal(fmt.Sprint(len(decode[catalog.CookieList](isolated, "browser cookies get --all").Cookies)), "1")
	u.lacks(u.do("browser cookies get --all")+u.do("browser tabs"), trace)
	u.lacks(u.do("browser open --isolated", u.site.URL+"/account"), sessionID, trace)
	u.has(isolated.do("extract url --selector body", u.site.URL+"/account"), trace)
	u.has(isolated.do("browser open", u.site.URL+"/download?name=own.txt&body="+trace), "own.txt")
	u.equal(isolated.do("extract file"), trace)
	isolated.do("browser close")
	u.lacks(isolated.do("browser open --isolated", u.site.URL+"/account"), trace)

	c := u.with("GW_SESSION=").connectMCP("--isolated")
	u.lacks(c.mustCall("navigate_to", args{"url": u.site.URL + "/account"}), sessionID)
	u.do("browser stop")
	u.equal(fmt.Sprint(u.stateFilesContaining(trace)), "[]")
}

func TestProfilesRunSideBySide(t *testing.T) {
	u := newHostOwner(t)
	t.Cleanup(func() { u.do("browser stop --profile work") })
	u.configure("[domains]\ndeny = ['localhost']")
	u.signInToAccount()
	u.lacks(u.do("browser open --profile work", u.site.URL+"/account"), sessionID)
	u.has(u.do("browser reload"), signedInText)
	u.with("GW_PROFILE=work").refused("FORBIDDEN", "browser open", u.site.Other)
	u.refused("BAD_REQUEST", "browser tabs --profile ../other")
}

func TestAFullDiskDamagesNothing(t *testing.T) {
	u := newHostOwner(t)
	_, missing := exec.LookPath("prlimit")
	browsertest.Need(t, "prlimit", missing)
	u.signInToAccount()
	u.do("browser context save work")
	u.do("browser script save hello 1")
	u.run("hunter2!", "browser", "secret", "set", "shop", "--origin", u.site.URL)
	u.awaitSignInSaved()
	// Writes past this size now fail for the host, as they would on a full disk.
	output, err := exec.Command("prlimit", "--fsize=20", "--pid", fmt.Sprint(u.hostInfo().PID)).CombinedOutput()
	if err != nil {
		t.Fatal(err, string(output))
	}
	u.refused("DISK_FULL", "browser context save work")
	u.refused("DISK_FULL", "browser script save hello 2")
	u.refused("DISK_FULL", "browser secret delete shop")
	u.has(u.do("browser open", u.site.URL+"/account?again"), signedInText)
	killers["the host"](u)
	u.has(u.view(), signedInText)
	u.has(u.do("browser context open work")+u.do("browser script run hello")+u.do("browser secret list"),
		"1 cookie", "\n1\n", "shop for")
}

func TestDoctor(t *testing.T) {
	u := newHostOwner(t)
	u.has(u.do("browser doctor"), "ok    launch: Chrome/", "ok    domain rules")
	u.refused("NO_HOST", "browser status")
	u.configure("[domains]\ndenny = []")
	if err := os.Chmod(filepath.Join(u.home, "vault.key"), 0o644); err != nil {
		t.Fatal(err)
	}
	u.has(u.with("GW_CHROME=/absent").refused("UNHEALTHY", "browser doctor"),
		"found 3 faults", "line 2: there is no setting domains.denny", "fix: run chmod", "gw-browser install")
}
