// Package persontools has the handlers of the tools with which an agent reaches the person or records a video, and of
// the calls with which the person answers agents and takes control of a session.
package persontools

import (
	"gateway/bridge/host/tools"
	"gateway/bridge/person/desktop"
	"gateway/bridge/person/handoff"
	"gateway/bridge/person/video"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/libs/catalog"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Tabs       *tools.Tabs
	Sessions   *session.Manager
	Supervisor *supervisor.Supervisor
	Enforcer   *session.Enforcer
	Policy     *policy.Policy
	Redactor   *redact.Redactor
	Handoff    *handoff.Coordinator
	Video      *video.Recorder
	Tray       *desktop.Tray
	// NewHUDLink returns a link that opens the HUD once.
	NewHUDLink func() string
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.AskPerson, t.AskPerson)
	tools.Handle(r.Agent, catalog.EndRequest, t.endRequest)
	tools.Handle(r.Agent, catalog.RequestStatus, t.requestStatus)
	tools.Handle(r.Agent, catalog.Notify, t.notify)
	tools.Handle(r.Agent, catalog.SetWindow, t.setWindow)
	tools.Handle(r.Agent, catalog.Tray, t.configureTray)

	tools.Handle(r.Agent, catalog.RecordStart, t.startVideoAsAgent)
	tools.Handle(r.HUD, catalog.RecordStart, t.startVideoAsPerson)
	tools.Handle(r.Agent, catalog.RecordStop, t.stopVideo)
	tools.Handle(r.Agent, catalog.ListRecordings, t.listVideos)

	tools.Handle(r.Person, catalog.OpenHUD, t.openHUD)
	for _, table := range []tools.Table{r.Person, r.Extension} {
		tools.Handle(table, catalog.Confirm, t.confirm)
		tools.Handle(table, catalog.Answer, t.answer)
		tools.Handle(table, catalog.Hold, t.hold)
	}
	for _, table := range []tools.Table{r.HUD, r.Extension} {
		tools.Handle(table, lateNoteCall, t.sendLateNote)
	}
}
