package page

import (
	"slices"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// navigationStartTimeout ends the wait for a requested navigation that never begins, as with a mailto: link.
	navigationStartTimeout = 300 * time.Millisecond
	// silentBodyTimeout ends the wait for a response body from which no data arrives. The browser does not say whether
	// the page is still reading the body.
	silentBodyTimeout = 600 * time.Millisecond
	// unreadBodyTimeout ends the wait for the browser to report the end of a fetch that has arrived whole.
	unreadBodyTimeout = 300 * time.Millisecond
	// downloadTimeout ends the wait for a download, which then continues in the background.
	downloadTimeout = time.Second
	// tabOpenTimeout ends the wait for a new tab that the page has asked for.
	tabOpenTimeout = time.Second
)

// Outstanding describes the consequences of an action's input that the browser has not finished.
type Outstanding struct {
	// Awaited describes the navigations, requests, downloads and new tabs that are worth waiting for.
	Awaited []string
	// Abandoned describes the silent response bodies and slow downloads that are no longer worth waiting for.
	Abandoned []string
	// Finished counts the followed requests (see Activity) that have ended since the latest input.
	Finished int
	// OwnResponses counts those of them that went to the page's own site, and OwnScripts the scripts among those.
	OwnResponses, OwnScripts int
	// UnendedFetchAt is zero unless a fetch has arrived whole, and the page may be about to get its body. It is then
	// the time halfway through that fetch. A later change to the page shows that the page has acted on the response,
	// whereas an earlier one came from the input.
	UnendedFetchAt time.Time
	// Exchanges describes the WebSocket messages that have followed from the latest input.
	Exchanges []Exchange
	// Arrived is true if any frame has come to a new page or route since the latest input.
	Arrived bool
	// Parsing is true while a new page has yet to run its scripts.
	Parsing bool
}

// Outstanding returns the consequences of the input that are still in progress.
func (a *Activity) Outstanding() Outstanding {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	out := Outstanding{
		Finished:     a.finished,
		OwnResponses: a.ownResponses,
		OwnScripts:   a.ownScripts,
		Parsing:      a.parsing,
		Arrived:      a.arrived,
	}
	out.Exchanges = a.tab.network.exchanges(func(s *socket) bool { return s.followed })
	out.addNavigations(a)
	out.addRequests(a)
	out.addDownloads(a)
	if time.Since(a.tabExpectedAt) < tabOpenTimeout && len(a.summary.Tabs) == 0 {
		out.Awaited = append(out.Awaited, "a new tab")
	}
	slices.Sort(out.Awaited)
	return out
}

func (out *Outstanding) addNavigations(a *Activity) {
	for id, f := range a.tab.frames {
		matters := a.followedFrames[id] || id == a.tab.mainFrameID()
		if f.pendingURL != "" && matters {
			out.Awaited = append(out.Awaited, "loading "+textfmt.Truncate(f.pendingURL, maxURLLength))
		} else if time.Since(f.navigationRequestedAt) < navigationStartTimeout {
			out.Awaited = append(out.Awaited, "a navigation")
		}
	}
}

func (out *Outstanding) addRequests(a *Activity) {
	for _, r := range a.tab.network.requests {
		// The request for a document is listed as its frame's navigation.
		if !r.followed || r.isDocument {
			continue
		}
		if r.isAbandoned() {
			out.Abandoned = append(out.Abandoned, "the body of "+r.String())
		} else {
			out.Awaited = append(out.Awaited, r.String())
		}
	}
	for _, r := range a.unendedFetches {
		if time.Since(r.lastDataAt) < unreadBodyTimeout {
			out.UnendedFetchAt = r.beganAt.Add(r.lastDataAt.Sub(r.beganAt) / 2)
		}
	}
}

func (out *Outstanding) addDownloads(a *Activity) {
	for _, file := range a.summary.Downloads {
		state := file.State()
		if state.State != catalog.Downloading {
			continue
		}
		if time.Since(time.UnixMilli(state.StartedAt)) < downloadTimeout {
			out.Awaited = append(out.Awaited, state.String())
		} else {
			out.Abandoned = append(out.Abandoned, state.String()+"; list_downloads can wait for it")
		}
	}
}
