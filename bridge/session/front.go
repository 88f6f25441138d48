package session

import (
	"context"
	"sync"
	"time"
)

// raiseDelay is how long WhileDrawn waits for its work before it brings the tab to the front.
const raiseDelay = 500 * time.Millisecond

// WhileDrawn runs work that needs the browser to draw a tab, such as a screenshot. The browser may never draw a tab
// that is behind another, unless the tab has a screencast. Without a desktop, the tab is instead kept in front if the
// work takes long.
func (s *Session) WhileDrawn(ctx context.Context, tab *Tab, work func() error) error {
	running, err := s.manager.supervisor.Browser(ctx)
	if err != nil {
		return err
	}
	if !running.Traits().Headless {
		defer tab.Screencast.KeepDrawn()()
		return work()
	}
	done := make(chan struct{})
	var raiser sync.WaitGroup
	raised := false
	raiser.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(raiseDelay):
				// This repeats, because another call may bring its own tab to the front meanwhile.
				if running.ShowTab(ctx, tab.Target) == nil {
					raised = true
				}
			}
		}
	})
	err = work()
	close(done)
	raiser.Wait()
	if active := s.ActiveTab(); raised && active != nil && active != tab {
		_ = running.ShowTab(ctx, active.Target) // The work is done, whichever tab stays in front.
	}
	return err
}
