package scripttools

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/script"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// objectGroup names the remote objects of a script, so that they can be released together.
const objectGroup = "evaluate"

// scriptRunner runs one script of the caller's in the page's own world.
type scriptRunner struct {
	tab *page.Tab
	// latest is the last command that was sent. Only that command is ever stopped, and never a script of the page's.
	latest *page.SentScript
	// lastSource is the form of the script that was evaluated last.
	lastSource string
}

// stop ends the caller's script if it keeps the page busy, and reports whether the page is free afterwards.
func (r *scriptRunner) stop() (pageIsFree bool) { return r.latest == nil || r.latest.Stop() }

// run evaluates a script, and returns its value as JSON. If the script is a function, it is called with scriptArgs.
func (r *scriptRunner) run(ctx context.Context, source string, scriptArgs catalog.Object) (json.RawMessage, error) {
	var reply runtime.EvaluateResult
	var err error
	var arguments []*runtime.CallArgument
	if scriptArgs == nil {
		reply, err = r.evaluateInline(ctx, source)
	} else {
		arguments = page.Arguments(scriptArgs)
		reply, err = r.evaluateSaved(ctx, source)
	}
	if err != nil {
		return nil, err
	}
	value, exception := reply.Result, reply.ExceptionDetails
	if exception != nil {
		return nil, scriptError(exception)
	}
	if value.Type == "function" && !isWholeScript(value.Description, r.lastSource) {
		// A script that ends by assigning a handler has that function as its value, and it must not be called.
		return json.RawMessage(textfmt.Quote(value.Description)), nil
	}
	if value.ObjectID != "" {
		plain, err := send(ctx, r, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: script.ToPlainValue,
			ObjectID:            value.ObjectID,
			Arguments:           arguments,
			ReturnByValue:       new(true),
			AwaitPromise:        new(true),
			UserGesture:         new(true),
		})
		if err != nil {
			return nil, err
		}
		if plain.ExceptionDetails != nil {
			return nil, scriptError(plain.ExceptionDetails)
		}
		value = plain.Result
	}
	switch {
	case value.UnserializableValue != "":
		return json.RawMessage(textfmt.Quote(string(value.UnserializableValue))), nil
	case len(value.Value) == 0:
		return json.RawMessage("null"), nil
	}
	// Encode it again, so that text is readable rather than escaped.
	return cdp.Marshal(value.Value)
}

// evaluateInline evaluates a script as it is. A script that does not parse has not run, so it is then tried as a
// function body or as an anonymous function.
func (r *scriptRunner) evaluateInline(ctx context.Context, source string) (runtime.EvaluateResult, error) {
	reply, err := r.evaluate(ctx, source)
	switch {
	case isSyntaxError(reply, "Illegal return"):
		return r.evaluate(ctx, "(async () => {\n"+source+"\n})")
	case isSyntaxError(reply, "Function statements require"):
		return r.evaluate(ctx, "("+source+"\n)")
	}
	return reply, err
}

// evaluateSaved wraps a saved script in a function of args: as an expression if it parses as one, or else as a body.
func (r *scriptRunner) evaluateSaved(ctx context.Context, source string) (runtime.EvaluateResult, error) {
	reply, err := r.evaluate(ctx, "(async (args) => (\n"+strings.TrimRight(source, "; \t\n")+"\n))")
	if isSyntaxError(reply, "") {
		return r.evaluate(ctx, "(async (args) => {\n"+source+"\n})")
	}
	return reply, err
}

// evaluate runs source as a console would: await works at the top level, and a name may be declared again.
func (r *scriptRunner) evaluate(ctx context.Context, source string) (runtime.EvaluateResult, error) {
	r.lastSource = source
	return send(ctx, r, runtime.Evaluate, runtime.EvaluateParams{
		Expression:   source,
		ObjectGroup:  objectGroup,
		ReplMode:     new(true),
		AwaitPromise: new(true),
		UserGesture:  new(true),
	})
}

// send runs a CDP command that executes the caller's code, and remembers it for stop.
func send[P, R any](
	ctx context.Context,
	r *scriptRunner,
	command protocol.Command[P, R],
	params P,
) (result R, err error) {
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	pending := cdp.Post(r.tab.Session, command, params)
	r.latest = new(r.tab.TrackScript())
	err = pending.Wait(ctx, &result)
	return result, err
}

// isSyntaxError reports whether an evaluation has failed with a SyntaxError whose message starts with prefix.
func isSyntaxError(reply runtime.EvaluateResult, prefix string) bool {
	if reply.ExceptionDetails == nil {
		return false
	}
	return strings.HasPrefix(page.ExceptionText(reply.ExceptionDetails), "SyntaxError: "+prefix)
}

func scriptError(exception *runtime.ExceptionDetails) error {
	return problem.New(problem.ScriptError, "%s", page.ExceptionText(exception)).Try("correct the script")
}

// leadingFiller matches the brackets, white space and comments at the start of a script.
var leadingFiller = regexp.MustCompile(`^(?:[\s(]|//.*|(?s:/\*.*?\*/))*`)

// isWholeScript reports whether a script is the given function, rather than statements that end with the function.
func isWholeScript(function, source string) bool {
	return strings.HasPrefix(leadingFiller.ReplaceAllString(source, ""), leadingFiller.ReplaceAllString(function, ""))
}
