package memory

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gateway/bridge/internal/panics"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/memory/idle"
	"gateway/bridge/memory/store"
	"gateway/bridge/model"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/sensitive"
	"gateway/libs/heap"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// LargestText is the most of a page that is stored, in bytes.
	LargestText  = 2 << 20
	longestTitle = 500
	// Past this many waiting entries, they are stored without waiting for a lull.
	mostWaiting = 32
)

// Memory is safe for concurrent use. It opens its database when that is first needed.
type Memory struct {
	Notes *Notes
	Gate  idle.Gate

	path   string
	policy *policy.Policy
	clean  func(string) string
	model  model.Runner
	// hinted holds the sessions that have been told that there is no model.
	hinted sync.Map
	closed atomic.Bool

	using sync.Mutex
	store *store.Store
	// refusal is why the file could not be opened, when it had the stamp refusedAt.
	refusal   error
	refusedAt string

	chore idle.Chore
	// draining and embedding are each held by whoever does that work.
	draining, embedding sync.Mutex
	mu                  sync.Mutex
	waiting             []func() error
	// trouble is why work in the background last failed.
	trouble error
}

// New returns a profile's memory. clean takes secrets out of a text.
func New(dir home.Dir, limits *policy.Policy, clean func(string) string) *Memory {
	m := &Memory{path: dir.Path("memory.db"), policy: limits, clean: clean, Notes: &Notes{home: dir, clean: clean}}
	m.model.Command = model.ServeCommand
	m.model.Folder, m.model.Idle = model.FolderOf(
		dir,
	), func() time.Duration { return limits.Config().Memory.ModelIdle.Duration }
	return m
}

// use runs work on the database. One that turns out to be damaged is closed at once.
func (m *Memory) use(work func(*store.Store) error) error {
	m.using.Lock()
	defer m.using.Unlock()
	if m.closed.Load() {
		return problem.New(problem.NoHost, "the host is ending").Try("try again")
	}
	if m.store == nil {
		if !problem.Is(m.refusal, problem.Unreadable) || m.refusedAt != store.Stamp(m.path) {
			m.store, m.refusal = store.Open(m.path)
			m.refusedAt = store.Stamp(m.path)
		}
		if m.refusal != nil {
			return m.refusal
		}
	}
	err := work(m.store)
	if problem.Is(err, problem.Unreadable) {
		m.store.Close(false)
		m.store = nil
	}
	return err
}

// Entry is something to remember.
type Entry struct {
	URL, Kind, Title, Text string
	Tags                   []string
	// From is the address whose domain it belongs to, if URL has none.
	From string
	// At is now if it is zero.
	At time.Time
	// Verbatim is set for what someone has stored on purpose, whose card numbers and keys are then not redacted.
	Verbatim bool
}

// Admit returns why something from an address may not be stored, or nil.
func (m *Memory) Admit(who policy.Caller, url string) error {
	if who.Isolated {
		return problem.New(problem.Forbidden, "an isolated session stores nothing").
			Try("use a session that is not isolated")
	}
	return m.policy.CheckMemory(url)
}

func (m *Memory) text(e Entry) store.Text {
	if e.At.IsZero() {
		e.At = time.Now()
	}
	if e.From == "" {
		e.From = e.URL
	}
	tags := make([]string, len(e.Tags))
	for i, tag := range e.Tags {
		tags[i] = m.clean(tag)
	}
	text := m.clean(e.Text)
	title := m.clean(e.Title)
	if !e.Verbatim {
		// A page may be far longer than what is stored of it. The margin keeps a value at the cut whole.
		text, title = sensitive.Text(text[:min(len(text), LargestText+longestNotes)]), sensitive.Text(title)
	}
	return store.Text{
		Page: store.Page{
			URL: m.clean(e.URL), Kind: e.Kind, Origin: urlmatch.Origin(e.From), Tags: tags, At: e.At.UnixMilli(),
			Title: textfmt.Truncate(strings.Join(strings.Fields(title), " "), longestTitle),
		},
		Passages: passages(strings.ToValidUTF8(text[:min(len(text), LargestText)], "")),
	}
}

// Add stores entries that have been admitted. When it returns they are on the disk, and their words can be found.
func (m *Memory) Add(entries ...Entry) error {
	m.drain()
	return m.add(entries...)
}

func (m *Memory) add(entries ...Entry) error {
	texts := make([]store.Text, len(entries))
	for i, entry := range entries {
		texts[i] = m.text(entry)
		defer heap.NoteWork(4 * len(entry.Text))
	}
	defer m.Stir()
	return m.use(func(s *store.Store) error { return s.Put(texts...) })
}

// remove deletes one page for good.
func (m *Memory) remove(shelf, url string) error {
	return m.use(func(s *store.Store) error {
		if count, err := s.Delete(
			store.Filter{Shelves: []string{shelf}, URLs: []string{m.clean(url)}},
		); count == 0 ||
			err != nil {
			return err
		}
		return s.Purge()
	})
}

// enqueue has work done at the next lull, or before the memory is next asked.
func (m *Memory) enqueue(work func() error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waiting = append(m.waiting, work)
	if len(m.waiting) == mostWaiting {
		go m.drain()
	}
	m.Stir()
}

// drain does all that has been put off.
func (m *Memory) drain() {
	m.draining.Lock()
	defer m.draining.Unlock()
	m.mu.Lock()
	waiting := m.waiting
	m.waiting = nil
	m.mu.Unlock()
	for _, work := range waiting {
		m.Report(panics.Catch("storing a page", work))
	}
}

// Report keeps a failure for the next caller who asks the memory, and logs the first of a run.
func (m *Memory) Report(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil && !m.closed.Load() {
		if m.trouble == nil {
			slog.Warn("the memory cannot be written", "error", err)
		}
		m.trouble = err
	}
}

// TakeTrouble returns, once, why something could not be stored in the background.
func (m *Memory) TakeTrouble() (notes []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.trouble != nil {
		notes = []string{"some of what was read could not be stored: " + problem.From(m.trouble).Message}
		m.trouble = nil
	}
	return notes
}

// Stir has the background work done at the next lull: storing, and then embedding.
func (m *Memory) Stir() {
	m.chore.Do(&m.Gate, func() {
		m.drain()
		if _, err := os.Stat(m.path); errors.Is(err, os.ErrNotExist) {
			return
		}
		// Recall says what is wrong with the model.
		if left, err := m.embedSome(
			context.Background(),
			func() bool { return !m.Gate.Quiet() },
		); left > 0 &&
			err == nil {
			m.Stir()
		}
	})
}

// DropSession forgets what a session that is being freed has been told.
func (m *Memory) DropSession(who policy.Caller) {
	m.hinted.Delete(who.Session)
	m.Notes.Restart(who)
}

// Close stores what is waiting.
func (m *Memory) Close() {
	m.drain()
	m.using.Lock()
	defer m.using.Unlock()
	m.closed.Store(true)
	if m.store != nil {
		m.store.Close(true)
	}
	m.model.Stop()
}
