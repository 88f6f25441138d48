package session

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/download"
	"gateway/bridge/internal/panics"
	"gateway/bridge/memory"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/secret"
	"gateway/bridge/session/restore"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

const (
	exitLimit = 10 * time.Second
	// A script that has kept its page busy for longer is taken for endless, and no longer keeps an idle host alive.
	longestSparedScript = time.Hour
)

// Manager owns the browser and the sessions.
type Manager struct {
	home     home.Dir
	counters *counters
	Policy   *policy.Policy
	Secrets  *secret.Store
	Memory   *memory.Memory
	// downloads are those of all sessions that are not isolated.
	downloads *download.Folder
	// isolatedMarks is shared, so that no isolated session's name is written down.
	isolatedMarks *counter
	keeper        keeper
	// OnRelease, if set, drops what others keep for a session that is being freed. It runs with the manager locked.
	OnRelease func(policy.Caller)
	// Relay is the way to the extension.
	Relay      browser.Relay
	attachment atomic.Pointer[catalog.Attachment]
	// scoped counts the sessions that have domains of their own.
	scoped atomic.Int32
	// launching is held while a browser starts or ends. mu is never held while waiting for the browser.
	launching sync.Mutex

	mu       sync.Mutex
	browser  browser.Browser
	launched bool
	closed   bool
	sessions map[policy.Caller]*Session
	// released are dormant sessions, which last only while something else holds them.
	released map[policy.Caller]weak.Pointer[Session]
	tabs     map[target.ID]*Tab
	// errands are the tabs that belong to no session.
	errands map[target.ID]*Tab
	// guests are the partitions of the jobs that run without sign-ins.
	guests map[browser.Partition]bool
	// workers are those that belong to no tab.
	workers map[target.ID]*cdp.Session
	// unclaimed are tabs whose owner is not yet known: the browser's first, and any that appear while one is being created.
	unclaimed []*Tab
	spare     *Tab
	creating  int
	// taking are those that a session is being given, whoever has opened them.
	taking map[target.ID]bool
}

// NewManager returns a manager that launches its browser when one is first needed.
func NewManager(dir home.Dir, limits *policy.Policy, secrets *secret.Store) *Manager {
	m := &Manager{
		home:      dir,
		counters:  loadCounters(dir),
		Policy:    limits,
		Secrets:   secrets,
		Memory:    memory.New(dir, limits, secrets.Scrubber.Text),
		downloads: download.In(dir),
		sessions:  map[policy.Caller]*Session{},
		tabs:      map[target.ID]*Tab{},
		errands:   map[target.ID]*Tab{},
		workers:   map[target.ID]*cdp.Session{},
		taking:    map[target.ID]bool{},
	}
	m.isolatedMarks = m.counters.counter("(isolated)/marks", markBlock)
	m.keeper.file.Home = dir
	m.keeper.records = map[string]restore.Session{}
	m.released = map[policy.Caller]weak.Pointer[Session]{}
	m.guests = map[browser.Partition]bool{}
	m.loadAttachment()
	return m
}

// Occupied reports whether ending now would lose a download or the work of a running script.
// With isolation set, an isolated session counts too.
func (m *Manager) Occupied(isolation bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, tab := range m.tabs {
		if running := tab.BusyFor(); running > 0 && running < longestSparedScript {
			return true
		}
	}
	for _, s := range m.sessions {
		if s.Downloads.Going() || isolation && s.Caller.Isolated && len(s.tabs) > 0 {
			return true
		}
	}
	return false
}

// Running returns the browser, or nil if there is none just now.
func (m *Manager) Running() browser.Browser {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.browser
}

// HasLaunched reports whether a browser has ever started.
func (m *Manager) HasLaunched() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.launched || m.Attachment().Via != ""
}

// Browser returns the browser, launching one if need be.
func (m *Manager) Browser(ctx context.Context) (browser.Browser, error) {
	m.launching.Lock()
	defer m.launching.Unlock()
	m.reap()
	m.mu.Lock()
	running, closed := m.browser, m.closed
	m.mu.Unlock()
	if closed {
		return nil, cdp.ErrClosed
	}
	if running != nil {
		return running, nil
	}
	// Other sessions are waiting for it too, so one caller giving up must not end the launch.
	running, err := m.launch(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	m.use(running)
	return running, nil
}

func (m *Manager) use(running browser.Browser) {
	m.mu.Lock()
	m.browser, m.launched = running, true
	m.mu.Unlock()
	go func() {
		defer panics.Log("clearing up after the browser")
		<-running.Done()
		m.launching.Lock()
		defer m.launching.Unlock()
		m.reap()
	}()
}

func (m *Manager) launch(ctx context.Context) (browser.Browser, error) {
	partial, err := m.downloads.Restart()
	if err != nil {
		return nil, err
	} else if to := m.Attachment(); to.Via != "" {
		return browser.Join(ctx, to, m.Relay, m)
	}
	running, err := browser.Launch(ctx, m.home, partial, m)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, prepareLimit)
	defer cancel()
	err = m.screen(ctx, running)
	if err == nil {
		err = m.restoreCookies(ctx, running)
	}
	if err != nil {
		running.Close()
		m.mu.Lock()
		defer m.mu.Unlock()
		m.unclaimed, m.spare = nil, nil
		return nil, err
	}
	return running, nil
}

// awaitExit reports whether a browser that was running has ended within a short while.
func (m *Manager) awaitExit(ctx context.Context) bool {
	running := m.Running()
	if m.foreign() {
		return false
	} else if running == nil {
		return m.HasLaunched()
	}
	select {
	case <-running.Done():
		return true
	case <-time.After(exitLimit):
	case <-ctx.Done():
	}
	return false
}

// reap clears up after a browser that has gone by itself.
func (m *Manager) reap() {
	gone := m.Running()
	if gone == nil {
		return
	}
	select {
	case <-gone.Done():
	default:
		return
	}
	gone.Close()
	_, _ = m.downloads.Restart() // The next launch reports a folder that cannot be made.
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, tab := range m.tabs {
		tab.MarkClosed()
	}
	if gone.Traits().Via == "" {
		m.noteLoss()
	} else {
		m.noteStrays()
	}
	for _, s := range m.sessions {
		if s.partition != "" && s.Caller.Isolated {
			s.notices = append(
				s.notices,
				"the browser had ended, and this isolated session's tabs and sign-ins with it",
			)
			_, _ = s.Downloads.Restart() // As above.
		}
		s.tabs = nil
		s.active = nil
		s.partition = ""
	}
	for _, tab := range m.errands {
		tab.MarkClosed()
	}
	clear(m.tabs)
	clear(m.errands)
	clear(m.workers)
	m.browser = nil
	m.unclaimed = nil
	m.spare = nil
}

// Close ends the browser. Ending on purpose also ends the sessions; otherwise the next host brings them back.
func (m *Manager) Close(onPurpose bool) {
	m.launching.Lock()
	defer m.launching.Unlock()
	m.eachVisit(func(visits *memory.Visits) { visits.Leave(context.Background()) })
	defer m.Memory.Close()
	if !onPurpose {
		m.checkpoint(true)
	}
	m.keeper.file.Close(onPurpose)
	if onPurpose {
		_ = os.Remove(m.home.Path(home.AttachmentFile)) // There may be none.
	}
	m.mu.Lock()
	running := m.browser
	m.browser, m.closed = nil, true
	m.mu.Unlock()
	if running != nil {
		running.Close()
	}
	_ = os.RemoveAll(m.home.Path(home.IsolatedFolder)) // The next host tries again.
}
