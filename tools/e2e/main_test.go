// Package e2e tests Gateway as its users meet it: the built commands and the MCP server, driving a real browser.
//
// A test serves a small page, runs commands on it, and checks both the replies and what the page saw:
//
//	func TestSaving(t *testing.T) {
//		u := newUser(t)
//		u.open(`<button onclick="log('saved'); this.after('Done')">Save</button>`)
//		u.has(u.do("act click @Save"), "+ Done") // Runs gw-act, with the mark of the control named Save.
//		u.logged("saved")
//		u.refused("STALE_REF", "act click 99")
//	}
//
// All tests run in parallel. newUser gives a test a new session in a shared host. Use newHostOwner instead if the test
// changes the configuration, cookies, downloads or the memory, or stops a process. For a table of cases, use each.
//
// Every user has a web site, u.site. In its pages, {{OTHER}} stands for the URL of a second site, and a request to
// /report?e=NAME adds an event to u.site.Events. The browser reaches only this machine. Wait for a condition with
// browsertest.Eventually or u.repeatUntil, and never sleep.
//
// The shared helpers are in the files helpers_*_test.go. A run of all tests fails if any tool was never called.
package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"

	"gateway/bridge/browsertest"
)

// TestMain sets these paths before any test runs.
var (
	binaries    string // The folder of the built commands.
	browserPath string // A launcher for the browser that limits it to loopback addresses.
	sharedHome  string // The state folder of the host that most tests share.
)

// sessionCount numbers the sessions, so that each user has a new one.
var sessionCount atomic.Int64

// TestMain builds the commands, runs the tests and stops the shared host.
func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		fmt.Println("skipped with -short: these tests build the commands and start a browser")
		return
	}
	status, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// buildAndRun builds the commands into a temporary folder, runs the tests and returns their exit status. It also
// returns an error if the shared host logged anything or if no test called one of the tools.
func buildAndRun(m *testing.M) (int, error) {
	folder, err := os.MkdirTemp("", "gateway-test-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder)
	binaries = filepath.Join(folder, "bin")
	sharedHome = filepath.Join(folder, "home")
	browserPath, err = browsertest.LoopbackBrowser(folder)
	if err != nil {
		return 0, err
	}
	build := exec.Command("go", "build", "-o", binaries+"/", "gateway/tools/...")
	if output, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w\n%s", err, output)
	}
	if runtime.GOOS == "windows" {
		// Windows cannot delete a program's working folder, so the shared host must not start in that of a test.
		start := exec.Command(filepath.Join(binaries, "gw-browser"), "tabs")
		start.Env = environment(sharedHome)
		if output, err := start.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%w\n%s", err, output)
		}
	}
	status := m.Run()
	recordCalledTools(sharedHome)
	stop := exec.Command(filepath.Join(binaries, "gw-browser"), "stop")
	stop.Env = []string{"GW_HOME=" + sharedHome}
	log, _ := os.ReadFile(filepath.Join(sharedHome, "host.log"))
	if len(log) > 0 {
		err = fmt.Errorf("the host logged:\n%s", log)
	}
	return status, errors.Join(err, stop.Run(), checkAllToolsCalled())
}
