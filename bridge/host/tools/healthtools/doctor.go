package healthtools

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/host/tools"
	"gateway/bridge/security/vault"
	"gateway/bridge/session"
	"gateway/bridge/tab/emulate"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// launchCheckTimeout allows for a first browser that hangs, and a second that starts.
const launchCheckTimeout = 80 * time.Second

// check runs the host's part of gw-browser doctor. A failed check is a finding in the result, not an error.
func (t *Tools) check(ctx context.Context, call tools.Call, _ catalog.NoArgs) (*catalog.Checkup, error) {
	result := &catalog.Checkup{}
	t.checkConfig(ctx, result)
	t.checkCredentials(ctx, result)
	t.checkMemory(ctx, result)
	t.checkBrowser(ctx, call, result)
	return result, nil
}

func (t *Tools) checkConfig(ctx context.Context, result *catalog.Checkup) {
	detail := t.Home.Base().Path(home.ConfigFile)
	if _, err := os.Stat(detail); err != nil {
		detail = "none is set in " + detail
	}
	result.Add("limits", detail, t.Enforcer.RefreshPolicy(ctx))
}

// checkCredentials checks that the encryption key can be read, and that it opens the secrets and the saved sign-ins.
func (t *Tools) checkCredentials(ctx context.Context, result *catalog.Checkup) {
	_, err := vault.NewSealer(ctx, t.Home)
	result.Add("key", "it can be read", err)

	secrets, err := t.Secrets.List(ctx)
	result.Add("secrets", fmt.Sprint(len(secrets), " stored"), err)

	vaults := vault.In(t.Home)
	names := vaults.Names()
	var firstErr error
	for _, name := range names {
		_, err := vaults.Open(ctx, name)
		firstErr = cmp.Or(firstErr, err)
	}
	result.Add("saved sign-ins", fmt.Sprint(len(names), " stored"), firstErr)
}

func (t *Tools) checkMemory(ctx context.Context, result *catalog.Checkup) {
	state, err := t.Memory.State(ctx, true)
	if err == nil {
		_, err = t.Memory.Notes.List("")
	}
	if state == nil {
		state = &catalog.MemoryState{}
	}
	result.Add("memory", strings.ReplaceAll(state.Text(), "\n", "; "), err)
}

// checkBrowser starts the browser, runs the page script in a background tab, and checks that the browser can apply the
// domain rules to WebSockets.
func (t *Tools) checkBrowser(ctx context.Context, call tools.Call, result *catalog.Checkup) {
	ctx, cancel := context.WithTimeout(ctx, launchCheckTimeout)
	defer cancel()
	var socketsErr error
	loadErr := t.Restorer.Load(ctx)
	pageErr := call.Session.WithBackgroundTab(ctx, func(tab *session.Tab) error {
		if emulate.LimitSockets(tab.Session, t.Policy).Wait(ctx, nil) != nil {
			socketsErr = problem.New(problem.NotSupported, "this browser cannot hold WebSockets to the domain rules").
				Try("update it, or run gw-browser install --download")
		}
		top, err := tab.Top(ctx)
		if err != nil {
			return err
		}
		_, err = top.Facts(ctx)
		return err
	})
	var traits browser.Traits
	if running := t.Supervisor.Running(); running != nil {
		traits = running.Traits()
	}
	detail := traits.Product + " runs a page"
	if traits.Program != "" {
		detail += ", as " + traits.Program
	}
	launched := result.Add("launch", detail, cmp.Or(loadErr, pageErr))
	result.Notes = traits.Notes
	if launched {
		result.Add("domain rules", "the browser takes them", socketsErr)
	}
}
