// Package hudtools has the handlers of the calls that only the HUD and the extension's side panel make. These calls are
// not in the catalog, and no agent can make them.
package hudtools

import (
	"context"
	"sync"

	"gateway/bridge/host/tools"
	"gateway/bridge/person/handoff"
	"gateway/bridge/person/pairing"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Home      home.Dir
	Tabs      *tools.Tabs
	Enforcer  *session.Enforcer
	Policy    *policy.Policy
	Handoff   *handoff.Coordinator
	Extension *pairing.Extension
	Access    *tools.Access

	// preferencesMu is held while the preferences' file is read and written.
	preferencesMu sync.Mutex
}

// Register adds the handlers to a registry. The side panel gets no access to the settings.
func (t *Tools) Register(r *tools.Registry) {
	inspectCall := declare[catalog.ElementArgs, catalog.Element]("inspect")
	marksCall := declare[catalog.NoArgs, catalog.Found]("marks")

	tools.Handle(r.HUD, declare[steerArgs, catalog.Status]("steer"), t.steer)
	tools.Handle(r.HUD, declare[settingsArgs, settingsResult]("settings"), t.settings)
	tools.Handle(r.HUD, declare[catalog.NoArgs, clientsResult]("clients"), listClients)
	tools.Handle(r.HUD, declare[preferences, preferencesResult]("preferences"), t.preferences)
	tools.Handle(r.HUD, marksCall, marksOnScreen)

	tools.Handle(r.Extension, marksCall, marksOnScreen)
	tools.Handle(r.Extension, inspectCall, tools.ReadingPage(t.Tabs, inspect))
	tools.Handle(r.Extension, declare[catalog.NoArgs, catalog.MessageResult]("terminal"), t.terminalTicket)
}

// declare describes a call that is not in the catalog.
func declare[A, R any](name string) catalog.Tool[A, R] {
	return catalog.Tool[A, R](catalog.Local[A](name, ""))
}

// terminalTicket returns, as the message, the credential with which the side panel opens one terminal.
func (t *Tools) terminalTicket(context.Context, tools.Call, catalog.NoArgs) (*catalog.MessageResult, error) {
	if !t.Policy.Config().Terminal.Enabled {
		const message = "The terminal is off. " +
			"Switch it on in the HUD's settings, or with enabled = true under [terminal] in config.toml."
		return nil, problem.New(problem.Forbidden, message)
	}
	return &catalog.MessageResult{Message: t.Extension.NewTicket()}, nil
}
