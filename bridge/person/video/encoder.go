package video

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	pagedomain "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

//go:embed dist/encoder.js
var encoderScript string

const encoderTimeout = 15 * time.Second

// encoder is a hidden page that encodes frames with WebCodecs. The page is not a tab, so it belongs to no session.
// Its origin is random, so that no other page can reach it.
type encoder struct {
	session *cdp.Session
	target  target.ID
	// global is the page's global object, on which the script's functions are called.
	global runtime.RemoteObjectID
}

// rawFrame is the argument of the script's encode function.
type rawFrame struct {
	// JPEG is empty if the picture has not changed.
	JPEG []byte `json:"jpeg"`
	// Width is the viewport's width in CSS pixels, the unit of Clicks.
	Width  float64         `json:"width"`
	Clicks []catalog.Point `json:"clicks"`
	// Micros is the frame's timestamp, in microseconds.
	Micros int64 `json:"micros"`
	// Key asks for a key frame.
	Key bool `json:"key"`
}

// encodedFrame is the result of the script's encode function.
type encodedFrame struct {
	Data []byte `json:"data"`
	Key  bool   `json:"key"`
}

// openEncoder creates the hidden page and configures its encoder. root is the browser's own CDP session.
func openEncoder(ctx context.Context, root *cdp.Session, width, height, fps int) (*encoder, error) {
	ctx, cancel := context.WithTimeout(ctx, encoderTimeout)
	defer cancel()
	params := target.CreateTargetParams{URL: "about:blank", Hidden: new(true), Background: new(true)}
	created, err := cdp.Call(ctx, root, target.CreateTarget, params)
	if err != nil {
		return nil, err
	}
	e := &encoder{session: root, target: created.TargetID}
	err = e.load(ctx)
	if err == nil {
		err = e.call(ctx, nil, "begin", width, height, fps)
	}
	if err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

// load navigates to a page on localhost, because only a secure context has WebCodecs, and runs the script there.
// The request is intercepted, so it never leaves the browser.
func (e *encoder) load(ctx context.Context) error {
	attach := target.AttachToTargetParams{TargetID: e.target, Flatten: new(true)}
	attached, err := cdp.Call(ctx, e.session, target.AttachToTarget, attach)
	if err != nil {
		return err
	}
	e.session = e.session.Child(attached.SessionID)
	e.session.Listen(e.serveBlankPage)
	if _, err := cdp.Call(ctx, e.session, fetch.Enable, fetch.EnableParams{}); err != nil {
		return err
	}
	url := "http://" + strings.ToLower(rand.Text()) + ".localhost/"
	if _, err := cdp.Call(ctx, e.session, pagedomain.Navigate, pagedomain.NavigateParams{URL: url}); err != nil {
		return err
	}
	evaluate := runtime.EvaluateParams{Expression: encoderScript + ";globalThis"}
	evaluated, err := cdp.Call(ctx, e.session, runtime.Evaluate, evaluate)
	if err != nil {
		return err
	}
	e.global = evaluated.Result.ObjectID
	return nil
}

// serveBlankPage answers each intercepted request with an empty page.
func (e *encoder) serveBlankPage(event *cdp.Event) {
	if string(event.Method) != fetch.RequestPaused.Method {
		return
	}
	paused := cdp.Params[fetch.EventRequestPaused](event)
	cdp.Post(e.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID:       paused.RequestID,
		ResponseCode:    200,
		Body:            []byte("<title>Recording</title>"),
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
	})
}

// call runs one of the script's functions, and decodes its value into result unless that is nil.
func (e *encoder) call(ctx context.Context, result any, function string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, encoderTimeout)
	defer cancel()
	reply, err := cdp.Call(ctx, e.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function,
		ObjectID:            e.global,
		Arguments:           page.Arguments(args...),
		AwaitPromise:        new(true),
		ReturnByValue:       new(true),
	})
	switch {
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		return errors.New(page.ExceptionText(reply.ExceptionDetails))
	case result == nil:
		return nil
	}
	return cdp.Unmarshal(reply.Result.Value, result)
}

func (e *encoder) close() {
	cdp.Post(e.session.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: e.target})
}
