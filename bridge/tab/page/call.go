package page

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/problem"
)

// The page script (script/main.ts) defines a global object, gateway. Its member "call" runs the script's methods, which
// may assume that the caller holds the tab's queue, so that no other tool call is using the page. The object's other
// members are called directly.

// objectGroup is the DevTools object group of the remote objects that Release frees.
const objectGroup = "gateway"

// scriptCall is the name of a method followed by its arguments. They travel as one list, because the protocol drops an
// empty value that is an argument on its own.
type scriptCall []any

// Refusal is the error with which the page script declines a request, for example to click a covered element.
type Refusal struct {
	doc     *Doc
	Code    problem.Code `json:"code"`
	Message string       `json:"message"`
	Hint    string       `json:"hint"`
	// Retryable is true if the obstacle may go away by itself.
	Retryable bool `json:"passing"`
}

func (r *Refusal) Error() string { return r.Unwrap().Error() }

// Unwrap returns the refusal as a *problem.Error. The marks in its text get their numbers only now, so a refusal that
// is retried and never shown uses up no numbers.
func (r *Refusal) Unwrap() error {
	return &problem.Error{Code: r.Code, Message: r.doc.Render(r.Message), Hint: r.doc.Render(r.Hint)}
}

// answer is the page script's response to a call: CallResult in script/main.ts.
type answer[T any] struct {
	Value   T        `json:"value"`
	Refusal *Refusal `json:"refusal"`
	// SuspectsClosedRoots is true if the script met elements that may have a closed shadow root.
	SuspectsClosedRoots bool `json:"suspects"`
	// MissingSheets has the URLs of the style sheets that the script cannot read.
	MissingSheets []string `json:"sheets"`
	// Expired is true if the script skipped the method because the call waited too long for its turn.
	Expired bool `json:"expired"`
	// Clock is the browser's time, in Unix milliseconds.
	Clock int64 `json:"clock"`
}

// Reply is the pending result of a call to the page script. Receive waits for it.
type Reply struct {
	doc     *Doc
	pending *cdp.Pending
}

// Call runs a method of the page script and returns its result.
func Call[T any](ctx context.Context, d *Doc, method string, args ...any) (T, error) {
	ctx, cancel := d.watch(ctx)
	defer cancel()
	got, err := callUntilRun[T](ctx, d, method, args...)
	return got.Value, err
}

// Do is like Call for a method that returns nothing.
func (d *Doc) Do(ctx context.Context, method string, args ...any) error {
	_, err := Call[any](ctx, d, method, args...)
	return err
}

// Read is like Call for a method that reads the whole document. It first updates the script with SyncNodes, and it runs
// the method again whenever the method has led to the discovery of a closed shadow root.
func Read[T any](ctx context.Context, d *Doc, method string, args ...any) (T, error) {
	return readWithClosedRoots(ctx, d, func(ctx context.Context) (answer[T], nodeFacts, error) {
		got, err := callUntilRun[T](ctx, d, method, args...)
		return got, nil, err
	})
}

// readWithClosedRoots repeats a read until it leads to no further closed shadow root. Besides its answer, `read` returns
// the closed roots that it has found by itself.
func readWithClosedRoots[T any](
	ctx context.Context,
	d *Doc,
	read func(context.Context) (answer[T], nodeFacts, error),
) (value T, err error) {
	ctx, cancel := d.watch(ctx)
	defer cancel()
	if err := d.SyncNodes(ctx); err != nil {
		return value, err
	}
	d.Tab.readsInProgress.Add(1)
	defer d.Tab.readsInProgress.Add(-1)
	for {
		got, roots, err := read(ctx)
		foundRoots := len(roots) > 0
		var rootsErr error
		if foundRoots {
			rootsErr = d.sendNodeFacts(ctx, roots)
		}
		if got.SuspectsClosedRoots && rootsErr == nil {
			var foundMore bool
			foundMore, rootsErr = d.openClosedRoots(ctx)
			foundRoots = foundRoots || foundMore
		}
		if !foundRoots && rootsErr == nil {
			return got.Value, err
		}
		if rootsErr != nil {
			return got.Value, errors.Join(err, rootsErr)
		}
	}
}

// Start calls a method of the page script without waiting for the result.
func (d *Doc) Start(method string, args ...any) Reply {
	return d.invoke("call", returnByValue(), Arguments(d.takeCalls(method, args...)))
}

// StartUnqueued calls a member of the script's global object without waiting for the result. The caller need not hold
// the tab's queue, so the member must not disturb a call that is in progress.
func (d *Doc) StartUnqueued(member string, args ...any) Reply {
	return d.invoke(member, returnByValue(), Arguments(args))
}

// Receive waits for the result of Start or StartUnqueued.
func Receive[T any](ctx context.Context, reply Reply) (T, error) {
	got, err := receiveAnswer[T](ctx, reply)
	return got.Value, err
}

// Prepend arranges for a method to run just before the document's next call, in the same DevTools message. That is
// cheaper for the page than a message of its own. The method must neither wait nor fail.
func (d *Doc) Prepend(method string, args ...any) {
	d.prepended = append(d.prepended, append(scriptCall{method}, args...))
}

// takeCalls returns the prepended calls followed by the given call, and clears the prepended calls.
func (d *Doc) takeCalls(method string, args ...any) []scriptCall {
	d.Prepend(method, args...)
	d.ahead = sentAhead{}
	calls := d.prepended
	d.prepended = nil
	return calls
}

// Element calls a member of the script's global object that returns an element or a list of elements. The result is a
// remote object, which lasts until Release.
func (d *Doc) Element(ctx context.Context, member string, args ...any) (runtime.RemoteObjectID, error) {
	reply := d.invoke(member, runtime.CallFunctionOnParams{ObjectGroup: objectGroup}, Arguments(args...))
	object, err := awaitResult[runtime.RemoteObject](ctx, reply)
	return object.ObjectID, err
}

// Release frees the remote objects that Element has returned.
func (d *Doc) Release() {
	cdp.Post(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
}

// Arguments encodes values as the arguments of Runtime.callFunctionOn. It panics if a value cannot be encoded as JSON.
func Arguments(args ...any) []*runtime.CallArgument {
	list := make([]*runtime.CallArgument, len(args))
	for i, arg := range args {
		encoded, err := cdp.Marshal(arg)
		if err != nil {
			panic(fmt.Sprintf("an argument for the page cannot be JSON: %v", err))
		}
		list[i] = &runtime.CallArgument{Value: jsonv2.Value(encoded)}
	}
	return list
}

// returnByValue returns the parameters of a call whose result is awaited and sent back as JSON.
func returnByValue() runtime.CallFunctionOnParams {
	return runtime.CallFunctionOnParams{ReturnByValue: new(true), AwaitPromise: new(true)}
}

// invoke calls a member of the script's global object. The member's name becomes source code, so it must be a constant
// of Gateway's. All other data goes in args.
func (d *Doc) invoke(member string, params runtime.CallFunctionOnParams, args []*runtime.CallArgument) Reply {
	params.FunctionDeclaration = "gateway." + member
	params.UniqueContextID = d.uniqueID
	params.Arguments = args
	return Reply{doc: d, pending: cdp.Post(d.session, runtime.CallFunctionOn, params)}
}

// valueObject is a remote object that was returned by value.
type valueObject[T any] struct {
	Value T `json:"value"`
}

// awaitResult waits for a call and decodes the remote object that it returned into T.
func awaitResult[T any](ctx context.Context, reply Reply) (T, error) {
	var response struct {
		Result  T                         `json:"result"`
		Details *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	if err := reply.pending.Wait(ctx, &response); err != nil {
		return response.Result, goneIfRejected(err)
	}
	if response.Details != nil && response.Details.Exception != nil {
		oneLine := strings.Join(strings.Fields(response.Details.Exception.Description), " ")
		return response.Result, fmt.Errorf("the page script failed: %.600s", oneLine)
	}
	return response.Result, nil
}

// receiveAnswer waits for the script's answer. A refusal in the answer is also returned as the error.
func receiveAnswer[T any](ctx context.Context, reply Reply) (answer[T], error) {
	object, err := awaitResult[valueObject[answer[T]]](ctx, reply)
	got := object.Value
	if err == nil && got.Refusal != nil {
		got.Refusal.doc = reply.doc
		return got, got.Refusal
	}
	return got, err
}

// goneIfRejected turns a protocol error or a detached session into ErrGone. The browser rejects a well-formed command
// only when the command's execution context has been destroyed.
func goneIfRejected(err error) error {
	_, rejected := errors.AsType[*cdproto.Error](err)
	if rejected || errors.Is(err, cdp.ErrDetached) {
		return ErrGone
	}
	return err
}
