package session

import (
	"context"
	"sync/atomic"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/view"
)

// Background is a tab that no session sees, for reading pages. Nobody is there to answer its dialogs,
// so they are dismissed, and it can start neither downloads nor popups.
type Background struct {
	*Tab
	Close func()
	// IsGuest is set for a tab of a Guest.
	IsGuest bool
}

// Background opens one with the session's sign-ins and setup.
func (s *Session) Background(ctx context.Context) (*Background, error) {
	running, partition, err := s.place(ctx)
	if err != nil {
		return nil, err
	}
	return s.backgroundIn(ctx, running, partition, false)
}

func (s *Session) backgroundIn(
	ctx context.Context,
	running browser.Browser,
	in browser.Partition,
	isGuest bool,
) (*Background, error) {
	tab, end, err := s.openErrand(ctx, running, in)
	if err != nil {
		return nil, err
	}
	tab.DismissDialogs()
	tab.Reader = &view.Reader{Tab: tab.Tab}
	tab.Actor = &act.Actor{
		Reader:   tab.Reader,
		Describe: s.describe,
		Notify:   s.Notify,
		Paced:    func() bool { return false },
	}
	return &Background{Tab: tab, Close: end, IsGuest: isGuest}, nil
}

// Prepare gives the tab its session's present setup. accept, unless it is "", replaces the browser's header of that name.
func (b *Background) Prepare(ctx context.Context, accept string) (err error) {
	setup := b.session.Setup()
	if b.IsGuest {
		setup.Rules = withoutSignIns(setup.Rules)
	}
	if accept != "" {
		setup.Rules, err = setup.Rules.Accepting(accept)
		if err != nil {
			return err
		}
	}
	return b.environment.Set(setup)(ctx)
}

// ownNumbers are for what cannot outlast a crash.
type ownNumbers struct{ last atomic.Int64 }

func (n *ownNumbers) Next() int { return int(n.last.Add(1)) }
func (n *ownNumbers) Last() int { return int(n.last.Load()) }
