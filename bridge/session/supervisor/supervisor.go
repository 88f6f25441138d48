// Package supervisor owns the life of the one browser that all sessions share. It launches the host's own browser or
// connects to an attached browser when one is first needed, and it cleans up when the browser exits or freezes.
package supervisor

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/download"
	"gateway/bridge/internal/panics"
	"gateway/libs/catalog"
	"gateway/libs/chrome"
	"gateway/libs/home"
)

const (
	// PingTimeout is how long a browser may take to answer before it is considered dead.
	PingTimeout = 20 * time.Second
	// exitTimeout is how long AwaitExit waits.
	exitTimeout = 10 * time.Second
	// prepareTimeout bounds Hooks.Prepare.
	prepareTimeout = 30 * time.Second
)

// LaunchFunc starts the host's own browser, as browser.Launch does.
type LaunchFunc func(context.Context, browser.LaunchConfig) (browser.Browser, error)

// Config is what a Supervisor needs to start browsers.
type Config struct {
	Home home.Dir
	// Downloads is the folder that the browser's profile downloads into.
	Downloads *download.Folder
	// Relay waits for the extension's connection.
	Relay browser.Relay
	// Settings returns the person's current settings for the host's own browser.
	Settings func() chrome.Settings
	// Launch is browser.Launch if it is nil.
	Launch LaunchFunc
	// StateLock is the lock of the sessions and tabs. The running browser changes only while StateLock is held, so
	// a holder of the lock never sees the tabs of one browser together with another browser.
	StateLock sync.Locker
}

// Hooks tell the rest of the session layer about the browser's life. All fields are required.
type Hooks struct {
	// Observer receives the events of every browser.
	Observer browser.Observer
	// Prepare sets up a newly launched browser before any session can use it.
	Prepare func(context.Context, browser.Browser) error
	// PrepareFailed is called, with StateLock held, after a browser was closed because it could not be set up.
	PrepareFailed func()
	// Exited is called, with StateLock held, after a browser has exited or its connection has dropped.
	Exited func(browser.Browser)
	// LoadState and SaveState are called before the host's own browser makes way, so that its tabs can be restored.
	LoadState func(context.Context) error
	SaveState func()
	// Switched is called, with StateLock held, after Attach has ended the previous browser.
	Switched func()
	// SignInBegan is called when the person has got the profile, whose cookies and storage are from then on the latest.
	SignInBegan func()
}

// Supervisor starts, replaces and ends the browser. It is safe for concurrent use.
type Supervisor struct {
	// Hooks must be set before the first browser is asked for.
	Hooks Hooks

	config     Config
	attachment atomic.Pointer[catalog.Attachment]
	// running is nil while there is no browser. Changes need both the lifecycle lock and StateLock.
	running    atomic.Pointer[browser.Browser]
	hasStarted atomic.Bool
	// signIn is the window in which the person is signing in. isMakingWay is set while the browser exits for that.
	signIn      atomic.Pointer[browser.SignInWindow]
	isMakingWay atomic.Bool

	// lifecycle is held while a browser starts or ends. It guards closed.
	lifecycle sync.Mutex
	closed    bool
}

// New returns a supervisor that has no browser yet. If the previous host was attached to a browser, so is this one.
func New(config Config) *Supervisor {
	if config.Launch == nil {
		config.Launch = browser.Launch
	}
	s := &Supervisor{config: config}
	s.attachment.Store(new(readAttachment(config.Home)))
	return s
}

// Running returns the current browser, or nil if there is none. It never waits. Unless the caller holds StateLock,
// the result may be a browser whose exit is just being cleaned up.
func (s *Supervisor) Running() browser.Browser {
	if running := s.running.Load(); running != nil {
		return *running
	}
	return nil
}

// HasLaunched reports whether this host has ever had a browser, or is set to attach to one.
func (s *Supervisor) HasLaunched() bool { return s.hasStarted.Load() || s.IsAttached() }

// Headless reports whether the current or the next browser has no window that the person could see.
func (s *Supervisor) Headless() bool {
	if running := s.Running(); running != nil {
		return running.Traits().Headless
	}
	return !s.IsAttached() && browser.Headless()
}

// Browser returns the current browser. If there is none, it launches a browser or connects to the attached browser.
func (s *Supervisor) Browser(ctx context.Context) (browser.Browser, error) {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	s.cleanUpIfExited()
	if s.closed {
		return nil, cdp.ErrClosed
	}
	if running := s.Running(); running != nil {
		return running, nil
	}
	// Other sessions are waiting for the same browser, so a caller that gives up must not cancel the launch.
	started, err := s.start(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	s.setRunning(started)
	return started, nil
}

// WithRunning calls work with the current browser, if there is one. No browser starts or is replaced meanwhile.
func (s *Supervisor) WithRunning(work func(browser.Browser)) {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	if running := s.Running(); running != nil {
		work(running)
	}
}

// start connects to the attached browser, or launches and prepares the host's own. The caller holds s.lifecycle.
func (s *Supervisor) start(ctx context.Context) (browser.Browser, error) {
	downloadFolder, err := s.config.Downloads.Restart()
	if err != nil {
		return nil, err
	}
	if attachment := s.Attachment(); attachment.Via != "" {
		return browser.Attach(ctx, attachment, s.config.Relay, s.Hooks.Observer)
	}
	if err := s.refuseDuringSignIn(); err != nil {
		return nil, err
	}
	launched, err := s.config.Launch(ctx, browser.LaunchConfig{
		Home:           s.config.Home,
		Settings:       s.config.Settings(),
		DownloadFolder: downloadFolder,
		Observer:       s.Hooks.Observer,
	})
	if err != nil {
		s.withStateLock(s.Hooks.PrepareFailed)
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, prepareTimeout)
	defer cancel()
	if err := s.Hooks.Prepare(ctx, launched); err != nil {
		launched.Close()
		s.withStateLock(s.Hooks.PrepareFailed)
		return nil, err
	}
	return launched, nil
}

// setRunning makes a browser the current browser and watches for its exit. The caller holds s.lifecycle.
func (s *Supervisor) setRunning(started browser.Browser) {
	s.withStateLock(func() {
		s.hasStarted.Store(true)
		s.running.Store(&started)
	})
	go func() {
		defer panics.Log("cleaning up after the browser")
		<-started.Done()
		s.lifecycle.Lock()
		defer s.lifecycle.Unlock()
		s.cleanUpIfExited()
	}()
}

// cleanUpIfExited lets go of the current browser if that browser has exited. The caller holds s.lifecycle.
func (s *Supervisor) cleanUpIfExited() {
	running := s.Running()
	if running == nil || !hasExited(running) {
		return
	}
	running.Close()
	_, _ = s.config.Downloads.Restart() // The next launch reports a folder that cannot be made.
	s.withStateLock(func() {
		s.Hooks.Exited(running)
		s.running.Store(nil)
	})
}

// stop ends the current browser and cleans up after it. The caller holds s.lifecycle.
func (s *Supervisor) stop(running browser.Browser) {
	running.Close()
	<-running.Done()
	s.cleanUpIfExited()
}

func (s *Supervisor) withStateLock(work func()) {
	s.config.StateLock.Lock()
	defer s.config.StateLock.Unlock()
	work()
}

func hasExited(b browser.Browser) bool {
	select {
	case <-b.Done():
		return true
	default:
		return false
	}
}

// AwaitExit reports whether the host's own browser has exited, or exits within exitTimeout.
func (s *Supervisor) AwaitExit(ctx context.Context) bool {
	running := s.Running()
	if s.IsAttached() {
		return false
	}
	if running == nil {
		return s.HasLaunched()
	}
	select {
	case <-running.Done():
		return true
	case <-time.After(exitTimeout):
		return false
	case <-ctx.Done():
		return false
	}
}

// CheckAlive pings the current browser, and ends the browser if it has been killed or is frozen. The next call of
// Browser then starts a new browser.
func (s *Supervisor) CheckAlive(ctx context.Context) {
	running := s.Running()
	if running == nil {
		return
	}
	pingCtx, cancel := context.WithTimeout(ctx, PingTimeout)
	defer cancel()
	// A ping that fails because the caller has given up says nothing about the browser.
	if running.Ping(pingCtx, "") == nil || ctx.Err() != nil {
		return
	}
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	if s.Running() == running {
		s.stop(running)
	}
}

// HasExited reports whether a browser has gone. If probe is true, it first pings the current browser, whose exit may
// not have been reported yet.
func (s *Supervisor) HasExited(ctx context.Context, b browser.Browser, probe bool) bool {
	if probe && ctx.Err() == nil {
		s.CheckAlive(ctx)
	}
	return hasExited(b)
}

// Close ends the browser, and no browser starts afterwards. It first calls beforeExit, while the browser still runs.
// If forgetAttachment is true, the next host uses its own browser.
func (s *Supervisor) Close(forgetAttachment bool, beforeExit func()) {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	beforeExit()
	if forgetAttachment {
		_ = os.Remove(s.config.Home.Path(home.AttachmentFile)) // There may be no such file.
	}
	running := s.Running()
	s.closed = true
	s.withStateLock(func() { s.running.Store(nil) })
	if running != nil {
		running.Close()
	}
	if window := s.SignInWindow(); window != nil {
		window.Close()
	}
}
