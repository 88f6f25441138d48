//go:build unix

package e2e

import (
	"os"
	"testing"
)

// TestRealAppsPlantedFaults locates each of the six faults of a Vite and React app with one command and a short reply.
func TestRealAppsPlantedFaults(t *testing.T) {
	folder := os.Getenv("GW_TEST_APPS")
	if folder == "" {
		t.Skip("make e2e runs it")
	}
	v := &visitor{user: newHostOwner(t), apps: folder}
	locate := func(command string, want ...string) {
		t.Helper()
		reply := v.step(command)
		v.has(reply, want...)
		if len(reply) >= 2000 {
			t.Errorf("%s printed %d bytes, want under 2000", command, len(reply))
		}
	}
	const latestErrors = "observe console --level error --since last_action"
	url, _ := v.startApp("vite")
	v.step("browser open", url)
	v.step("observe wait --text Free")

	v.step("act click --name Total")
	locate(latestErrors, "TypeError", "at total (src/cart.ts:11:", "FAULT exception")

	v.step("act click --name Order --await-text ordered")
	locate(latestErrors, "422", "src/api.ts:3:", "FAULT status")

	v.step("act click --name Rates --await-text rates")
	locate(latestErrors, "CORS", "src/api.ts:9:", "FAULT cors")

	v.step("observe perf start")
	v.step("act click --name Sort")
	locate("observe perf stop", "sortByPrice src/cart.ts:14:", "FAULT slow")

	v.step("browser emulate --device 'iPhone 15'")
	locate("observe audit", "label (critical)", "input#quantity", "sideways-overflow", "section.card")
	locate("observe element .card --styles width", "width: 640px", "src/shop.css:17:")
}
