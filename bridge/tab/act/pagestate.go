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

// The person confirms an action on one particular state of a page. The functions here capture that state, so that the
// confirmation can be withdrawn if the page changes.

const (
	// frameFieldsTimeout is how long the frames that do not hold the target have to report their fields.
	frameFieldsTimeout = 3 * time.Second
	// maxShownValue is the length at which a field's value is cut off for the person.
	maxShownValue = 10_000
)

// formField is the page script's description of one field. See script/act/sending.ts.
type formField struct {
	Name string `json:"name"`
	// Shown is the value as the person may see it, and Exact the value by which a change is detected.
	Shown string `json:"shown"`
	Exact string `json:"exact"`
}

// PageState captures which page a tab shows, without the page's fields. The state is outdated once the tab has left
// that page.
func PageState(tab *page.Tab) policy.PageState {
	top := tab.Current()
	url := tab.URL()
	return policy.PageState{
		TabID: tab.ID(),
		URL:   url,
		// The document's memory address tells a reloaded page from the one before.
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

// FormState is PageState with the values of the page's fields. target is the element that is to get input, or zero for
// none. The state is also outdated once a field or the target has changed. The caller must hold the tab's queue.
func FormState(ctx context.Context, tab *page.Tab, target page.Ref) (policy.PageState, error) {
	state := PageState(tab)
	fields, _, err := readFields(ctx, tab, target)
	if err != nil {
		return state, err
	}
	for _, field := range fields {
		if field.Shown != "" {
			value := textfmt.Truncate(field.Shown, maxShownValue)
			state.Values = append(state.Values, catalog.FieldValue{Name: field.Name, Value: value})
		}
	}
	watch := &formWatch{tab: tab, target: target, fingerprint: fingerprint(fields)}
	pageOutdated := state.Outdated
	state.Fingerprint += watch.fingerprint
	state.Outdated = func(ctx context.Context) string {
		if why := pageOutdated(ctx); why != "" {
			return why
		}
		return watch.outdated(ctx)
	}
	return state, nil
}

// readFields reads the fields of the target's document, and then those of the tab's other documents in a fixed order.
// complete is false if one of those other documents did not answer.
func readFields(ctx context.Context, tab *page.Tab, target page.Ref) (fields []formField, complete bool, err error) {
	if target.Doc == nil {
		target.Doc, err = tab.Top(ctx)
		if err != nil {
			return nil, false, err
		}
	}
	fields, err = page.Call[[]formField](ctx, target.Doc, "sending", target.ID)
	if err != nil {
		return nil, false, err
	}
	others := slices.DeleteFunc(tab.Docs(), func(doc *page.Doc) bool { return doc == target.Doc })
	slices.SortFunc(others, func(a, b *page.Doc) int { return cmp.Compare(a.Frame, b.Frame) })
	ctx, cancel := context.WithTimeout(ctx, frameFieldsTimeout)
	defer cancel()
	complete = true
	for _, doc := range others {
		more, err := page.Call[[]formField](ctx, doc, "sending", 0)
		if err != nil {
			complete = false
		}
		// Frames with nothing filled in, such as advertisements, come and go, and must not change the fingerprint.
		isEmpty := func(field formField) bool { return field.Shown == "" }
		fields = append(fields, slices.DeleteFunc(more, isEmpty)...)
	}
	return fields, complete, nil
}

// fingerprint hashes the fields' values. It leaves out their names, which may hold a counter or an error message.
func fingerprint(fields []formField) string {
	hash := sha256.New()
	for _, field := range fields {
		_, _ = fmt.Fprintf(hash, "%q", field.Exact) // Writing to a hash cannot fail.
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// formWatch compares a page's fields with the values that they had when the person was asked.
type formWatch struct {
	tab         *page.Tab
	target      page.Ref
	fingerprint string
	// reading serializes the checks of several viewers, each of which would otherwise find the tab's queue taken.
	reading sync.Mutex
}

// outdated says what has changed, or returns "". It also returns "" for a page that cannot be read just now, which is
// safe because the fields are compared again before any input is sent.
func (w *formWatch) outdated(ctx context.Context) string {
	if w.target.Doc != nil && w.target.Doc.Gone() {
		return "its frame has left the page"
	}
	w.reading.Lock()
	defer w.reading.Unlock()
	release, idle := w.tab.TryEnqueue()
	if !idle {
		return ""
	}
	defer release()
	ctx, cancel := w.tab.WhileResponsive(ctx)
	defer cancel()
	fields, complete, err := readFields(ctx, w.tab, w.target)
	if _, refused := errors.AsType[*page.Refusal](err); refused {
		return "its control has gone"
	}
	if err == nil && complete && fingerprint(fields) != w.fingerprint {
		return "what it would send has changed"
	}
	return ""
}
