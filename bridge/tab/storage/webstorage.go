package storage

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/vault"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// The two areas of web storage: localStorage and sessionStorage.
const (
	Local   = "local"
	Session = "session"
)

// Read returns the items in one of a document's storage areas, sorted by name.
func Read(ctx context.Context, doc *page.Doc, area string) ([]vault.Item, error) {
	text, err := page.Call[string](ctx, doc, "readStorage", area)
	if err != nil {
		return nil, err
	}
	var items []vault.Item
	err = json.Unmarshal([]byte(text), &items)
	return items, err
}

// Write sets items in one of a document's storage areas. The area's other items stay.
func Write(ctx context.Context, doc *page.Doc, area string, items []vault.Item) error {
	if len(items) == 0 {
		return nil
	}
	text, err := json.Marshal(items)
	if err != nil {
		return err
	}
	return doc.Do(ctx, "writeStorage", area, string(text))
}

// Store is the web storage of one origin, and a document through which it can be reached. The browser partitions
// storage: an origin in a frame of another site has a different store than the same origin in its own tab.
type Store struct {
	Doc    *page.Doc
	Origin string
	// Under is the origin of the tab's page if the store is partitioned under it, and "" otherwise.
	Under string
}

// Stores returns the distinct stores that the tab's documents can reach, with the unpartitioned stores first.
func Stores(tab *page.Tab) []Store {
	top := urlmatch.Origin(tab.URL())
	if top == "" {
		return nil
	}
	var stores []Store
	for _, doc := range tab.Docs() {
		store := Store{Doc: doc, Origin: urlmatch.Origin(doc.URL())}
		if store.Origin == "" {
			continue
		}
		if isInCrossSiteFrame(doc, top) {
			// A frame of the top site inside another site's frame has yet another store, which could not be restored.
			if sameSite(store.Origin, top) {
				continue
			}
			store.Under = top
		}
		if !slices.ContainsFunc(stores, store.isSame) {
			stores = append(stores, store)
		}
	}
	slices.SortFunc(stores, func(a, b Store) int {
		return cmp.Or(cmp.Compare(a.Under, b.Under), cmp.Compare(a.Origin, b.Origin))
	})
	return stores
}

// isInCrossSiteFrame reports whether a document or any of its ancestors belongs to another site than the top origin.
func isInCrossSiteFrame(doc *page.Doc, top string) bool {
	for ; doc != nil; doc = doc.Parent() {
		origin := urlmatch.Origin(doc.URL())
		if origin != "" && !sameSite(origin, top) {
			return true
		}
	}
	return false
}

func sameSite(a, b string) bool { return Site(urlmatch.Host(a)) == Site(urlmatch.Host(b)) }

func (s Store) isSame(other Store) bool { return s.Origin == other.Origin && s.Under == other.Under }

// Matches reports whether saved storage belongs in this store.
func (s Store) Matches(saved vault.Origin) bool {
	return s.isSame(Store{Origin: saved.Origin, Under: saved.Under})
}

// Export reads both areas of the store. A document without access to storage, such as a sandboxed frame, has no items.
func (s Store) Export(ctx context.Context) (saved vault.Origin, err error) {
	saved = vault.Origin{Origin: s.Origin, Under: s.Under}
	saved.Local, err = Read(ctx, s.Doc, Local)
	if err == nil {
		saved.Session, err = Read(ctx, s.Doc, Session)
	}
	if problem.Is(err, problem.NotSupported) {
		return saved, nil
	}
	return saved, err
}

// Import writes saved items into both areas of the store.
func (s Store) Import(ctx context.Context, saved vault.Origin) error {
	if err := Write(ctx, s.Doc, Local, saved.Local); err != nil {
		return err
	}
	return Write(ctx, s.Doc, Session, saved.Session)
}
