package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

// user is someone at a shell, with a working folder, a state folder (home), a session and a web site to visit.
type user struct {
	*testing.T
	site         *browsertest.Site
	home, folder string
	env          []string
}

// newUser marks the test as parallel, and returns a user with a new session in the shared host.
func newUser(t *testing.T) *user {
	t.Parallel()
	u := userWithHome(t, sharedHome)
	t.Cleanup(u.closeTabs)
	return u
}

// newHostOwner marks the test as parallel, and returns a user with a private state folder, host and browser. The test
// fails if that host logs a data race or a panic.
func newHostOwner(t *testing.T) *user {
	t.Parallel()
	u := userWithHome(t, filepath.Join(t.TempDir(), "home"))
	t.Cleanup(func() {
		recordCalledTools(u.home)
		u.do("browser stop")
		log, _ := os.ReadFile(filepath.Join(u.home, "host.log"))
		if bytes.Contains(log, []byte("DATA RACE")) || bytes.Contains(log, []byte("goroutine ")) {
			t.Errorf("the host logged:\n%s", log)
		}
	})
	return u
}

// userWithHome returns a user with a new session in the given state folder. The caller closes the user's tabs.
func userWithHome(t *testing.T, home string) *user {
	return &user{T: t, site: browsertest.NewSite(t), home: home, folder: t.TempDir(), env: environment(home)}
}

// environment returns the variables of a shell that uses the built commands, the given state folder and a new session.
func environment(home string) []string {
	variables := []string{
		"PATH=" + binaries + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + filepath.Dir(home),
		"LANG=C.UTF-8",
		"GORACE=atexit_sleep_ms=0",
		"GW_HOME=" + home,
		"GW_CHROME=" + browserPath,
		"GW_HEADLESS=1",
		fmt.Sprintf("GW_SESSION=test-%d", sessionCount.Add(1)),
	}
	if runtime.GOOS == "windows" {
		// Without these, Windows finds neither programs nor the user's folders.
		for _, name := range []string{"SystemRoot", "ComSpec", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "LOCALAPPDATA"} {
			variables = append(variables, name+"="+os.Getenv(name))
		}
	}
	return variables
}

// with returns a copy of the user with more environment variables, each given as NAME=VALUE.
func (u *user) with(variables ...string) *user {
	other := *u
	other.env = slices.Concat(u.env, variables)
	return &other
}

// hostInfo reads the file in which the running host publishes its URL, token and process ID.
func (u *user) hostInfo() (host home.Host) {
	u.Helper()
	if err := home.Dir(u.home).ReadJSON(home.HostFile, &host); err != nil {
		u.Fatal(err)
	}
	return host
}

// killHost ends the host as a crash would.
func (u *user) killHost() {
	if process, err := os.FindProcess(u.hostInfo().PID); err == nil {
		_ = process.Kill() // It may have ended already.
	}
}

func (u *user) closeTabs() {
	for _, tab := range decode[catalog.Tabs](u, "browser tabs").Tabs {
		u.run("", "browser", "close", tab.ID)
	}
}

// skipUnlessLong skips a slow test unless GW_TEST_LONG is set.
func skipUnlessLong(t *testing.T) {
	if os.Getenv("GW_TEST_LONG") == "" {
		t.Skip("make long runs it")
	}
}

// each runs a parallel subtest, with a new user, for every case of a table.
func each[C any](t *testing.T, table map[string]C, test func(u *user, c C)) {
	t.Parallel()
	for name, c := range table {
		t.Run(name, func(t *testing.T) { test(newUser(t), c) })
	}
}
