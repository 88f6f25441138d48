package session

// Two things are done for a tab only while an agent is waiting for it:
//
//   - In a browser with windows, the tab is kept drawn. A tab that is behind another would otherwise react late to the
//     mouse and to scrolling.
//   - The extension may remove other extensions' frames, such as a password manager's menu. Chrome detaches it from a
//     page that has such a frame, but at other times the person may be using that frame.

// agentWaitingCommand tells the extension whether an agent is waiting for a tab.
const agentWaitingCommand = "Gateway.setAgentWaiting"

// BeginAgentCall records that an agent's call is using a tab, which may be nil, and the tabs that the call opens or
// switches to. The caller must call end.
func (s *Session) BeginAgentCall(tab *Tab) (end func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agentCalls++
	if tab != nil {
		tab.setAgentWaitingLocked(true)
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.agentCalls--
		if s.agentCalls > 0 {
			return
		}
		for _, tab := range s.tabs {
			tab.setAgentWaitingLocked(false)
		}
	}
}

func (t *Tab) setAgentWaitingLocked(isWaiting bool) {
	if t.isRelayed {
		t.Session.Start(agentWaitingCommand, map[string]bool{"waiting": isWaiting})
	}
	switch {
	case isWaiting && t.stopDrawing == nil && !t.Headless:
		t.stopDrawing = t.Screencast.KeepDrawn()
	case !isWaiting && t.stopDrawing != nil:
		t.stopDrawing()
		t.stopDrawing = nil
	}
}
