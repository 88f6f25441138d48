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

// A journal is meant to keep sign-ins, which are small. Larger data is left to the browser.
const (
	maxItemBytes   = 32 << 10
	maxOriginBytes = 256 << 10
	maxOrigins     = 30
)

// Changes lists the changes to one origin's localStorage or sessionStorage.
type Changes struct {
	Origin string `json:"origin"`
	// Cleared is set if the storage was cleared before Items were written.
	Cleared bool `json:"cleared,omitempty"`
	// Items has the latest value of each changed item. A null value means that the item was removed.
	Items []vault.Item `json:"items"`
}

// Replay repeats the changes through a document of the origin. area is storage.Local or storage.Session.
func (c Changes) Replay(ctx context.Context, doc *page.Doc, area string) error {
	if c.Cleared {
		if err := doc.Do(ctx, "clearStorage", area, ""); err != nil {
			return err
		}
	}
	return storage.Write(ctx, doc, area, c.Items)
}

// Journal collects changes to web storage from the browser's events. Listening costs a page no time, whereas reading
// its storage would. The zero value is an empty journal, and it is safe for concurrent use.
type Journal struct {
	mu      sync.Mutex
	origins map[string]*originChanges
}

// originChanges is the journal's entry for one origin.
type originChanges struct {
	cleared bool
	// items maps names to values, both as JSON.
	items     map[string]json.RawMessage
	bytes     int
	changedAt time.Time
}

// storageEvent has the parameters of any DOMStorage event. Name is nil if the storage was cleared, and Value is nil
// if the item was removed.
type storageEvent struct {
	ID struct {
		Key     string `json:"storageKey"`
		IsLocal bool   `json:"isLocalStorage"`
	} `json:"storageId"`
	Name  json.RawMessage `json:"key"`
	Value json.RawMessage `json:"newValue"`
}

func (j *Journal) add(event storageEvent) {
	// The key of a cross-site frame also names the top-level site. Such storage cannot be restored, so it is skipped.
	origin := urlmatch.Origin(event.ID.Key)
	if origin == "" || origin+"/" != event.ID.Key {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.origins == nil {
		j.origins = map[string]*originChanges{}
	}
	isNew := j.origins[origin] == nil
	if isNew && len(j.origins) >= maxOrigins {
		j.dropOldestLocked()
	}
	cleared := event.Name == nil
	if isNew || cleared {
		j.origins[origin] = &originChanges{cleared: cleared, items: map[string]json.RawMessage{}}
	}
	changes := j.origins[origin]
	changes.changedAt = time.Now()
	if len(event.Name) > 0 {
		changes.set(string(event.Name), event.Value)
	}
}

// forget empties the journal.
func (j *Journal) forget() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.origins = nil
}

// dropOldestLocked forgets the origin that has gone longest without a change.
func (j *Journal) dropOldestLocked() {
	byAge := func(a, b string) int { return j.origins[a].changedAt.Compare(j.origins[b].changedAt) }
	oldest := slices.MinFunc(slices.Collect(maps.Keys(j.origins)), byAge)
	delete(j.origins, oldest)
}

// set records an item's new value. An item that exceeds the size limits is dropped from the journal.
func (c *originChanges) set(name string, value json.RawMessage) {
	if previous, ok := c.items[name]; ok {
		c.bytes -= len(name) + len(previous)
		delete(c.items, name)
	}
	size := len(name) + len(value)
	if size > maxItemBytes || c.bytes+size > maxOriginBytes {
		// Replaying an earlier clear would now delete an item that the journal cannot write back.
		c.cleared = false
		return
	}
	c.items[name] = value
	c.bytes += size
}

// Changes returns the changes of each origin, sorted by origin. Unless maxAge is 0, it first forgets the origins
// whose latest change is older than maxAge.
func (j *Journal) Changes(maxAge time.Duration) []Changes {
	j.mu.Lock()
	defer j.mu.Unlock()
	if maxAge > 0 {
		maps.DeleteFunc(j.origins, func(_ string, c *originChanges) bool { return time.Since(c.changedAt) > maxAge })
	}
	var all []Changes
	for origin, entry := range j.origins {
		changes := Changes{Origin: origin, Cleared: entry.cleared}
		for _, name := range slices.Sorted(maps.Keys(entry.items)) {
			changes.Items = append(changes.Items, vault.Item{Name: json.RawMessage(name), Value: entry.items[name]})
		}
		all = append(all, changes)
	}
	slices.SortFunc(all, func(a, b Changes) int { return cmp.Compare(a.Origin, b.Origin) })
	return all
}

// Watcher is a page.Watcher that adds one tab's storage events to the journals.
type Watcher struct {
	// Local is the journal of localStorage, which all tabs of the profile share.
	Local *Journal
	// Session is the journal of this tab's sessionStorage.
	Session Journal
	// OnChange is called when the tab's storage, cookies or URL may have changed. It must not wait.
	OnChange func()
}

// Prepare implements page.Watcher.
func (*Watcher) Prepare(_ *page.Tab, session *cdp.Session) {
	cdp.Post(session, domstorage.Enable, protocol.Empty{})
}

// Event implements page.Watcher.
func (w *Watcher) Event(_ *cdp.Session, event *cdp.Event) {
	method := string(event.Method)
	if strings.HasPrefix(method, "DOMStorage.") {
		change := cdp.Params[storageEvent](event)
		if change.ID.IsLocal {
			w.Local.add(change)
		} else {
			w.Session.add(change)
		}
		w.OnChange()
		return
	}
	switch method {
	// The browser has no event for a changed cookie, so every response counts as a possible change.
	case network.ResponseReceivedExtraInfo.Method,
		pagedomain.FrameNavigated.Method,
		pagedomain.NavigatedWithinDocument.Method:
		w.OnChange()
	}
}
