package act

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/webmcp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// CallPageTool runs a tool that the page offers, as an action: it waits for the effect, and says what changed.
func (a *Actor) CallPageTool(
	ctx context.Context,
	tools *webmcp.Tools,
	tool webmcp.Tool,
	args catalog.Object,
	limit time.Duration,
) (*catalog.PageToolCalled, error) {
	r := a.begin()
	defer r.end()
	responsive, cancel := r.tab.Responsive(ctx)
	defer cancel()
	if err := r.tab.AwaitAnswer(responsive); err != nil {
		return nil, err
	}
	page.ExtendPatience(ctx, limit)
	limited, cancel := context.WithTimeout(responsive, limit)
	defer cancel()
	doc, err := r.tab.Doc(limited, tool.Frame)
	if err != nil {
		return nil, err
	}
	result := &catalog.PageToolCalled{}
	err = r.send(limited, doc, func(ctx context.Context) (err error) {
		err = doc.Do(ctx, "ping")
		if err == nil {
			result.Output, err = tools.Call(ctx, tool, args)
		}
		return err
	})
	r.stopSending()
	if !r.touched {
		return nil, err
	}
	switch {
	case r.overtaken(err):
		err = nil
	case errors.Is(err, context.DeadlineExceeded):
		err = problem.New(problem.Timeout, "the page's tool did not answer within %d ms", limit.Milliseconds()).
			Try("read what changed: it may have filled in a form that is still to be sent")
	}
	r.settle(responsive, thoroughly)
	result.Effect, _ = r.effect(ctx, catalog.DefaultBudget/2)
	return result, cmp.Or(busyAfterwards(ctx, "the page's tool was called"), err)
}
