// Package dispatch runs each tool call through the middleware that all calls share, and then through its handler.
//
// The list of middleware is below. No step names a particular tool. A step goes by the traits in the tool's catalog
// entry, and recordStep also by any rule that the tool's area has set with tools.RecordAs.
package dispatch

import (
	"context"
	"slices"

	"gateway/bridge/host/tools"
	"gateway/bridge/model/injection"
	"gateway/bridge/person/handoff"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/libs/catalog"
)

// steps lists the middleware, outermost first. A call passes down the list to its handler, and the reply passes back
// up. The steps marked "reply" do their work on the way up.
var steps = []middleware{
	(*Dispatcher).setDeadline,      // Limit how long the call may take.
	(*Dispatcher).auditRefusal,     // Reply: write a refusal to the audit log.
	(*Dispatcher).chooseTab,        // Decide which tab the call uses.
	(*Dispatcher).addToTimeline,    // Show the call, and then its outcome, in the HUD.
	(*Dispatcher).requireTab,       // Stop here if the call named a tab that it cannot use.
	(*Dispatcher).screenReply,      // Reply: flag or withhold text that looks like a prompt injection.
	(*Dispatcher).renderReply,      // Reply: produce the text that the agent will read.
	(*Dispatcher).listPictures,     // Reply: list the pictures that the view of a PDF names.
	(*Dispatcher).mentionPrompts,   // Reply: name the open prompts in an error that they may have caused.
	(*Dispatcher).recordStep,       // Reply: add the call to the session's recipe.
	(*Dispatcher).refreshSettings,  // Reload config.toml and the stored secrets.
	(*Dispatcher).yieldToPerson,    // Refuse or cancel the call while the person controls the session.
	(*Dispatcher).noteAgentCall,    // Keep the call's tab drawn, and attached to the extension.
	(*Dispatcher).checkPermission,  // Apply the person's switches and confirmations.
	(*Dispatcher).checkSelectors,   // Ask the person before a selector that could spell out a secret.
	(*Dispatcher).recoverFromCrash, // Restore lost tabs first, and retry a read that a crash has cut short.
}

// Dispatcher runs agents' tool calls. It is safe for concurrent use.
type Dispatcher struct {
	Registry   *tools.Registry
	Tabs       *tools.Tabs
	Supervisor *supervisor.Supervisor
	Enforcer   *session.Enforcer
	Policy     *policy.Policy
	Secrets    *secret.Store
	Handoff    *handoff.Coordinator
	Classifier *injection.Classifier
}

// request is a call on its way through the middleware.
type request struct {
	tools.Call
	tool *catalog.Entry
	// rawArgs are the JSON arguments as the caller sent them.
	rawArgs []byte

	// args are the arguments without tab_id, and tabErr is why no tab could be chosen. chooseTab sets both.
	args   []byte
	tabErr error
	// replyText is the text form of the handler's result. renderReply sets it.
	replyText string
}

// handler runs the rest of a call: the later steps, and then the tool's own handler.
type handler func(ctx context.Context, req *request) (catalog.Result, error)

// middleware is one step. It calls next to go on, or returns an error to refuse the call.
type middleware func(d *Dispatcher, ctx context.Context, req *request, next handler) (catalog.Result, error)

// Dispatch calls a tool with its JSON arguments. Together with an error, it returns a result only if the result is
// evidence of what went wrong.
func (d *Dispatcher) Dispatch(
	ctx context.Context,
	call tools.Call,
	tool *catalog.Entry,
	args []byte,
) (catalog.Result, error) {
	run := handler(d.callHandler)
	for _, step := range slices.Backward(steps) {
		next := run
		run = func(ctx context.Context, req *request) (catalog.Result, error) { return step(d, ctx, req, next) }
	}
	return run(ctx, &request{Call: call, tool: tool.ForArguments(args), rawArgs: args})
}

func (d *Dispatcher) callHandler(ctx context.Context, req *request) (catalog.Result, error) {
	return d.Registry.Agent[req.tool.Name](ctx, req.Call, req.args)
}
