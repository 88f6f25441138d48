package browser

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gateway/bridge/internal/logfile"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Some sites, Google among them, refuse a sign-in in a browser that is being debugged. This file opens the agents'
// profile in an ordinary window, to which nothing is attached.

const (
	// keepSessionCookiesFlag makes the browser keep the cookies without an expiry date from its previous run. It would
	// also reopen that run's tabs, so forgetTabs must be called first.
	keepSessionCookiesFlag = "--restore-last-session"
	// signInMark is a file in a profile. It says that the session cookies there are from a sign-in, and must be kept.
	signInMark = "Gateway Sign-in"
	// signInCloseTimeout allows for a page that asks before it is left.
	signInCloseTimeout = 15 * time.Second
)

// Reopener is a browser whose profile can be opened in an ordinary window.
type Reopener interface {
	// Reopen opens the profile in a window that shows url. The browser itself must have exited. display has the
	// environment variables, as NAME=VALUE, that lead to the person's desktop.
	Reopen(dir home.Dir, url string, display []string) (*SignInWindow, error)
}

// SignInWindow is an ordinary browser window with the agents' profile.
type SignInWindow struct {
	browser *launched
	process *process
	dir     home.Dir
}

// Reopen implements Reopener.
func (b *launched) Reopen(dir home.Dir, url string, display []string) (*SignInWindow, error) {
	profile := b.browser.Profile
	if err := prepareProfile(profile, b.plan.authorities); err != nil {
		return nil, err
	}
	if err := home.WriteFile(filepath.Join(profile, signInMark), nil); err != nil {
		return nil, err
	}
	forgetTabs(profile)
	process, err := startProcess(b.browser, b.plan.signInArgs(profile, url), display, logfile.Open(dir.Path(logName)))
	if err != nil {
		return nil, problem.New(problem.NoBrowser, "%s did not start: %v", b.browser.Program, err).
			Try("run gw-browser doctor")
	}
	return &SignInWindow{browser: b, process: process, dir: dir}, nil
}

// signInArgs returns the command line of a window for signing in.
func (p launchPlan) signInArgs(profile, url string) []string {
	// In background mode the browser would go on running after its last window has closed.
	flags := slices.Concat(quietStartFlags, []string{keepSessionCookiesFlag, "--disable-background-mode"})
	if len(p.settings.Extensions) > 0 {
		flags = append(flags, "--load-extension="+strings.Join(p.settings.Extensions, ","))
	}
	return slices.DeleteFunc(p.args(profile, flags, url), func(arg string) bool {
		return strings.HasPrefix(arg, "--remote-debugging-")
	})
}

// Done returns a channel that is closed when the window's browser has exited.
func (w *SignInWindow) Done() <-chan struct{} { return w.process.exited }

// Err returns an error if the window's browser has failed, and was not closed. Done must be closed.
func (w *SignInWindow) Err() error {
	state := w.process.cmd.ProcessState
	if state.ExitCode() <= 0 || state.ExitCode() == interruptedStatus {
		return nil
	}
	failure := &launchFailure{
		browser: w.browser.browser,
		cause:   errors.New(state.String()),
		output:  w.process.output.String(),
	}
	return launchError([]*launchFailure{failure}, w.browser.plan.settings, w.dir)
}

// interruptedStatus is the exit status of a launcher script that Close has interrupted.
const interruptedStatus = 130

// Close asks the browser to exit, so that it writes its cookies, and returns when it has.
func (w *SignInWindow) Close() {
	select {
	case <-w.Done():
	default:
		askToExit(w.process.cmd)
		w.process.awaitExit(signInCloseTimeout)
	}
}

// followsSignIn reports whether a window for signing in was the last to use a profile.
func followsSignIn(profile string) bool {
	_, err := os.Stat(filepath.Join(profile, signInMark))
	return err == nil
}

// forgetTabs deletes the browser's own record of which tabs were open in a profile.
func forgetTabs(profile string) {
	for _, name := range []string{"Sessions", "Sessions_Encrypted"} {
		_ = os.RemoveAll(filepath.Join(profile, "Default", name)) // At worst the tabs open again.
	}
}
