package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/script"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const evaluateGroup = "evaluate"

// opening is the brackets, space and comments that a script may begin with.
var opening = regexp.MustCompile(`^(?:[\s(]|//.*|(?s:/\*.*?\*/))*`)

func evaluate(ctx context.Context, call Call, tab *session.Tab, args catalog.EvaluateArgs) (*catalog.Evaluated, error) {
	if err := call.permitScript(ctx, tab, catalog.EvaluateJavaScript.Entry, "run the script "+args.Script); err != nil {
		return nil, err
	}
	return evaluateWith(ctx, tab, args, nil)
}

// evaluateWith runs a script. If it is given an object, it is a saved script, which sees that as args.
func evaluateWith(
	ctx context.Context,
	tab *session.Tab,
	args catalog.EvaluateArgs,
	given catalog.Object,
) (*catalog.Evaluated, error) {
	tab.Actor.NoteWorked()
	ctx, cancel := tab.Responsive(ctx)
	defer cancel()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// A script that was queued behind the page's own could not be taken back.
	if err := tab.AwaitAnswer(ctx); err != nil {
		return nil, err
	}
	limit := wait.Millis(args.TimeoutMs, wait.DefaultTimeout)
	page.ExtendPatience(ctx, limit+time.Second)
	ctx, cancel = context.WithTimeout(ctx, limit)
	defer cancel()
	defer cdp.Post(
		tab.Session,
		runtime.ReleaseObjectGroup,
		runtime.ReleaseObjectGroupParams{ObjectGroup: evaluateGroup},
	)

	sender := &scriptSender{tab: tab.Tab}
	value, err := runScript(ctx, sender, args.Script, given)
	switch {
	case problem.Is(err, problem.DialogOpen):
		return &catalog.Evaluated{Result: json.RawMessage("null"), Dialog: tab.Dialog()}, nil
	case errors.Is(err, context.DeadlineExceeded):
		if !sender.stop() {
			busy := tab.BusyError()
			return nil, problem.New(busy.Code, "the script was sent, but %s", busy.Message).Try("%s", busy.Hint)
		}
		return nil, problem.New(problem.Timeout, "the script did not finish within %d ms", limit.Milliseconds()).
			Try("raise timeout_ms, or have it await less")
	case errors.Is(err, context.Canceled):
		sender.stop()
		return nil, err
	case err != nil:
		if coded, ok := errors.AsType[*problem.Error](err); ok {
			return nil, coded
		}
		return nil, problem.New(problem.ScriptError, "the script gave no value: %v", err).
			Try("return plain data, and let the page stay until it has")
	}
	result := &catalog.Evaluated{Result: value}
	if budget, total := orDefault(
		args.Budget,
		catalog.DefaultBudget,
	), utf8.RuneCount(
		value,
	); budget > 0 &&
		total > budget {
		start := string([]rune(string(value))[:max(budget-80, budget/2)])
		result.Result = json.RawMessage(textfmt.Quote(start))
		result.Truncated = true
		result.Total = total
		result.Note(fmt.Sprintf("cut from %d characters: raise budget, or return less", total))
	}
	return result, nil
}

// scriptSender remembers the latest command that runs the caller's script, so that only that one is ever stopped.
type scriptSender struct {
	tab    *page.Tab
	latest *page.SentScript
}

func sendScript[P, R any](
	ctx context.Context, sender *scriptSender, command protocol.Command[P, R], params P,
) (result R, err error) {
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	pending := cdp.Post(sender.tab.Session, command, params)
	sender.latest = new(sender.tab.TrackScript())
	err = pending.Wait(ctx, &result)
	return result, err
}

// stop ends the caller's script if it holds the page, and reports whether the page is free afterwards.
func (s *scriptSender) stop() (pageIsFree bool) { return s.latest == nil || s.latest.Stop() }

// runScript runs the caller's own script in the page's world, and returns its value as JSON.
func runScript(
	ctx context.Context,
	sender *scriptSender,
	source string,
	given catalog.Object,
) (json.RawMessage, error) {
	ran := ""
	run := func(source string) (runtime.EvaluateResult, error) {
		ran = source
		// As in a console: await works at the top, and a name may be declared again.
		return sendScript(ctx, sender, runtime.Evaluate, runtime.EvaluateParams{
			Expression:   source,
			ObjectGroup:  evaluateGroup,
			ReplMode:     new(true),
			AwaitPromise: new(true),
			UserGesture:  new(true),
		})
	}
	// A script that does not parse has not run, so it can be tried in another form.
	fails := func(got runtime.EvaluateResult, how string) bool {
		return got.ExceptionDetails != nil &&
			strings.HasPrefix(page.ExceptionText(got.ExceptionDetails), "SyntaxError: "+how)
	}
	var got runtime.EvaluateResult
	var err error
	var arguments []*runtime.CallArgument
	if given != nil {
		arguments = page.Arguments(given)
		got, err = run("(async (args) => (\n" + strings.TrimRight(source, "; \t\n") + "\n))")
		if fails(got, "") {
			got, err = run("(async (args) => {\n" + source + "\n})")
		}
	} else if got, err = run(source); fails(got, "Illegal return") {
		got, err = run("(async () => {\n" + source + "\n})")
	} else if fails(got, "Function statements require") {
		got, err = run("(" + source + "\n)")
	}
	// Only a script that is a function is called. One that ends by assigning a handler also has a function as its value.
	if err == nil && got.ExceptionDetails == nil && got.Result.Type == "function" &&
		!strings.HasPrefix(opening.ReplaceAllString(ran, ""), opening.ReplaceAllString(got.Result.Description, "")) {
		return json.RawMessage(textfmt.Quote(got.Result.Description)), nil
	}
	if err == nil && got.ExceptionDetails == nil && got.Result.ObjectID != "" {
		var settled runtime.CallFunctionOnResult
		settled, err = sendScript(ctx, sender, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: script.ToPlainValue,
			ObjectID:            got.Result.ObjectID,
			Arguments:           arguments,
			ReturnByValue:       new(true),
			AwaitPromise:        new(true),
			UserGesture:         new(true),
		})
		got.Result = settled.Result
		got.ExceptionDetails = settled.ExceptionDetails
	}
	switch {
	case err != nil:
		return nil, err
	case got.ExceptionDetails != nil:
		return nil, problem.New(problem.ScriptError, "%s", page.ExceptionText(got.ExceptionDetails)).
			Try("correct the script")
	case got.Result.UnserializableValue != "":
		return json.RawMessage(textfmt.Quote(string(got.Result.UnserializableValue))), nil
	case len(got.Result.Value) == 0:
		return json.RawMessage("null"), nil
	}
	// Written anew, so that text is readable rather than escaped.
	return cdp.Marshal(got.Result.Value)
}
