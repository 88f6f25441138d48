package e2e

import (
	"fmt"
	"path/filepath"
	"strings"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// personsBrowser is a browser that Gateway did not start. Its panel is set once the extension has been paired.
type personsBrowser struct {
	*browsertest.PersonsBrowser
	u     *user
	panel browsertest.PersonsTab
}

// startPersonsBrowser starts a browser with its profile in Chromium's default place, where "gw-browser attach" looks.
func (u *user) startPersonsBrowser(flags ...string) *personsBrowser {
	u.Helper()
	b, err := browsertest.StartPersonsBrowser(u.Context(),
		browserPath, filepath.Join(filepath.Dir(u.home), ".config", "chromium"), flags...)
	u.must(err)
	u.Cleanup(b.Close)
	return &personsBrowser{PersonsBrowser: b, u: u}
}

func (u *user) attachByCDP() *personsBrowser {
	b := u.startPersonsBrowser()
	u.has(u.do("browser attach", b.Address), "attached to Chrome/")
	return b
}

func (u *user) attachByExtension() *personsBrowser {
	offer := decode[catalog.Attached](u, "browser attach --extension")
	b := u.startPersonsBrowser("--load-extension=" + offer.Folder)
	var err error
	b.panel, err = b.Pair(u.Context(), offer.Link)
	u.must(err)
	return b
}

// attachMethods has a function for each way to attach to the person's browser.
var attachMethods = map[string]func(*user) *personsBrowser{
	"cdp":       (*user).attachByCDP,
	"extension": (*user).attachByExtension,
}

// open opens a tab as the person would, without Gateway.
func (b *personsBrowser) open(url string) browsertest.PersonsTab {
	b.u.Helper()
	tab, err := b.Open(b.u.Context(), url)
	b.u.must(err)
	b.sees(tab, "location.href", url)
	return tab
}

// sees waits until the value of a script in a tab contains want.
func (b *personsBrowser) sees(tab browsertest.PersonsTab, script, want string) {
	b.u.Helper()
	browsertest.Eventually(b.u.T,
		script+" having "+want, func() bool { return strings.Contains(tab.Eval(b.u.Context(), script), want) })
}

// press clicks the button with a text in the extension's panel.
func (b *personsBrowser) press(text string) {
	b.u.Helper()
	b.u.must(b.panel.Press(b.u.Context(), text))
}

// urls returns the URLs of all tabs and workers, one on each line.
func (b *personsBrowser) urls() (all string) {
	for _, info := range b.Targets(b.u.Context()) {
		all += info.URL + "\n"
	}
	return all
}

// showBesidePanel moves the tab with a URL into the panel's window, and activates it.
func (b *personsBrowser) showBesidePanel(url string) {
	b.panel.Eval(b.u.Context(), fmt.Sprintf(`(async () => {
		const [[tab], here] = [await chrome.tabs.query({ url: %q }), await chrome.windows.getCurrent()];
		await chrome.tabs.move(tab.id, { windowId: here.id, index: -1 });
		await chrome.tabs.update(tab.id, { active: true });
		await new Promise((done) => chrome.tabs.query({}, () => setTimeout(done)));
	})()`, url))
}
