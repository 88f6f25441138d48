// Package webmcp follows the tools that a page offers through WebMCP, and calls them.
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

const (
	mostTools     = 200
	largestSchema = 32 << 10
)

// Tools is what one tab's frames offer. It is a page.Watcher.
type Tools struct {
	mu      sync.Mutex
	offered []Tool
	// answers is where the call that is under way gets the page's answers.
	answers chan webmcp.EventToolResponded
}

// Tool is one that a frame offers.
type Tool struct {
	catalog.PageTool
	Frame   protocol.FrameID
	id      webmcp.ToolID
	session *cdp.Session
}

// Prepare implements page.Watcher. A browser without the domain refuses it, and then reports no tools.
func (*Tools) Prepare(_ *page.Tab, session *cdp.Session) {
	cdp.Post(session, webmcp.Enable, protocol.Empty{})
}

// Event implements page.Watcher.
func (t *Tools) Event(session *cdp.Session, event *cdp.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// An empty name stands for all of the frame's tools.
	drop := func(frame protocol.FrameID, name string) {
		t.offered = slices.DeleteFunc(
			t.offered,
			func(tool Tool) bool { return tool.Frame == frame && (name == "" || tool.Name == name) },
		)
	}
	switch string(event.Method) {
	case webmcp.ToolsAdded.Method:
		for _, added := range cdp.Params[webmcp.EventToolsAdded](event).Tools {
			drop(added.FrameID, added.Name)
			if len(t.offered) < mostTools && len(added.InputSchema) <= largestSchema {
				described := catalog.PageTool{
					Name:        added.Name,
					Description: textfmt.Truncate(added.Description, 2000),
					InputSchema: json.RawMessage(added.InputSchema),
				}
				t.offered = append(t.offered, Tool{described, added.FrameID, added.ToolID, session})
			}
		}
	case webmcp.ToolsRemoved.Method:
		for _, removed := range cdp.Params[webmcp.EventToolsRemoved](event).Tools {
			drop(removed.FrameID, removed.Name)
		}
	case webmcp.ToolResponded.Method:
		select {
		case t.answers <- cdp.Params[webmcp.EventToolResponded](event):
		default:
		}
	case pagedomain.FrameNavigated.Method:
		if frame := cdp.Params[pagedomain.EventFrameNavigated](event).Frame; frame != nil && frame.ParentID == "" {
			t.offered = nil
		} else if frame != nil {
			drop(frame.ID, "")
		}
	case pagedomain.FrameDetached.Method:
		if detached := cdp.Params[pagedomain.EventFrameDetached](event); detached.Reason != "swap" {
			drop(detached.FrameID, "")
		}
	}
}

// List returns the tools in the order in which they were offered.
func (t *Tools) List() []catalog.PageTool {
	t.mu.Lock()
	defer t.mu.Unlock()
	list := []catalog.PageTool{}
	for _, tool := range t.offered {
		list = append(list, tool.PageTool)
	}
	return list
}

// Find returns the one tool with a name, if the arguments have all that it needs. The browser does not check them.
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
		return Tool{}, problem.New(problem.NoTarget, "the page offers no tools").Try("work it with act")
	case len(found) == 0:
		return Tool{}, problem.New(problem.NoTarget, "the page offers no tool %.80q", name).
			Try("%s", spelling.Suggest(name, names))
	case len(found) > 1:
		return Tool{}, problem.New(problem.Ambiguous, "%d frames offer a tool %.80q", len(found), name).
			Try("work the one that you mean with act")
	}
	var given map[string]json.RawMessage
	_ = json.Unmarshal(args, &given) // With no arguments, none is given.
	_, required := found[0].Inputs()
	if missing := slices.DeleteFunc(required, func(name string) bool { return given[name] != nil }); len(missing) > 0 {
		return Tool{}, problem.New(problem.BadRequest, "%s needs %s", name, strings.Join(missing, ", ")).
			Try("its schema is %.1000s", found[0].InputSchema)
	}
	return found[0], nil
}

// Call runs a tool and returns what it answers. The caller must hold the tab's queue.
func (t *Tools) Call(ctx context.Context, tool Tool, args json.RawMessage) (json.RawMessage, error) {
	answers := make(chan webmcp.EventToolResponded, 16)
	t.mu.Lock()
	t.answers = answers
	t.mu.Unlock()
	if len(args) == 0 {
		args = json.RawMessage("{}")
	}
	// Older browsers go by the name, and newer ones by the id.
	params := map[string]any{"frameId": tool.Frame, "toolName": tool.Name, "input": args}
	if tool.id != "" {
		params["toolId"] = tool.id
	}
	var started webmcp.InvokeToolResult
	if err := tool.session.Start(webmcp.InvokeTool.Method, params).Wait(ctx, &started); err != nil {
		return nil, err
	}
	for {
		select {
		case answer := <-answers:
			if answer.InvocationID == started.InvocationID {
				return outputOf(tool, answer)
			}
		case <-ctx.Done():
			if cause := context.Cause(
				ctx,
			); errors.Is(cause, context.DeadlineExceeded) ||
				errors.Is(cause, context.Canceled) {
				cdp.Post(tool.session, webmcp.CancelInvocation, webmcp.CancelInvocationParams(started))
			}
			return nil, context.Cause(ctx)
		}
	}
}

func outputOf(tool Tool, answer webmcp.EventToolResponded) (json.RawMessage, error) {
	var flagged struct{ IsError bool }
	_ = json.Unmarshal(answer.Output, &flagged)
	if answer.Status == webmcp.InvocationStatusCompleted && !flagged.IsError {
		return json.RawMessage(answer.Output), nil
	}
	if answer.Exception != nil {
		answer.ErrorText, _, _ = strings.Cut(cmp.Or(answer.Exception.Description, string(answer.Exception.Value)), "\n")
	}
	why := textfmt.EscapeMarks(
		textfmt.Truncate(cmp.Or(answer.ErrorText, string(answer.Output), string(answer.Status)), 1000),
	)
	return nil, problem.New(problem.ScriptError, "the page's tool %s failed: %s", tool.Name, why).
		Try("check its arguments, or work the page with act")
}
