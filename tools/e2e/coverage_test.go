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

// called holds every name that a host, or gw-mcp itself, has been called by.
var called sync.Map

// noteCalls asks a host that is about to stop.
func noteCalls(home string) {
	status := exec.Command(filepath.Join(binaries, "gw-browser"), "status", "--json")
	status.Env = []string{"GW_HOME=" + home}
	output, _ := status.Output() // A test may have stopped it already.
	var health catalog.Health
	_ = json.Unmarshal(output, &health)
	for name := range health.Calls {
		called.Store(name, true)
	}
}

// checkAllCalled fails a run of all the tests that has left out a tool.
func checkAllCalled() error {
	for _, narrowing := range []string{"test.run", "test.skip", "test.list"} {
		if flag.Lookup(narrowing).Value.String() != "" {
			return nil
		}
	}
	names := []string{"help", "call_tool"}
	for _, tool := range catalog.All() {
		names = append(names, tool.Name)
	}
	never := slices.DeleteFunc(names, func(name string) bool { _, was := called.Load(name); return was })
	if len(never) > 0 {
		return fmt.Errorf("no test calls %v", never)
	}
	return nil
}
