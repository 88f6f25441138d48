package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestCommandsAsTyped runs the commands as a user types them. Each file in testdata/script is one script, followed by
// its files. Those under site/ are served at $SITE. Each script has a session of its own.
func TestCommandsAsTyped(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup:               setUpScript,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"fails": failsWithStatus},
	})
}

func setUpScript(env *testscript.Env) error {
	site := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(env.WorkDir, "site"))))
	env.Defer(site.Close)
	env.Setenv("SITE", site.URL)
	for _, variable := range environment(sharedHome) {
		name, value, _ := strings.Cut(variable, "=")
		env.Setenv(name, value)
	}
	// A script that fails halfway must not leave its tabs in the shared browser.
	env.Defer(func() {
		for {
			closeTab := exec.Command(filepath.Join(binaries, "gw-browser"), "close")
			closeTab.Env = env.Vars
			if closeTab.Run() != nil {
				return
			}
		}
	})
	return nil
}

// failsWithStatus implements "fails STATUS COMMAND...", which is "! exec" with a check of the exit status.
func failsWithStatus(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		script.Fatalf("usage: fails STATUS COMMAND...")
	}
	want, err := strconv.Atoi(args[0])
	script.Check(err)
	err = script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != want {
		script.Check(fmt.Errorf("want exit status %d, got: %w", want, err))
	}
}
