package mcp

import (
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/client"
	"gateway/libs/delimit"
	"gateway/libs/heap"
	"gateway/libs/problem"
)

// maxReplyBytes keeps a reply safely under 10 MB, at which the official clients disconnect. JSON escaping can double
// it.
const maxReplyBytes = 4 << 20

// redirectUnlisted is middleware that turns a call of an unlisted name into a call of call_tool. The SDK would refuse
// the name, without a hint.
func (s *server) redirectUnlisted(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, isCall := request.(*sdk.CallToolRequest)
		if isCall && call.Params != nil && !slices.Contains(s.listed, call.Params.Name) {
			arguments, err := json.Marshal(catalog.CallArgs{Name: call.Params.Name, Arguments: call.Params.Arguments})
			if err != nil {
				return nil, err
			}
			call.Params.Name = catalog.CallTool.Name
			call.Params.Arguments = arguments
		}
		return next(ctx, method, request)
	}
}

// handle is the SDK's handler for every tool.
func (s *server) handle(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	result, err := s.call(ctx, request, request.Params.Name, request.Params.Arguments)
	if err != nil {
		result = client.Failure(err).Result
	}
	// The client's roots are requested only after a path has been refused, so they are always current.
	// A refusal without evidence has done nothing, so the call can be made again.
	status := result.Outcome()
	wasPathRefused := status.Error != nil && status.Error.Code == problem.OutsideFolders && !status.Evidence
	if wasPathRefused && mayAskForRoots(request) {
		return askForRoots(), nil
	}
	return toToolResult(result), nil
}

// call answers help itself, unwraps call_tool, and sends any other tool to the host.
func (s *server) call(
	ctx context.Context,
	request *sdk.CallToolRequest,
	name string,
	arguments json.RawMessage,
) (catalog.Result, error) {
	switch name {
	case helpTool.Name:
		return answerHelp(arguments)
	case catalog.CallTool.Name:
		args, err := catalog.CallTool.Decode(arguments)
		if err != nil {
			return nil, err
		}
		return s.call(ctx, request, args.Name, args.Arguments)
	}
	tool, err := catalog.Lookup(name)
	if err != nil {
		return nil, err
	}
	host, err := s.connections.clientFor(request)
	if err != nil {
		return nil, err
	}
	ctx = forwardProgress(ctx, request)
	ctx = client.WithRoots(ctx, rootsOf(request))
	reply := host.Call(ctx, tool, arguments)
	heap.NoteWork(len(reply.JSON))
	return reply.Result, nil
}

// forwardProgress turns the host's lines of progress into notifications, if the request has a progress token.
func forwardProgress(ctx context.Context, request *sdk.CallToolRequest) context.Context {
	token := request.Params.GetProgressToken()
	if token == nil {
		return ctx
	}
	count := 0.0
	return client.WithProgress(ctx, func(line string) {
		count++
		notification := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: line}
		_ = request.Session.NotifyProgress(ctx, notification) // If the client has gone, the call is cancelled too.
	})
}

// toToolResult converts a result to MCP content: the text that the commands print on both streams, and any screenshot.
func toToolResult(result catalog.Result) *sdk.CallToolResult {
	text := delimit.Reply(result)
	if len(text) > maxReplyBytes {
		const message = "the reply has %d bytes, and a client takes at most %d MiB"
		tooLarge := problem.New(problem.BadRequest, message, len(text), maxReplyBytes>>20).
			Try("the call itself has run: ask for less with budget or limit, or for a file with path")
		return toToolResult(client.Failure(tooLarge).Result)
	}
	answer := &sdk.CallToolResult{IsError: !result.Outcome().OK, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
	if captured, ok := result.(*catalog.Captured); ok && captured.Screenshot != nil {
		image := &sdk.ImageContent{Data: captured.Screenshot.Image, MIMEType: captured.Screenshot.MimeType}
		answer.Content = append(answer.Content, image)
	}
	return answer
}
