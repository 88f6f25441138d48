package networktools

import (
	"slices"

	"gateway/bridge/host/tools"
	"gateway/bridge/tab/capture"
	"gateway/libs/catalog"
)

// This file has what the list of console messages and the list of requests share.

const defaultListLimit = 50

// listWindow says which part of a log a call asks for.
type listWindow struct {
	// since is in Unix milliseconds.
	since int64
	limit int
	// site is the page whose site the list keeps to, or nil for all sites.
	site *capture.PageLoad
	// otherSites counts the entries that includes has left out only for their site.
	otherSites int
}

func newListWindow(call tools.Call, args catalog.Recent) (*listWindow, error) {
	since, err := parseSince(call, string(args.Since))
	window := &listWindow{since: since, limit: tools.OrDefault(args.Limit, defaultListLimit)}
	// A caller who gives a time wants all that has happened since, also before a redirect to another site.
	if !args.All && args.Since == "" {
		window.site = new(captureLog(call).CurrentPage())
	}
	return window, err
}

func (w *listWindow) includes(timestamp int64, page capture.PageLoad) bool {
	if timestamp < w.since {
		return false
	}
	if w.site != nil && !w.site.IsOfSameSite(page) {
		w.otherSites++
		return false
	}
	return true
}

// lastItems returns the last limit items, or all if limit is 0.
func lastItems[T any](items []T, limit int) []T {
	if limit == 0 {
		return items
	}
	return items[max(0, len(items)-limit):]
}

// foldRepeats keeps only the last of the items with the same key. Its count becomes the number of items that it stands
// for. A count of 0 stands for one item.
func foldRepeats[T any](items []T, keyOf func(T) string, countOf func(*T) *int) []T {
	var folded []T
	indexOf := map[string]int{}
	for _, item := range slices.Backward(items) {
		key := keyOf(item)
		index, isRepeat := indexOf[key]
		if !isRepeat {
			indexOf[key] = len(folded)
			folded = append(folded, item)
			continue
		}
		count := countOf(&folded[index])
		*count = max(1, *count) + max(1, *countOf(&item))
	}
	slices.Reverse(folded)
	return folded
}

// navigationMarks returns a mark for each entry of a list, given each entry's page. The first entry of each page gets
// that page's URL, unless the whole list is of the current page.
func navigationMarks(pages []capture.PageLoad, current capture.PageLoad) []catalog.PageMark {
	marks := make([]catalog.PageMark, len(pages))
	previous := current
	for i, page := range pages {
		if page.Number != previous.Number {
			marks[i] = catalog.PageMark{Page: page.URL, IsEarlier: page.Number != current.Number}
		}
		previous = page
	}
	return marks
}
