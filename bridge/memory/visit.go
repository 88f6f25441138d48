package memory

import (
	"context"
	"maps"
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

// How long a page is read for at once, in milliseconds: on arrival, at a lull, as it is left, and when the memory is asked.
const (
	arrivalSlice, lullSlice, leavingSlice, askedSlice = 2, 4, 20, 200

	leavingLimit = 400 * time.Millisecond
	askedLimit   = 3 * time.Second
)

// gleaning is script/extract/glean.ts's answer.
type gleaning struct {
	URL         string `json:"url"`
	Title       string `json:"title"`
	Text        string `json:"text"`
	Done        bool   `json:"done"`
	Rough       bool   `json:"rough"`
	HasPassword bool   `json:"hasPassword"`
}

// Visits stores the pages of one tab that tools have worked on. What the person browses alone is never read.
type Visits struct {
	Memory *Memory
	Tab    *page.Tab
	Who    policy.Caller

	chore   idle.Chore
	mu      sync.Mutex
	current *visit
}

// visit is a stay on one URL of one document.
type visit struct {
	top *page.Doc
	url string

	// Guarded by the lock of Visits.
	title string
	parts map[*page.Doc]*part
	// seenAt is when a tool last worked on it, and readAt when the last whole reading began.
	seenAt, readAt time.Time
	// watched is set while the page is to answer as it is left, queued while it waits to be stored, and stored once it is.
	watched, queued, stored bool
}

// part is the text of one document.
type part struct {
	order       int
	text        string
	hasPassword bool
}

// Seen says that a tool has just worked on the tab's page. It does not wait for the page.
func (v *Visits) Seen() {
	top := v.Tab.Current()
	url := Address(v.Tab.URL())
	v.mu.Lock()
	defer v.mu.Unlock()
	if top == nil || url == "" || v.Tab.HTTPStatus() >= 400 || !top.Storable() || v.Memory.Admit(v.Who, url) != nil {
		v.current = nil
		return
	}
	if v.current == nil || v.current.top != top || v.current.url != url {
		v.current = &visit{top: top, url: url, parts: map[*page.Doc]*part{top: {}}}
		// Most pages are read whole by this, before the caller can have left.
		go v.take(context.Background(), v.current, ask(v.Tab.Docs(), "begin", arrivalSlice))
	}
	now := v.current
	now.seenAt = time.Now()
	if !now.watched {
		now.watched = true
		go v.awaitParting(now, top.Aside("parting", true, leavingSlice))
	}
	v.chore.Do(&v.Memory.Gate, func() { v.read(context.Background(), "begin", lullSlice, v.Memory.Gate.Wait) })
}

func (v *Visits) awaitParting(of *visit, reply page.Reply) {
	defer panics.Log("reading a page for the memory")
	if got, err := page.Receive[*gleaning](context.Background(), reply); err == nil && got != nil {
		v.mu.Lock()
		defer v.mu.Unlock()
		of.watched = false
		if of.note(of.top, *got) {
			v.queue(of)
		}
	}
}

// Leave reads the page, briefly, before a tool leaves it.
func (v *Visits) Leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, leavingLimit)
	defer cancel()
	v.read(ctx, "last", leavingSlice, func() {})
}

// Finish reads all of the page now, for a caller who is about to ask the memory.
func (v *Visits) Finish(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, askedLimit)
	defer cancel()
	v.read(ctx, "begin", askedSlice, func() {})
}

// read takes the present page in slices, if a tool has worked on it since it was last read.
func (v *Visits) read(ctx context.Context, mode string, slice int, pause func()) {
	v.mu.Lock()
	of := v.current
	began := time.Now()
	due := func() bool {
		v.mu.Lock()
		defer v.mu.Unlock()
		return of != nil && of == v.current && of.seenAt.After(of.readAt) && !of.top.Gone() && v.Tab.Dialog() == nil
	}
	v.mu.Unlock()
	for docs := v.Tab.Docs(); len(docs) > 0; mode = "more" {
		if !due() {
			return
		}
		docs = v.take(ctx, of, ask(docs, mode, slice))
		if len(docs) > 0 {
			pause()
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if of != nil && of == v.current && began.After(of.readAt) {
		of.readAt = began
		if of.watched && began.After(of.seenAt) {
			of.watched = false
			of.top.Aside("parting", false, 0)
		}
	}
}

func ask(docs []*page.Doc, mode string, slice int) map[*page.Doc]page.Reply {
	asked := map[*page.Doc]page.Reply{}
	for _, doc := range docs {
		asked[doc] = doc.Aside("glean", mode, slice)
	}
	return asked
}

// take notes the answers, and returns the documents that have more.
func (v *Visits) take(ctx context.Context, of *visit, asked map[*page.Doc]page.Reply) (unfinished []*page.Doc) {
	defer panics.Log("reading a page for the memory")
	ctx, cancel := context.WithTimeout(ctx, askedLimit)
	defer cancel()
	answers := map[*page.Doc]gleaning{}
	for doc, reply := range asked {
		if got, err := page.Receive[gleaning](ctx, reply); err == nil {
			answers[doc] = got
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if top, answered := answers[of.top]; answered && Address(top.URL) != of.url {
		return nil
	}
	if !of.top.Gone() {
		maps.DeleteFunc(of.parts, func(doc *page.Doc, _ *part) bool { return doc.Gone() })
	}
	for doc, got := range answers {
		if !got.Done {
			unfinished = append(unfinished, doc)
		}
		if (got.Done || got.Text != "" || got.HasPassword) && of.note(doc, got) {
			v.queue(of)
		}
	}
	return unfinished
}

// note takes an answer, unless that is of another URL by now or may not be stored.
// Only a whole and exact text replaces a longer one.
func (v *visit) note(doc *page.Doc, got gleaning) bool {
	if doc == v.top && Address(got.URL) != v.url {
		return false
	}
	// What was read before the page became unstorable is kept. A frame's password field still counts for the page.
	if !v.top.Storable() && !got.HasPassword {
		return false
	} else if !doc.Storable() {
		got.Text = ""
	}
	if v.parts[doc] == nil {
		v.parts[doc] = &part{order: len(v.parts) + 1}
	}
	p := v.parts[doc]
	p.hasPassword = got.HasPassword
	if got.Done && !got.Rough || len(got.Text) > len(p.text) {
		p.text = got.Text
	}
	if doc == v.top {
		v.title = got.Title
	}
	return true
}

var blanks = regexp.MustCompile(`[ \t]*\n\s*`)

// queue has the visit stored as it stands by then. It runs with the lock held.
func (v *Visits) queue(of *visit) {
	if of.queued {
		return
	}
	of.queued = true
	v.Memory.enqueue(func() error {
		v.mu.Lock()
		entry := Entry{URL: of.url, Kind: catalog.PageKind, Title: of.title, At: of.seenAt}
		texts := []string{}
		private := false
		stored := of.stored
		for _, p := range slices.SortedFunc(maps.Values(of.parts), func(a, b *part) int { return a.order - b.order }) {
			texts = append(texts, p.text)
			private = private || p.hasPassword
		}
		of.queued, of.stored = false, !private
		v.mu.Unlock()
		entry.Text = strings.TrimSpace(blanks.ReplaceAllString(strings.Join(texts, "\n"), "\n"))
		switch {
		case private && stored:
			return v.Memory.remove(store.Read, of.url)
		case !private && entry.Text+entry.Title != "" && v.Memory.Admit(v.Who, of.url) == nil:
			return v.Memory.add(entry)
		}
		return nil
	})
}
