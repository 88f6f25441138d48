// Package webmcp tracks the tools that a page offers to agents through the WebMCP API, and calls them.
package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/webmcp"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// A page is not trusted, so everything that it supplies has a limit.
const (
	maxTools             = 200
	maxSchemaBytes       = 32 << 10
	maxDescriptionLength = 2000
	maxErrorLength       = 1000
	maxQueuedResponses   = 16
)

// Tools holds the tools that one tab's frames offer. It is a page.Watcher, and its zero value is ready to be attached.
type Tools struct {
	mu      sync.Mutex
	offered []Tool
	// responses passes the page's responses to the Call that is in progress.
	responses chan webmcp.EventToolResponded
}

// Tool is a tool that a frame offers.
type Tool struct {
	catalog.PageTool
	Frame   protocol.FrameID
	id      webmcp.ToolID
	session *cdp.Session
}

// Prepare implements page.Watcher. A browser without WebMCP rejects the command, and then simply reports no tools.
func (*Tools) Prepare(_ *page.Tab, session *cdp.Session) {
	cdp.Post(session, webmcp.Enable, protocol.Empty{})
}

// Event implements page.Watcher.
func (t *Tools) Event(session *cdp.Session, event *cdp.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch string(event.Method) {
	case webmcp.ToolsAdded.Method:
		for _, added := range cdp.Params[webmcp.EventToolsAdded](event).Tools {
			t.add(session, added)
		}
	case webmcp.ToolsRemoved.Method:
		for _, removed := range cdp.Params[webmcp.EventToolsRemoved](event).Tools {
			t.remove(removed.FrameID, removed.Name)
		}
	case webmcp.ToolResponded.Method:
		select {
		case t.responses <- cdp.Params[webmcp.EventToolResponded](event):
		default: // No call has been made yet, or the latest call's queue is full.
		}
	case pagedomain.FrameNavigated.Method:
		t.onNavigated(cdp.Params[pagedomain.EventFrameNavigated](event).Frame)
	case pagedomain.FrameDetached.Method:
		detached := cdp.Params[pagedomain.EventFrameDetached](event)
		// A swapped frame has only moved to another process.
		if detached.Reason != "swap" {
			t.remove(detached.FrameID, "")
		}
	}
}

// add registers a tool in place of the frame's tool of the same name. A tool that exceeds the limits is ignored.
func (t *Tools) add(session *cdp.Session, added *webmcp.Tool) {
	t.remove(added.FrameID, added.Name)
	if len(t.offered) >= maxTools || len(added.InputSchema) > maxSchemaBytes {
		return
	}
	t.offered = append(t.offered, Tool{
		PageTool: catalog.PageTool{
			Name:        added.Name,
			Description: textfmt.Truncate(added.Description, maxDescriptionLength),
			InputSchema: json.RawMessage(added.InputSchema),
		},
		Frame:   added.FrameID,
		id:      added.ToolID,
		session: session,
	})
}

// remove forgets a frame's tool, or all the frame's tools if name is "".
func (t *Tools) remove(frame protocol.FrameID, name string) {
	t.offered = slices.DeleteFunc(t.offered, func(tool Tool) bool {
		return tool.Frame == frame && (name == "" || tool.Name == name)
	})
}

// onNavigated forgets the tools of a frame's previous document. A new page also ends the tools of all its frames.
func (t *Tools) onNavigated(frame *protocol.Frame) {
	if frame == nil {
		return
	}
	if frame.ParentID == "" {
		t.offered = nil
	} else {
		t.remove(frame.ID, "")
	}
}

// List returns the tools in the order in which the page registered them.
func (t *Tools) List() []catalog.PageTool {
	t.mu.Lock()
	defer t.mu.Unlock()
	list := []catalog.PageTool{}
	for _, tool := range t.offered {
		list = append(list, tool.PageTool)
	}
	return list
}

// Find returns the only tool with the name. It also checks that args has every argument that the tool requires, because
// the browser does not.
func (t *Tools) Find(name string, args json.RawMessage) (Tool, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var names []string
	var found []Tool
	for _, tool := range t.offered {
		names = append(names, tool.Name)
		if tool.Name == name {
			found = append(found, tool)
		}
	}
	switch {
	case len(names) == 0:
		return Tool{}, problem.New(problem.NoTarget, "the page offers no tools").
			Try("use the page's controls with act")
	case len(found) == 0:
		return Tool{}, problem.New(problem.NoTarget, "the page offers no tool %.80q", name).
			Try("%s", spelling.Suggest(name, names))
	case len(found) > 1:
		return Tool{}, problem.New(problem.Ambiguous, "%d frames offer a tool %.80q", len(found), name).
			Try("use the controls of the frame that you mean with act")
	}
	if err := found[0].checkRequired(args); err != nil {
		return Tool{}, err
	}
	return found[0], nil
}

func (tool Tool) checkRequired(args json.RawMessage) error {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(args, &given) // Anything but an object gives no arguments.
	_, required := tool.Inputs()
	missing := slices.DeleteFunc(required, func(name string) bool { return given[name] != nil })
	if len(missing) == 0 {
		return nil
	}
	return problem.New(problem.BadRequest, "%s needs %s", tool.Name, strings.Join(missing, ", ")).
		Try("its schema is %.1000s", tool.InputSchema)
}

// Call runs a tool and returns its output. The caller must hold the tab's queue.
func (t *Tools) Call(ctx context.Context, tool Tool, args json.RawMessage) (json.RawMessage, error) {
	responses := make(chan webmcp.EventToolResponded, maxQueuedResponses)
	t.mu.Lock()
	t.responses = responses
	t.mu.Unlock()
	if len(args) == 0 {
		args = json.RawMessage("{}")
	}
	// Older browsers identify a tool by its name. Newer browsers give it an ID, and refuse a call that has both.
	params := map[string]any{"frameId": tool.Frame, "input": args}
	if tool.id != "" {
		params["toolId"] = tool.id
	} else {
		params["toolName"] = tool.Name
	}
	var started webmcp.InvokeToolResult
	if err := tool.session.Start(webmcp.InvokeTool.Method, params).Wait(ctx, &started); err != nil {
		return nil, err
	}
	for {
		select {
		case response := <-responses:
			if response.InvocationID == started.InvocationID {
				return outputOf(tool, response)
			}
		case <-ctx.Done():
			cause := context.Cause(ctx)
			// With any other cause, such as a dialog that the tool has opened, the tool is left to continue.
			callerGaveUp := errors.Is(cause, context.DeadlineExceeded) || errors.Is(cause, context.Canceled)
			if callerGaveUp {
				cdp.Post(tool.session, webmcp.CancelInvocation, webmcp.CancelInvocationParams(started))
			}
			return nil, cause
		}
	}
}

// outputOf returns a tool's output, or a SCRIPT_ERROR if the tool threw, was cancelled, or returned an error result.
func outputOf(tool Tool, response webmcp.EventToolResponded) (json.RawMessage, error) {
	var result struct{ IsError bool }
	_ = json.Unmarshal(response.Output, &result) // The output need not have the form of an MCP result.
	if response.Status == webmcp.InvocationStatusCompleted && !result.IsError {
		return json.RawMessage(response.Output), nil
	}
	errorText := response.ErrorText
	if thrown := response.Exception; thrown != nil {
		errorText, _, _ = strings.Cut(cmp.Or(thrown.Description, string(thrown.Value)), "\n")
	}
	reason := cmp.Or(errorText, string(response.Output), string(response.Status))
	reason = textfmt.EscapeMarks(textfmt.Truncate(reason, maxErrorLength))
	return nil, problem.New(problem.ScriptError, "the page's tool %s failed: %s", tool.Name, reason).
		Try("check its arguments, or use the page's controls with act")
}
