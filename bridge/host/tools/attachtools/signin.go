package attachtools

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/host/tools"
	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
	"gateway/libs/opener"
	"gateway/libs/problem"
)

// signIn opens the profile in an ordinary window, and waits until the person has closed it. If such a window is open
// already, it only waits.
func (t *Tools) signIn(ctx context.Context, call tools.Call, args catalog.SignInArgs) (*catalog.MessageResult, error) {
	window := t.Supervisor.SignInWindow()
	switch {
	case window == nil && args.Done:
		return &catalog.MessageResult{Message: "no window for signing in is open"}, nil
	case args.Done:
		window.Close()
	case window == nil:
		var err error
		window, err = t.openSignInWindow(ctx, call, args)
		if err != nil {
			return nil, err
		}
	}
	if err := t.Supervisor.AwaitSignIn(ctx, window); err != nil {
		return nil, err
	}
	return &catalog.MessageResult{
		Message: "the window has closed; agents now have the sign-ins that were made in it",
	}, nil
}

func (t *Tools) openSignInWindow(
	ctx context.Context,
	call tools.Call,
	args catalog.SignInArgs,
) (*browser.SignInWindow, error) {
	if err := t.checkSignIn(call, args); err != nil {
		return nil, err
	}
	url, err := t.signInURL(call, args.URL)
	if err != nil {
		return nil, err
	}
	// The agents' browser runs first, so that the profile has all that the previous browser had.
	if err := t.Restorer.RestoreProfile(ctx, call.Session); err != nil {
		return nil, err
	}
	var display []string
	for _, variable := range args.Display {
		if name, _, _ := strings.Cut(variable, "="); slices.Contains(catalog.DisplayVariables, name) {
			display = append(display, variable)
		}
	}
	window, err := t.Supervisor.BeginSignIn(url, display)
	if err == nil {
		t.Audit.Log(call.Session.Caller, "sign-in", url)
		t.Timeline.Add(handoff.Decision, call.Session, "opened a window to sign in", url)
	}
	return window, err
}

// signInURL returns the page to open, which by default is that of the session's active tab.
func (t *Tools) signInURL(call tools.Call, given string) (string, error) {
	if tab := call.Session.ActiveTab(); given == "" && tab != nil && strings.HasPrefix(tab.URL(), "http") {
		given = tab.URL()
	}
	return t.Access.URL(call, cmp.Or(given, "about:blank"))
}

// checkSignIn returns an error if no window can be opened, or if ending the agents' browser would lose something.
func (t *Tools) checkSignIn(call tools.Call, args catalog.SignInArgs) error {
	switch {
	case t.Supervisor.IsAttached():
		return problem.New(problem.NotSupported, "the agents are using an attached browser").
			Try("sign in there in a tab of your own, or run gw-browser detach first")
	case call.Session.Caller.Isolated:
		return problem.New(problem.NotSupported, "an isolated session does not use the profile's sign-ins").
			Try("use a session that is not isolated, or --profile for sign-ins that are kept apart")
	case runtime.GOOS == "linux" && len(args.Display) == 0 && !opener.HasDisplay():
		return problem.New(problem.NotSupported, "there is no display to open a window on").
			Try("sign in on a desktop, and bring the sign-in here with gw-browser context export and import")
	case args.Force:
		return nil
	}
	for _, other := range t.Sessions.Sessions() {
		if other.Caller.Isolated && len(other.Tabs()) > 0 {
			return problem.New(problem.Busy, "the isolated session %s would lose its tabs and cookies", other.Name).
				Try("wait until it has closed its tabs, or give --force")
		}
		if other.Downloads.InProgress() {
			return problem.New(problem.Busy, "a download is in progress").Try("wait for it, or give --force")
		}
	}
	return nil
}
