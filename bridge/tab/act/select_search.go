package act

import (
	"context"
	"strings"
	"time"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// This file finds an option by typing into a dropdown's search field. The results may come from a server, after a
// debounce.

const (
	// emptyListTimeout is how long a list that shows no option gets to answer a search. Its debounce shows no sign.
	emptyListTimeout = 4 * time.Second
	// remoteListTimeout limits the wait for a search while the page has a request under way, or says that it is busy.
	remoteListTimeout = 15 * time.Second
)

// searchByTyping types the label into the list's search field, if it has one, and waits for the option. A server may
// know nothing of a label's later words, as in "Paris, France". So if the label finds nothing, its first word is tried.
func (d *dropdown) searchByTyping(ctx context.Context) (optionSearch, error) {
	if err := d.typeQuery(ctx, d.label); err != nil || !d.typed {
		return optionSearch{}, err
	}
	search, err := d.awaitResults(ctx, emptyListTimeout)
	word := firstWord(d.label)
	if err != nil || search.found() || search.HasChoices || word == d.label || word == "" {
		return search, err
	}
	if err := d.typeQuery(ctx, word); err != nil {
		return search, err
	}
	return d.awaitResults(ctx, listTimeout)
}

// firstWord returns the text before a label's first space, comma or bracket.
func firstWord(label string) string {
	if end := strings.IndexAny(label, " ,("); end >= 0 {
		return label[:end]
	}
	return label
}

// typeQuery replaces the text of the list's search field. It sets typed if there is such a field.
func (d *dropdown) typeQuery(ctx context.Context, query string) error {
	return d.sendTo(ctx, d.box.Doc, func(ctx context.Context) error {
		hasField, err := page.Call[bool](ctx, d.box.Doc, "enterSearch", d.box.ID)
		if err != nil || !hasField {
			return err
		}
		d.typed = true
		defer d.settleBetweenInputs(ctx)
		d.noteKeyGuard(d.box.Doc)
		return d.pace.Type(ctx, d.tab.Session, query)
	})
}

// awaitResults repeats the search until the option shows, or the list has stopped changing and the page has stopped
// working. A list without any option is given timeoutIfEmpty.
func (d *dropdown) awaitResults(ctx context.Context, timeoutIfEmpty time.Duration) (optionSearch, error) {
	began := time.Now()
	activeAt := began
	var last optionSearch
	finishedBefore := d.activity.Outstanding().Finished
	for {
		search, err := d.search(ctx)
		if err != nil || search.found() {
			return search, err
		}
		if d.isWorking(ctx) || search.Sample != last.Sample {
			activeAt = time.Now()
		}
		last = search
		hasAnswered := d.activity.Outstanding().Finished > finishedBefore
		mayStillAsk := !search.HasChoices && !hasAnswered && time.Since(began) < timeoutIfEmpty
		isQuiet := time.Since(activeAt) > listTimeout && !mayStillAsk
		if isQuiet || time.Since(began) > remoteListTimeout {
			return search, nil
		}
		if err := page.Sleep(ctx, 2*retryDelay); err != nil {
			return search, err
		}
	}
}

// isWorking reports whether the page has a request under way, or shows a sign that it is busy.
func (d *dropdown) isWorking(ctx context.Context) bool {
	tab := liveTab{d.run}
	// A debounced request begins too late to count as following from the keys.
	tab.followRequests()
	// If the page cannot be read, the next search will meet the same problem.
	sample, _ := tab.pulse(ctx, true)
	return sample.Busy || len(tab.outstanding().Awaited) > 0
}

// restoreSearchField puts back the text that typeQuery has replaced.
func (d *dropdown) restoreSearchField(ctx context.Context) error {
	if !d.typed {
		return nil
	}
	d.typed = false
	defer d.settleBetweenInputs(ctx)
	return d.sendTo(ctx, d.box.Doc, func(ctx context.Context) error {
		oldText, err := page.Call[string](ctx, d.box.Doc, "leaveSearch")
		if err != nil {
			return err
		}
		if oldText == "" {
			return d.pressKey(ctx, "Backspace")
		}
		return input.Insert(ctx, d.tab.Session, oldText)
	})
}
