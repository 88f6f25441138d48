package session

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/internal/panics"
	"gateway/bridge/security/policy"
	"gateway/bridge/session/restore"
	"gateway/bridge/session/supervisor"
	"gateway/bridge/tab/storage"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// restoreTimeout bounds the restoring of a whole session, and reloadTimeout the restoring of one tab.
	restoreTimeout = time.Minute
	reloadTimeout  = 15 * time.Second
)

// The values of Session.lossCause. Each starts the notice that the restored session gets.
const (
	hostStopped    = "the host had stopped"
	hostKilled     = "the host had ended unexpectedly"
	browserEnded   = "the browser had ended"
	personSignedIn = "the browser was closed so that the person could sign in"
)

// notRestoredNotice names the things that no reload brings back.
const notRestoredNotice = "Old marks, and what was typed but not sent, are gone"

// Restorer brings a session's tabs, cookies and web storage back after the browser or the host has ended, and reloads
// crashed pages. A session is restored when it is next used. The Restorer is safe for concurrent use.
type Restorer struct {
	store      *restore.Store
	supervisor *supervisor.Supervisor
	policy     *policy.Policy

	loadOnce sync.Once
	// replayMu is held while localStorage is restored.
	replayMu sync.Mutex

	// mu is the state lock.
	mu *sync.Mutex
	// sessionLocked finds or creates a session.
	sessionLocked func(policy.Caller) *Session
}

// Load reads the state that the previous host has saved. It must be called before the first browser starts.
// Only the first call does anything, so only the first call can fail.
func (r *Restorer) Load(ctx context.Context) (err error) {
	r.loadOnce.Do(func() {
		var state restore.State
		state, err = r.store.ReadFile(context.WithoutCancel(ctx))
		cause := hostKilled
		if state.Orderly {
			cause = hostStopped
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.store.Adopt(state)
		for name := range state.Sessions {
			r.sessionLocked(policy.Caller{Session: name}).lossCause = cause
		}
	})
	return err
}

// noteExitLocked marks the sessions that must be restored because the browser has exited or disconnected.
func (r *Restorer) noteExitLocked(exited browser.Browser, sessions sessionMap) {
	if exited.Traits().Via != "" {
		for _, s := range sessions {
			s.noteDisconnectedLocked()
		}
		return
	}
	r.store.NoteBrowserExit()
	for name := range r.store.Sessions() {
		s := r.sessionLocked(policy.Caller{Session: name})
		if s.lossCause == "" {
			s.lossCause = browserEnded
		}
	}
}

// RestoreProfile starts the host's own browser, and gives it the cookies and the localStorage that an earlier browser
// has lost. It restores no tabs. s lends the tab that this needs.
func (r *Restorer) RestoreProfile(ctx context.Context, s *Session) error {
	if err := r.Load(ctx); err != nil {
		s.Notify(problem.From(err).Message)
	}
	if _, err := r.supervisor.Browser(ctx); err != nil {
		return err
	}
	return r.replayLocalStorage(ctx, s)
}

// noteSignIn records that the browser has exited so that the person can sign in. The saved cookies and localStorage
// are dropped, because restoring them would undo the sign-in.
func (r *Restorer) noteSignIn() {
	r.mu.Lock()
	for name := range r.store.Sessions() {
		if s := r.sessionLocked(policy.Caller{Session: name}); s.lossCause == browserEnded {
			s.lossCause = personSignedIn
		}
	}
	r.mu.Unlock()
	r.store.ForgetProfileData()
	r.store.Write(true)
}

// restoreCookies gives a newly launched browser the cookies that the previous browser had.
func (r *Restorer) restoreCookies(ctx context.Context, launched browser.Browser) error {
	cookies, lost := r.store.TakeLostCookies()
	if !lost {
		return nil
	}
	return storage.RestoreProfileCookies(ctx, launched.Root(), cookies)
}

// Resume restores whatever the session has lost with a browser or a host, and queues a notice that says so.
// It is called before each call that uses the browser, and it first checks that the browser still answers.
func (r *Restorer) Resume(ctx context.Context, s *Session) error {
	if err := r.Load(ctx); err != nil {
		s.Notify(problem.From(err).Message)
	}
	r.supervisor.CheckAlive(ctx)
	if r.supervisor.IsAttached() {
		return s.reconnect(ctx)
	}
	if s.Caller.Isolated {
		return nil
	}
	// All later calls depend on the result, so a caller that gives up must not leave the session half restored.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTimeout)
	defer cancel()
	if err := r.replayLocalStorage(ctx, s); err != nil {
		return err
	}
	return r.restoreSession(ctx, s)
}

// replayLocalStorage repeats the latest changes to localStorage, which the previous browser may not have written.
func (r *Restorer) replayLocalStorage(ctx context.Context, s *Session) error {
	r.replayMu.Lock()
	defer r.replayMu.Unlock()
	changes := r.store.UnreplayedLocal()
	if len(changes) == 0 {
		return nil
	}
	return s.WithBackgroundTab(ctx, func(tab *Tab) error {
		r.replayStorage(ctx, tab, changes, storage.Local)
		r.store.MarkLocalReplayed()
		return nil
	})
}

// replayStorage writes changes to a storage area through empty pages of their origins; see OpenStub. It skips the
// origins that the person's rules refuse. An origin that fails becomes a notice.
func (r *Restorer) replayStorage(ctx context.Context, tab *Tab, origins []restore.Changes, area string) {
	for _, changes := range origins {
		if r.policy.CheckURL(changes.Origin) != nil {
			continue
		}
		doc, err := tab.OpenStub(ctx, changes.Origin, "")
		if err == nil {
			err = changes.Replay(ctx, doc, area)
		}
		if err != nil {
			reason := problem.From(err).Message
			tab.session.Notify(fmt.Sprintf("the latest %s storage of %s is not back: %s", area, changes.Origin, reason))
		}
	}
}

// restoreSession reopens the session's tabs if the session has lost them.
func (r *Restorer) restoreSession(ctx context.Context, s *Session) error {
	s.resumeMu.Lock()
	defer s.resumeMu.Unlock()
	r.mu.Lock()
	cause := s.lossCause
	saved := r.store.Session(s.Name)
	r.mu.Unlock()
	if cause == "" {
		return nil
	}
	if _, err := r.supervisor.Browser(ctx); err != nil {
		return err
	}
	s.restoreSettings(saved)
	reloaded, err := r.reopenTabs(ctx, s, saved.Tabs)

	r.mu.Lock()
	s.lossCause = ""
	if err != nil {
		// One of the pages may have ended the browser, so the pages are not tried again.
		r.store.SetSession(s.Name, restore.Session{})
	}
	r.mu.Unlock()
	if err != nil {
		return err
	}
	notice := fmt.Sprintf("%s; recovered the sign-ins, and reloaded %s. %s", cause, reloaded, notRestoredNotice)
	if cause == hostStopped || cause == hostKilled {
		notice += ", and a recipe saved now begins here"
	}
	s.Notify(notice)
	return nil
}

// restoreSettings gives the session its saved emulation, request rules and file folders.
func (s *Session) restoreSettings(saved restore.Session) {
	s.AllowFiles(saved.Folders...)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setup.Emulation = saved.Emulation
	s.setup.Rules = nil
	for _, route := range saved.Routes {
		s.setup.Rules, _ = s.setup.Rules.With(route) // The route was valid when it was saved.
	}
}

// reopenTabs opens the saved tabs under their old ids and loads their pages in parallel. It returns a list of the
// tabs for the notice. A page that does not load leaves its tab blank, and is an error only if the browser has gone.
func (r *Restorer) reopenTabs(ctx context.Context, s *Session, savedTabs []restore.Tab) (string, error) {
	var loading sync.WaitGroup
	defer loading.Wait()
	var active *Tab
	reports := make([]string, len(savedTabs))
	failures := make([]error, len(savedTabs))
	for i, saved := range savedTabs {
		tab, err := s.openTabAs(ctx, saved.ID, true)
		if err != nil {
			return "", err
		}
		if saved.Active || active == nil {
			active = tab
		}
		loading.Go(func() {
			reports[i] = saved.ID
			err := panics.Catch("reloading the tab", func() error { return r.reloadTab(ctx, tab, saved) })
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
	failures = append(failures, s.SwitchTo(ctx, active))
	return strings.Join(reports, ", "), errors.Join(failures...)
}

// reloadTab gives a blank tab its saved sessionStorage and loads its saved page.
func (r *Restorer) reloadTab(ctx context.Context, tab *Tab, saved restore.Tab) error {
	ctx, cancel := context.WithTimeout(ctx, reloadTimeout)
	defer cancel()
	// With no busy timeout, the wait ends as soon as the page is found to be busy.
	ctx, stopWatching := tab.Watch(ctx, 0)
	defer stopWatching()
	release, err := tab.Enqueue(ctx)
	if err != nil {
		return err
	}
	defer release()
	if len(saved.Storage) > 0 {
		r.replayStorage(ctx, tab, saved.Storage, storage.Session)
		if err := tab.LeaveStub(ctx); err != nil {
			return err
		}
	}
	if isBlankURL(saved.URL) {
		return nil
	}
	if err := r.policy.CheckURL(saved.URL); err != nil {
		return err
	}
	tab.Consent.SetAutomatic(true)
	// The view is not used, so its budget is one character.
	_, err = tab.Actor.Open(ctx, saved.URL, 1)
	if problem.Is(err, problem.PageBusy) {
		// The page is back. The next call on the page reports that it is busy.
		return nil
	}
	return err
}

// ReloadIfCrashed loads a crashed tab's page again. It opens the last saved URL, so that no form is sent a second
// time. The caller must hold the tab's queue.
func (r *Restorer) ReloadIfCrashed(ctx context.Context, tab *Tab) error {
	if tab.Crash() == nil {
		return nil
	}
	url := tab.URL()
	saved, _ := restore.FindTab(r.store.Session(tab.session.Name).Tabs, tab.ID())
	if saved.URL != "" {
		url = saved.URL
	}
	// The view is not used, so its budget is one character.
	_, err := tab.Actor.Open(ctx, url, 1)
	if err != nil && !problem.Is(err, problem.PageBusy) {
		const format = "the page in %s has crashed, and cannot be loaded again: %s"
		return problem.New(problem.TabCrashed, format, tab.ID(), problem.From(err).Message).
			Try("open another page, or close the tab")
	}
	const format = "the page in %s had crashed; recovered by reloading %s. %s"
	tab.session.Notify(fmt.Sprintf(format, tab.ID(), textfmt.Truncate(url, 200), notRestoredNotice))
	return err
}
