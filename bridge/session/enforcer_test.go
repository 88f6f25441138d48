package session

import (
	"os"
	"slices"
	"strings"
	"testing"

	browserdomain "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"gateway/bridge/security/policy"
	"gateway/libs/home"
)

func (h *testHost) confine(s *Session, name string) {
	var domain policy.Domain
	h.must(domain.UnmarshalText([]byte(name)))
	s.Confine(h.t.Context(), []policy.Domain{domain})
}

func pageRequest(tab *Tab, url string) fetch.EventRequestPaused {
	return fetch.EventRequestPaused{
		Request:      &network.Request{URL: url},
		FrameID:      mainFrame(tab),
		ResourceType: "Document",
	}
}

func TestRequestScreening(t *testing.T) {
	tests := []struct {
		name, url           string
		confined, wantAllow bool
	}{
		{"an unlisted domain", "https://site.test/", false, true},
		{"a denied domain", "https://denied.test/", false, false},
		{"a confined session's own domain", "https://own.test/", true, true},
		{"another domain in a confined session", "https://site.test/", true, false},
		{"inline data in a confined session", "data:text/plain,hi", true, true},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			tab := h.open(h.session("a"))
			if test.confined {
				h.confine(tab.session, "own.test")
			}
			if got := h.Enforcer.RequestPaused(pageRequest(tab, test.url)); got != test.wantAllow {
				t.Errorf("allowed = %v, want %v", got, test.wantAllow)
			}
			if logged := h.audit.Len() > 0; logged == test.wantAllow {
				t.Errorf("the audit log holds %q", h.audit.String())
			}
		})
	}
}

func TestEnforcer(t *testing.T) {
	withHost(t, "all requests are paused only while a session is confined", func(t *testing.T, h *testHost) {
		// With domain rules in the config file, all requests are paused anyway.
		h.must(os.Remove(h.dir.Base().Path(home.ConfigFile)))
		h.must(h.Enforcer.RefreshPolicy(t.Context()))
		pausesAll := func() bool { return slices.Equal(h.Enforcer.Suspects(), []string{"*"}) }
		s := h.session("a")
		h.confine(s, "own.test")
		h.confine(s, "other.test")
		if !pausesAll() {
			t.Errorf("the globs are %q while a session is confined", h.Enforcer.Suspects())
		}
		s.Confine(t.Context(), nil)
		if pausesAll() || s.RefuseIfConfined("a file") != nil {
			t.Error("the restriction has outlasted the confinement")
		}
	})
	withHost(t, "a popup that was opened for a refused page is closed", func(t *testing.T, h *testHost) {
		s := h.session("a")
		h.browser.openTab(h.open(s).Target, "")
		for _, tab := range s.Tabs() {
			h.Enforcer.RequestPaused(pageRequest(tab, "https://denied.test/"))
			isPopup := tab.ID() == "tab_2"
			if closed := h.browser.wasSent("Target.closeTarget", string(tab.Target)); closed != isPopup {
				t.Errorf("%s was closed = %v, want %v", tab.ID(), closed, isPopup)
			}
		}
	})
	withHost(t, "a refused WebSocket is logged", func(t *testing.T, h *testHost) {
		tab := h.open(h.session("a"))
		h.browser.emit(tab, "Network.webSocketCreated", object{"url": "wss://denied.test/"})
		if !strings.Contains(h.audit.String(), "denied.test") {
			t.Errorf("the audit log holds %q", h.audit.String())
		}
	})
}

func TestDownloadRouting(t *testing.T) {
	tests := []struct {
		name       string
		source     func(*testHost, *Session) *Tab
		wantCancel bool
	}{
		{"from a session's tab", func(h *testHost, s *Session) *Tab { return h.open(s) }, false},
		{"from a confined session", func(h *testHost, s *Session) *Tab {
			h.confine(s, "site.test")
			return h.open(s)
		}, true},
		{"from a background tab", func(h *testHost, s *Session) *Tab {
			tab, err := s.OpenBackgroundTab(h.t.Context())
			h.must(err)
			return tab.Tab
		}, true},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			s, other := h.session("a"), h.session("b")
			h.open(other)
			h.browser.observer.DownloadBegan(browserdomain.EventDownloadWillBegin{
				FrameID:           mainFrame(test.source(h, s)),
				GUID:              "the-download",
				URL:               "https://site.test/a.pdf",
				SuggestedFilename: "a.pdf",
			})
			cancelled := h.browser.wasSent("Browser.cancelDownload", "the-download")
			listed := len(s.Downloads.List(s.Name)) == 1
			if cancelled != test.wantCancel || listed == test.wantCancel {
				t.Errorf("cancelled = %v and listed = %v, want cancelled = %v", cancelled, listed, test.wantCancel)
			}
			if files := other.Downloads.List(other.Name); len(files) > 0 {
				t.Errorf("another session has the downloads %v", files)
			}
		})
	}
}
