package mcp

import (
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
)

type pendingArgs struct {
	ID string `json:"id,omitempty" doc:"the pending call's id; default the only one"`
}

type partsArgs struct {
	ID   string `json:"id" is:"required" doc:"the screenshot's id"`
	From int    `json:"from" is:"required" also:"part" doc:"the number of the first part to send"`
}

// These tools are never listed, which would cost every conversation tokens. A reply that calls for one spells it out.
var (
	awaitTool  = catalog.Local[pendingArgs]("await_call", "Go on waiting for a call that was answered as pending.")
	cancelTool = catalog.Local[pendingArgs]("cancel_call", "End a pending call, and any request for help of its own.")
	partsTool  = catalog.Local[partsArgs]("screenshot_parts", "Get more parts of a screenshot that was sent in part.")
)

// ownTools are the tools that the server answers itself.
var ownTools = []*catalog.Entry{
	helpTool.Entry,
	catalog.CallTool.Entry,
	awaitTool.Entry,
	cancelTool.Entry,
	partsTool.Entry,
}

// callHint spells out the call of an unlisted tool, for a model that can use only the listed ones.
func callHint(tool *catalog.Entry, args any) string {
	arguments, _ := json.Marshal(args) // The arguments are strings and numbers.
	return fmt.Sprintf(`%s {"name":%q,"arguments":%s}`, catalog.CallTool.Name, tool.Name, arguments)
}

// pendingCall returns the job that the arguments of await_call or cancel_call name.
func (conn *connection) pendingCall(arguments json.RawMessage) (*job, error) {
	args, err := awaitTool.Decode(arguments)
	if err != nil {
		return nil, err
	}
	return conn.jobs.find(args.ID)
}

func (conn *connection) awaitCall(
	ctx context.Context,
	arguments json.RawMessage,
	report func(line string),
) (*sdk.CallToolResult, error) {
	pending, err := conn.pendingCall(arguments)
	if err != nil {
		return nil, err
	}
	result, err := conn.jobs.wait(ctx, pending, report)
	if err != nil {
		return nil, err
	}
	return conn.answer(result)
}

// cancelCall ends a pending call. If the call has ended already, the answer is its result.
func (conn *connection) cancelCall(arguments json.RawMessage) (*sdk.CallToolResult, error) {
	pending, err := conn.pendingCall(arguments)
	if err != nil {
		return nil, err
	}
	hadEnded := pending.hasEnded()
	conn.jobs.cancel(pending)
	if !hadEnded {
		return textAnswer("cancelled " + pending.tool.Name + "; view the page to see how far it got"), nil
	}
	answer, err := conn.answer(pending.result)
	addLine(answer, "note: the call had ended already, and this is its result")
	return answer, err
}
