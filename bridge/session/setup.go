package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/chromedp/cdproto"

	"gateway/bridge/tab/emulate"
	"gateway/libs/problem"
)

// otherTabsTimeout bounds the wait for the tabs that a call is not using. A tab that is stuck, or has a dialog open,
// applies its new setup when it can.
const otherTabsTimeout = 2 * time.Second

// Setup returns the emulation and the request rules of the session's tabs.
func (s *Session) Setup() emulate.Setup {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setup
}

// hasHumanPace reports whether input is sent at a person's pace. The session's emulation overrides GW_PACE, which
// overrides the config file.
func (s *Session) hasHumanPace() bool {
	return cmp.Or(s.Setup().Emulation.Pace, os.Getenv("GW_PACE"), s.manager.policy.Config().Pace) == "human"
}

// ChangeSetup lets change edit the setup, and applies the result to the session's current and future tabs. callTab is
// the tab that the call is using. If the new setup fails in that tab, the old setup stays.
func (s *Session) ChangeSetup(ctx context.Context, callTab *Tab, change func(*emulate.Setup) error) error {
	s.setupMu.Lock()
	defer s.setupMu.Unlock()
	previous := s.Setup()
	setup := previous
	if err := change(&setup); err != nil {
		return err
	}
	err := s.applySetup(ctx, callTab, setup)
	if err == nil {
		return nil
	}
	_ = s.applySetup(ctx, callTab, previous) // The browser has accepted this setup before.
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		return problem.New(problem.BadRequest, "the browser refused it: %v", err).Try("correct the value")
	}
	return err
}

// applySetup sends a setup to all of the session's tabs. It returns only the error of callTab.
func (s *Session) applySetup(ctx context.Context, callTab *Tab, setup emulate.Setup) error {
	waits := map[*Tab]func(context.Context) error{}
	s.mu.Lock()
	s.setup = setup
	for _, tab := range s.tabs {
		waits[tab] = tab.environment.Set(setup)
	}
	s.mu.Unlock()

	otherTabsCtx, cancel := context.WithTimeout(ctx, otherTabsTimeout)
	defer cancel()
	var err error
	for tab, wait := range waits {
		if tab == callTab {
			err = wait(ctx)
		} else {
			_ = wait(otherTabsCtx) // See otherTabsTimeout.
		}
	}
	return err
}
