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
var script string

const encodeLimit = 15 * time.Second

// encoder is a hidden page, which is no tab and so belongs to no session. Its origin is random, so that no other page can reach it.
type encoder struct {
	session *cdp.Session
	id      target.ID
	global  runtime.RemoteObjectID
}

func openEncoder(ctx context.Context, root *cdp.Session, width, height, fps int) (*encoder, error) {
	ctx, cancel := context.WithTimeout(ctx, encodeLimit)
	defer cancel()
	made, err := cdp.Call(
		ctx,
		root,
		target.CreateTarget,
		target.CreateTargetParams{URL: "about:blank", Hidden: new(true), Background: new(true)},
	)
	if err != nil {
		return nil, err
	}
	e := &encoder{session: root, id: made.TargetID}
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

// load gives it a page on localhost, since only a secure context has WebCodecs. The request never leaves the browser.
func (e *encoder) load(ctx context.Context) error {
	attached, err := cdp.Call(
		ctx,
		e.session,
		target.AttachToTarget,
		target.AttachToTargetParams{TargetID: e.id, Flatten: new(true)},
	)
	if err != nil {
		return err
	}
	e.session = e.session.Child(attached.SessionID)
	e.session.Listen(func(event *cdp.Event) {
		if string(event.Method) == fetch.RequestPaused.Method {
			cdp.Post(e.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
				RequestID: cdp.Params[fetch.EventRequestPaused](
					event,
				).RequestID,
				ResponseCode:    200,
				Body:            []byte("<title>Recording</title>"),
				ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
			})
		}
	})
	if _, err := cdp.Call(ctx, e.session, fetch.Enable, fetch.EnableParams{}); err != nil {
		return err
	}
	if _, err := cdp.Call(
		ctx,
		e.session,
		pagedomain.Navigate,
		pagedomain.NavigateParams{URL: "http://" + strings.ToLower(rand.Text()) + ".localhost/"},
	); err != nil {
		return err
	}
	got, err := cdp.Call(ctx, e.session, runtime.Evaluate, runtime.EvaluateParams{Expression: script + ";globalThis"})
	if err == nil {
		e.global = got.Result.ObjectID
	}
	return err
}

func (e *encoder) call(ctx context.Context, result any, function string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, encodeLimit)
	defer cancel()
	got, err := cdp.Call(ctx, e.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function,
		ObjectID:            e.global,
		Arguments:           page.Arguments(args...),
		AwaitPromise:        new(true),
		ReturnByValue:       new(true),
	})
	switch {
	case err != nil:
		return err
	case got.ExceptionDetails != nil:
		return errors.New(page.ExceptionText(got.ExceptionDetails))
	case result == nil:
		return nil
	}
	return cdp.Unmarshal(got.Result.Value, result)
}

// shot and chunk are script/encoder.ts's.
type shot struct {
	JPEG   []byte          `json:"jpeg"`
	Width  float64         `json:"width"`
	Clicks []catalog.Point `json:"clicks"`
	Micros int64           `json:"micros"`
	Key    bool            `json:"key"`
}

type chunk struct {
	Data []byte `json:"data"`
	Key  bool   `json:"key"`
}

func (e *encoder) close() {
	cdp.Post(e.session.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: e.id})
}
