package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

func TestGauntletInThePersonsBrowser(t *testing.T) {
	skipUnlessLong(t)
	t.Parallel()
	for way, attach := range attachMethods {
		t.Run(way, func(t *testing.T) {
			owner := newHostOwner(t)
			attach(owner)
			for _, c := range browsertest.Cases(t) {
				t.Run(c.Name, func(t *testing.T) {
					u := userWithHome(t, owner.home)
					t.Cleanup(u.closeTabs)
					(&agent{user: u, drive: shellDriver(u), Case: c}).runCase()
				})
			}
		})
	}
}

// An attached browser gives Gateway its cookies but not its tabs, until the person shares one. The domain rules apply
// only to Gateway's tabs.
func TestThePersonsTabsAreLeftAlone(t *testing.T) {
	t.Parallel()
	for way, attach := range attachMethods {
		t.Run(way, func(t *testing.T) {
			u := newHostOwner(t)
			u.open("<h1>In its own browser</h1>")
			u.configure("[domains]\ndeny = ['localhost']")
			b := attach(u)
			mine := u.site.Page(`<title>Inbox</title><script>document.cookie = "who=ada"</script>` +
				`<input aria-label=Draft value=Hello><iframe srcdoc="<button>Inner</button>"></iframe>`)
			tab := b.open(mine)
			b.sees(tab, "document.cookie", "who=ada")
			u.site.Serve("/denied", "Only for the person")
			b.sees(b.open(u.site.Other+"/denied"), "document.body.innerText", "Only for the person")

			shown := u.open(`<script>document.write(document.cookie)</script>` +
				`<a href="{{OTHER}}/report?e=denied">Away</a><a href="/download?name=a.txt&body=tea">Get</a>`)
			u.has(shown, "who=ada")
			u.refused("FORBIDDEN", "act click @Away")
			u.equal(u.sortedEvents(), "")
			u.do("act click @Get")
			u.has(u.do("browser downloads --wait"), "a.txt")
			u.equal(u.read(filepath.Join(u.home, "downloads", "a.txt")), "tea")
			u.has(u.do("browser cookies get"), "who")
			u.lacks(u.do("browser tabs"), "Inbox")
			u.has(u.do("browser status"), "by "+way)

			if way == "cdp" {
				u.do("browser share inbox")
			} else {
				u.refused("NO_TAB", "browser share inbox")
				u.refused("NOT_SUPPORTED", "browser open --isolated about:blank")
				u.has(u.refused("NOT_SUPPORTED", "extract crawl", u.site.URL), "--signed-in")
				u.refused("NOT_SUPPORTED", "record start")
				u.refused("NOT_SUPPORTED", "browser clipboard")
				u.do("browser open --new-tab", u.site.Page(`<button onclick="for (;;);">Spin</button>`))
				u.has(u.refused("PAGE_BUSY", "act click @Spin"), "cannot stop it")
				u.do("browser close")
				b.showBesidePanel(mine)
				b.press("Share this tab")
				u.repeatUntil("Inbox", "browser tabs")
			}
			u.has(u.view(), `value="Hello"`, `button "Inner"`)
			u.do("act fill @Draft Bye")
			if way == "cdp" {
				u.has(u.do("browser close"), "handed back")
			} else {
				b.press("Take this tab back")
			}
			browsertest.Eventually(t,
				"its return", func() bool { return !strings.Contains(u.do("browser tabs"), "Inbox") })
			b.sees(tab, `document.querySelector("input").value`, "Bye")

			own := decode[catalog.Tabs](u, "browser tabs").Tabs[0].URL
			u.do("browser detach")
			u.has(b.urls(), mine)
			u.lacks(b.urls(), own)
			u.has(u.view(), "In its own browser")
			u.equal(u.eval("document.cookie"), "")
		})
	}
}

// A page that is restored from the cache gets new marks, and its frames still work.
func TestAPageFromTheBackForwardCache(t *testing.T) {
	t.Parallel()
	for way, attach := range attachMethods {
		t.Run(way, func(t *testing.T) {
			u := newHostOwner(t)
			attach(u)
			u.site.Serve("/far", `<button onclick="this.after('Far done')">Far</button>`)
			u.open(`<script>addEventListener("pageshow", (e) => log(e.persisted))</script>` +
				`<button onclick="this.after('Top done')">Top</button>
				<iframe srcdoc="<button onclick=&quot;this.after('Near done')&quot;>Near</button>"></iframe>` +
				`<iframe src="{{OTHER}}/far"></iframe>`)
			old := u.mark("Top")
			u.open(`<button onclick="history.back()">Return</button>`)
			for _, line := range []string{"browser back", "browser forward", "act click @Return"} {
				u.lacks(u.do(line), "pending")
			}
			u.logged("false; true; true")
			u.refused("STALE_REF", "act click", old)
			for _, name := range []string{"Top", "Near", "Far"} {
				u.has(u.do("act click @"+name), name+" done")
			}
		})
	}
}

// After a connection drops in the middle of a click, the tab comes back and the click is not repeated.
func TestADroppedConnectionIsMadeAgain(t *testing.T) {
	t.Parallel()
	cases := map[string]func(*user) (drop func()){
		"cdp": func(u *user) func() {
			address, cut := u.tunnel(u.startPersonsBrowser().Address)
			u.do("browser attach", "http://"+address)
			return cut
		},
		"extension": func(u *user) func() {
			b := u.attachByExtension()
			return func() {
				b.Root.Start("Target.closeTarget", args{"targetId": b.Worker(u.Context()).TargetID})
				// Any event wakes the extension's worker, so opening a tab saves waiting for its alarm.
				go func() {
					_ = browsertest.Await(u.Context(), "its end", func() bool { return b.Worker(u.Context()) == nil })
					_, _ = b.Open(u.Context(), "about:blank")
				}()
			}
		},
	}
	for way, connect := range cases {
		t.Run(way, func(t *testing.T) {
			u := newHostOwner(t)
			drop := connect(u)
			var sent atomic.Int32
			u.site.Mux.HandleFunc("/drop", func(_ http.ResponseWriter, r *http.Request) {
				sent.Add(1)
				drop()
				<-r.Context().Done()
			})
			u.open(`<input aria-label=Name>` +
				`<button onclick="fetch('/drop', { signal: AbortSignal.timeout(5000) })">Send</button>`)
			u.do("act fill @Name Ada")
			u.has(u.refused("NO_BROWSER", "act click @Send"), "outcome is unknown")
			u.has(u.try("observe").String(), `value="Ada"`, "reconnected, and tab_1 is back")
			u.do("act fill @Name Eve")
			u.equal(fmt.Sprint(sent.Load()), "1")
		})
	}
}

// Attaching needs no address, and wakes no discarded tab. Stopping the host leaves the browser running.
func TestAttachFindsABrowserAndNeverEndsIt(t *testing.T) {
	u := newHostOwner(t)
	u.refused("NO_BROWSER", "browser attach")
	u.refused("NO_BROWSER", "browser attach", u.site.URL)
	u.refused("BAD_REQUEST", "browser attach ftp://127.0.0.1:1")
	extension := decode[catalog.Attached](u, "browser attach --extension")
	b := u.startPersonsBrowser("--load-extension=" + extension.Folder)
	browsertest.Eventually(t, "the extension", func() bool { return b.Worker(u.Context()) != nil })
	u.site.Serve("/asleep",
		`<title>Asleep</title><script>fetch("/report?e=loaded", { cache: "no-store" })</script>Awake`)
	_, err := b.Open(u.Context(), u.site.URL+"/asleep")
	u.must(err)
	browsertest.Eventually(t, "its loading", func() bool { return u.sortedEvents() == "loaded" })
	// Only an extension can put a tab to sleep.
	b.sees(b.open(extension.Link), `chrome.tabs.query({ title: "Asleep" `+
		`}).then(([tab]) => chrome.tabs.discard(tab.id)).then((tab) => tab.discarded)`, "true")

	u.do("browser attach")
	u.has(u.open("Mine"), "Mine")
	u.equal(u.sortedEvents(), "loaded")
	u.do("browser share asleep")
	u.has(u.view(), "Awake")
	u.do("browser stop")
	u.has(b.urls(), "/asleep")
}
