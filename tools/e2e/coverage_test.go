package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"gateway/libs/catalog"
)

// calledTools holds the name of every tool that a test has called.
var calledTools sync.Map

// recordCalledTools asks the host of a state folder which tools were called, and adds them to calledTools. Call it
// before stopping a host.
func recordCalledTools(home string) {
	status := exec.Command(filepath.Join(binaries, "gw-browser"), "status", "--json")
	status.Env = []string{"GW_HOME=" + home}
	output, _ := status.Output() // A test may have stopped it already.
	var health catalog.Health
	_ = json.Unmarshal(output, &health)
	for name := range health.Calls {
		calledTools.Store(name, true)
	}
}

// checkAllToolsCalled returns an error if a run of all the tests has left any tool uncalled.
func checkAllToolsCalled() error {
	for _, narrowing := range []string{"test.run", "test.skip", "test.list"} {
		if flag.Lookup(narrowing).Value.String() != "" {
			return nil
		}
	}
	names := []string{"help", "call_tool"}
	for _, tool := range catalog.All() {
		names = append(names, tool.Name)
	}
	never := slices.DeleteFunc(names, func(name string) bool {
		_, wasCalled := calledTools.Load(name)
		return wasCalled
	})
	if len(never) > 0 {
		return fmt.Errorf("no test calls %v", never)
	}
	return nil
}
