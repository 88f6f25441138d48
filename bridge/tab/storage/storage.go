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

// The two areas of web storage.
const (
	Local   = "local"
	Session = "session"
)

// Read returns one area's items, in the order of their names.
func Read(ctx context.Context, doc *page.Doc, area string) (items []vault.Item, err error) {
	text, err := page.Call[string](ctx, doc, "readStorage", area)
	if err == nil {
		err = json.Unmarshal([]byte(text), &items)
	}
	return items, err
}

// Write sets items, and leaves the others.
func Write(ctx context.Context, doc *page.Doc, area string, items []vault.Item) error {
	text, err := json.Marshal(items)
	if err != nil || len(items) == 0 {
		return err
	}
	return doc.Do(ctx, "writeStorage", area, string(text))
}

// Holder is a document, and whose storage it reaches.
type Holder struct {
	Doc           *page.Doc
	Origin, Under string
}

// Holders returns a document for each origin in a tab.
func Holders(tab *page.Tab) (holders []Holder) {
	top := urlmatch.Origin(tab.URL())
	for _, doc := range tab.Docs() {
		holder := Holder{Doc: doc, Origin: urlmatch.Origin(doc.URL())}
		for above := doc; above != nil; above = above.Parent() {
			if origin := urlmatch.Origin(
				above.URL(),
			); origin != "" &&
				Site(urlmatch.Host(origin)) != Site(urlmatch.Host(top)) {
				holder.Under = top
			}
		}
		// A frame of the top site inside another site's has a third storage, which cannot be got back to.
		nested := holder.Under != "" && Site(urlmatch.Host(holder.Origin)) == Site(urlmatch.Host(top))
		if holder.Origin != "" && top != "" && !nested && !slices.ContainsFunc(holders, holder.same) {
			holders = append(holders, holder)
		}
	}
	slices.SortFunc(
		holders,
		func(a, b Holder) int { return cmp.Or(cmp.Compare(a.Under, b.Under), cmp.Compare(a.Origin, b.Origin)) },
	)
	return holders
}

func (h Holder) same(other Holder) bool { return h.Origin == other.Origin && h.Under == other.Under }

// Holds reports whether the document reaches a saved origin's storage.
func (h Holder) Holds(saved vault.Origin) bool {
	return h.same(Holder{Origin: saved.Origin, Under: saved.Under})
}

// Take reads both areas. A sandboxed frame, or one that is denied storage, has nothing.
func (h Holder) Take(ctx context.Context) (saved vault.Origin, err error) {
	saved = vault.Origin{Origin: h.Origin, Under: h.Under}
	saved.Local, err = Read(ctx, h.Doc, Local)
	if err == nil {
		saved.Session, err = Read(ctx, h.Doc, Session)
	}
	if problem.Is(err, problem.NotSupported) {
		err = nil
	}
	return saved, err
}

// Put writes both areas.
func (h Holder) Put(ctx context.Context, saved vault.Origin) error {
	if err := Write(ctx, h.Doc, Local, saved.Local); err != nil {
		return err
	}
	return Write(ctx, h.Doc, Session, saved.Session)
}
