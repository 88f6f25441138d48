package api

import (
	"context"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/internal/panics"
)

// beginCall counts a call as running. It reports false, and counts nothing, if the host is stopping.
func (s *Server) beginCall() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopping {
		return false
	}
	s.runningCalls++
	return true
}

func (s *Server) endCall() {
	s.mu.Lock()
	s.runningCalls--
	s.mu.Unlock()
	s.ResetIdleTimer()
}

// RefuseCalls makes the server turn all later calls away. Their clients then wait for the next host.
func (s *Server) RefuseCalls() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopping = true
}

// ResetIdleTimer restarts the wait after which an idle host stops.
func (s *Server) ResetIdleTimer() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idleSince = time.Now()
	if s.idleTimer != nil {
		s.idleTimer.Stop()
	}
	timeout := s.Policy.Config().IdleStop()
	if timeout <= 0 || s.stopping || s.personMayUseBrowser() {
		return
	}
	s.idleTimer = time.AfterFunc(timeout, func() {
		defer panics.Log("the idle timer")
		if !s.stopIfIdle(timeout) {
			s.ResetIdleTimer()
		}
	})
}

// personMayUseBrowser reports whether the browser is an attached one or has a window. The host then never stops for
// being idle, because it cannot tell whether the person is using the browser.
func (s *Server) personMayUseBrowser() bool {
	if s.Supervisor.Attachment().Via != "" {
		return true
	}
	return !browser.Headless() && s.Supervisor.Running() != nil
}

// stopIfIdle stops the host if it has had no call for minIdle and would lose no work. It reports whether the host is
// stopping. A newer client passes 0 to make way for an upgrade; an isolated session then counts as work too.
func (s *Server) stopIfIdle(minIdle time.Duration) bool {
	s.mu.Lock()
	idle := s.isIdle(minIdle)
	idleSince := s.idleSince
	s.mu.Unlock()
	// Asking the pages takes time, so it is done without the lock.
	if idle {
		idle = !s.Sessions.HasUnsavedWork(context.Background())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A call that has come meanwhile makes the pages' answer stale.
	if idle && s.idleSince.Equal(idleSince) && s.isIdle(minIdle) {
		s.stopping = true
		s.Stop(false)
	}
	return s.stopping
}

// isIdle makes the checks of stopIfIdle that need no answer from a page. The caller holds s.mu.
func (s *Server) isIdle(minIdle time.Duration) bool {
	if s.runningCalls > 0 || time.Since(s.idleSince) < minIdle {
		return false
	}
	forUpgrade := minIdle == 0
	return !s.Sessions.HasRunningWork(forUpgrade) && !s.InUse()
}
