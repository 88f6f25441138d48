package session

import (
	"context"
	"crypto/rand"
	"os"
	"slices"
	"sync"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/tab/emulate"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// AnonymousProfile opens background tabs that are signed in nowhere. The tabs share cookies and storage that start
// empty and are discarded by Close. They have the session's emulation and request rules, without the headers and
// credentials that the rules add.
type AnonymousProfile struct {
	session *Session

	mu sync.Mutex
	// browser is the browser that has the partition, or nil if there is no partition yet.
	browser   browser.Browser
	partition browser.Partition
	// downloadFolder receives the first bytes of a download, before the download is cancelled.
	downloadFolder string
}

// NewAnonymousProfile returns an empty profile. The caller must close it.
func (s *Session) NewAnonymousProfile() *AnonymousProfile { return &AnonymousProfile{session: s} }

// OpenBackgroundTab opens a background tab in the profile. The caller must close the tab.
func (p *AnonymousProfile) OpenBackgroundTab(ctx context.Context) (*BackgroundTab, error) {
	running, partition, err := p.ensurePartition(ctx)
	if problem.Is(err, problem.NotSupported) {
		return nil, problem.New(problem.NotSupported, "this browser cannot open tabs without its sign-ins").
			Try("give signed_in (--signed-in) to use them, or use another browser")
	}
	if err != nil {
		return nil, err
	}
	return p.session.openReadingTab(ctx, running, partition, true)
}

// ensurePartition returns the browser and the profile's partition, which is its own set of cookies and storage. It
// creates the partition on first use, and again after the browser has been replaced.
func (p *AnonymousProfile) ensurePartition(ctx context.Context) (browser.Browser, browser.Partition, error) {
	m := p.session.manager
	running, err := m.supervisor.Browser(ctx)
	if err != nil {
		return nil, "", err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.browser == running {
		return running, p.partition, nil
	}
	p.discard()
	p.downloadFolder, err = m.home.Make(home.IsolatedFolder, rand.Text())
	if err != nil {
		return nil, "", err
	}
	partition, err := running.NewPartition(context.WithoutCancel(ctx), p.downloadFolder)
	if err != nil {
		return nil, "", err
	}
	p.browser = running
	p.partition = partition
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tabs.anonymous[partition] = true
	return running, partition, nil
}

// Close discards the profile's cookies, storage and remaining tabs.
func (p *AnonymousProfile) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.discard()
}

// discard drops the partition and the download folder. The caller holds p.mu.
func (p *AnonymousProfile) discard() {
	if p.browser != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		// This fails only if the browser has gone, and then the partition has gone too.
		_ = p.browser.DropPartition(ctx, p.partition)
		m := p.session.manager
		m.mu.Lock()
		delete(m.tabs.anonymous, p.partition)
		m.mu.Unlock()
	}
	_ = os.RemoveAll(p.downloadFolder) // The host removes what is left when it ends.
	p.browser = nil
	p.partition = ""
	p.downloadFolder = ""
}

// withoutCredentials returns a copy of the rules that only blocks and mocks requests. All added headers are removed,
// because any header may be a credential.
func withoutCredentials(rules emulate.Rules) emulate.Rules {
	stripped := slices.Clone(rules)
	for i := range stripped {
		stripped[i].Headers = nil
		stripped[i].Username = ""
		stripped[i].Password = ""
	}
	return stripped
}
