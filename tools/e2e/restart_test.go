//go:build unix

package e2e

import (
	"syscall"
	"testing"

	"gateway/libs/home"
)

// hostWasReplaced makes the host look older than the commands, and reports whether the next command has replaced it.
func (u *user) hostWasReplaced() bool {
	old := u.hostInfo()
	old.Version = "0.0.9"
	if err := home.Dir(u.home).WriteJSON(home.HostFile, old); err != nil {
		u.Fatal(err)
	}
	u.do("browser tabs")
	return u.hostInfo().PID != old.PID
}

func TestAnIsolatedSessionStaysIsolatedUntilItIsClosed(t *testing.T) {
	t.Parallel()
	cases := map[string]func(isolated *user){
		"host killed": func(isolated *user) {
			_ = syscall.Kill(isolated.hostInfo().PID, syscall.SIGKILL)
			isolated.awaitHostEnd()
		},
		"idle stop": func(isolated *user) {
			isolated.configure(`idle_stop = "1s"`)
			isolated.do("browser tabs")
			isolated.awaitHostEnd()
			isolated.configure("")
		},
		"browser killed": killers["the browser"],
	}
	for name, loseTabs := range cases {
		t.Run(name, func(t *testing.T) {
			u := newHostOwner(t)
			u.signInToAccount()
			u.awaitSignInSaved()
			isolated := u.with("GW_SESSION=guest")
			account := u.site.URL + "/account"
			isolated.do("browser open --isolated", account)
			loseTabs(isolated)
			reply := isolated.try("browser open", account).String()
			u.has(reply, "Sign in", "this isolated session's tabs and sign-ins")
			u.lacks(reply, sessionID)

			loseTabs(isolated)
			u.has(isolated.do("browser close"), "ended the isolated session")
			u.has(isolated.do("browser open", account), sessionID)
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
			u := newHostOwner(t)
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
