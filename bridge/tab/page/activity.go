package page

import (
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/download"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// A request that begins this soon after the input, or after a followed request, is taken to follow from it.
	followWindow = 250 * time.Millisecond
	// One that looks like polling is followed too if it begins at once: a refresh button runs the poll's own code.
	atOnce = 25 * time.Millisecond
	// A request that has come and gone this often in one action is a loop.
	loopAfter    = 3
	tabOpenLimit = time.Second
	// A download that takes longer is left to go on.
	downloadLimit = time.Second
	mostNews      = 5
)

// Activity is what has followed in a tab from one tool call. Its fields are guarded by the tab's lock,
// and the unexported methods are safe on a nil Activity, which is a tab that nobody is working.
type Activity struct {
	tab *Tab
	// sending is set while input is on its way.
	sending            bool
	sentAt, promptedAt time.Time
	// loading is set once there is a new page, and parsing until that has run its scripts.
	loading, parsing bool
	rounds           map[string]int
	frames           map[protocol.FrameID]bool
	answered         int
	tabExpectedAt    time.Time
	news             News
	pageFailure      string
	chooser          *Chooser
	drag             *input.DragData
}

// News is what an action's answer tells besides the view.
type News struct {
	// NewPages counts the documents that have replaced the tab's page.
	NewPages int
	// Moves counts the navigations of any frame, also those within a document.
	Moves int
	// LoadFailure is why the latest of them is the browser's error page.
	LoadFailure string
	// Refused is why the person's limits stopped a page, a popup or a download.
	Refused        error
	Tabs           []*Tab
	Downloads      []*download.File
	PageErrors     []string
	FailedRequests []string
	// RefusedWrites are those of them that were to change something on the page's own site.
	RefusedWrites []string
	// Chooser is set if a file chooser was opened and given no files.
	Chooser bool
}

// Chooser is a file chooser that the page has opened.
type Chooser struct {
	Frame protocol.FrameID
	Input protocol.BackendNodeID
}

// Follow begins to record what happens in the tab, until End.
func (t *Tab) Follow() *Activity {
	a := &Activity{tab: t, rounds: map[string]int{}, frames: map[protocol.FrameID]bool{}}
	t.update(func() { t.activity = a })
	a.interceptChoosers(true)
	return a
}

// End stops the recording.
func (a *Activity) End() {
	a.interceptChoosers(false)
	a.tab.update(func() {
		a.tab.activity = nil
		for _, r := range a.tab.network.requests {
			r.followed = false
		}
	})
}

// interceptChoosers leaves file choosers to the person between actions, where there is one.
func (a *Activity) interceptChoosers(on bool) {
	if a.tab.Headless {
		return
	}
	for _, doc := range a.tab.Docs() {
		cdp.Post(doc.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on})
	}
}

// Sending says that input is about to be sent.
func (a *Activity) Sending() {
	a.tab.update(func() {
		if a.sentAt.IsZero() {
			a.tab.calledAt = time.Now()
		}
		a.sending, a.loading, a.answered, a.tab.actedAt = true, false, 0, time.Now()
		clear(a.rounds)
	})
}

// Following is like Sending for what no caller has asked for, which does not count as the tab's last action.
func (a *Activity) Following() { a.tab.update(func() { a.sending = true }) }

// Sent says that the input has arrived.
func (a *Activity) Sent() {
	a.tab.update(func() { a.sending, a.sentAt, a.promptedAt = false, time.Now(), time.Now() })
}

// Prompt says that a request which begins about now still follows from the input.
func (a *Activity) Prompt() { a.tab.update(func() { a.promptedAt = time.Now() }) }

func (a *Activity) parsed() {
	if a != nil && a.parsing {
		a.parsing, a.promptedAt = false, time.Now()
	}
}

func (a *Activity) moved() {
	if a != nil {
		a.news.Moves++
	}
}

func (a *Activity) windowOpen() bool {
	return a != nil && (a.sending || a.parsing || time.Since(a.promptedAt) < followWindow)
}

func (a *Activity) prompted(r *request, polling bool) bool {
	if !a.windowOpen() || a.rounds[r.signature] >= loopAfter {
		return false
	}
	return !polling || r.document || a.sending || time.Since(a.sentAt) < atOnce
}

func (a *Activity) finished(r *request) {
	a.rounds[r.signature]++
	a.answered++
	a.promptedAt = time.Now()
}

func (a *Activity) follow(frame protocol.FrameID) {
	if a.windowOpen() || a != nil && a.frames[frame] {
		a.frames[frame], a.promptedAt = true, time.Now()
	}
}

func (a *Activity) newPage(unreachable bool) {
	a.news.NewPages++
	a.news.LoadFailure = ""
	a.loading = true
	a.parsing = true
	if unreachable && !IsBareStatus(a.pageFailure) {
		a.news.LoadFailure = a.pageFailure
	}
}

// IsBareStatus reports whether a load failure only means an error status with no body, for which the browser shows a page of its own.
func IsBareStatus(failure string) bool {
	return failure == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" || failure == "net::ERR_INVALID_AUTH_CREDENTIALS"
}

func (a *Activity) failed(what string) {
	if a != nil {
		a.news.FailedRequests = addNews(a.news.FailedRequests, what)
	}
}

func addNews(list []string, item string) []string {
	if len(list) >= mostNews || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Outstanding is what the browser is still doing for an action.
type Outstanding struct {
	// Awaited is worth waiting for; Abandoned are bodies that have fallen silent.
	Awaited, Abandoned []string
	// Answered counts the followed requests that have ended.
	Answered int
	// Parsing is set while a new page has yet to run its scripts.
	Parsing bool
}

// Outstanding lists the navigations, requests and new tabs that followed from the input and have not ended.
func (a *Activity) Outstanding() Outstanding {
	t := a.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	out := Outstanding{Answered: a.answered, Parsing: a.parsing}
	for id, f := range t.frames {
		if f.leaving != "" && (a.frames[id] || id == t.mainFrame()) {
			out.Awaited = append(out.Awaited, "loading "+textfmt.Truncate(f.leaving, 200))
		} else if time.Since(f.askedAt) < navigationStartLimit {
			out.Awaited = append(out.Awaited, "a navigation")
		}
	}
	for _, r := range t.network.requests {
		switch {
		case !r.followed || r.document:
		case !r.heardAt.IsZero() && !r.worthWaiting && time.Since(r.heardAt) > silentBodyLimit:
			out.Abandoned = append(out.Abandoned, "the body of "+r.String())
		default:
			out.Awaited = append(out.Awaited, r.String())
		}
	}
	for _, file := range a.news.Downloads {
		switch state := file.State(); {
		case state.State != catalog.Downloading:
		case time.Since(time.UnixMilli(state.StartedAt)) < downloadLimit:
			out.Awaited = append(out.Awaited, state.String())
		default:
			out.Abandoned = append(out.Abandoned, state.String()+"; list_downloads can wait for it")
		}
	}
	if time.Since(a.tabExpectedAt) < tabOpenLimit && len(a.news.Tabs) == 0 {
		out.Awaited = append(out.Awaited, "a new tab")
	}
	slices.Sort(out.Awaited)
	return out
}

// Loaded reports whether a frame has navigated because of the action.
func (a *Activity) Loaded(doc *Doc) bool {
	return locked(a.tab, func() bool { return a.frames[doc.Frame] })
}

// News returns what has happened so far.
func (a *Activity) News() News {
	return locked(a.tab, func() News {
		news := a.news
		news.Chooser = a.chooser != nil
		return news
	})
}

// TakeChooser returns the file chooser that has opened, or nil.
func (a *Activity) TakeChooser() (chooser *Chooser) {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	chooser, a.chooser = a.chooser, nil
	return chooser
}

// TakeDrag returns the data of the native drag that has begun, or nil.
func (a *Activity) TakeDrag() (drag *input.DragData) {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	drag, a.drag = a.drag, nil
	return drag
}

// NoteOpened records that the tab has opened another.
func (t *Tab) NoteOpened(opened *Tab) {
	t.update(func() {
		if t.activity != nil {
			t.activity.news.Tabs = append(t.activity.news.Tabs, opened)
		}
	})
}

// NoteRefused records that the person's limits have stopped a request. If that was vital, the action has failed.
func (t *Tab) NoteRefused(frame protocol.FrameID, vital bool, why error) {
	t.update(func() {
		if f := t.frames[frame]; f != nil && vital {
			f.rest()
		}
		if t.activity != nil && vital {
			t.activity.news.Refused = why
			t.activity.tabExpectedAt = time.Time{}
		} else {
			t.activity.failed(problem.From(why).Message)
		}
	})
}

// HasFrame reports whether a frame is this tab's.
func (t *Tab) HasFrame(id protocol.FrameID) bool {
	return locked(t, func() bool { return t.frames[id] != nil })
}

// NoteDownload records that a frame has begun a download rather than left its page.
func (t *Tab) NoteDownload(frame protocol.FrameID, file *download.File) {
	t.update(func() {
		if f := t.frames[frame]; f != nil {
			f.rest()
		}
		if t.activity != nil && len(t.activity.news.Downloads) < mostNews {
			t.activity.news.Downloads = append(t.activity.news.Downloads, file)
		}
	})
}
