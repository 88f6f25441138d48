package perf

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/tracing"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
)

// categories are those from which DevTools draws its Performance panel, less the ones that hold screenshots and the
// texts of scripts.
var categories = []string{
	"blink.user_timing",
	"devtools.timeline",
	"disabled-by-default-devtools.timeline",
	"disabled-by-default-devtools.timeline.frame",
	"disabled-by-default-devtools.timeline.stack",
	"disabled-by-default-devtools.v8-source-rundown",
	"disabled-by-default-v8.cpu_profiler",
	"loading",
	"v8.execute",
}

const (
	// turnTimeout is how long to wait for another trace to end. That is enough for most loads.
	turnTimeout = 10 * time.Second
	turnPoll    = 200 * time.Millisecond
	// collectTimeout is how long the browser gets to end a trace.
	collectTimeout = 30 * time.Second
	// bufferKB limits the browser's buffer, and so the memory that the host needs for a trace.
	bufferKB  = 64 << 10
	chunkSize = 1 << 20
)

var errTraceTaken = errors.New("the browser records one trace at a time, and another tab is being measured")

var errPageMissing = errors.New("the browser has left the page out of its trace")

// traceCompletion holds the parameters of Tracing.tracingComplete.
type traceCompletion struct {
	HasLostData bool   `json:"dataLossOccurred"`
	Stream      string `json:"stream"`
}

// tracer records one trace. It is started on a tab's session, so that the browser leaves most other processes out.
type tracer struct {
	session   *cdp.Session
	startErr  error
	completed chan traceCompletion
	// completion is set by stop.
	completion traceCompletion
}

func newTracer(session *cdp.Session) *tracer {
	return &tracer{session: session, completed: make(chan traceCompletion, 1)}
}

// start begins the trace. If it cannot, stop returns the reason.
func (t *tracer) start(ctx context.Context) {
	params := map[string]any{
		"transferMode": "ReturnAsStream",
		"traceConfig": map[string]any{
			"recordMode":          "recordUntilFull",
			"traceBufferSizeInKb": bufferKB,
			"includedCategories":  categories,
			"excludedCategories":  []string{"*"},
		},
	}
	deadline := time.Now().Add(turnTimeout)
	for {
		// The answer is awaited even after a cancellation, or the trace might begin with nobody to end it.
		answerCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), collectTimeout)
		t.startErr = t.session.Start(tracing.Start.Method, params).Wait(answerCtx, nil)
		cancel()
		if t.startErr == nil || !strings.Contains(t.startErr.Error(), "already been started") {
			return
		}
		t.startErr = errTraceTaken
		if time.Now().After(deadline) || page.Sleep(ctx, turnPoll) != nil {
			return
		}
	}
}

func (t *tracer) onComplete(completion traceCompletion) {
	select {
	case t.completed <- completion:
	default:
	}
}

// stop ends the trace, even if ctx has ended, and returns its events.
func (t *tracer) stop(ctx context.Context) ([]*event, error) {
	if t.startErr != nil {
		return nil, t.startErr
	}
	ended := cdp.Post(t.session, tracing.End, protocol.Empty{})
	endCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), collectTimeout)
	defer cancel()
	if err := ended.Wait(endCtx, nil); err != nil {
		return nil, err
	}
	select {
	case t.completion = <-t.completed:
	case <-endCtx.Done():
		return nil, fmt.Errorf("the browser did not hand it over within %v", collectTimeout)
	}
	defer t.session.Start("IO.close", map[string]any{"handle": t.completion.Stream})
	data, err := t.readStream(ctx)
	if err != nil {
		return nil, err
	}
	return parseTrace(data)
}

func (t *tracer) readStream(ctx context.Context) ([]byte, error) {
	var data bytes.Buffer
	for ctx.Err() == nil {
		var chunk struct {
			IsBase64 bool   `json:"base64Encoded"`
			Data     string `json:"data"`
			IsLast   bool   `json:"eof"`
		}
		params := map[string]any{"handle": t.completion.Stream, "size": chunkSize}
		if err := t.session.Start("IO.read", params).Wait(ctx, &chunk); err != nil {
			return nil, err
		}
		if chunk.IsBase64 {
			decoded, err := base64.StdEncoding.DecodeString(chunk.Data)
			if err != nil {
				return nil, err
			}
			data.Write(decoded)
		} else {
			data.WriteString(chunk.Data)
		}
		if chunk.IsLast {
			return data.Bytes(), nil
		}
	}
	return nil, context.Cause(ctx)
}
