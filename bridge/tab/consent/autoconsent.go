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

// worldName names the isolated world in which autoconsent runs, apart from both the page's and Gateway's own script.
const worldName = "gateway-consent"

var (
	// driverSource is the bundle of script/consent.ts, through which this package calls the library.
	//go:embed dist/driver.js
	driverSource string
	//go:embed autoconsent/autoconsent.cjs.js
	librarySource string
	//go:embed autoconsent/compact-rules.json
	rules json.RawMessage
)

// outcome is the result of one run of autoconsent.
type outcome struct {
	// Framework names the consent framework that was recognised. It is "" if there was none.
	Framework string `json:"framework"`
	// Done is set if the framework's rule ran to its end.
	Done bool `json:"done"`
	// Cosmetic is set if the rule only hides the banner.
	Cosmetic bool `json:"cosmetic"`
	// Intermediate is set if the rule only leads to another dialog, which needs a run of its own.
	Intermediate bool `json:"intermediate"`
	// TargetText and Coordinates describe the button that was pressed.
	TargetText  string         `json:"targetText"`
	Coordinates *catalog.Point `json:"coordinates"`
}

// driverReply is the driver's answer to a call. It has either the outcome, or snippets that the library needs to have
// evaluated in the page's own world before it can go on.
type driverReply struct {
	Snippets []snippet `json:"asks"`
	Outcome  *outcome  `json:"outcome"`
}

type snippet struct {
	ID     string `json:"id"`
	Source string `json:"source"`
}

// callResult is the protocol's reply to a script call that returns by value.
type callResult[T any] struct {
	Result struct {
		Value T `json:"value"`
	} `json:"result"`
	Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
}

// driver calls the driver script in one document.
type driver struct {
	doc   *page.Doc
	world runtime.ExecutionContextID
}

// runAutoconsent has autoconsent refuse the banner in one document.
func runAutoconsent(ctx context.Context, doc *page.Doc, mayHide bool) (outcome, error) {
	d, err := loadDriver(ctx, doc)
	if err != nil {
		return outcome{}, err
	}
	defer d.call("stop")
	pending := d.call("start", rules, mayHide)
	for {
		var called callResult[driverReply]
		if err := pending.Wait(ctx, &called); err != nil {
			return outcome{}, err
		}
		if called.Exception != nil {
			return outcome{}, errors.New(page.ExceptionText(called.Exception))
		}
		reply := called.Result.Value
		if reply.Outcome != nil {
			return *reply.Outcome, nil
		}
		pending = d.call("answer", d.evaluate(ctx, reply.Snippets))
	}
}

// loadDriver loads the driver and the library into an isolated world of a document.
func loadDriver(ctx context.Context, doc *page.Doc) (driver, error) {
	if err := doc.SyncNodes(ctx); err != nil {
		return driver{}, err
	}
	params := pagedomain.CreateIsolatedWorldParams{FrameID: doc.Frame, WorldName: worldName}
	world, err := cdp.Call(ctx, doc.Session(), pagedomain.CreateIsolatedWorld, params)
	if err != nil {
		return driver{}, err
	}
	for _, source := range []string{driverSource, librarySource} {
		params := runtime.EvaluateParams{Expression: source, ContextID: world.ExecutionContextID}
		cdp.Post(doc.Session(), runtime.Evaluate, params)
	}
	return driver{doc: doc, world: world.ExecutionContextID}, nil
}

// call starts a call of one of the driver's methods.
func (d driver) call(method string, args ...any) *cdp.Pending {
	return cdp.Post(d.doc.Session(), runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "consent." + method,
		ExecutionContextID:  d.world,
		Arguments:           page.Arguments(args...),
		ReturnByValue:       new(true),
		AwaitPromise:        new(true),
	})
}

// evaluate runs snippets in the page's own world, and returns by id whether each gave a truthy value.
func (d driver) evaluate(ctx context.Context, snippets []snippet) map[string]bool {
	results := map[string]bool{}
	for _, s := range snippets {
		var called callResult[any]
		err := d.doc.CallInPage(s.Source).Wait(ctx, &called)
		results[s.ID] = err == nil && called.Exception == nil && isTruthy(called.Result.Value)
	}
	return results
}

// isTruthy applies JavaScript's notion of truth to a decoded JSON value.
func isTruthy(value any) bool { return value != nil && value != false && value != "" && value != 0.0 }
