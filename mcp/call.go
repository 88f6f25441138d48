package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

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
	conn := s.connections.of(request)
	answer, err := s.call(ctx, conn, request, request.Params.Name, request.Params.Arguments)
	if err != nil {
		answer = toToolResult(client.Failure(err).Result)
	}
	// A note in a reply that the client will not read would be lost.
	if ctx.Err() == nil && len(answer.Content) > 0 {
		for _, note := range conn.jobs.announceEnded() {
			addLine(answer, "note: "+note)
		}
	}
	return answer, nil
}

// call answers the server's own tools, and sends any other tool to the host.
func (s *server) call(
	ctx context.Context,
	conn *connection,
	request *sdk.CallToolRequest,
	name string,
	arguments json.RawMessage,
) (*sdk.CallToolResult, error) {
	switch name {
	case helpTool.Name:
		result, err := answerHelp(arguments)
		if err != nil {
			return nil, err
		}
		return toToolResult(result), nil
	case catalog.CallTool.Name:
		args, err := catalog.CallTool.Decode(arguments)
		if err != nil {
			return nil, err
		}
		return s.call(ctx, conn, request, args.Name, args.Arguments)
	case awaitTool.Name:
		return conn.awaitCall(ctx, arguments, progressReporter(ctx, request))
	case cancelTool.Name:
		return conn.cancelCall(arguments)
	case partsTool.Name:
		return conn.screenshots.moreParts(arguments)
	}
	tool, err := catalog.Lookup(name)
	if err != nil {
		return nil, err
	}
	return s.callHost(ctx, conn, request, tool, arguments)
}

// callHost runs one of the host's tools as a job, which goes on if the request has to be answered first.
func (s *server) callHost(
	ctx context.Context,
	conn *connection,
	request *sdk.CallToolRequest,
	tool *catalog.Entry,
	arguments json.RawMessage,
) (*sdk.CallToolResult, error) {
	host, err := s.connections.clientFor(conn, request)
	if err != nil {
		return nil, err
	}
	// Progress also shows whether a recipe has come to a request for help.
	needsProgress := request.Params.GetProgressToken() != nil || tool.Deadline == catalog.NoDeadline
	call := func(ctx context.Context, report func(string)) catalog.Result {
		callCtx := client.WithRoots(ctx, rootsOf(request))
		if needsProgress {
			callCtx = client.WithProgress(callCtx, report)
		}
		reply := host.Call(callCtx, tool, arguments)
		heap.NoteWork(len(reply.JSON))
		conn.noteMissingWindow(ctx, host, reply.Result.Outcome())
		return reply.Result
	}
	running := conn.jobs.findSame(tool, arguments)
	isRepeat := running != nil
	if !isRepeat {
		running = conn.jobs.start(tool, arguments, call)
	}
	result, err := conn.jobs.wait(ctx, running, progressReporter(ctx, request))
	if err != nil {
		return nil, err
	}
	// The client's roots are requested only after a path has been refused, so they are always current.
	// A refusal without evidence has done nothing, so the call can be made again.
	status := result.Outcome()
	wasPathRefused := status.Error != nil && status.Error.Code == problem.OutsideFolders && !status.Evidence
	if wasPathRefused && mayAskForRoots(request) {
		return askForRoots(), nil
	}
	answer, err := conn.answer(result)
	if isRepeat {
		const note = "note: this is the result of the same call from %.0f s ago, which was pending; it was not run again"
		addLine(answer, fmt.Sprintf(note, time.Since(running.began).Seconds()))
	}
	return answer, err
}

// progressReporter returns a function that sends a line of progress to the client, if the request has a progress token.
func progressReporter(ctx context.Context, request *sdk.CallToolRequest) func(line string) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func(string) {}
	}
	count := 0.0
	return func(line string) {
		count++
		notification := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: line}
		_ = request.Session.NotifyProgress(ctx, notification) // If the client has gone, the call is cancelled too.
	}
}

// answer converts the host's result to MCP content: its text, and then any screenshot or pictures.
func (conn *connection) answer(result catalog.Result) (*sdk.CallToolResult, error) {
	answer := toToolResult(result)
	if captured, ok := result.(*catalog.Captured); ok && captured.Shown() != nil {
		return answer, conn.screenshots.attach(answer, captured.Shown())
	}
	attachPictures(answer, result.Outcome().Pictures)
	return answer, nil
}

// toToolResult converts a result to the text that the commands print on both streams.
func toToolResult(result catalog.Result) *sdk.CallToolResult {
	text := delimit.Reply(result)
	if len(text) > maxReplyBytes {
		const message = "the reply has %d bytes, and a client takes at most %d MiB"
		tooLarge := problem.New(problem.BadRequest, message, len(text), maxReplyBytes>>20).
			Try("the call itself has run: ask for less with budget or limit, or for a file with path")
		return toToolResult(client.Failure(tooLarge).Result)
	}
	answer := textAnswer(text)
	answer.IsError = !result.Outcome().OK
	return answer
}

func textAnswer(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

// addLine adds a line of the server's own to the text of an answer. It must not quote a page.
func addLine(answer *sdk.CallToolResult, line string) {
	answer.Content[0].(*sdk.TextContent).Text += "\n" + line
}
