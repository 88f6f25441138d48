package session

import (
	"slices"
	"sync"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/page"
)

// maxOrigins is how many earlier origins an originLog keeps when it adds another.
const maxOrigins = 100

// originLog is a page.Watcher that lists the latest origins of a tab's top-level pages.
type originLog struct {
	mu      sync.Mutex
	origins []string
}

func (*originLog) Prepare(*page.Tab, *cdp.Session) {}

func (l *originLog) Event(_ *cdp.Session, event *cdp.Event) {
	if string(event.Method) != pagedomain.FrameNavigated.Method {
		return
	}
	frame := cdp.Params[pagedomain.EventFrameNavigated](event).Frame
	if frame == nil || frame.ParentID != "" {
		return
	}
	origin := urlmatch.Origin(frame.URL)
	l.mu.Lock()
	defer l.mu.Unlock()
	if origin != "" && !slices.Contains(l.origins, origin) {
		l.origins = append(lastN(l.origins, maxOrigins), origin)
	}
}

// VisitedOrigins returns the origins that the session's open tabs have shown, sorted and without duplicates.
func (s *Session) VisitedOrigins() []string {
	var origins []string
	for _, tab := range s.Tabs() {
		tab.origins.mu.Lock()
		origins = append(origins, tab.origins.origins...)
		tab.origins.mu.Unlock()
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}
