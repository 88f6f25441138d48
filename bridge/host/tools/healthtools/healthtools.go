// Package healthtools has the handlers that report on the host itself: its status for agents, and the checks of
// gw-browser doctor that only the host can make.
package healthtools

import (
	"context"
	"os"
	"runtime"
	"runtime/metrics"

	"gateway/bridge/host/tools"
	"gateway/bridge/memory"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/version"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Home       home.Dir
	Supervisor *supervisor.Supervisor
	Enforcer   *session.Enforcer
	Restorer   *session.Restorer
	Policy     *policy.Policy
	Secrets    *secret.Store
	Memory     *memory.Memory
	// CallCounts returns how often each tool has been called.
	CallCounts func() map[string]int
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.BridgeHealth, t.health)
	tools.Handle(r.Person, catalog.Check, t.check)
}

// health describes the host, the browser and the session's active tab. It does not start the browser.
func (t *Tools) health(ctx context.Context, call tools.Call, _ catalog.NoArgs) (*catalog.Health, error) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	result := &catalog.Health{
		State:     "ok",
		Version:   version.Version,
		PID:       os.Getpid(),
		Session:   call.Session.Name,
		Calls:     t.CallCounts(),
		Via:       t.Supervisor.Attachment().Via,
		Resources: catalog.Resources{HeapBytes: int(heap[0].Value.Uint64()), Goroutines: runtime.NumGoroutine()},
	}
	result.Input.Transport = "cdp"
	for _, tool := range catalog.All() {
		result.Capabilities = append(result.Capabilities, tool.Name)
	}
	if running := t.Supervisor.Running(); running != nil {
		result.Browser = running.Traits().Product
		result.BrowserNotes = running.Traits().Notes
		result.Window.Visible = !running.Traits().Headless
		result.Resources.CDPSessions = running.Sessions()
	}
	if tab := call.Session.ActiveTab(); tab != nil {
		result.Revision = tab.Reader.Revision()
		if !tab.ActedAt().IsZero() {
			result.LastActionAt = tab.ActedAt().UnixMilli()
		}
	}
	for _, tab := range call.Session.ListTabs(ctx) {
		if tab.IsActive {
			result.Info = &catalog.ActiveTab{
				URL:         tab.URL,
				Title:       tab.Title,
				IsLoading:   tab.IsLoading,
				ActiveTabID: tab.ID,
			}
		}
	}
	return result, nil
}
