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

// The official clients drop the connection at a message of 10 MB, and escaping can double a text.
const largestText = 4 << 20

// reachUnlisted turns a call of a name that is not listed into one of call_tool, where the SDK would refuse it with no hint.
func (s *server) reachUnlisted(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, isCall := request.(*sdk.CallToolRequest); isCall && call.Params != nil &&
			!slices.Contains(s.listed, call.Params.Name) {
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

func (s *server) handle(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	result, err := s.call(ctx, request, request.Params.Name, request.Params.Arguments)
	if err != nil {
		result = client.Failure(err).Result
	}
	// Roots are asked for only when they may matter, so they are always the latest. The refused call has done nothing.
	if failure := result.Outcome().Error; failure != nil && failure.Code == problem.OutsideFolders &&
		!result.Outcome().Evidence &&
		mayAskForRoots(request) {
		return askForRoots(), nil
	}
	return content(result), nil
}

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
	host, err := s.links.open(request)
	if err != nil {
		return nil, err
	}
	if token := request.Params.GetProgressToken(); token != nil {
		notifying, count := ctx, 0.0
		ctx = client.WithProgress(ctx, func(line string) {
			count++
			// A client that has gone ends the call too.
			_ = request.Session.NotifyProgress(
				notifying,
				&sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: line},
			)
		})
	}
	reply := host.Call(client.WithRoots(ctx, rootsOf(request)), tool, arguments)
	heap.NoteWork(len(reply.JSON))
	return reply.Result, nil
}

// content is the same text as the commands print, with both streams together.
func content(result catalog.Result) *sdk.CallToolResult {
	status := result.Outcome()
	text := delimit.Reply(result)
	if len(text) > largestText {
		return content(
			client.Failure(
				problem.New(problem.BadRequest, "the reply has %d bytes, and a client takes at most %d MiB", len(text), largestText>>20).
					Try("the call itself has run: ask for less with budget or limit, or for a file with path"),
			).Result,
		)
	}
	answer := &sdk.CallToolResult{IsError: !status.OK, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
	if captured, ok := result.(*catalog.Captured); ok && captured.Screenshot != nil {
		answer.Content = append(
			answer.Content,
			&sdk.ImageContent{Data: captured.Screenshot.Image, MIMEType: captured.Screenshot.MimeType},
		)
	}
	return answer
}
