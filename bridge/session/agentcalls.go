package session

// Chrome detaches an extension's debugger from a tab for as long as the page has a frame of another extension, such as a
// password manager's menu. Gateway's extension can remove such frames, but the person may be using them. So it is told
// in which tabs an agent is waiting.

// agentWaitingCommand is the command that tells the extension so.
const agentWaitingCommand = "Gateway.setAgentWaiting"

// BeginAgentCall records that an agent's call is using a tab, which may be nil, and the tabs that the call opens or
// switches to. The caller must call end.
func (s *Session) BeginAgentCall(tab *Tab) (end func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agentCalls++
	if tab != nil {
		tab.setAgentWaiting(true)
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.agentCalls--
		if s.agentCalls > 0 {
			return
		}
		for _, tab := range s.tabs {
			tab.setAgentWaiting(false)
		}
	}
}

func (t *Tab) setAgentWaiting(isWaiting bool) {
	if t.isRelayed {
		t.Session.Start(agentWaitingCommand, map[string]bool{"waiting": isWaiting})
	}
}
