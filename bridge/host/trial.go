package host

import (
	"context"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/security/policy"
	"gateway/libs/chrome"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// TryBrowser starts a browser with the person's settings, and ends it again. If program is "", it tries the browsers
// that a host would. It works whether or not a host is running.
func TryBrowser(ctx context.Context, dir home.Dir, program string) chrome.Trial {
	limits := policy.New(dir, nil)
	if _, err := limits.Refresh(); err != nil {
		return chrome.Trial{Error: problem.From(err)}
	}
	trial, err := browser.Try(ctx, dir, limits.Config().Browser, program)
	if err != nil {
		trial.Error = problem.From(err)
	}
	return trial
}
