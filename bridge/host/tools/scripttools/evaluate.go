package scripttools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

func (t *Tools) evaluateJavaScript(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.EvaluateArgs,
) (*catalog.Evaluated, error) {
	action := "run the script " + args.Script
	if err := t.confirmScript(ctx, call, tab, catalog.EvaluateJavaScript.Entry, action); err != nil {
		return nil, err
	}
	return evaluate(ctx, tab, args, nil)
}

// evaluate runs a script within its timeout, and returns its value within the budget. scriptArgs is nil unless the
// script is a saved one, which sees it as the variable args.
func evaluate(
	ctx context.Context,
	tab *session.Tab,
	args catalog.EvaluateArgs,
	scriptArgs catalog.Object,
) (*catalog.Evaluated, error) {
	tab.Actor.NotifyTouched()
	ctx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// Wait until the page is free: a script that is queued behind the page's own cannot be withdrawn.
	if err := tab.AwaitResponsive(ctx); err != nil {
		return nil, err
	}
	timeout := wait.Millis(args.TimeoutMs, wait.DefaultTimeout)
	page.ExtendBusyTimeout(ctx, timeout+time.Second)
	ctx, cancel = context.WithTimeout(ctx, timeout)
	defer cancel()
	defer cdp.Post(tab.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})

	runner := &scriptRunner{tab: tab.Tab}
	value, err := runner.run(ctx, args.Script, scriptArgs)
	switch {
	case err == nil:
		return withinBudget(value, tools.OrDefault(args.Budget, catalog.DefaultBudget)), nil
	case problem.Is(err, problem.DialogOpen):
		return &catalog.Evaluated{Result: json.RawMessage("null"), Dialog: tab.Dialog()}, nil
	case errors.Is(err, context.DeadlineExceeded):
		if !runner.stop() {
			busy := tab.BusyError()
			return nil, problem.New(busy.Code, "the script was sent, but %s", busy.Message).Try("%s", busy.Hint)
		}
		return nil, problem.New(problem.Timeout, "the script did not finish within %d ms", timeout.Milliseconds()).
			Try("raise timeout_ms, or have it await less")
	case errors.Is(err, context.Canceled):
		runner.stop()
		return nil, err
	}
	if coded, ok := errors.AsType[*problem.Error](err); ok {
		return nil, coded
	}
	return nil, problem.New(problem.ScriptError, "the script gave no value: %v", err).
		Try("return plain data, and do not leave the page before the script ends")
}

// withinBudget returns a script's value as a result. A value with more characters than a non-zero budget is replaced by
// a string that holds its start.
func withinBudget(value json.RawMessage, budget int) *catalog.Evaluated {
	total := utf8.RuneCount(value)
	if budget <= 0 || total <= budget {
		return &catalog.Evaluated{Result: value}
	}
	const noticeChars = 80
	start := string([]rune(string(value))[:max(budget-noticeChars, budget/2)])
	result := &catalog.Evaluated{Result: json.RawMessage(textfmt.Quote(start)), Truncated: true, Total: total}
	result.Note(fmt.Sprintf("cut from %d characters: raise budget, or return less", total))
	return result
}
