package api

import (
	"context"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/internal/panics"
)

// begin admits a call, unless the host is ending.
func (s *Server) begin() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.leaving {
		s.calls++
	}
	return !s.leaving
}

func (s *Server) end() {
	s.mu.Lock()
	s.calls--
	s.mu.Unlock()
	s.Rest()
}

// Rest starts the wait after which an idle host ends. One with a window stays, since the person may be using that.
func (s *Server) Rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quietSince = time.Now()
	if s.idle != nil {
		s.idle.Stop()
	}
	if limit := s.Policy.Config().
		IdleStop(); limit > 0 && !s.leaving && s.Supervisor.Attachment().Via == "" &&
		(browser.Headless() || s.Supervisor.Running() == nil) {
		s.idle = time.AfterFunc(limit, func() {
			defer panics.Log("the idle timer")
			if !s.retire(limit) {
				s.Rest()
			}
		})
	}
}

// retire ends a host that has had no call for some time and has no work to lose, and reports whether it has.
// For an upgrade, which asks for no time, it spares isolated sessions too.
func (s *Server) retire(quiet time.Duration) bool {
	isIdle := func() bool {
		return s.calls == 0 && time.Since(s.quietSince) >= quiet && !s.Manager.HasRunningWork(quiet == 0) &&
			!s.Around.Attended()
	}
	s.mu.Lock()
	idle := isIdle()
	lastCall := s.quietSince
	s.mu.Unlock()
	// Asking the pages takes time, so it is done without the lock. A call that comes meanwhile outdates the answer.
	idle = idle && !s.Manager.HasUnsavedWork(context.Background())
	s.mu.Lock()
	defer s.mu.Unlock()
	if idle && s.quietSince.Equal(lastCall) && isIdle() {
		s.leaving = true
		s.Stop(false)
	}
	return s.leaving
}

// Leave turns later calls away, to be made of the next host.
func (s *Server) Leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leaving = true
}
