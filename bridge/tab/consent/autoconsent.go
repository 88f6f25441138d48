package consent

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"

	pagedomain "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

var (
	//go:embed dist/driver.js
	driver string
	//go:embed autoconsent/autoconsent.cjs.js
	library string
	//go:embed autoconsent/compact-rules.json
	rules json.RawMessage
)

// outcome and turn are those of page/script/consent.ts.
type outcome struct {
	Framework    string         `json:"framework"`
	Done         bool           `json:"done"`
	Cosmetic     bool           `json:"cosmetic"`
	Intermediate bool           `json:"intermediate"`
	TargetText   string         `json:"targetText"`
	Coordinates  *catalog.Point `json:"coordinates"`
}

type turn struct {
	Asks []struct {
		ID     string `json:"id"`
		Source string `json:"source"`
	} `json:"asks"`
	Outcome *outcome `json:"outcome"`
}

// returned is the result of a call that gives its value.
type returned[T any] struct {
	Result struct {
		Value T `json:"value"`
	} `json:"result"`
	Thrown *runtime.ExceptionDetails `json:"exceptionDetails"`
}

// runIn has autoconsent refuse the banner in one document.
func runIn(ctx context.Context, doc *page.Doc, mayHide bool) (outcome, error) {
	if err := doc.Brief(ctx); err != nil {
		return outcome{}, err
	}
	world, err := cdp.Call(
		ctx,
		doc.Session(),
		pagedomain.CreateIsolatedWorld,
		pagedomain.CreateIsolatedWorldParams{FrameID: doc.Frame, WorldName: "gateway-consent"},
	)
	if err != nil {
		return outcome{}, err
	}
	for _, source := range []string{driver, library} {
		cdp.Post(
			doc.Session(),
			runtime.Evaluate,
			runtime.EvaluateParams{Expression: source, ContextID: world.ExecutionContextID},
		)
	}
	call := func(method string, args ...any) *cdp.Pending {
		return cdp.Post(doc.Session(), runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: "consent." + method,
			ExecutionContextID:  world.ExecutionContextID,
			Arguments:           page.Arguments(args...),
			ReturnByValue:       new(true),
			AwaitPromise:        new(true),
		})
	}
	defer call("stop")
	for next := call("start", rules, mayHide); ; {
		var got returned[turn]
		switch err := next.Wait(ctx, &got); {
		case err != nil:
			return outcome{}, err
		case got.Thrown != nil:
			return outcome{}, errors.New(page.ExceptionText(got.Thrown))
		case got.Result.Value.Outcome != nil:
			return *got.Result.Value.Outcome, nil
		}
		results := map[string]bool{}
		for _, ask := range got.Result.Value.Asks {
			var answer returned[any]
			err := doc.CallInPage(ask.Source).Wait(ctx, &answer)
			results[ask.ID] = err == nil && answer.Thrown == nil && truthy(answer.Result.Value)
		}
		next = call("answer", results)
	}
}

func truthy(value any) bool { return value != nil && value != false && value != "" && value != 0.0 }
