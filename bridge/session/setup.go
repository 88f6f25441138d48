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

// A tab that is stuck, or has a dialog open, takes its new setup when it can.
const otherTabLimit = 2 * time.Second

// Setup returns what the session's tabs are given.
func (s *Session) Setup() emulate.Setup {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	return s.setup
}

func (s *Session) paced() bool {
	return cmp.Or(s.Setup().Emulation.Pace, os.Getenv("GW_PACE"), s.manager.Policy.Config().Pace) == "human"
}

// Arrange changes the setup of the session's tabs, present and future. If the browser refuses it, the old one stays.
func (s *Session) Arrange(ctx context.Context, active *Tab, change func(*emulate.Setup) error) error {
	s.arranging.Lock()
	defer s.arranging.Unlock()
	old := s.Setup()
	setup := old
	if err := change(&setup); err != nil {
		return err
	}
	err := s.apply(ctx, active, setup)
	if err != nil {
		_ = s.apply(ctx, active, old) // It was in force before.
	}
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		return problem.New(problem.BadRequest, "the browser refused it: %v", err).Try("correct the value")
	}
	return err
}

func (s *Session) apply(ctx context.Context, active *Tab, setup emulate.Setup) (err error) {
	waits := map[*Tab]func(context.Context) error{}
	s.manager.mu.Lock()
	s.setup = setup
	for _, tab := range s.tabs {
		waits[tab] = tab.environment.Set(setup)
	}
	s.manager.mu.Unlock()
	briefly, cancel := context.WithTimeout(ctx, otherTabLimit)
	defer cancel()
	for tab, wait := range waits {
		if tab == active {
			err = wait(ctx)
		} else {
			_ = wait(briefly) // See otherTabLimit.
		}
	}
	return err
}
