package page

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/problem"
)

// ErrGone is the answer of a document that has been replaced or removed.
var ErrGone = problem.New(problem.StaleRef, "the page changed during the call").Try("view it again")

// Doc is one document in one frame, and the way to the script in it.
type Doc struct {
	Tab   *Tab
	Frame protocol.FrameID

	session   *cdp.Session
	contextID runtime.ExecutionContextID
	uniqueID  string
	speaker   speaker

	// Guarded by the tab's lock.
	numbers map[int]int
	gone    bool
	load    *load

	// Guarded by the tab's queue.
	known knowledge
	// waiting are the calls that go with the next one.
	waiting [][]any
}

// Session is the one that the document's frame belongs to.
func (d *Doc) Session() *cdp.Session { return d.session }

// Gone reports whether the document has been replaced or removed.
func (d *Doc) Gone() bool { return locked(d.Tab, func() bool { return d.gone }) }

// Refusal is the script's reason for not doing something.
type Refusal struct {
	doc     *Doc
	Code    problem.Code `json:"code"`
	Message string       `json:"message"`
	Hint    string       `json:"hint"`
	// Passing is set if waiting may cure it.
	Passing bool `json:"passing"`
}

func (r *Refusal) Error() string { return r.Unwrap().Error() }

// Unwrap gives the coded error. Only now do the marks that it names get numbers.
func (r *Refusal) Unwrap() error {
	return &problem.Error{Code: r.Code, Message: r.doc.Show(r.Message), Hint: r.doc.Show(r.Hint)}
}

type answer[T any] struct {
	Value    T        `json:"value"`
	Refusal  *Refusal `json:"refusal"`
	Suspects bool     `json:"suspects"`
	// Expired is set if the method was skipped because the page got to it too late.
	Expired bool `json:"expired"`
	// Clock is the browser's time, in milliseconds since 1970.
	Clock int64 `json:"clock"`
}

// Reply is a call to the script that has been sent.
type Reply struct {
	doc     *Doc
	pending *cdp.Pending
}

// Start calls one of the methods in script/main.ts without waiting.
// The arguments go in one list with its name, since the protocol drops an empty value that stands alone.
func (d *Doc) Start(method string, args ...any) Reply {
	params := runtime.CallFunctionOnParams{ReturnByValue: new(true), AwaitPromise: new(true)}
	return d.invoke("call", params, Arguments(d.takeCalls(method, args...)))
}

// takeCalls returns the prepended calls followed by this one.
func (d *Doc) takeCalls(method string, args ...any) [][]any {
	d.Prepend(method, args...)
	calls := d.waiting
	d.waiting = nil
	return calls
}

// Aside calls a member of the script that needs no turn in the tab's queue.
func (d *Doc) Aside(member string, args ...any) Reply {
	return d.invoke(
		member,
		runtime.CallFunctionOnParams{ReturnByValue: new(true), AwaitPromise: new(true)},
		Arguments(args),
	)
}

// Prepend has a method that neither waits nor fails run just before the next call. Each message costs the page more than such a method does.
func (d *Doc) Prepend(method string, args ...any) {
	d.waiting = append(d.waiting, append([]any{method}, args...))
}

// Arguments encodes values for a call into a page.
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

// invoke calls a member of the script's global object. The name is one of ours; all else goes as arguments.
func (d *Doc) invoke(member string, params runtime.CallFunctionOnParams, args []*runtime.CallArgument) Reply {
	params.FunctionDeclaration = "gateway." + member
	params.UniqueContextID = d.uniqueID
	params.Arguments = args
	return Reply{d, cdp.Post(d.session, runtime.CallFunctionOn, params)}
}

// goneIfRefused relies on the browser refusing a well-formed command only when its context has been destroyed.
func goneIfRefused(err error) error {
	if _, refused := errors.AsType[*cdproto.Error](err); refused || errors.Is(err, cdp.ErrDetached) {
		return ErrGone
	}
	return err
}

// wait decodes the object that the call returned.
func wait[T any](ctx context.Context, reply Reply) (T, error) {
	var result struct {
		Result    T                         `json:"result"`
		Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	err := goneIfRefused(reply.pending.Wait(ctx, &result))
	if thrown := result.Exception; err == nil && thrown != nil && thrown.Exception != nil {
		err = fmt.Errorf(
			"the page script failed: %.600s",
			strings.Join(strings.Fields(thrown.Exception.Description), " "),
		)
	}
	return result.Result, err
}

func receive[T any](ctx context.Context, reply Reply) (answer[T], error) {
	object, err := wait[struct {
		Answer answer[T] `json:"value"`
	}](ctx, reply)
	if refusal := object.Answer.Refusal; err == nil && refusal != nil {
		refusal.doc, err = reply.doc, refusal
	}
	return object.Answer, err
}

// Receive waits for the result of Start.
func Receive[T any](ctx context.Context, reply Reply) (T, error) {
	got, err := receive[T](ctx, reply)
	return got.Value, err
}

// Call runs a method of the script once.
func Call[T any](ctx context.Context, d *Doc, method string, args ...any) (value T, err error) {
	ctx, cancel := d.watch(ctx)
	defer cancel()
	got, err := callUntilRun[T](ctx, d, method, args...)
	return got.Value, err
}

// Do runs a method of the script that returns nothing.
func (d *Doc) Do(ctx context.Context, method string, args ...any) error {
	_, err := Call[any](ctx, d, method, args...)
	return err
}

// Read runs a method that reads the whole page. It first tells the script what only the host can see,
// and runs it again if it came upon a closed shadow root.
func Read[T any](ctx context.Context, d *Doc, method string, args ...any) (value T, err error) {
	ctx, cancel := d.watch(ctx)
	defer cancel()
	if err := d.Brief(ctx); err != nil {
		return value, err
	}
	defer d.Tab.working()()
	for {
		got, err := callUntilRun[T](ctx, d, method, args...)
		if !got.Suspects {
			return got.Value, err
		}
		if opened, failed := d.openClosedRoots(ctx); !opened || failed != nil {
			return got.Value, errors.Join(err, failed)
		}
	}
}

// Element runs a member of the script that returns an element or a list of them, and returns that as a remote object.
func (d *Doc) Element(ctx context.Context, member string, args ...any) (runtime.RemoteObjectID, error) {
	object, err := wait[runtime.RemoteObject](
		ctx,
		d.invoke(member, runtime.CallFunctionOnParams{ObjectGroup: objectGroup}, Arguments(args...)),
	)
	return object.ObjectID, err
}

// Facts are what a document says of itself.
type Facts struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Stamp goes up whenever the document changes.
	Stamp      int     `json:"stamp"`
	Nodes      int     `json:"nodes"`
	Width      float64 `json:"width"`
	Height     float64 `json:"height"`
	PixelRatio float64 `json:"pixelRatio"`
	ScrollX    float64 `json:"scrollX"`
	ScrollY    float64 `json:"scrollY"`
	PageWidth  float64 `json:"pageWidth"`
	PageHeight float64 `json:"pageHeight"`
}

// Facts asks the document about itself.
func (d *Doc) Facts(ctx context.Context) (Facts, error) {
	facts, err := Call[Facts](ctx, d, "facts")
	if strings.HasPrefix(facts.URL, "chrome-error:") {
		facts.URL = d.Tab.URL()
	}
	return facts, err
}
