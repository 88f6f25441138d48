// Package scripttools has the handlers of the tools that run the caller's own JavaScript in a page, and that keep
// scripts for later.
package scripttools

import (
	"context"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/memory"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Home   home.Dir
	Tabs   *tools.Tabs
	Policy *policy.Policy
	// Memory indexes the saved scripts, so that recall finds them.
	Memory *memory.Memory
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	evaluateWait := func(args catalog.EvaluateArgs) time.Duration { return wait.Millis(args.TimeoutMs, 0) }
	runWait := func(args catalog.RunScriptArgs) time.Duration { return wait.Millis(args.TimeoutMs, 0) }

	tools.Handle(r.Agent, catalog.EvaluateJavaScript, tools.OnPageWithWait(t.Tabs, evaluateWait, t.evaluateJavaScript))
	tools.Handle(r.Agent, catalog.RunScript, tools.OnPageWithWait(t.Tabs, runWait, t.runScript))
	tools.Handle(r.Agent, catalog.SaveScript, t.saveScript)
	tools.Handle(r.Agent, catalog.ListScripts, t.listScripts)
	tools.Handle(r.Agent, catalog.DeleteScript, t.deleteScript)
}

// confirmScript requires the person's confirmation for a script that could read a stored secret. It does not ask again
// if the person's settings have had the call confirmed already.
func (t *Tools) confirmScript(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	tool *catalog.Entry,
	action string,
) error {
	if t.Policy.ConfirmsTool(tool.Name, tool.Switch) || t.Policy.ConfirmsInputAt(tab.URL()) {
		return nil
	}
	return call.ConfirmNearSecret(ctx, t.Policy, tab, action)
}
