//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"gateway/bridge/browsertest"
	"gateway/bridge/session/restore"
	"gateway/libs/home"
)

// browserProcesses lists the processes that use this user's browser profile, each as "PID ARGUMENTS".
func (u *user) browserProcesses() []string {
	listing, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,args=").Output()
	if err != nil {
		u.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(listing), "\n"), func(line string) bool {
		return !strings.Contains(line, "--user-data-dir="+filepath.Join(u.home, "profile"))
	})
}

// killBrowserProcesses kills this user's browser processes that have a word among their arguments or, if having is
// false, those that lack it.
func (u *user) killBrowserProcesses(word string, having bool) {
	for _, process := range u.browserProcesses() {
		if strings.Contains(process, word) == having {
			_ = syscall.Kill(parseInt(strings.Fields(process)[0]), syscall.SIGKILL)
		}
	}
}

// killers has a function to kill each kind of process that can crash.
var killers = map[string]func(*user){
	"the browser": func(u *user) { u.killBrowserProcesses("--type=", false) },
	"the host":    (*user).killHost,
	"a renderer":  func(u *user) { u.killBrowserProcesses("--type=renderer", true) },
}

// awaitHostEnd waits until the host and its browser have exited.
func (u *user) awaitHostEnd() {
	browsertest.Eventually(u.T, "the host's end", func() bool {
		return !home.Dir(u.home).HostAlive() && len(u.browserProcesses()) == 0
	})
}

// sessionID is the value of the cookie that signInToAccount sets.
const sessionID = "sid-4f9a7c1e"

// signedInText is the text that /account shows after signInToAccount.
const signedInText = "sid=" + sessionID + " local session"

// signInToAccount opens /account and signs in. That sets a session cookie and a value in each kind of storage, and the
// page shows all three when it is next loaded.
func (u *user) signInToAccount() {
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

// awaitSignInSaved waits until the host has saved the cookies and storage that it restores after a crash.
func (u *user) awaitSignInSaved() {
	browsertest.Eventually(u.T, "the sign-in being saved", func() bool {
		state, _ := (&restore.File{Home: home.Dir(u.home)}).Read(u.Context())
		return len(state.Cookies) > 0 && len(state.Local) > 0
	})
}
