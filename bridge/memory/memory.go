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
	// maxTextBytes is how much of a page's text is stored.
	maxTextBytes   = 2 << 20
	maxTitleLength = 500
	// maxQueued is the length at which the write queue is drained without waiting for the host to be idle.
	maxQueued = 32
)

// Memory is the memory of one profile. It is safe for concurrent use, and opens its database on first use.
type Memory struct {
	Notes *Notes
	// Gate must be told of each tool call, so that background work can wait until the host is idle.
	Gate idle.Gate

	path   string
	policy *policy.Policy
	redact func(string) string
	model  model.Runner
	// toldNoModel holds the names of the sessions that have been told that no embedding model is installed.
	toldNoModel sync.Map
	closed      atomic.Bool

	// storeMu guards the next three fields.
	storeMu sync.Mutex
	store   *store.Store
	// openErr is the last error from opening the database, and openErrStamp is the store.FileStamp at that time.
	openErr      error
	openErrStamp string

	job idle.Job
	// drainMu is held while the queue is being drained, and embedMu while a batch is being embedded.
	drainMu, embedMu sync.Mutex

	// mu guards the next two fields.
	mu sync.Mutex
	// queue holds the writes that are waiting for the host to be idle.
	queue []func() error
	// backgroundErr is the last error from a write that no caller was waiting for.
	backgroundErr error
}

// New returns the memory of the profile in dir. redact removes secrets from a text.
func New(dir home.Dir, rules *policy.Policy, redact func(string) string) *Memory {
	m := &Memory{path: dir.Path("memory.db"), policy: rules, redact: redact, Notes: &Notes{home: dir, redact: redact}}
	m.model.Command = model.ServeCommand
	m.model.Folder = model.FolderOf(dir)
	m.model.Idle = func() time.Duration { return rules.Config().Memory.ModelIdle.Duration }
	return m
}

// withStore runs work with exclusive use of the database. If work finds the database damaged, withStore closes it.
func (m *Memory) withStore(work func(*store.Store) error) error {
	m.storeMu.Lock()
	defer m.storeMu.Unlock()
	if m.closed.Load() {
		return problem.New(problem.NoHost, "the host is ending").Try("try again")
	}
	if m.store == nil {
		// Checking a damaged file is slow, so it is not opened again until it changes.
		knownUnreadable := problem.Is(m.openErr, problem.Unreadable) && m.openErrStamp == store.FileStamp(m.path)
		if !knownUnreadable {
			m.store, m.openErr = store.Open(m.path)
			m.openErrStamp = store.FileStamp(m.path)
		}
		if m.openErr != nil {
			return m.openErr
		}
	}
	err := work(m.store)
	if problem.Is(err, problem.Unreadable) {
		// false marks the database as not healthy, so the next Open checks its integrity.
		m.store.Close(false)
		m.store = nil
	}
	return err
}

// Entry is a page or other text to store.
type Entry struct {
	URL, Kind, Title, Text string
	Tags                   []string
	// From is the URL that gives the entry its domain, if URL has none. A download without a URL has its page's.
	From string
	// At is the time of the visit. The zero value means now.
	At time.Time
	// Verbatim is true for text that a user has stored on purpose. Anything in it that only looks sensitive, such as a
	// card number or a key, is then kept. Known secrets are always redacted.
	Verbatim bool
}

// CheckStorable returns an error if the caller may not store content from url. If url is "", it checks only that the
// caller may store anything.
func (m *Memory) CheckStorable(caller policy.Caller, url string) error {
	if caller.Isolated {
		return problem.New(problem.Forbidden, "an isolated session stores nothing").
			Try("use a session that is not isolated")
	}
	return m.policy.CheckMemory(url)
}

// prepare redacts and truncates an entry, and splits its text into passages.
func (m *Memory) prepare(e Entry) store.PageText {
	// Redacting all of a huge page would be wasted. This margin past the cut keeps a value at the cut recognisable.
	const redactionMargin = 20_000
	if e.At.IsZero() {
		e.At = time.Now()
	}
	if e.From == "" {
		e.From = e.URL
	}
	tags := make([]string, len(e.Tags))
	for i, tag := range e.Tags {
		tags[i] = m.redact(tag)
	}
	text := m.redact(e.Text)
	title := m.redact(e.Title)
	if !e.Verbatim {
		text = sensitive.Text(text[:min(len(text), maxTextBytes+redactionMargin)])
		title = sensitive.Text(title)
	}
	text = strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "")
	page := store.Page{
		URL:    m.redact(e.URL),
		Kind:   e.Kind,
		Origin: urlmatch.Origin(e.From),
		Title:  textfmt.Truncate(strings.Join(strings.Fields(title), " "), maxTitleLength),
		Tags:   tags,
		At:     e.At.UnixMilli(),
	}
	return store.PageText{Page: page, Passages: splitPassages(text)}
}

// Add stores entries that have passed CheckStorable. When it returns, they are on disk and can be found by their words.
func (m *Memory) Add(entries ...Entry) error {
	m.drain()
	return m.add(entries...)
}

// add is like Add, but does not drain the queue first, so queued writes can call it.
func (m *Memory) add(entries ...Entry) error {
	texts := make([]store.PageText, len(entries))
	for i, entry := range entries {
		texts[i] = m.prepare(entry)
		// Have unused memory returned to the system after a large text. The work counts as four times the text's size.
		defer heap.NoteWork(4 * len(entry.Text))
	}
	defer m.ScheduleWork()
	return m.withStore(func(s *store.Store) error { return s.Put(texts...) })
}

// remove permanently deletes one page.
func (m *Memory) remove(section, url string) error {
	return m.withStore(func(s *store.Store) error {
		count, err := s.Delete(store.Filter{Sections: []string{section}, URLs: []string{m.redact(url)}})
		if err != nil || count == 0 {
			return err
		}
		return s.Purge()
	})
}

// enqueue schedules a write for when the host is next idle, the memory is next queried, or maxQueued writes are
// waiting.
func (m *Memory) enqueue(work func() error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue = append(m.queue, work)
	if len(m.queue) == maxQueued {
		go m.drain()
	}
	m.ScheduleWork()
}

// drain runs the queued writes in order. When it returns, every write queued before the call has finished.
func (m *Memory) drain() {
	m.drainMu.Lock()
	defer m.drainMu.Unlock()
	m.mu.Lock()
	queue := m.queue
	m.queue = nil
	m.mu.Unlock()
	for _, work := range queue {
		m.RecordError(panics.Catch("storing a page", work))
	}
}

// RecordError keeps the error of a background write for TakeErrorNotes, and logs it unless an earlier error is still
// waiting there. A nil error is ignored.
func (m *Memory) RecordError(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil && !m.closed.Load() {
		if m.backgroundErr == nil {
			slog.Warn("the memory cannot be written", "error", err)
		}
		m.backgroundErr = err
	}
}

// TakeErrorNotes returns a note for the caller if a background write has failed since the last call.
func (m *Memory) TakeErrorNotes() (notes []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.backgroundErr != nil {
		notes = []string{"some of what was read could not be stored: " + problem.From(m.backgroundErr).Message}
		m.backgroundErr = nil
	}
	return notes
}

// ScheduleWork schedules the background work for when the host is next idle.
func (m *Memory) ScheduleWork() { m.job.Schedule(&m.Gate, m.backgroundWork) }

// backgroundWork drains the queue, and then embeds one batch of passages. It reschedules itself while more are pending.
func (m *Memory) backgroundWork() {
	m.drain()
	// Embedding would create the database, in a profile that has never stored anything.
	if _, err := os.Stat(m.path); errors.Is(err, os.ErrNotExist) {
		return
	}
	isBusy := func() bool { return !m.Gate.Idle() }
	// An error is dropped here, because Recall reports any problem with the model.
	pending, err := m.embedBatch(context.Background(), isBusy)
	if err == nil && pending > 0 {
		m.ScheduleWork()
	}
}

// DropSession discards the record of which hints and site notes a session has been shown.
func (m *Memory) DropSession(caller policy.Caller) {
	m.toldNoModel.Delete(caller.Session)
	m.Notes.ResetShown(caller)
}

// Close finishes the queued writes, closes the database and stops the embedding model.
func (m *Memory) Close() {
	m.drain()
	m.storeMu.Lock()
	defer m.storeMu.Unlock()
	m.closed.Store(true)
	if m.store != nil {
		// true marks the database as healthy, so the next Open can skip the integrity check.
		m.store.Close(true)
	}
	m.model.Stop()
}
