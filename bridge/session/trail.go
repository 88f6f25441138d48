package session

import (
	"context"
	"fmt"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
)

// RecordHand says whether what the person does in the session's tabs goes on its trail, and returns once the pages know.
func (s *Session) RecordHand(ctx context.Context, on bool) {
	if s.Trail.IncludesPerson.Load() == on {
		return
	}
	s.flush(ctx)
	s.Trail.IncludesPerson.Store(on)
	s.manager.Exactly(s.Caller) // This takes the session back if it has been released meanwhile.
	tabs, _ := s.state()
	for _, tab := range tabs {
		tab.hand.Follow(&s.Trail, tab.Tab)
	}
	s.flush(ctx)
}

// flush waits for what the session's pages have already sent.
func (s *Session) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	tabs, _ := s.state()
	for _, tab := range tabs {
		if tab.Dialog() == nil {
			_, _ = cdp.Call(
				ctx,
				tab.Session,
				pagedomain.GetFrameTree,
				protocol.Empty{},
			) // One that does not answer has nothing to send.
		}
	}
}

// Borrow returns a session that has no tabs and is named after this one, with its emulation and routes, until it is given back.
func (s *Session) Borrow(isolated bool) (_ *Session, giveBack func()) {
	m := s.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	inUse := func(who policy.Caller) bool {
		other := m.sessions[who]
		return other != nil && (other.borrowed || len(other.tabs) > 0 || other.lost != "") ||
			len(m.keeper.records[who.Session].Tabs) > 0
	}
	for number := 1; ; number++ {
		name := fmt.Sprintf("%.50s.%d", s.Name, number)
		if inUse(policy.Caller{Session: name}) || inUse(policy.Caller{Session: name, Isolated: true}) {
			continue
		}
		other := m.session(policy.Caller{Session: name, Isolated: isolated || s.Caller.Isolated})
		other.borrowed, other.setup = true, s.setup
		other.Trail.Clear()
		return other, func() {
			m.mu.Lock()
			defer m.mu.Unlock()
			other.borrowed = false
		}
	}
}

// TabIDs lists the session's tabs, and names the active one.
func (s *Session) TabIDs() (all []string, active string) {
	tabs, current := s.state()
	for _, tab := range tabs {
		all = append(all, tab.ID())
		if tab == current {
			active = tab.ID()
		}
	}
	return all, active
}

// ShutAll closes every tab, and drops what the session had to tell.
func (s *Session) ShutAll(ctx context.Context) {
	tabs, _ := s.state()
	for _, tab := range tabs {
		_ = s.Shut(ctx, tab) // A session with a tab left is not borrowed again.
	}
	s.TakeNotices()
	s.Trail.Clear()
}
