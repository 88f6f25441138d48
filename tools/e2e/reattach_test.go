//go:build unix

package e2e

import (
	"path/filepath"
	"testing"

	"gateway/libs/catalog"
)

// Chrome detaches the extension's debugger whenever a page gets a frame of another extension.
func TestAPasswordManagersFrameKeepsTheTab(t *testing.T) {
	u := newHostOwner(t)
	offer := decode[catalog.Attached](u, "browser attach --extension")
	manager, err := filepath.Abs("testdata/passwordmanager")
	u.must(err)
	b := u.startPersonsBrowser("--load-extension=" + offer.Folder + "," + manager)
	b.panel, err = b.Pair(u.Context(), offer.Link)
	u.must(err)
	u.configure("[domains]\ndeny = ['denied.localhost']")

	u.site.Serve("/far", `<button onclick="this.after('Far done')">Far</button>`)
	u.site.Serve("/login", `<title>Login</title><input type=password aria-label=Password id=p>
		<button onclick="this.after('Sent ' + p.value.length)">Send</button>
		<a href="http://denied.localhost/">Away</a><iframe src="`+u.site.Other+`/far"></iframe>`)
	u.do("browser open", u.site.URL+"/login")
	password, send, far := u.mark("Password"), u.mark("Send"), u.mark("Far")
	u.do("act click", password)
	u.do("act fill", password, "open sesame")
	u.has(u.do("act click", send), "Sent 11")

	// The menu stays for a person who has been asked for help, and goes when the agent needs the tab again.
	asPerson := func(script string) string {
		return `chrome.tabs.query({ title: "Login" }).then(([{ id }]) => chrome.scripting.executeScript(
			{ target: { tabId: id }, func: () => ` + script + ` })).then(([{ result }]) => result)`
	}
	openMenu := func(requestID string) (finish func()) {
		asked := u.runInBackground("browser", "ask", "Please sign in")
		u.repeatUntil("Please sign in", "browser answer")
		b.sees(b.panel, asPerson(`(p.focus(), !!document.querySelector("password-menu[loaded]"))`), "true")
		return func() {
			u.do("browser answer", requestID)
			asked()
		}
	}
	finish := openMenu("h1")
	u.has(u.refused("PAGE_BUSY", "observe"), "another extension")
	finish()
	u.has(u.do("act click", far), "Far done")
	u.has(u.do("act click", send), "Sent 11")
	u.refused("FORBIDDEN", "act click @Away")

	// A frame may come with the page, and the page may change while the tab is detached.
	u.has(u.do("browser open", u.site.URL+"/login?banner"), `button "Send"`)
	send = u.mark("Send")
	finish = openMenu("h2")
	u.site.Serve("/welcome", "<button>Sign out</button>")
	b.sees(b.panel, asPerson(`(location.href = "/welcome")`), "welcome")
	b.sees(b.panel, `chrome.tabs.query({}).then((tabs) => tabs.map(({ url }) => url))`, "/welcome")
	finish()
	u.has(u.repeatUntil("Sign out", "observe"), "/welcome")
	u.refused("STALE_REF", "act click", send)
	u.has(u.do("browser tabs"), "tab_1")
}
