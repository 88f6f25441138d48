package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/internal/panics"
	"gateway/bridge/security/policy"
	"gateway/bridge/session/restore"
	"gateway/bridge/tab/storage"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// A browser that does not answer in this long is taken for dead.
	frozenLimit = 20 * time.Second
	reloadLimit = 15 * time.Second
)

// The reasons why a session's tabs have gone.
const (
	hostStopped  = "the host had stopped"
	hostKilled   = "the host had ended unexpectedly"
	browserEnded = "the browser had ended"
)

// lossAfter says what does not come back with the tabs.
func lossAfter(cause string) string {
	const typed = "Old marks, and what was typed but not sent, are gone"
	if cause == browserEnded {
		return typed
	}
	return typed + ", and a recipe saved now begins here"
}

// Load takes up what the last host has left. It must come before the first browser.
func (m *Manager) Load(ctx context.Context) (err error) {
	m.keeper.loading.Do(func() {
		var state restore.State
		state, err = m.keeper.file.Read(context.WithoutCancel(ctx))
		m.mu.Lock()
		defer m.mu.Unlock()
		k := &m.keeper
		k.cookies = state.Cookies
		k.cookiesLost = state.Cookies != nil
		k.unreplayed = state.Local
		for name, record := range state.Sessions {
			k.set(name, record)
			m.session(policy.Caller{Session: name}).lost = map[bool]string{true: hostStopped, false: hostKilled}[state.Orderly]
		}
	})
	return err
}

// noteLoss runs with the manager locked, once a browser has gone.
func (m *Manager) noteLoss() {
	k := &m.keeper
	k.cookiesLost, k.unreplayed = k.cookies != nil, slices.Concat(k.unreplayed, k.local.Changes(restore.FlushTime))
	for name := range k.records {
		if s := m.session(policy.Caller{Session: name}); s.lost == "" {
			s.lost = browserEnded
		}
	}
}

func (m *Manager) restoreCookies(ctx context.Context, running browser.Browser) error {
	m.mu.Lock()
	cookies := m.keeper.cookies
	lost := m.keeper.cookiesLost
	m.keeper.cookiesLost = false
	m.mu.Unlock()
	m.stir()
	if !lost {
		return nil
	}
	return storage.RestoreProfileCookies(ctx, running.Root(), cookies)
}

// confirmAlive clears away a browser that has just been killed, or is frozen, before a call can do anything in it.
func (m *Manager) confirmAlive(ctx context.Context) {
	running := m.Running()
	if running == nil {
		return
	}
	limited, cancel := context.WithTimeout(ctx, frozenLimit)
	defer cancel()
	if running.Alive(limited, "") != nil && ctx.Err() == nil {
		m.launching.Lock()
		defer m.launching.Unlock()
		if m.Running() == running {
			running.Close()
			<-running.Done()
			m.reap()
		}
	}
}

// HasLost reports whether a browser has gone. With doubt set it asks, since the news may be on its way.
func (m *Manager) HasLost(ctx context.Context, running browser.Browser, doubt bool) bool {
	if doubt && ctx.Err() == nil {
		m.confirmAlive(ctx)
	}
	select {
	case <-running.Done():
		return true
	default:
		return false
	}
}

// Resume brings back what a lost browser or host had of the session, and says so in its next reply.
func (s *Session) Resume(ctx context.Context) error {
	m := s.manager
	if err := m.Load(ctx); err != nil {
		s.Notify(problem.From(err).Message)
	}
	m.confirmAlive(ctx)
	if m.foreign() {
		return s.rejoin(ctx)
	} else if s.Caller.Isolated {
		return nil
	}
	// It is for all later calls, so this one giving up must not leave it half done.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	if err := s.replayLocal(ctx); err != nil {
		return err
	}
	s.resuming.Lock()
	defer s.resuming.Unlock()
	m.mu.Lock()
	cause, record := s.lost, m.keeper.records[s.Name]
	m.mu.Unlock()
	if cause == "" {
		return nil
	}
	if _, err := m.Browser(ctx); err != nil {
		return err
	}
	report, err := s.reopen(ctx, record)
	m.mu.Lock()
	// If one of its pages ends the browser, they are not tried again.
	s.lost = ""
	if err != nil {
		delete(m.keeper.records, s.Name)
	}
	m.mu.Unlock()
	if err == nil {
		s.Notify(fmt.Sprintf("%s; recovered the sign-ins, and reloaded %s. %s", cause, report, lossAfter(cause)))
	}
	return err
}

func (s *Session) replayLocal(ctx context.Context) error {
	m := s.manager
	m.keeper.replaying.Lock()
	defer m.keeper.replaying.Unlock()
	m.mu.Lock()
	changes := m.keeper.unreplayed
	m.mu.Unlock()
	if len(changes) == 0 {
		return nil
	}
	return s.Errand(ctx, func(tab *Tab) error {
		tab.replay(ctx, changes, storage.Local)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.keeper.unreplayed = nil
		return nil
	})
}

func (t *Tab) replay(ctx context.Context, all []restore.Changes, area string) {
	for _, changes := range all {
		if t.session.manager.Policy.CheckURL(changes.Origin) != nil {
			continue
		}
		doc, err := t.Stub(ctx, changes.Origin, "")
		if err == nil {
			err = changes.Replay(ctx, doc, area)
		}
		if err != nil {
			t.session.Notify(
				fmt.Sprintf(
					"the latest %s storage of %s is not back: %s",
					area,
					changes.Origin,
					problem.From(err).Message,
				),
			)
		}
	}
}

// reopen gives the session its tabs again, under their old names, and says which those are.
func (s *Session) reopen(ctx context.Context, record restore.Session) (string, error) {
	s.AllowFiles(record.Folders...)
	s.manager.mu.Lock()
	s.setup.Emulation = record.Emulation
	s.setup.Rules = nil
	for _, route := range record.Routes {
		s.setup.Rules, _ = s.setup.Rules.With(route) // It has been taken before.
	}
	s.manager.mu.Unlock()
	var loading sync.WaitGroup
	defer loading.Wait()
	var active *Tab
	reports := make([]string, len(record.Tabs))
	failures := make([]error, len(record.Tabs))
	for i, saved := range record.Tabs {
		tab, err := s.openAs(ctx, saved.ID, true)
		if err != nil {
			return "", err
		}
		if saved.Active || active == nil {
			active = tab
		}
		loading.Go(func() {
			reports[i] = saved.ID
			err := panics.Catch("reloading the tab", func() error { return tab.reload(ctx, saved) })
			if problem.Is(err, problem.NoBrowser) {
				failures[i] = err
			} else if err != nil {
				reports[i] += fmt.Sprintf(" (blank: %s)", problem.From(err).Message)
			}
		})
	}
	loading.Wait()
	if active == nil {
		return "no tab", nil
	}
	return strings.Join(reports, ", "), errors.Join(append(failures, s.Switch(ctx, active))...)
}

func (t *Tab) reload(ctx context.Context, saved restore.Tab) error {
	ctx, cancel := context.WithTimeout(ctx, reloadLimit)
	defer cancel()
	ctx, cancel = t.Watch(ctx, 0)
	defer cancel()
	release, err := t.Enqueue(ctx)
	if err != nil {
		return err
	}
	defer release()
	if len(saved.Storage) > 0 {
		t.replay(ctx, saved.Storage, storage.Session)
		if err := t.Unstub(ctx); err != nil {
			return err
		}
	}
	if saved.URL == "" || saved.URL == "about:blank" {
		return nil
	}
	if err := t.session.manager.Policy.CheckURL(saved.URL); err != nil {
		return err
	}
	t.Consent.SetAutomatic(true)
	_, err = t.Actor.Open(ctx, saved.URL, 1)
	if problem.Is(err, problem.PageBusy) {
		// The page is back, and the next call on it is told that it is busy.
		return nil
	}
	return err
}

// Revive loads a crashed tab's page again, without sending any form a second time. The caller must hold its queue.
func (t *Tab) Revive(ctx context.Context) error {
	if t.Crash() == nil {
		return nil
	}
	url := t.URL()
	t.session.manager.mu.Lock()
	for _, saved := range t.session.manager.keeper.records[t.session.Name].Tabs {
		if saved.ID == t.ID() && saved.URL != "" {
			url = saved.URL
		}
	}
	t.session.manager.mu.Unlock()
	_, err := t.Actor.Open(ctx, url, 1)
	if err != nil && !problem.Is(err, problem.PageBusy) {
		return problem.New(problem.TabCrashed, "the page in %s has crashed, and cannot be loaded again: %s", t.ID(), problem.From(err).Message).
			Try("open another page, or close the tab")
	}
	t.session.Notify(
		fmt.Sprintf(
			"the page in %s had crashed; recovered by reloading %s. Old marks, and what was typed but not sent, are gone",
			t.ID(),
			textfmt.Truncate(url, 200),
		),
	)
	return err
}
