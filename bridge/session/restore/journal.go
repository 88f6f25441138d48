package restore

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/network"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/vault"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/storage"
)

const (
	// A sign-in is small. What is larger is left to the browser.
	largestItem, largestArea = 32 << 10, 256 << 10
	mostOrigins              = 30
	// FlushTime is how long the browser may hold a change to localStorage before it writes it.
	FlushTime = 3 * time.Minute
)

// Changes are what has happened to one origin's web storage. An item whose value is null was removed.
type Changes struct {
	Origin  string       `json:"origin"`
	Cleared bool         `json:"cleared,omitempty"`
	Items   []vault.Item `json:"items"`
}

// Replay makes them again, through a document of the origin.
func (c Changes) Replay(ctx context.Context, doc *page.Doc, area string) error {
	if c.Cleared {
		if err := doc.Do(ctx, "clearStorage", area, ""); err != nil {
			return err
		}
	}
	return storage.Write(ctx, doc, area, c.Items)
}

// Journal follows changes to web storage. Hearing of them costs a page nothing, where reading its storage would.
type Journal struct {
	mu    sync.Mutex
	areas map[string]*area
}

type area struct {
	cleared bool
	// items are by name, both as JSON.
	items   map[string]json.RawMessage
	bytes   int
	touched time.Time
}

type storageEvent struct {
	ID struct {
		Key     string `json:"storageKey"`
		IsLocal bool   `json:"isLocalStorage"`
	} `json:"storageId"`
	Name  json.RawMessage `json:"key"`
	Value json.RawMessage `json:"newValue"`
}

func (j *Journal) note(event storageEvent) {
	// A frame of another site has more in its key, and its storage cannot be got back to.
	origin := urlmatch.Origin(event.ID.Key)
	if origin == "" || origin+"/" != event.ID.Key {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.areas == nil {
		j.areas = map[string]*area{}
	}
	if j.areas[origin] == nil && len(j.areas) >= mostOrigins {
		delete(
			j.areas,
			slices.MinFunc(
				slices.Collect(maps.Keys(j.areas)),
				func(a, b string) int { return j.areas[a].touched.Compare(j.areas[b].touched) },
			),
		)
	}
	if j.areas[origin] == nil || event.Name == nil {
		j.areas[origin] = &area{cleared: event.Name == nil, items: map[string]json.RawMessage{}}
	}
	a := j.areas[origin]
	name := string(event.Name)
	a.touched = time.Now()
	if name == "" {
		return
	}
	if old, known := a.items[name]; known {
		a.bytes -= len(name) + len(old)
		delete(a.items, name)
	}
	if size := len(name) + len(event.Value); size <= largestItem && a.bytes+size <= largestArea {
		a.items[name], a.bytes = event.Value, a.bytes+size
	} else {
		// To clear it again would lose this item.
		a.cleared = false
	}
}

// Changes returns those of the origins that were touched within some time, or for 0 of all, and forgets the others.
func (j *Journal) Changes(within time.Duration) (all []Changes) {
	j.mu.Lock()
	defer j.mu.Unlock()
	maps.DeleteFunc(j.areas, func(_ string, a *area) bool { return within > 0 && time.Since(a.touched) > within })
	for origin, a := range j.areas {
		changes := Changes{Origin: origin, Cleared: a.cleared}
		for _, name := range slices.Sorted(maps.Keys(a.items)) {
			changes.Items = append(changes.Items, vault.Item{Name: json.RawMessage(name), Value: a.items[name]})
		}
		all = append(all, changes)
	}
	slices.SortFunc(all, func(a, b Changes) int { return cmp.Compare(a.Origin, b.Origin) })
	return all
}

// Watcher is a page.Watcher that keeps a tab's journal, and says when there may be something new to save.
type Watcher struct {
	// Local is the profile's, and Own the tab's sessionStorage.
	Local *Journal
	Own   Journal
	Stir  func()
}

// Prepare implements page.Watcher.
func (*Watcher) Prepare(_ *page.Tab, session *cdp.Session) {
	cdp.Post(session, domstorage.Enable, protocol.Empty{})
}

// Event implements page.Watcher.
func (w *Watcher) Event(_ *cdp.Session, event *cdp.Event) {
	switch method := string(event.Method); {
	case strings.HasPrefix(method, "DOMStorage."):
		if changed := cdp.Params[storageEvent](event); changed.ID.IsLocal {
			w.Local.note(changed)
		} else {
			w.Own.note(changed)
		}
		w.Stir()
	// The browser has no event for a change of cookies.
	case method == network.ResponseReceivedExtraInfo.Method || method == pagedomain.FrameNavigated.Method || method == pagedomain.NavigatedWithinDocument.Method:
		w.Stir()
	}
}
