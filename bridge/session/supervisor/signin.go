package supervisor

import (
	"context"

	"gateway/bridge/chromium/browser"
	"gateway/libs/problem"
)

// IsSigningIn reports whether the person has the profile open in an ordinary window.
func (s *Supervisor) IsSigningIn() bool { return s.signIn.Load() != nil }

// SavesState reports whether the tabs and cookies of the current browser are to be saved. They are not for an attached
// browser, nor while the host's own browser exits to make way for a sign-in.
func (s *Supervisor) SavesState() bool { return !s.IsAttached() && !s.isMakingWay.Load() }

// SignInWindow returns the window in which the person is signing in, or nil if there is none.
func (s *Supervisor) SignInWindow() *browser.SignInWindow { return s.signIn.Load() }

// BeginSignIn ends the host's own browser, which must be running, and opens its profile in an ordinary window. No
// browser is started for the agents until the person has closed that window. Their tabs are then restored.
func (s *Supervisor) BeginSignIn(url string, display []string) (*browser.SignInWindow, error) {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	if err := s.refuseDuringSignIn(); err != nil {
		return nil, err
	}
	running := s.Running()
	reopener, canReopen := running.(browser.Reopener)
	if !canReopen {
		return nil, problem.New(problem.NoBrowser, "Gateway's own browser is not running").Try("try again")
	}
	s.Hooks.SaveState()
	s.isMakingWay.Store(true)
	s.stop(running)
	s.isMakingWay.Store(false)

	window, err := reopener.Reopen(s.config.Home, url, display)
	if err != nil {
		return nil, err
	}
	s.Hooks.SignInBegan()
	s.signIn.Store(window)
	go func() {
		<-window.Done()
		s.signIn.CompareAndSwap(window, nil)
	}()
	return window, nil
}

// AwaitSignIn waits until the person has closed the window. If ctx ends first, the window stays open.
func (s *Supervisor) AwaitSignIn(ctx context.Context, window *browser.SignInWindow) error {
	select {
	case <-window.Done():
		s.signIn.CompareAndSwap(window, nil)
		return window.Err()
	case <-ctx.Done():
		return problem.New(problem.Cancelled, "the window for signing in is still open").
			Try("close it when you are done; gw-browser sign-in waits for that again")
	}
}

func (s *Supervisor) refuseDuringSignIn() error {
	if !s.IsSigningIn() {
		return nil
	}
	return problem.New(problem.HumanInProgress, "the person is signing in, in a window that agents cannot use").
		Try("try again when they have closed it; the tabs then come back")
}
