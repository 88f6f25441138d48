package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
)

const mostFolders = 50

// RefreshLimits puts the person's latest settings in force.
func (m *Manager) RefreshLimits(ctx context.Context) error {
	changed, err := m.Policy.Refresh()
	if changed {
		m.rescreen(ctx)
	}
	return err
}

func (m *Manager) rescreen(ctx context.Context) {
	m.launching.Lock()
	defer m.launching.Unlock()
	if running := m.Running(); running != nil {
		// It fails only if the browser has gone, and the next one starts with them.
		_ = m.screen(context.WithoutCancel(ctx), running)
	}
}

func (m *Manager) screen(ctx context.Context, running browser.Browser) error {
	m.mu.Lock()
	for _, tabs := range []map[target.ID]*Tab{m.tabs, m.errands} {
		for _, tab := range tabs {
			tab.environment.RenewLimits()
		}
	}
	if m.spare != nil {
		m.spare.environment.RenewLimits()
	}
	for _, worker := range m.workers {
		emulate.LimitSockets(worker, m.Policy)
	}
	m.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, prepareLimit)
	defer cancel()
	if whole, screens := running.(browser.Screener); screens {
		return whole.Screen(ctx, m.Suspects(), m.Policy.Config().Domains.Listed())
	}
	return nil
}

// AllowFiles lets the session's pages load files under some folders.
func (s *Session) AllowFiles(folders ...string) {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	for _, folder := range folders {
		if !slices.Contains(s.folders, folder) {
			s.folders = append(slices.Clone(s.folders[max(0, len(s.folders)+1-mostFolders):]), folder)
		}
	}
}

// RequestPaused implements browser.Observer.
func (m *Manager) RequestPaused(paused fetch.EventRequestPaused) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	tab, _ := m.framing(paused.FrameID)
	var folders policy.Folders
	var refused error
	if tab != nil {
		folders.Roots = tab.session.folders
		if !strings.HasPrefix(paused.Request.URL, "data:") {
			refused = tab.session.InScope(paused.Request.URL)
		}
	}
	refused = cmp.Or(m.Policy.CheckRequest(folders, paused.Request.URL), refused)
	isPage := tab != nil && paused.ResourceType == "Document" && string(paused.FrameID) == string(tab.Target)
	m.refuse(tab, paused.FrameID, isPage, strings.ToLower(string(paused.ResourceType)), refused)
	return refused == nil
}

// refuse logs a refusal, if there is one, and tells whoever is working the tab. It runs with the manager locked.
func (m *Manager) refuse(tab *Tab, frame protocol.FrameID, vital bool, kind string, refused error) {
	if refused == nil {
		return
	}
	if tab == nil || tab.session == nil {
		m.Policy.Audit.Refused(policy.Caller{}, kind, refused)
		return
	}
	m.Policy.Audit.Refused(tab.session.Caller, kind, refused)
	tab.NoteRefused(frame, vital, refused)
	if url := tab.URL(); vital && tab.opener != nil && (url == "" || url == "about:blank") {
		// The popup was only for this.
		tab.opener.NoteRefused("", true, refused)
		cdp.Post(tab.Session.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: tab.Target})
	}
}

// socketLog is a page.Watcher that reports the WebSockets that the browser is going to refuse.
type socketLog struct {
	manager *Manager
	tab     *Tab
}

func (socketLog) Prepare(*page.Tab, *cdp.Session) {}

func (l socketLog) Event(_ *cdp.Session, event *cdp.Event) {
	if string(event.Method) == network.WebSocketCreated.Method {
		l.manager.mu.Lock()
		defer l.manager.mu.Unlock()
		l.manager.refuse(
			l.tab,
			"",
			false,
			"websocket",
			l.manager.Policy.CheckURL(cdp.Params[network.EventWebSocketCreated](event).URL),
		)
	}
}

// WorkerStarted implements browser.Observer.
func (m *Manager) WorkerStarted(session *cdp.Session, info *target.Info) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.workers[info.TargetID] = session
	start := func() {
		cdp.Post(session, network.Enable, network.EnableParams{})
		emulate.LimitSockets(session, m.Policy)
		if info.Type == "shared_worker" {
			// The browser does not hold this kind's sockets to any rule.
			cdp.Post(
				session,
				runtime.Evaluate,
				runtime.EvaluateParams{Expression: "delete WebSocket; delete WebSocketStream"},
			)
		}
		cdp.Post(session, runtime.RunIfWaitingForDebugger, protocol.Empty{})
	}
	session.Listen(func(event *cdp.Event) {
		(socketLog{manager: m}).Event(session, event)
		if string(event.Method) == inspector.TargetReloadedAfterCrash.Method {
			start()
		}
	})
	start()
}

// sceneOfDownload names the tab that a download has come from, if any. The confirmation is for the file and its origin,
// and outlasts the page: many a download starts in a popup that then closes.
func sceneOfDownload(from *Tab) policy.SceneReader {
	if from == nil {
		return nil
	}
	return func() (policy.Scene, error) { return policy.Scene{TabID: from.ID(), URL: from.URL()}, nil }
}

// person is a tab's action.Keeper.
type person struct {
	*Session
	tab *Tab
}

func (p person) Watches() bool { return p.manager.Policy.Watches() }

func (p person) Permit(deed policy.Deed) error {
	deed.TabID = p.tab.ID()
	return p.manager.Policy.Deed(p.Caller, deed)
}
