package session

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"weak"

	"gateway/bridge/chromium/download"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/secret"
	"gateway/bridge/session/supervisor"
	"gateway/libs/home"
)

// sessionMap holds the sessions that have not been released. The state lock guards it.
type sessionMap map[policy.Caller]*Session

// Manager owns the sessions and decides which session each tab belongs to. It is safe for concurrent use.
type Manager struct {
	managerParts

	home      home.Dir
	policy    *policy.Policy
	secrets   *secret.Store
	recorder  Recorder
	visits    VisitListener
	readPDF   PDFReader
	onRelease func(policy.Caller)

	counters *counters
	// isolatedMarks numbers the marks of all isolated sessions, so that none of their names is written to disk.
	isolatedMarks *counter
	// released holds the dormant sessions that were left to the garbage collector. The state lock guards it.
	released map[policy.Caller]weak.Pointer[Session]
}

// managerParts are the state and the collaborators that New shares between the Manager and the other parts.
type managerParts struct {
	mu       *sync.Mutex
	sessions sessionMap
	tabs     *tabTable
	// downloads is the download folder of all sessions that are not isolated.
	downloads  *download.Folder
	supervisor *supervisor.Supervisor
	enforcer   *Enforcer
	saver      *saver
}

func newManager(config Config, parts managerParts) *Manager {
	counters := loadCounters(config.Home)
	return &Manager{
		managerParts:  parts,
		home:          config.Home,
		policy:        config.Policy,
		secrets:       config.Secrets,
		recorder:      config.Recorder,
		visits:        config.Visits,
		readPDF:       config.ReadPDF,
		onRelease:     config.OnRelease,
		counters:      counters,
		isolatedMarks: counters.counter("(isolated)/marks", markBlockSize),
		released:      map[policy.Caller]weak.Pointer[Session]{},
	}
}

// Session returns the caller's session, and creates the session if there is none. A caller that has only used an
// isolated session gets that session without asking for isolation again, until the caller closes its last tab.
func (m *Manager) Session(caller policy.Caller) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	caller.Isolated = caller.Isolated || m.staysIsolatedLocked(caller.Session)
	return m.sessionLocked(caller)
}

// ExactSession is like Session, but never substitutes the isolated session of the same name.
func (m *Manager) ExactSession(caller policy.Caller) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessionLocked(caller)
}

// Sessions returns the sessions that have tabs or are waiting for their tabs to be restored, sorted by name.
func (m *Manager) Sessions() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	sessions := slices.Collect(maps.Values(m.sessions))
	sessions = slices.DeleteFunc(sessions, func(s *Session) bool { return len(s.tabs) == 0 && s.lossCause == "" })
	slices.SortFunc(sessions, func(a, b *Session) int {
		return strings.Compare(fmt.Sprint(a.Caller), fmt.Sprint(b.Caller))
	})
	return sessions
}

// sessionLocked finds or creates the caller's session, and marks the session as just used.
func (m *Manager) sessionLocked(caller policy.Caller) *Session {
	s := cmp.Or(m.sessions[caller], m.released[caller].Value())
	if s == nil {
		m.releaseDormantLocked()
		s = m.newSession(caller)
	}
	m.touchLocked(s)
	return s
}

func (m *Manager) newSession(caller policy.Caller) *Session {
	s := &Session{
		Name:      caller.Session,
		Caller:    caller,
		Outputs:   m.home,
		Downloads: m.downloads,
		Recording: m.recorder.NewRecording(),
		manager:   m,
		mu:        m.mu,
	}
	if !caller.Isolated {
		s.marks = m.counters.counter(s.Name+"/marks", markBlockSize)
		s.tabIDs = m.counters.counter(s.Name+"/tabs", tabBlockSize)
		return s
	}
	s.Outputs = home.Dir(m.home.Path(home.IsolatedFolder, rand.Text()))
	s.Downloads = download.NewFolder(s.Outputs)
	s.marks = m.isolatedMarks
	s.tabIDs = new(memoryCounter)
	if m.home.IsIsolated(s.Name) {
		s.notices = []string{stillIsolatedNotice}
	}
	return s
}

// touchLocked marks a session as just used. If the session had been released, the manager holds it again.
func (m *Manager) touchLocked(s *Session) {
	s.usedAt = time.Now()
	m.sessions[s.Caller] = s
	delete(m.released, s.Caller)
}

// Touch marks the session as just used, which keeps the session from being freed as dormant.
func (s *Session) Touch() { s.manager.ExactSession(s.Caller) }

// Borrow returns a spare session, in which a recipe or a task can run without disturbing s. The spare session has no
// tabs, is named after s, and has the setup of s. It is isolated if isolated is true or if s is isolated. It is not
// lent again until giveBack has been called.
func (s *Session) Borrow(isolated bool) (spare *Session, giveBack func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := s.manager.freeNameLocked(s.Name)
	spare = s.manager.sessionLocked(policy.Caller{Session: name, Isolated: isolated || s.Caller.Isolated})
	spare.borrowed = true
	spare.setup = s.setup
	spare.Recording.Clear()
	return spare, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		spare.borrowed = false
	}
}

// freeNameLocked returns the first of the names base.1, base.2 and so on that no session is using.
func (m *Manager) freeNameLocked(base string) string {
	inUse := func(s *Session) bool {
		return s != nil && (s.borrowed || len(s.tabs) > 0 || s.lossCause != "")
	}
	for number := 1; ; number++ {
		// The base is cut to leave room for the number: a session's name has at most 64 characters.
		name := fmt.Sprintf("%.50s.%d", base, number)
		ordinary := m.sessions[policy.Caller{Session: name}]
		isolated := m.sessions[policy.Caller{Session: name, Isolated: true}]
		if !inUse(ordinary) && !inUse(isolated) && !m.saver.store.HasTabs(name) {
			return name
		}
	}
}
