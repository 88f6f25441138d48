package session

import (
	"errors"
	"testing"
	"testing/synctest"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/emulate"
	"gateway/libs/catalog"
)

func (h *testHost) crashBrowser() {
	h.browser.Close()
	synctest.Wait()
}

// resume restores session "a", as the start of a call does, and returns that session.
func (h *testHost) resume() *Session {
	h.t.Helper()
	s := h.session("a")
	h.must(h.Restorer.Resume(h.t.Context(), s))
	return s
}

// openSavedTabs gives session "a" two tabs, of which the first is active, and lets the autosaver run.
func (h *testHost) openSavedTabs() (first, second *Tab) {
	s := h.resume()
	first, second = h.open(s), h.open(s)
	h.must(s.SwitchTo(h.t.Context(), first))
	s.SaveState()
	passTime(2 * saveWindow)
	return first, second
}

func TestTabsComeBack(t *testing.T) {
	// Each case returns the host that gets the next call.
	tests := []struct {
		name                 string
		end                  func(*testHost) *testHost
		wantTabs, wantNotice string
	}{
		{"the browser exits", func(h *testHost) *testHost {
			h.crashBrowser()
			return h
		}, "*tab_1 tab_2", browserEnded},
		{"the browser freezes", func(h *testHost) *testHost {
			h.browser.frozen = true
			return h
		}, "*tab_1 tab_2", browserEnded},
		{"the browser closes its tabs as it exits", func(h *testHost) *testHost {
			for _, tab := range h.session("a").Tabs() {
				h.Manager.TabClosed(tab.Target)
			}
			h.session("a").SaveState()
			h.crashBrowser()
			return h
		}, "*tab_1 tab_2", browserEnded},
		{"the person attaches another browser and detaches again", func(h *testHost) *testHost {
			h.must(h.Supervisor.Attach(h.t.Context(), catalog.Attachment{Via: catalog.ViaExtension}, false))
			h.must(h.Supervisor.Attach(h.t.Context(), catalog.Attachment{}, false))
			return h
		}, "*tab_1 tab_2", browserEnded},
		{"the host stops for being idle", func(h *testHost) *testHost {
			h.Close(false)
			return startHost(h.t, h.dir)
		}, "*tab_1 tab_2", hostStopped},
		{"the host is killed", func(h *testHost) *testHost {
			return startHost(h.t, h.dir)
		}, "*tab_1 tab_2", hostKilled},
		{"a caller stops the host", func(h *testHost) *testHost {
			h.Close(true)
			return startHost(h.t, h.dir)
		}, "", ""},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			h.openSavedTabs()
			next := test.end(h)
			s := next.resume()
			wantTabs(t, s, test.wantTabs)
			wantNotice(t, s, test.wantNotice)
			if test.wantTabs != "" && !next.browser.wasSent("Storage.setCookies", "site.test") {
				t.Error("the cookies were not restored")
			}
			wantNotice(t, next.resume(), "")
		})
	}
}

func TestRestoring(t *testing.T) {
	withHost(t, "a tab that the caller has closed stays closed", func(t *testing.T, h *testHost) {
		first, _ := h.openSavedTabs()
		h.must(first.session.CloseTab(t.Context(), first))
		h.crashBrowser()
		wantTabs(t, h.resume(), "*tab_2")
	})
	withHost(t, "a tab that the person has closed stays closed after a checkpoint", func(t *testing.T, h *testHost) {
		_, second := h.openSavedTabs()
		h.Manager.TabClosed(second.Target)
		passTime(saveInterval)
		h.crashBrowser()
		wantTabs(t, h.resume(), "*tab_1")
	})
	withHost(t, "the emulation comes back", func(t *testing.T, h *testHost) {
		first, _ := h.openSavedTabs()
		h.must(first.session.ChangeSetup(t.Context(), first, func(setup *emulate.Setup) error {
			setup.Emulation.Timezone = "Europe/Paris"
			return nil
		}))
		h.Close(false)
		next := startHost(t, h.dir)
		next.resume()
		if !next.browser.wasSent("Emulation.setTimezoneOverride", "Europe/Paris") {
			t.Error("the restored tabs did not get the time zone")
		}
	})
	withHost(t, "a page that the rules refuse is left blank", func(t *testing.T, h *testHost) {
		_, second := h.openSavedTabs()
		h.browser.navigate(second, "https://denied.test/")
		second.session.SaveState()
		h.crashBrowser()
		wantNotice(t, h.resume(), "tab_1, tab_2 (blank: https://denied.test/ is refused")
	})
	withHost(t, "the page of an unfinished action is not saved", func(t *testing.T, h *testHost) {
		tab, _ := h.openSavedTabs()
		savedURL := func() string {
			tab.session.SaveState()
			return h.saver.store.Session("a").Tabs[0].URL
		}
		release, err := tab.Enqueue(t.Context())
		h.must(err)
		h.browser.navigate(tab, "https://site.test/paid")
		during := savedURL()
		release()
		if after := savedURL(); during != "about:blank" || after != "https://site.test/paid" {
			t.Errorf("saved %q during the action and %q after it", during, after)
		}
	})
	withHost(t, "an isolated session is not restored", func(t *testing.T, h *testHost) {
		h.open(h.isolated("a")).session.SaveState()
		passTime(saveWindow)
		h.crashBrowser()
		s := h.resume()
		wantTabs(t, s, "")
		wantNotice(t, s, isolatedTabsLostNotice)
		if h.saver.store.HasTabs("a") {
			t.Error("the isolated session's tabs were saved")
		}
	})
	withHost(t, "no browser starts after Close", func(t *testing.T, h *testHost) {
		h.Close(true)
		if _, err := h.session("a").OpenTab(t.Context()); !errors.Is(err, cdp.ErrClosed) || h.launches > 0 {
			t.Errorf("OpenTab returned %v after %d launches", err, h.launches)
		}
	})
}

func TestWhetherTheNextHostStaysAttached(t *testing.T) {
	tests := []struct {
		name                    string
		onPurpose, wantAttached bool
	}{
		{"the host stops for being idle", false, true},
		{"a caller stops the host", true, false},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			h.must(h.Supervisor.Attach(t.Context(), catalog.Attachment{Via: catalog.ViaExtension}, false))
			h.Close(test.onPurpose)
			if got := startHost(t, h.dir).Supervisor.IsAttached(); got != test.wantAttached {
				t.Errorf("attached = %v, want %v", got, test.wantAttached)
			}
		})
	}
}
