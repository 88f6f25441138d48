package restore

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zalando/go-keyring"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// The tests that call time.Sleep run in a synctest bubble, where time is simulated.

const site = "https://site.test/"

func TestMain(m *testing.M) {
	keyring.MockInit()
	os.Exit(m.Run())
}

func localEvent(storageKey, fields string) *cdp.Event {
	params := fmt.Sprintf(`{"storageId":{"storageKey":%q,"isLocalStorage":true}%s}`, storageKey, fields)
	return &cdp.Event{Method: "DOMStorage.changed", Params: []byte(params)}
}

func setItem(name, value string) *cdp.Event {
	return localEvent(site, fmt.Sprintf(`,"key":%q,"newValue":%q`, name, value))
}

func removeItem(name string) *cdp.Event { return localEvent(site, fmt.Sprintf(`,"key":%q`, name)) }

func record(journal *Journal, events ...*cdp.Event) {
	watcher := Watcher{Local: journal, OnChange: func() {}}
	for _, event := range events {
		watcher.Event(nil, event)
	}
}

// summary writes changes as words such as `clear "a"="1" "b"=`, where an empty value is a removal.
func summary(all []Changes) string {
	var words []string
	for _, changes := range all {
		if changes.Cleared {
			words = append(words, "clear")
		}
		for _, item := range changes.Items {
			words = append(words, fmt.Sprintf("%s=%s", item.Name, item.Value))
		}
	}
	return strings.Join(words, " ")
}

func TestJournal(t *testing.T) {
	clearAll := localEvent(site, "")
	tooLarge := strings.Repeat("x", maxItemBytes)
	inCrossSiteFrame := localEvent(site+"^0https://top.test", `,"key":"a","newValue":"1"`)
	tests := []struct {
		name   string
		events []*cdp.Event
		want   string
	}{
		{
			"the latest value wins",
			[]*cdp.Event{setItem("b", "1"), setItem("a", "2"), setItem("b", "3")},
			`"a"="2" "b"="3"`,
		},
		{"a removal is kept", []*cdp.Event{setItem("a", "1"), removeItem("a")}, `"a"=`},
		{"a clear drops earlier items", []*cdp.Event{setItem("a", "1"), clearAll, setItem("b", "2")}, `clear "b"="2"`},
		{"a large value drops the older value", []*cdp.Event{setItem("a", "1"), setItem("a", tooLarge)}, ""},
		{"a large value cancels a clear", []*cdp.Event{clearAll, setItem("a", tooLarge)}, ""},
		{"a cross-site frame is skipped", []*cdp.Event{inCrossSiteFrame}, ""},
	}
	for _, test := range tests {
		var journal Journal
		record(&journal, test.events...)
		if got := summary(journal.Changes(0)); got != test.want {
			t.Errorf("%s: changes = %.100q, want %q", test.name, got, test.want)
		}
	}
}

func TestJournalForgetsOldOrigins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var journal Journal
		for i := range maxOrigins + 1 {
			time.Sleep(time.Second)
			record(&journal, localEvent(fmt.Sprintf("https://s%02d.test/", i), ""))
		}
		all := journal.Changes(0)
		if len(all) != maxOrigins || all[0].Origin != "https://s01.test" {
			t.Errorf("%d origins are kept, from %s; want %d, without the oldest", len(all), all[0].Origin, maxOrigins)
		}
		if recent := journal.Changes(1500 * time.Millisecond); len(recent) != 2 {
			t.Errorf("%d origins changed in the last 1.5 s, want 2", len(recent))
		}
	})
}

func sessionAt(url string) Session { return Session{Tabs: []Tab{{ID: "tab_1", URL: url}}} }

func TestCommitKeepsNewerSaves(t *testing.T) {
	store := NewStore(home.Dir(t.TempDir()))
	for _, name := range []string{"quiet", "busy", "closed"} {
		store.SetSession(name, sessionAt("old"))
	}
	before := store.Sessions()
	store.SetSession("busy", sessionAt("saved by a call"))
	snapshot := sessionAt("checkpoint")
	store.Commit(nil, before, map[string]Session{"quiet": snapshot, "busy": snapshot, "closed": {}})

	want := map[string]Session{"quiet": snapshot, "busy": sessionAt("saved by a call")}
	if got := store.Sessions(); !reflect.DeepEqual(got, want) {
		t.Errorf("sessions = %v, want %v", got, want)
	}
}

func TestBrowserExitIsHandledOnce(t *testing.T) {
	store := NewStore(home.Dir(t.TempDir()))
	store.NoteBrowserExit()
	if _, lost := store.TakeLostCookies(); lost {
		t.Error("cookies that were never read would replace the profile's cookies")
	}
	store.Commit([]catalog.Cookie{{Name: "sid"}}, nil, nil)
	record(&store.Local, setItem("a", "1"))
	store.NoteBrowserExit()
	cookies, lost := store.TakeLostCookies()
	_, lostAgain := store.TakeLostCookies()
	if len(cookies) != 1 || !lost || lostAgain {
		t.Errorf("got %d cookies, lost = %v and then %v; want 1, true and false", len(cookies), lost, lostAgain)
	}
	if got := summary(store.UnreplayedLocal()); got != `"a"="1"` {
		t.Errorf("the changes to replay are %q", got)
	}
}

func TestWhatTheNextHostReads(t *testing.T) {
	tests := []struct {
		name    string
		steps   func(*Store)
		wantURL string
	}{
		{"a write before the key is loaded", func(s *Store) { s.Write(true) }, ""},
		{"a write", func(s *Store) {
			s.LoadKey()
			s.Write(true)
		}, site},
		{"a write after Close", func(s *Store) {
			s.LoadKey()
			s.Close(false)
			s.Write(true)
		}, ""},
		{"a Close that forgets", func(s *Store) {
			s.LoadKey()
			s.Write(true)
			s.Close(true)
		}, ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := home.Dir(t.TempDir())
			store := NewStore(dir)
			store.SetSession("a", sessionAt(site))
			test.steps(store)

			state, err := NewStore(dir).ReadFile(t.Context())
			tab, _ := FindTab(state.Sessions["a"].Tabs, "tab_1")
			if err != nil || tab.URL != test.wantURL {
				t.Errorf("read %q, %v, want %q", tab.URL, err, test.wantURL)
			}
			if raw, _ := os.ReadFile(dir.Path(home.ResumeFile)); strings.Contains(string(raw), site) {
				t.Error("the file is not encrypted")
			}
		})
	}
}

func TestADamagedFileIsMovedAside(t *testing.T) {
	file := File{Home: home.Dir(t.TempDir())}
	path := file.Home.Path(home.ResumeFile)
	if err := os.WriteFile(path, []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := file.Read(t.Context())
	moved, _ := os.ReadFile(path + ".unread")
	if !problem.Is(err, problem.Unreadable) || string(moved) != "damaged" {
		t.Errorf("Read returned %v, and the moved file holds %q", err, moved)
	}
}

func TestAutosaverRunsOnlyAfterChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var setups, saves atomic.Int32
		disabled := true
		autosaver := &Autosaver{
			Interval: time.Second,
			Window:   3 * time.Second,
			Setup:    func() { setups.Add(1) },
			Save:     func() { saves.Add(1) },
			Disabled: func() bool { return disabled },
		}
		savesAfterChanges := func() int32 {
			autosaver.NoteChange()
			autosaver.NoteChange()
			time.Sleep(time.Hour)
			return saves.Swap(0)
		}
		if got := savesAfterChanges(); got != 0 {
			t.Errorf("%d saves while disabled, want 0", got)
		}
		disabled = false
		for range 2 {
			if got := savesAfterChanges(); got != 2 {
				t.Errorf("%d saves after a change, want one after the interval and one at the end", got)
			}
		}
		if got := setups.Load(); got != 1 {
			t.Errorf("Setup ran %d times, want once", got)
		}
	})
}
