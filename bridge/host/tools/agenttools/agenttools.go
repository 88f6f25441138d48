// Package agenttools has the handlers of the tools in which a model makes the choices: decide answers a question, drive
// works towards a goal on one page, and a task runs a language model in a session of its own. The logic of each is in
// the agent group.
package agenttools

import (
	"gateway/bridge/agent/decide"
	"gateway/bridge/agent/task"
	"gateway/bridge/host/tools"
	"gateway/bridge/model/injection"
	"gateway/bridge/person/handoff"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Tabs       *tools.Tabs
	Policy     *policy.Policy
	Redactor   *redact.Redactor
	Handoff    *handoff.Coordinator
	Access     *tools.Access
	Dispatcher tools.Dispatcher
	Refresh    tools.RefreshFunc
	// AskPerson is the handler that asks the person for help, and waits for the answer.
	AskPerson tools.Func[catalog.AskArgs, catalog.HelpAnswered]

	Backends  *Backends
	Tasks     *task.Registry
	Decisions *decide.Log
	// Classifier is the injection classifier, whose status is listed with that of the other models.
	Classifier *injection.Classifier
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.Decide, t.decide)
	tools.Handle(r.Agent, catalog.ListDecisions, t.listDecisions)
	tools.Handle(r.Agent, catalog.Drive, t.drive)

	tools.Handle(r.Agent, catalog.TaskStart, t.startTask)
	tools.Handle(r.Agent, catalog.TaskMessage, t.messageTask)
	tools.Handle(r.Agent, catalog.TaskStatus, t.taskStatus)
	tools.Handle(r.Agent, catalog.TaskStop, t.stopTask)
	tools.Handle(r.Agent, catalog.TaskScreenshot, t.taskScreenshot)

	tools.Handle(r.Person, catalog.Rank, tools.Refreshed(t.Refresh, t.rank))
}
