package act

import (
	"context"
	"errors"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/webmcp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// CallPageTool calls a tool that the page offers through WebMCP. As for an action, it lets the page settle and
// describes what has changed. The result is nil if the call failed before it touched the page.
func (a *Actor) CallPageTool(
	ctx context.Context,
	tools *webmcp.Tools,
	tool webmcp.Tool,
	args catalog.Object,
	timeout time.Duration,
) (*catalog.PageToolCalled, error) {
	r := a.begin()
	defer r.end()
	responsive, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	if err := r.tab.AwaitResponsive(responsive); err != nil {
		return nil, err
	}
	page.ExtendBusyTimeout(ctx, timeout)
	callCtx, cancel := context.WithTimeout(responsive, timeout)
	defer cancel()
	doc, err := r.tab.Doc(callCtx, tool.Frame)
	if err != nil {
		return nil, err
	}

	result := &catalog.PageToolCalled{}
	err = r.sendTo(callCtx, doc, func(ctx context.Context) (err error) {
		// The tool must not start before the calls that prepare for it have run. See sendTo in send.go.
		if err := doc.Do(ctx, "ping"); err != nil {
			return err
		}
		result.Output, err = tools.Call(ctx, tool, args)
		return err
	})
	r.stopSending()
	if !r.touched {
		return nil, err
	}
	switch {
	case r.pageMovedOn(err):
		err = nil
	case errors.Is(err, context.DeadlineExceeded):
		err = problem.New(problem.Timeout, "the page's tool did not answer within %d ms", timeout.Milliseconds()).
			Try("read what changed: it may have filled in a form that is still to be sent")
	}

	r.settle(responsive, settleFully)
	// The other half of the reply is for the tool's output.
	result.Effect, _ = r.effect(ctx, catalog.DefaultBudget/2)
	if busy := busyAfterwards(ctx, "the page's tool was called"); busy != nil {
		return result, busy
	}
	return result, err
}
