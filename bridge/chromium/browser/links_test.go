//go:build unix

package browser

import (
	"fmt"
	"io"
	"os"
	"testing"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/browsertest"
	"gateway/bridge/chromium/cdp"
	"gateway/libs/chrome"
	"gateway/libs/home"
)

// The first four rows are what Chromium reports for those tabs.
func TestWhichTabsAreLinksFromOtherApps(t *testing.T) {
	for name, c := range map[string]struct {
		info     target.Info
		isPaused bool
		want     bool
	}{
		"from another app": {target.Info{Type: "page", URL: "https://mail.test/reset"}, true, true},
		"a middle click":   {target.Info{Type: "page"}, true, false},
		"a new tab":        {target.Info{Type: "page", URL: "chrome://newtab/"}, true, false},
		"open already":     {target.Info{Type: "page", URL: "https://shop.test/"}, false, false},
		"Gateway's own":    {target.Info{Type: "page", URL: "about:blank"}, true, false},
		"a popup":          {target.Info{Type: "page", URL: "https://shop.test/", OpenerID: "1"}, true, false},
		"a worker":         {target.Info{Type: "service_worker", URL: "https://shop.test/worker.js"}, true, false},
	} {
		event := target.EventAttachedToTarget{TargetInfo: &c.info, WaitingForDebugger: c.isPaused}
		if got := isLinkFromOtherApp(event); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// tabObserver passes on the tabs that open. Its other methods must not be called.
type tabObserver struct {
	Observer
	opened chan *cdp.Session
}

func (o tabObserver) TabOpened(tab *cdp.Session, _ *target.Info) { o.opened <- tab }
func (tabObserver) TabClosed(target.ID)                          {}

func TestALinkFromAnotherAppGoesBackUnloaded(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := home.Dir(t.TempDir())
	realBrowser, err := browsertest.LoopbackBrowser(string(dir))
	must(err)
	// Given only an address, this program stands for the person's own browser.
	program := dir.Path("browser")
	script := fmt.Sprintf(
		"#!/bin/sh\n[ $# != 1 ] || exec printf %%s \"$1\" > \"$0.link\"\nexec '%s' \"$@\"\n",
		realBrowser,
	)
	must(os.WriteFile(program, []byte(script), 0o755))
	plan, err := newLaunchPlan(dir, chrome.Settings{}, true)
	must(err)
	candidate := chrome.Browser{
		Program:          program,
		Folder:           string(dir),
		Profile:          dir.Path("profile"),
		GetsPersonsLinks: true,
	}
	b, err := launchOne(t.Context(), dir, plan, candidate, discardedLog{io.Discard})
	must(err)
	defer b.Close()
	opened := make(chan *cdp.Session, 8)
	must(b.prepare(t.Context(), LaunchConfig{Home: dir, Observer: tabObserver{opened: opened}}))

	site := browsertest.NewSite(t)
	link := site.URL + "/report?e=loaded"
	cdp.Post(b.Root(), target.CreateTarget, target.CreateTargetParams{URL: link})
	browsertest.Eventually(t, "the link in the person's browser, and not in a tab", func() bool {
		passed, _ := os.ReadFile(program + ".link")
		tabs, _ := b.Tabs(t.Context())
		return string(passed) == link && len(tabs) == 1
	})
	if events := site.Events(); len(events) > 0 {
		t.Errorf("the agents' browser has used the link: %q", events)
	}

	// The agents' own tabs begin blank, and still load.
	_, err = cdp.Call(t.Context(), b.Root(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	must(err)
	var tab *cdp.Session
	for range 2 { // The first is the tab that the browser began with.
		tab = <-opened
	}
	cdp.Post(tab, runtime.RunIfWaitingForDebugger, protocol.Empty{})
	cdp.Post(tab, page.Navigate, page.NavigateParams{URL: site.URL + "/report?e=own"})
	browsertest.Eventually(
		t,
		"only the agents' own request",
		func() bool { return fmt.Sprint(site.Events()) == "[own]" },
	)
}
