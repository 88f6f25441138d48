package act

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// fieldsLimit is how long a document has to say what its fields hold.
	fieldsLimit  = 3 * time.Second
	longestValue = 10_000
)

// Field is what the page script reports of one field. See page/script/act/sending.ts.
type Field struct {
	Name  string `json:"name"`
	Shown string `json:"shown"`
	Exact string `json:"exact"`
}

// PageScene describes the page that a tab shows, without its fields. It is outdated once the tab has left that page.
func PageScene(tab *page.Tab) policy.Scene {
	top := tab.Current()
	url := tab.URL()
	return policy.Scene{
		TabID: tab.ID(),
		URL:   url,
		// The address of the document tells a reloaded page from the one before.
		Fingerprint: fmt.Sprintf("%p %s", top, url),
		Outdated: func(context.Context) string {
			switch {
			case tab.Closed() || tab.Crash() != nil:
				return "its tab has gone"
			case tab.Current() != top || tab.URL() != url:
				return "its tab has left the page"
			}
			return ""
		},
	}
}

// FormScene is PageScene with what the fields hold, for input to an element, or to none if target is zero.
// It is also outdated once a field or the element has changed. The caller must hold the tab's queue.
func FormScene(ctx context.Context, tab *page.Tab, target page.Ref) (policy.Scene, error) {
	scene := PageScene(tab)
	fields, _, err := readFields(ctx, tab, target)
	if err != nil {
		return scene, err
	}
	for _, field := range fields {
		if field.Shown != "" {
			scene.Values = append(
				scene.Values,
				catalog.FieldValue{Name: field.Name, Value: textfmt.Truncate(field.Shown, longestValue)},
			)
		}
	}
	watch := &formWatch{tab: tab, target: target, fingerprint: fingerprint(fields)}
	pageOutdated := scene.Outdated
	scene.Fingerprint += watch.fingerprint
	scene.Outdated = func(ctx context.Context) string {
		if why := pageOutdated(ctx); why != "" {
			return why
		}
		return watch.outdated(ctx)
	}
	return scene, nil
}

// readFields reads the target's document first. whole is false if another frame of the tab did not answer.
func readFields(ctx context.Context, tab *page.Tab, target page.Ref) (fields []Field, whole bool, err error) {
	if target.Doc == nil {
		target.Doc, err = tab.Top(ctx)
		if err != nil {
			return nil, false, err
		}
	}
	fields, err = page.Call[[]Field](ctx, target.Doc, "sending", target.ID)
	if err != nil {
		return nil, false, err
	}
	others := slices.DeleteFunc(tab.Docs(), func(doc *page.Doc) bool { return doc == target.Doc })
	slices.SortFunc(others, func(a, b *page.Doc) int { return cmp.Compare(a.Frame, b.Frame) })
	ctx, cancel := context.WithTimeout(ctx, fieldsLimit)
	defer cancel()
	whole = true
	for _, doc := range others {
		more, err := page.Call[[]Field](ctx, doc, "sending", 0)
		whole = whole && err == nil
		// Frames with nothing filled in, such as advertisements, come and go.
		fields = append(fields, slices.DeleteFunc(more, func(field Field) bool { return field.Shown == "" })...)
	}
	return fields, whole, nil
}

// fingerprint leaves out the fields' names, which may have a counter or an error message in them.
func fingerprint(fields []Field) string {
	hash := sha256.New()
	for _, field := range fields {
		_, _ = fmt.Fprintf(hash, "%q", field.Exact) // Writing to a hash cannot fail.
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// formWatch compares a page's fields with what they held when the person was asked.
type formWatch struct {
	tab         *page.Tab
	target      page.Ref
	fingerprint string
	// reading keeps two viewers from taking each other for a busy tab.
	reading sync.Mutex
}

// outdated says what has changed. It returns "" for a page that cannot be read just now:
// the fields are compared again before any input is sent.
func (w *formWatch) outdated(ctx context.Context) string {
	if w.target.Doc != nil && w.target.Doc.Gone() {
		return "its frame has left the page"
	}
	w.reading.Lock()
	defer w.reading.Unlock()
	release, free := w.tab.TryEnqueue()
	if !free {
		return ""
	}
	defer release()
	ctx, cancel := w.tab.Responsive(ctx)
	defer cancel()
	fields, whole, err := readFields(ctx, w.tab, w.target)
	if _, refused := errors.AsType[*page.Refusal](err); refused {
		return "its control has gone"
	}
	if err == nil && whole && fingerprint(fields) != w.fingerprint {
		return "what it would send has changed"
	}
	return ""
}
