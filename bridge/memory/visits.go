package memory

import (
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/bridge/internal/panics"
	"gateway/bridge/memory/idle"
	"gateway/bridge/memory/store"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// This file stores the text of the pages that tools work on in a tab.

// The page script extracts text in time slices, so that it never blocks the page for long. These are the lengths of a
// slice in milliseconds.
const (
	arrivalSlice = 2   // A tool has just reached the page.
	idleSlice    = 4   // The host is idle.
	leaveSlice   = 20  // The page is about to be left.
	finishSlice  = 200 // A caller is about to query the memory.
)

const (
	leaveTimeout = 400 * time.Millisecond
	readTimeout  = 3 * time.Second
)

// The modes of the page script's "glean" function.
const (
	// modeBegin starts a new extraction, and modeMore continues it.
	modeBegin = "begin"
	modeMore  = "more"
	// modeLast is the last chance: if the slice runs out, the script returns a rough text.
	modeLast = "last"
)

// textReply is the page script's reply after a time slice (see extract/glean.ts).
type textReply struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"text"`
	// Done is false if the extraction needs more slices. Rough is true if Text is only an approximation.
	Done        bool `json:"done"`
	Rough       bool `json:"rough"`
	HasPassword bool `json:"hasPassword"`
}

// Visits stores the pages of one tab that tools have worked on. It never reads a page that only the person has used,
// and it does not store a page with a password field.
type Visits struct {
	Memory *Memory
	Tab    *page.Tab
	Caller policy.Caller

	job idle.Job
	// mu guards current, and the mutable fields of every visit.
	mu      sync.Mutex
	current *visit
}

// visit is the time that one document spends at one URL. A single-page app has several visits in one document.
type visit struct {
	top *page.Doc
	url string

	title string
	// parts holds the text of the top document and of each frame.
	parts map[*page.Doc]*part
	// seenAt is when a tool last worked on the page, and readAt is when the last complete read began.
	seenAt, readAt time.Time
	// watched is true while the page script is set to send the text when the page unloads.
	watched bool
	// queued is true while a write of the visit is in the memory's queue. stored is true if the last write found no
	// password field, so the database may hold the visit's text.
	queued, stored bool
}

// part is the text of one document of a visit. order sorts the parts, with the top document first.
type part struct {
	order       int
	text        string
	hasPassword bool
}

// Seen records that a tool has just worked on the tab's page, and schedules the page to be read. It does not block.
func (v *Visits) Seen() {
	top := v.Tab.Current()
	url := StorageURL(v.Tab.URL())
	v.mu.Lock()
	defer v.mu.Unlock()
	isWebPage := top != nil && url != "" && v.Tab.HTTPStatus() < http.StatusBadRequest
	if !isWebPage || !top.Storable() || v.Memory.CheckStorable(v.Caller, url) != nil {
		v.current = nil
		return
	}
	if v.current == nil || v.current.top != top || v.current.url != url {
		v.current = &visit{top: top, url: url, parts: map[*page.Doc]*part{top: {}}}
		// This first slice reads most pages whole, before the caller can navigate away.
		replies := requestText(v.Tab.Docs(), modeBegin, arrivalSlice)
		go v.receiveText(context.Background(), v.current, replies)
	}
	current := v.current
	current.seenAt = time.Now()
	if !current.watched {
		current.watched = true
		// "parting" with true has the page script reply with the page's text when the page navigates away.
		reply := top.StartUnqueued("parting", true, leaveSlice)
		go v.awaitUnload(current, reply)
	}
	gate := &v.Memory.Gate
	v.job.Schedule(gate, func() { v.read(context.Background(), modeBegin, idleSlice, gate.Wait) })
}

// awaitUnload receives the text that the page script sends when the page unloads. The reply is nil if the watch has
// been cancelled.
func (v *Visits) awaitUnload(target *visit, reply page.Reply) {
	defer panics.Log("reading a page for the memory")
	text, err := page.Receive[*textReply](context.Background(), reply)
	if err != nil || text == nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	target.watched = false
	if target.update(target.top, *text) {
		v.enqueueWrite(target)
	}
}

// Leave reads the page before a tool navigates away from it. It blocks for at most leaveTimeout.
func (v *Visits) Leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, leaveTimeout)
	defer cancel()
	v.read(ctx, modeLast, leaveSlice, func() {})
}

// Finish reads the whole page now, for a caller that is about to query the memory. It blocks for at most readTimeout.
func (v *Visits) Finish(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	v.read(ctx, modeBegin, finishSlice, func() {})
}

// read extracts the current page's text slice by slice, if a tool has worked on the page since the last read. It calls
// pause between slices.
func (v *Visits) read(ctx context.Context, mode string, slice int, pause func()) {
	v.mu.Lock()
	target := v.current
	began := time.Now()
	v.mu.Unlock()

	docs := v.Tab.Docs()
	for len(docs) > 0 {
		if !v.needsRead(target) {
			return
		}
		docs = v.receiveText(ctx, target, requestText(docs, mode, slice))
		if len(docs) > 0 {
			pause()
		}
		mode = modeMore
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	if target == nil || target != v.current || !began.After(target.readAt) {
		return
	}
	target.readAt = began
	// No tool has touched the page since this read began, so later changes are the person's and must not be stored.
	if target.watched && began.After(target.seenAt) {
		target.watched = false
		// "parting" with false cancels the watch that Seen has set.
		target.top.StartUnqueued("parting", false, 0)
	}
}

// needsRead reports whether target is the current visit, may have changed since its last read, and can be read now.
func (v *Visits) needsRead(target *visit) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if target == nil || target != v.current {
		return false
	}
	return target.seenAt.After(target.readAt) && !target.top.Gone() && v.Tab.Dialog() == nil
}

// requestText asks each document for one slice of text extraction, without waiting for the replies.
func requestText(docs []*page.Doc, mode string, slice int) map[*page.Doc]page.Reply {
	replies := map[*page.Doc]page.Reply{}
	for _, doc := range docs {
		replies[doc] = doc.StartUnqueued("glean", mode, slice)
	}
	return replies
}

// receiveText waits for the replies to requestText and updates the visit. It returns the documents that need more
// slices.
func (v *Visits) receiveText(
	ctx context.Context,
	target *visit,
	replies map[*page.Doc]page.Reply,
) (unfinished []*page.Doc) {
	defer panics.Log("reading a page for the memory")
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	texts := map[*page.Doc]textReply{}
	for doc, reply := range replies {
		if text, err := page.Receive[textReply](ctx, reply); err == nil {
			texts[doc] = text
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if top, ok := texts[target.top]; ok && StorageURL(top.URL) != target.url {
		// The page has moved to another URL, so these texts belong to another visit.
		return nil
	}
	// Drop the frames that the page has removed. Once the page itself has gone, so have all its frames, and they stay.
	if !target.top.Gone() {
		maps.DeleteFunc(target.parts, func(doc *page.Doc, _ *part) bool { return doc.Gone() })
	}
	for doc, text := range texts {
		if !text.Done {
			unfinished = append(unfinished, doc)
		}
		hasContent := text.Done || text.Text != "" || text.HasPassword
		if hasContent && target.update(doc, text) {
			v.enqueueWrite(target)
		}
	}
	return unfinished
}

// update records a document's text, and reports whether it did. It ignores text from another URL, and text that may
// not be stored. The caller must hold the lock of Visits.
func (v *visit) update(doc *page.Doc, reply textReply) bool {
	if doc == v.top && StorageURL(reply.URL) != v.url {
		return false
	}
	// Text read before the page became unstorable is kept. A password field still counts, in any frame.
	if !v.top.Storable() && !reply.HasPassword {
		return false
	}
	if !doc.Storable() {
		reply.Text = ""
	}
	if v.parts[doc] == nil {
		v.parts[doc] = &part{order: len(v.parts) + 1}
	}
	p := v.parts[doc]
	p.hasPassword = reply.HasPassword
	// A partial or rough text never replaces a longer one.
	isExact := reply.Done && !reply.Rough
	if isExact || len(reply.Text) > len(p.text) {
		p.text = reply.Text
	}
	if doc == v.top {
		v.title = reply.Title
	}
	return true
}

// spacedLineBreak matches a line break with the white space around it.
var spacedLineBreak = regexp.MustCompile(`[ \t]*\n\s*`)

// enqueueWrite queues a write of the visit, unless one is queued already. The caller must hold v.mu.
func (v *Visits) enqueueWrite(target *visit) {
	if !target.queued {
		target.queued = true
		v.Memory.enqueue(func() error { return v.write(target) })
	}
}

// write stores the latest text of a visit. If a password field has appeared, it deletes what the visit stored before.
func (v *Visits) write(target *visit) error {
	v.mu.Lock()
	entry := Entry{URL: target.url, Kind: catalog.PageKind, Title: target.title, At: target.seenAt}
	var texts []string
	hasPassword := false
	for _, p := range slices.SortedFunc(maps.Values(target.parts), func(a, b *part) int { return a.order - b.order }) {
		texts = append(texts, p.text)
		hasPassword = hasPassword || p.hasPassword
	}
	wasStored := target.stored
	target.queued = false
	target.stored = !hasPassword
	v.mu.Unlock()

	entry.Text = strings.TrimSpace(spacedLineBreak.ReplaceAllString(strings.Join(texts, "\n"), "\n"))
	isEmpty := entry.Text == "" && entry.Title == ""
	switch {
	case hasPassword && wasStored:
		return v.Memory.remove(store.HistorySection, target.url)
	case hasPassword || isEmpty:
		return nil
	}
	// The policy may have changed while the write was queued.
	if mayStore := v.Memory.CheckStorable(v.Caller, target.url) == nil; !mayStore {
		return nil
	}
	return v.Memory.add(entry)
}
