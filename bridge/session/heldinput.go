package session

// ReleaseHeldInput lets go of the mouse buttons and keys that the session's agent has left down in its tabs. why
// completes the sentence "because …" in the notice for the agent.
func (s *Session) ReleaseHeldInput(why string) {
	for _, tab := range s.Tabs() {
		tab.Actor.ReleaseHeld(why)
	}
}
