package session

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func (m *Manager) lender(ctx context.Context) (running browser.Browser, lender browser.Lender, err error) {
	if via := m.Attachment().Via; via == "" || via == catalog.ViaGrid {
		return nil, nil, problem.New(problem.NotSupported, "this browser has no tabs of yours").
			Try("run gw-browser attach first")
	} else if running, err = m.Browser(ctx); err != nil {
		return nil, nil, err
	}
	return running, running.(browser.Lender), nil
}

func (s *Session) take(ctx context.Context, one stray) (*Tab, error) {
	m := s.manager
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reloadLimit)
	defer cancel()
	_, lender, err := m.lender(ctx)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	m.taking[one.target] = true
	tab, err := m.claim(func() (target.ID, error) { return one.target, lender.Take(ctx, one.target, one.persons) })
	delete(m.taking, one.target)
	if err == nil {
		tab.persons = one.persons
		s.adopt(tab, nil, one.id)
		if one.active {
			s.active = tab
		}
	}
	m.mu.Unlock()
	if err == nil {
		tab.AwaitFirstPage(ctx, reloadLimit/3)
	}
	return tab, err
}

// Unshared lists the person's tabs that a session could be given.
func (m *Manager) Unshared(ctx context.Context) ([]*target.Info, error) {
	running, _, err := m.lender(ctx)
	if err != nil {
		return nil, err
	}
	all, err := running.Tabs(ctx)
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(all, func(info *target.Info) bool {
		return m.tabs[info.TargetID] != nil || m.errands[info.TargetID] != nil || m.Policy.CheckURL(info.URL) != nil
	}), err
}

// Share makes one of those the session's active tab.
func (s *Session) Share(ctx context.Context, id target.ID) (*Tab, error) {
	if s.Caller.Isolated {
		return nil, problem.New(problem.BadRequest, "an isolated session cannot have a tab with your sign-ins").
			Try("give it to another session")
	}
	return s.take(ctx, stray{target: id, active: true, persons: true})
}

// Persons reports whether it is a tab of the person's, which closing only hands back.
func (t *Tab) Persons() bool { return t.persons }
