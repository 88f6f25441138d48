//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// startGrid runs a hub and two nodes with one slot each, and returns a function that kills a node with its browser.
func (u *user) startGrid(jars string) (hub string, kill func(node int)) {
	driver, err := exec.LookPath("chromedriver")
	u.must(err)
	port := u.freePort()
	publish := u.freePort()
	subscribe := u.freePort()
	var groups []int
	start := func(role, port string, more ...string) {
		arguments := slices.Concat([]string{"-cp", jars + "/*", "org.openqa.selenium.grid.Main", role}, []string{
			"--host",
			"127.0.0.1",
			"--port",
			port,
			"--tracing",
			"false",
		}, []string{
			"--publish-events",
			"tcp://127.0.0.1:" + publish,
			"--subscribe-events",
			"tcp://127.0.0.1:" + subscribe,
		}, more)
		cmd := exec.Command("java", arguments...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		cmd.Env = append(os.Environ(), "TMPDIR="+u.folder, "SE_OFFLINE=true", "SE_AVOID_STATS=true")
		u.must(cmd.Start())
		groups = append(groups, cmd.Process.Pid)
		u.Cleanup(func() {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			_ = cmd.Wait()
		})
	}
	hub = "http://127.0.0.1:" + port
	start("hub", port)
	stereotype := toJSON(args{"browserName": "chrome", "goog:chromeOptions": args{"binary": browserPath}})
	config := fmt.Sprintf("[node]\ndetect-drivers = false\nmax-sessions = 1\n[[node.driver-configuration]]\n"+
		"display-name = 'chrome'\nmax-sessions = 1\nwebdriver-executable = %q\nstereotype = %q\n", driver, stereotype)
	for range 2 {
		start("node", u.freePort(), "--config", u.write("node.toml", config))
	}
	u.must(browsertest.Await(u.Context(), "two nodes", func() bool { return len(gridSlots(hub)) == 2 }))
	return hub, func(node int) { _ = syscall.Kill(-groups[1+node], syscall.SIGKILL) }
}

// gridSlots reports, for each node of a Selenium Grid, whether its slot is in use.
func gridSlots(hub string) (used []bool) {
	var status struct {
		Value struct {
			Nodes []struct{ Slots []struct{ Session any } }
		}
	}
	if response, err := http.Get(hub + "/status"); err == nil {
		_ = json.NewDecoder(response.Body).Decode(&status)
		_ = response.Body.Close()
	}
	for _, node := range status.Value.Nodes {
		used = append(used, node.Slots[0].Session != nil)
	}
	return used
}

func TestRowsOnAGrid(t *testing.T) {
	jars := os.Getenv("GW_TEST_GRID")
	if jars == "" {
		t.Skip("make grid runs it")
	}
	u := newHostOwner(t)
	hub, kill := u.startGrid(jars)
	u.do("browser attach --grid", hub)
	u.has(u.open("<input type=file aria-label=File>"), "File")
	u.refused("NOT_SUPPORTED", "act upload @File", u.write("f.txt", "x"))
	u.do("browser close")
	browsertest.Eventually(t, "free slots", func() bool { return fmt.Sprint(gridSlots(hub)) == "[false false]" })

	// The server holds the first two rows until both have pressed Send, so each is on its own node when one is killed.
	var mu sync.Mutex
	arrived := 0
	killed := make(chan struct{})
	u.serveRows(func(string) {
		mu.Lock()
		arrived++
		if arrived == 2 {
			kill(0)
			close(killed)
		}
		mu.Unlock()
		<-killed
	})
	u.write("rows.csv", "first_name\nAda\nBo\nCy\nDi\nEd\n")
	states := func(flags string) (all []string) {
		result := decode[catalog.RecipeResult](u, "record replay r.yaml --data rows.csv --parallel 2 "+flags)
		for _, row := range result.Rows {
			all = append(all, row.State)
		}
		return all
	}
	for _, flags := range []string{"", "--resume"} {
		got := strings.Join(states(flags), ",")
		u.equal(fmt.Sprint(strings.Count(got, catalog.Passed), strings.Count(got, catalog.CutShort)), "4 1")
		u.equal(u.sortedEvents(), "Ada Bo Cy Di Ed")
	}
}
