package mcp

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/client/clienttest"
	"gateway/libs/problem"
)

// slowCall stands in for a call to the host. It runs until it is finished or cancelled.
type slowCall struct {
	finish    chan struct{}
	report    func(string)
	cancelled atomic.Bool
}

func startSlowCall(t *testing.T, tool *catalog.Entry) (*jobs, *job, *slowCall) {
	js := &jobs{lifetime: t.Context(), pendingAfter: DefaultPendingAfter}
	call := &slowCall{finish: make(chan struct{})}
	j := js.start(
		tool,
		json.RawMessage(`{"a":1,"b":2}`),
		func(ctx context.Context, report func(string)) catalog.Result {
			call.report = report
			select {
			case <-call.finish:
			case <-ctx.Done():
				call.cancelled.Store(true)
			}
			return &catalog.MessageResult{Message: "finished"}
		},
	)
	synctest.Wait()
	return js, j, call
}

func ignoreProgress(string) {}

func TestALongCallIsPendingWithin50SecondsAndGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		js, j, call := startSlowCall(t, catalog.Observe.Entry)
		same := json.RawMessage(`{"b": 2, "a": 1}`)
		if js.findSame(j.tool, same) != nil {
			t.Error("another agent's call would join one that is not pending")
		}
		for range 3 {
			began := time.Now()
			_, err := js.wait(t.Context(), j, ignoreProgress)
			if !problem.Is(err, problem.Pending) || time.Since(began) > 50*time.Second || call.cancelled.Load() {
				t.Fatalf("got %v after %v", err, time.Since(began))
			}
		}
		if js.findSame(j.tool, same) != j || js.findSame(j.tool, json.RawMessage(`{"a":1}`)) != nil {
			t.Error("a call must join the pending one exactly if it is the same")
		}
		close(call.finish)
		synctest.Wait()
		if js.findSame(j.tool, same) != nil {
			t.Error("a new read would get an old result")
		}
		if first, second := js.announceEnded(), js.announceEnded(); len(first) != 1 || len(second) != 0 {
			t.Errorf("its end is announced as %q, and then as %q", first, second)
		}
	})
}

func TestACancellationWaitsForThePerson(t *testing.T) {
	const asking, nextStep = catalog.WaitingForPerson + "h1", "step 3"
	tests := []struct {
		name          string
		tool          *catalog.Entry
		before, after string
		awaitsAgain   bool
		wantCancelled bool
	}{
		{name: "an ordinary call", tool: catalog.WaitFor.Entry, wantCancelled: true},
		{name: "a request for help", tool: catalog.AskPerson.Entry, after: "ending"},
		{name: "a recipe that asks", tool: catalog.Recipe.Entry, before: asking, after: asking},
		{
			name:          "a recipe goes no further",
			tool:          catalog.Recipe.Entry,
			before:        asking,
			after:         nextStep,
			wantCancelled: true,
		},
		{name: "unless it is awaited", tool: catalog.Recipe.Entry, before: asking, after: nextStep, awaitsAgain: true},
	}
	for _, test := range tests {
		synctest.Test(t, func(t *testing.T) {
			js, j, call := startSlowCall(t, test.tool)
			call.report(test.before)
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			_, _ = js.wait(ctx, j, ignoreProgress)
			if test.awaitsAgain {
				_, _ = js.wait(t.Context(), j, ignoreProgress)
			}
			call.report(test.after)
			synctest.Wait()
			_, err := js.find("")
			if call.cancelled.Load() != test.wantCancelled || (err != nil) != test.wantCancelled {
				t.Errorf("%s: cancelled is %v, and finding it gives %v", test.name, call.cancelled.Load(), err)
			}
		})
	}
}

func TestPendingCallsRunOnceAndEndWithTheirClient(t *testing.T) {
	arrived, cancelled, finish := make(chan struct{}, 10), make(chan struct{}, 10), make(chan struct{})
	clienttest.StartHost(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		arrived <- struct{}{}
		select {
		case <-finish:
			_, _ = io.WriteString(w, `{"ok":true,"notices":["paid"]}`)
		case <-r.Context().Done():
			cancelled <- struct{}{}
		}
	})
	s := startServer(t, Options{Tools: "core", PendingAfter: time.Millisecond})
	session := connect(t, s)
	expect := func(tool, arguments, want string) {
		t.Helper()
		if text, _ := callTool(t, session, tool, arguments); !strings.Contains(text, want) {
			t.Errorf("%s %s: got %q, want %q", tool, arguments, text, want)
		}
	}
	const hint = `call_tool {"name":"await_call","arguments":{"id":"c1"}}`
	expect("act", `{"name":"Pay"}`, hint)
	<-arrived
	expect("call_tool", `{"name":"act","arguments":{"name":"Pay"}}`, hint)
	expect("call_tool", strings.TrimPrefix(hint, "call_tool "), "PENDING: ")
	expect("await_call", `{"id":"c9"}`, "give one of c1 (act)")
	if text, _ := callTool(
		t,
		connect(t, s),
		"await_call",
		`{"id":"c1"}`,
	); !strings.Contains(
		text,
		"no call is pending",
	) {
		t.Errorf("another client got %q", text)
	}
	finish <- struct{}{}
	for text := ""; !strings.Contains(text, "the pending act has ended"); {
		text, _ = callTool(t, session, "help", `{"tool":"await_call"}`)
	}
	expect("act", `{"name":"Pay"}`, "note: paid\n</page_content>\nnote: this is the result of the same call")
	expect("await_call", `{"id":"c1"}`, "no call is pending")
	if len(arrived) > 0 {
		t.Error("the call has run twice")
	}

	expect("request_human_intervention", `{"reason":"Sign in"}`, "waits for the person")
	<-arrived
	expect("cancel_call", `{}`, "cancelled request_human_intervention")
	<-cancelled
	expect("act", `{"name":"Pay"}`, `"c3"`)
	<-arrived
	_ = session.Close()
	<-cancelled
}
