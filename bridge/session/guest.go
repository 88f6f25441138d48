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

// Guest opens background tabs that are signed in nowhere. They share cookies and storage that begin empty, and end
// with the guest. They have the session's emulation, and its rules but for those that add headers or credentials.
type Guest struct {
	session *Session

	mu        sync.Mutex
	running   browser.Browser
	partition browser.Partition
	// folder takes the start of any download, until that is cancelled.
	folder string
}

// Guest returns a new one, which must be closed.
func (s *Session) Guest() *Guest { return &Guest{session: s} }

// Background opens one of the guest's tabs.
func (g *Guest) Background(ctx context.Context) (*Background, error) {
	running, partition, err := g.place(ctx)
	if problem.Is(err, problem.NotSupported) {
		return nil, problem.New(problem.NotSupported, "this browser cannot open tabs without its sign-ins").
			Try("give signed_in (--signed-in) to use them, or use another browser")
	} else if err != nil {
		return nil, err
	}
	return g.session.backgroundIn(ctx, running, partition, true)
}

func (g *Guest) place(ctx context.Context) (browser.Browser, browser.Partition, error) {
	m := g.session.manager
	running, err := m.Browser(ctx)
	if err != nil {
		return nil, "", err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running == running {
		return running, g.partition, nil
	}
	g.discard()
	g.folder, err = m.home.Make(home.IsolatedFolder, rand.Text())
	if err != nil {
		return nil, "", err
	}
	partition, err := running.NewPartition(context.WithoutCancel(ctx), g.folder)
	if err != nil {
		return nil, "", err
	}
	g.running, g.partition = running, partition
	m.mu.Lock()
	defer m.mu.Unlock()
	m.guests[partition] = true
	return running, partition, nil
}

// Close discards the guest's cookies and storage, and any tab that is left.
func (g *Guest) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.discard()
}

func (g *Guest) discard() {
	if m := g.session.manager; g.running != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
		defer cancel()
		_ = g.running.DropPartition(
			ctx,
			g.partition,
		) // It fails only if the browser has gone, and the partition with it.
		m.mu.Lock()
		delete(m.guests, g.partition)
		m.mu.Unlock()
	}
	_ = os.RemoveAll(g.folder) // The host removes what is left when it ends.
	g.running = nil
	g.partition = ""
	g.folder = ""
}

// withoutSignIns returns the rules that block or mock. Any header that a rule adds may be a credential.
func withoutSignIns(rules emulate.Rules) emulate.Rules {
	kept := slices.Clone(rules)
	for i := range kept {
		kept[i].Headers = nil
		kept[i].Username = ""
		kept[i].Password = ""
	}
	return kept
}
