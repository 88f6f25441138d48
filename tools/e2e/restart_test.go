//go:build unix

package e2e

import (
	"syscall"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/home"
)

func (u *user) awaitHostEnd() {
	browsertest.Eventually(u.T, "the host's end", func() bool {
		return !home.Dir(u.home).HostAlive() && len(u.browserProcesses()) == 0
	})
}

// hostWasReplaced makes the host look older than the commands, and reports whether the next command has replaced it.
func (u *user) hostWasReplaced() bool {
	old := u.host()
	old.Version = "0.0.9"
	if err := home.Dir(u.home).WriteJSON(home.HostFile, old); err != nil {
		u.Fatal(err)
	}
	u.do("browser tabs")
	return u.host().PID != old.PID
}

func TestAnIsolatedSessionStaysIsolatedUntilItIsClosed(t *testing.T) {
	t.Parallel()
	cases := map[string]func(guest *user){
		"host killed": func(guest *user) {
			_ = syscall.Kill(guest.host().PID, syscall.SIGKILL)
			guest.awaitHostEnd()
		},
		"idle stop": func(guest *user) {
			guest.configure(`idle_stop = "1s"`)
			guest.do("browser tabs")
			guest.awaitHostEnd()
			guest.configure("")
		},
		"browser killed": kills["the browser"],
	}
	for name, loseTabs := range cases {
		t.Run(name, func(t *testing.T) {
			u := newOwner(t)
			u.leaveSignIn()
			u.awaitSaved()
			guest := u.with("GW_SESSION=guest")
			account := u.site.URL + "/account"
			guest.do("browser open --isolated", account)
			loseTabs(guest)
			said := guest.try("browser open", account).String()
			u.has(said, "Sign in", "this isolated session's tabs and sign-ins")
			u.lacks(said, sessionID)

			loseTabs(guest)
			u.has(guest.do("browser close"), "ended the isolated session")
			u.has(guest.do("browser open", account), sessionID)
		})
	}
}

func TestAHostWithUnsavedWorkIsNotReplaced(t *testing.T) {
	t.Parallel()
	const clear = `<button onclick="$('draft').value = $('draft').textContent = ''">Send</button>`
	type work struct{ page, begin, end string }
	cases := map[string]work{
		"field": {
			page:  `<textarea id=draft aria-label=Draft></textarea>` + clear,
			begin: "act fill @Draft Hello",
			end:   "act click @Send",
		},
		"editor": {
			page:  `<div id=draft contenteditable aria-label=Draft></div>` + clear,
			begin: "act fill @Draft Hello",
			end:   "act click @Send",
		},
		"frame":  {`<iframe src="{{OTHER}}/frame"></iframe>`, "act fill @Draft Hello", "browser open about:blank"},
		"recipe": {`<input value=Prefilled>`, "record begin", "record save kept"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			u := newOwner(t)
			u.site.Serve("/frame", `<input aria-label=Draft>`)
			u.open(c.page + "<button>Look</button>")
			u.do(c.begin)
			u.do("act click @Look")
			if u.hostWasReplaced() {
				t.Fatal("the host was replaced, and the work lost")
			}
			u.do(c.end)
			if !u.hostWasReplaced() {
				t.Error("the host stays although there is nothing to lose")
			}
		})
	}
}
