package session

import (
	"context"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
)

// BackgroundTab is a tab for reading pages that no session lists. Its dialogs are dismissed, because nobody is there
// to answer them, and it can start neither downloads nor popups.
type BackgroundTab struct {
	*Tab
	// Close closes the tab.
	Close func()
	// IsAnonymous is set for a tab of an AnonymousProfile.
	IsAnonymous bool
}

// OpenBackgroundTab opens a background tab that has the session's sign-ins. The caller must close the tab.
func (s *Session) OpenBackgroundTab(ctx context.Context) (*BackgroundTab, error) {
	running, partition, err := s.ensurePartition(ctx)
	if err != nil {
		return nil, err
	}
	return s.openReadingTab(ctx, running, partition, false)
}

// Prepare gives the tab the current setup of its session. Unless accept is "", it replaces the Accept header.
func (b *BackgroundTab) Prepare(ctx context.Context, accept string) error {
	setup := b.session.Setup()
	// These are for testing the session's own tabs, and would only hinder a reading.
	setup.Emulation.CPUSlowdown = 0
	setup.Emulation.Network = ""
	setup.Emulation.InitScripts = nil
	if b.IsAnonymous {
		setup.Rules = withoutCredentials(setup.Rules)
	}
	if accept != "" {
		rules, err := setup.Rules.WithAccept(accept)
		if err != nil {
			return err
		}
		setup.Rules = rules
	}
	wait := b.environment.Set(setup)
	return wait(ctx)
}

// WithBackgroundTab runs work in a temporary background tab that has the session's sign-ins.
// The tab has no Reader and no Actor.
func (s *Session) WithBackgroundTab(ctx context.Context, work func(*Tab) error) error {
	running, partition, err := s.ensurePartition(ctx)
	if err != nil {
		return err
	}
	tab, closeTab, err := s.openUnlistedTab(ctx, running, partition)
	if err != nil {
		return err
	}
	defer closeTab()
	return work(tab)
}

// openReadingTab opens a background tab and gives the tab a Reader and an Actor. isAnonymous is true for a tab of an
// AnonymousProfile.
func (s *Session) openReadingTab(
	ctx context.Context,
	running browser.Browser,
	partition browser.Partition,
	isAnonymous bool,
) (*BackgroundTab, error) {
	tab, closeTab, err := s.openUnlistedTab(ctx, running, partition)
	if err != nil {
		return nil, err
	}
	tab.DismissDialogs()
	tab.Reader = &view.Reader{Tab: tab.Tab}
	tab.Actor = &act.Actor{
		Reader:       tab.Reader,
		DescribeTabs: s.describeTabs,
		Notify:       s.Notify,
		Paced:        func() bool { return false },
	}
	return &BackgroundTab{Tab: tab, Close: closeTab, IsAnonymous: isAnonymous}, nil
}

// openUnlistedTab opens a blank tab behind the others, and registers the tab as a background tab of the session.
func (s *Session) openUnlistedTab(
	ctx context.Context,
	running browser.Browser,
	partition browser.Partition,
) (tab *Tab, closeTab func(), err error) {
	m := s.manager
	s.mu.Lock()
	tab, err = m.createTabLocked(ctx, running, browser.Behind, partition)
	if err != nil {
		s.mu.Unlock()
		return nil, nil, err
	}
	tab.Assign(
		"a background tab",
		page.Owner{Numbers: new(memoryCounter), Notify: s.Notify, CheckURL: m.policy.CheckURL},
	)
	tab.session = s
	tab.certificates.startIfNeededLocked(s)
	m.tabs.background[tab.Target] = tab
	m.touchLocked(s)
	s.mu.Unlock()

	closeTab = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
		defer cancel()
		_ = running.CloseTab(ctx, tab.Target) // This fails only if the tab has gone already.
	}
	if err := tab.AwaitPrepared(ctx); err != nil {
		closeTab()
		return nil, nil, err
	}
	return tab, closeTab, nil
}
