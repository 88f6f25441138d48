package browser

import (
	"testing"

	"github.com/chromedp/cdproto/target"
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
