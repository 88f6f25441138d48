package session

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/popup"
)

// ReleaseHeldInput lets go of the mouse buttons and keys that the session's agent has left down in its tabs. why
// completes the sentence "because …" in the notice for the agent.
func (s *Session) ReleaseHeldInput(why string) {
	for _, tab := range s.Tabs() {
		tab.Actor.ReleaseHeld(why)
	}
}

// ClosePickers closes the browser's lists and pickers that the person has left open in the session's tabs.
func (s *Session) ClosePickers(ctx context.Context) {
	var pages []*page.Tab
	for _, tab := range s.Tabs() {
		pages = append(pages, tab.Tab)
	}
	popup.CloseAll(ctx, pages)
}
