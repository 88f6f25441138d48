package session

import (
	"context"
	"os"
	"sync"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/download"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/secret"
	"gateway/bridge/session/restore"
	"gateway/bridge/session/supervisor"
	"gateway/libs/chrome"
	"gateway/libs/home"
)

// Config is what the host supplies to New. Home, Policy and Secrets are required.
type Config struct {
	Home    home.Dir
	Policy  *policy.Policy
	Secrets *secret.Store
	// Relay waits for the extension's connection. It is needed only to attach through the extension.
	Relay browser.Relay
	// Launch starts the host's own browser. The default is browser.Launch.
	Launch supervisor.LaunchFunc
	// Recorder records the sessions' steps for recipes.
	Recorder Recorder
	// Visits is told about the pages and files that tools have worked on.
	Visits VisitListener
	// ReadPDF reads the PDF that a tab shows. If it is nil, such a tab's view is empty.
	ReadPDF PDFReader
	// OnRelease is called when a dormant session is freed, so that other packages can drop their state for it.
	// It runs with the state lock held.
	OnRelease func(policy.Caller)
}

// Services are the parts that New has built. The host passes each part to the code that needs it.
type Services struct {
	Manager    *Manager
	Supervisor *supervisor.Supervisor
	Enforcer   *Enforcer
	Restorer   *Restorer

	home  home.Dir
	saver *saver
}

// browserEvents implements browser.Observer by passing each event to the part that handles it.
type browserEvents struct {
	*Manager
	*Enforcer
	*downloadRouter
}

// TabClosed reports the end of a tab or a worker. The browser does not say which of the two the target was.
func (e browserEvents) TabClosed(id target.ID) {
	e.dropWorker(id)
	e.Manager.TabClosed(id)
}

// New builds the parts of the session layer and connects them. The browser is launched when it is first needed.
func New(config Config) *Services {
	stateLock := new(sync.Mutex)
	tabs := newTabTable()
	sessions := sessionMap{}
	downloads := download.NewFolder(config.Home)
	store := restore.NewStore(config.Home)
	if config.Recorder == nil {
		config.Recorder = noRecorder{}
	}
	if config.Visits == nil {
		config.Visits = noVisits{}
	}

	browsers := supervisor.New(supervisor.Config{
		Home:      config.Home,
		Downloads: downloads,
		Relay:     config.Relay,
		Settings:  func() chrome.Settings { return config.Policy.Config().Browser },
		Launch:    config.Launch,
		StateLock: stateLock,
	})
	enforcer := newEnforcer(stateLock, config.Policy, browsers, tabs)
	saver := newSaver(stateLock, store, browsers, sessions)
	manager := newManager(config, managerParts{
		mu:         stateLock,
		sessions:   sessions,
		tabs:       tabs,
		downloads:  downloads,
		supervisor: browsers,
		enforcer:   enforcer,
		saver:      saver,
	})
	restorer := &Restorer{
		mu:            stateLock,
		store:         store,
		supervisor:    browsers,
		policy:        config.Policy,
		sessionLocked: manager.sessionLocked,
	}
	router := &downloadRouter{
		mu:          stateLock,
		policy:      config.Policy,
		supervisor:  browsers,
		visits:      config.Visits,
		sessions:    sessions,
		tabs:        tabs,
		shared:      downloads,
		ownerLocked: manager.partitionOwnerLocked,
	}

	browsers.Hooks = supervisor.Hooks{
		Observer: browserEvents{manager, enforcer, router},
		Prepare: func(ctx context.Context, launched browser.Browser) error {
			if err := enforcer.applyTo(ctx, launched); err != nil {
				return err
			}
			saver.autosave.NoteChange()
			return restorer.restoreCookies(ctx, launched)
		},
		PrepareFailed: tabs.dropUnclaimedLocked,
		Exited: func(exited browser.Browser) {
			restorer.noteExitLocked(exited, sessions)
			manager.dropAllTabsLocked()
			enforcer.dropWorkersLocked()
		},
		LoadState:   restorer.Load,
		SaveState:   func() { saver.checkpoint(true) },
		Switched:    manager.forgetOldBrowserLocked,
		SignInBegan: restorer.noteSignIn,
	}
	return &Services{
		Manager:    manager,
		Supervisor: browsers,
		Enforcer:   enforcer,
		Restorer:   restorer,
		home:       config.Home,
		saver:      saver,
	}
}

// Close ends the browser. If onPurpose is true, a caller has asked the host to stop, and the sessions end too.
// Otherwise the sessions are saved, and the next host restores them.
func (s *Services) Close(onPurpose bool) {
	// An attached browser outlives the host.
	for _, session := range s.Manager.Sessions() {
		session.ReleaseHeldInput("the host stopped")
	}
	s.Supervisor.Close(onPurpose, func() {
		s.Manager.forEachTabVisits(func(visits TabVisits) { visits.Leave(context.Background()) })
		if !onPurpose {
			s.saver.checkpoint(true)
		}
		s.saver.store.Close(onPurpose)
	})
	_ = os.RemoveAll(s.home.Path(home.IsolatedFolder)) // The next host tries again.
}
