package session

import (
	"fmt"
	"maps"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/session/restore"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/capture"
	"gateway/bridge/tab/consent"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/webmcp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// TabOpened implements browser.Observer. It prepares the new tab and gives the tab to the session of its opener. A tab
// without a known opener waits among the unclaimed tabs, because a session may be creating it. The first tab of a
// browser that is still starting becomes the spare tab; see tabTable.
func (m *Manager) TabOpened(connection *cdp.Session, info *target.Info) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tabs.background[info.OpenerID] != nil {
		// A background tab may not open popups.
		cdp.Post(connection, runtime.RunIfWaitingForDebugger, protocol.Empty{})
		postCloseTab(connection, info.TargetID)
		return
	}
	partition := m.partitionOwnerLocked(info.BrowserContextID).partition
	if m.tabs.anonymous[info.BrowserContextID] {
		partition = info.BrowserContextID
	}
	opener := m.tabs.owned[info.OpenerID]
	if opener == nil && m.tabs.pendingClaims == 0 {
		opener = m.tabs.likelyOpenerLocked(partition)
	} else if m.tabs.beingTaken[info.TargetID] {
		opener = nil
	}
	tab := m.attachTabLocked(connection, info, partition, opener)
	switch {
	case opener != nil:
		opener.session.addTabLocked(tab, opener, "")
	case m.supervisor.Running() == nil && m.tabs.spare == nil:
		m.tabs.spare = tab
	default:
		m.tabs.unclaimed = append(m.tabs.unclaimed, tab)
		m.assignUnclaimedLocked()
	}
}

// attachTabLocked connects the watchers to a paused tab and lets the tab run. opener may be nil.
func (m *Manager) attachTabLocked(
	connection *cdp.Session,
	info *target.Info,
	partition browser.Partition,
	opener *Tab,
) *Tab {
	// A popup must have its session's setup and certificates before its first request.
	var setup emulate.Setup
	var openerSession *Session
	if opener != nil {
		openerSession = opener.session
		setup = openerSession.setup
	}
	tab := &Tab{
		Capture:     capture.New(),
		PageTools:   &webmcp.Tools{},
		Recorder:    m.recorder.NewTabRecorder(),
		environment: emulate.New(setup, m.policy),
		storage:     restore.Watcher{Local: &m.saver.store.Local, OnChange: m.saver.autosave.NoteChange},
	}
	tab.certificates = certificateJudge{mu: m.mu, tab: tab, connection: connection, opener: openerSession}
	watchers := []page.Watcher{
		&tab.certificates,
		tab.Capture,
		tab.PageTools,
		tab.environment,
		&tab.origins,
		&tab.Screencast,
		&tab.Perf,
		tab.Recorder,
		socketAuditor{m.enforcer, tab},
	}
	if m.supervisor.IsAttached() {
		// An attached browser is not screened as a whole, so each tab screens its own requests.
		tab.environment.Screener = m.enforcer
	} else if partition == "" {
		watchers = append(watchers, &tab.storage)
	}
	via := m.supervisor.Attachment().Via
	tab.isRelayed = via == catalog.ViaExtension
	tab.Tab = page.Attach(connection, info, m.supervisor.Headless(), via, partition, watchers...)
	return tab
}

// postCloseTab asks the browser to close a tab, without waiting. connection is any protocol session of that browser.
func postCloseTab(connection *cdp.Session, id target.ID) {
	cdp.Post(connection.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: id})
}

// claimLocked calls request, which makes the browser report a tab and returns the tab's id. It returns that tab, which
// has no owner yet. The state lock is released while request runs.
func (m *Manager) claimLocked(request func() (target.ID, error)) (*Tab, error) {
	m.tabs.pendingClaims++
	m.mu.Unlock()
	id, err := request()
	m.mu.Lock()
	m.tabs.pendingClaims--
	defer m.assignUnclaimedLocked()
	if err != nil {
		return nil, err
	}
	tab := m.tabs.takeUnclaimedLocked(id)
	if tab == nil {
		return nil, problem.New(problem.NoTab, "the new tab closed at once").Try("try again")
	}
	return tab, nil
}

// assignUnclaimedLocked finds an owner for each unclaimed tab. It does nothing while a claim is pending, because any
// unclaimed tab could be the tab that the claim is waiting for.
func (m *Manager) assignUnclaimedLocked() {
	if m.tabs.pendingClaims > 0 {
		return
	}
	for _, tab := range m.tabs.unclaimed {
		if m.tabs.anonymous[tab.Partition] {
			// An anonymous profile has only background tabs, which may not open popups.
			postCloseTab(tab.Session, tab.Target)
		} else if opener := m.tabs.likelyOpenerLocked(tab.Partition); opener != nil {
			opener.session.addTabLocked(tab, opener, "")
		} else {
			// The person has opened the tab.
			m.partitionOwnerLocked(tab.Partition).addTabLocked(tab, nil, "")
			tab.LeaveToPerson()
		}
	}
	m.tabs.unclaimed = nil
}

// ExpectsTab implements browser.Observer.
func (m *Manager) ExpectsTab() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.tabs.expectsTabLocked()
}

// TabClosed implements browser.Observer. It removes the tab from its session.
func (m *Manager) TabClosed(id target.ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tabs.unclaimed = slices.DeleteFunc(m.tabs.unclaimed, func(tab *Tab) bool { return tab.Target == id })
	if m.tabs.spare != nil && m.tabs.spare.Target == id {
		m.tabs.spare = nil
	}
	maps.DeleteFunc(m.tabs.covers, func(_ browser.Partition, cover *Tab) bool { return cover.Target == id })
	if tab := m.tabs.background[id]; tab != nil {
		delete(m.tabs.background, id)
		tab.MarkClosed()
	}
	tab := m.tabs.owned[id]
	if tab == nil {
		return
	}
	delete(m.tabs.owned, id)
	tab.environment.Close()
	tab.session.removeTabLocked(tab)
	tab.MarkClosed()
	m.closeUnusedCoverLocked(tab.Partition)
	m.saver.autosave.NoteChange()
	// The closed tab has revoked its permissions in the whole browser. The other tabs may still need them.
	for _, other := range tab.session.tabs {
		other.environment.Set(tab.session.setup)
	}
}

// dropAllTabsLocked removes all tabs and partitions after the browser has exited.
func (m *Manager) dropAllTabsLocked() {
	for _, tab := range m.tabs.owned {
		tab.MarkClosed()
	}
	for _, tab := range m.tabs.background {
		tab.MarkClosed()
	}
	for _, s := range m.sessions {
		if s.partition != "" && s.Caller.Isolated {
			s.notices = append(s.notices, isolatedTabsLostNotice)
			_, _ = s.Downloads.Restart() // The next partition reports a folder that cannot be made.
		}
		s.tabs = nil
		s.active = nil
		s.partition = ""
	}
	clear(m.tabs.owned)
	clear(m.tabs.background)
	m.tabs.dropUnclaimedLocked()
}

// forgetOldBrowserLocked drops what the sessions still hold about a browser that the person has switched away from.
func (m *Manager) forgetOldBrowserLocked() {
	for _, s := range m.sessions {
		s.disconnected = nil
		s.notices = nil
	}
}

// addTabLocked makes a tab part of the session. opener may be nil. If id is "", the tab gets the session's next id.
func (s *Session) addTabLocked(tab, opener *Tab, id string) {
	m := s.manager
	if id == "" {
		id = fmt.Sprintf("tab_%d", s.tabIDs.Next())
	}
	tab.Assign(id, page.Owner{
		Numbers:           s.marks,
		Notify:            s.Notify,
		CheckURL:          s.checkURL,
		Unattended:        s.isUnattended,
		AcceptCertificate: tab.passWarning,
	})
	tab.session = s
	tab.opener = opener
	tab.Visits = m.visits.TabAdded(s, tab)
	tab.Reader = &view.Reader{Tab: tab.Tab, ResolveMark: tab.resolveMark, PageTools: tab.PageTools.List}
	tab.Reader.ReadPDF = s.pdfReader()
	tab.Actor = &act.Actor{
		Reader:       tab.Reader,
		DescribeTabs: s.describeTabs,
		Notify:       s.Notify,
		Paced:        s.hasHumanPace,
		UsesTouch:    func() bool { return emulate.HasTouch(s.Setup().Emulation) },
		Authorizer:   inputGuard{policy: m.policy, secrets: m.secrets, tab: tab},
		OnPointer:    tab.Screencast.AddPoint,
		ConfirmGrant: tab.confirmGrant,
		SavePrintout: tab.savePrintout,
	}
	tab.Actor.Observers.Leave = tab.Visits
	tab.Consent = consent.Observe(tab.Actor)
	tab.environment.Set(s.setup)
	tab.certificates.startIfNeededLocked(s)
	tab.setAgentWaitingLocked(s.agentCalls > 0)
	tab.Recorder.Start(s.Recording, tab)

	s.hasHadTab = true
	s.tabs = append(s.tabs, tab)
	m.tabs.owned[tab.Target] = tab
	m.touchLocked(s)
	if opener != nil {
		tab.Consent.SetAutomatic(opener.Consent.IsAutomatic())
		opener.NoteOpened(tab.Tab)
	}
	if tab.belongsToPerson || (opener != nil && opener.IsLeftToPerson()) {
		tab.LeaveToPerson()
		tab.setAgentWaitingLocked(false)
	}
}

// removeTabLocked takes a closed tab out of the session. If the tab was active, its opener becomes active, or else
// the newest tab does.
func (s *Session) removeTabLocked(tab *Tab) {
	s.tabs = slices.DeleteFunc(s.tabs, func(other *Tab) bool { return other == tab })
	for _, other := range s.tabs {
		if other.opener == tab {
			other.opener = nil
		}
	}
	if s.lastUsed == tab {
		s.lastUsed = nil
	}
	if len(s.tabs) == 0 {
		s.acceptedOrigins = nil
		if s.Caller.Isolated {
			s.hasHadTab = false
		}
		s.manager.visits.LastTabClosed(s.Caller)
	}
	if s.active != tab {
		return
	}
	s.active = tab.opener
	if s.active == nil && len(s.tabs) > 0 {
		s.active = s.tabs[len(s.tabs)-1]
	}
	if s.active != nil {
		s.notices = append(s.notices, fmt.Sprintf("with %s closed, the active tab is %s", tab.ID(), s.active.ID()))
	}
}
