package cdp_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/cdp/cdptest"
	"gateway/libs/problem"
)

type object = map[string]any

// connect returns a connection to a peer that answers nothing by itself.
func connect(t *testing.T) (*cdp.Conn, *cdptest.Peer) {
	peer := cdptest.NewPeer(nil)
	conn := cdp.Open(peer)
	t.Cleanup(func() { _ = conn.Close() })
	return conn, peer
}

func is(want error) func(error) bool {
	return func(err error) bool { return errors.Is(err, want) }
}

func TestRepliesAreMatchedByID(t *testing.T) {
	conn, peer := connect(t)
	methods := []string{"Test.first", "Test.second", "Test.third"}
	var pending []*cdp.Pending
	for _, method := range methods {
		pending = append(pending, conn.Browser().Start(method, object{}))
	}
	for i, command := range slices.Backward(peer.Commands()) {
		if string(command.Method) != methods[i] {
			t.Errorf("command %d is %s, want %s", i, command.Method, methods[i])
		}
		peer.Reply(command, object{"to": command.Method})
	}
	for i, command := range pending {
		var result object
		if err := command.Wait(t.Context(), &result); err != nil || result["to"] != methods[i] {
			t.Errorf("%s got %v, %v", methods[i], result, err)
		}
	}
}

func TestWaitErrors(t *testing.T) {
	gaveUp := errors.New("the caller gave up")
	type situation struct {
		peer    *cdptest.Peer
		command *cdptest.Command
		cancel  context.CancelCauseFunc
	}
	tests := []struct {
		name    string
		happen  func(situation)
		isRight func(error) bool
	}{
		{
			name:   "the browser refuses the command",
			happen: func(s situation) { s.peer.Fail(s.command, -32000, "no such node") },
			isRight: func(err error) bool {
				refusal, ok := errors.AsType[*cdproto.Error](err)
				return ok && refusal.Message == "no such node" && err.Error() == "Test.do: "+refusal.Error()
			},
		},
		{
			name:    "the extension does not relay the command",
			happen:  func(s situation) { s.peer.Fail(s.command, -32099, "not allowed") },
			isRight: func(err error) bool { return problem.Is(err, problem.NotSupported) },
		},
		{
			name: "the tab is detached",
			happen: func(s situation) {
				s.peer.Emit("", target.DetachedFromTarget.Method, object{"sessionId": "tab"})
			},
			isRight: is(cdp.ErrDetached),
		},
		{
			name:    "the connection drops",
			happen:  func(s situation) { _ = s.peer.Close() },
			isRight: is(cdp.ErrClosed),
		},
		{
			name:    "the context is cancelled",
			happen:  func(s situation) { s.cancel(gaveUp) },
			isRight: is(gaveUp),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				conn, peer := connect(t)
				ctx, cancel := context.WithCancelCause(t.Context())
				defer cancel(nil)
				pending := conn.Browser().Child("tab").Start("Test.do", object{})
				test.happen(situation{peer, peer.Commands()[0], cancel})
				if err := pending.Wait(ctx, nil); !test.isRight(err) {
					t.Errorf("Wait returned the wrong error: %v", err)
				}
			})
		})
	}
}

func TestCommandsThatAreNotSent(t *testing.T) {
	conn, peer := connect(t)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := cdp.Call(cancelled, conn.Browser(), browser.GetVersion, protocol.Empty{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a call with an ended context returned %v", err)
	}
	if err := conn.Browser().Start("Test.do", func() {}).Wait(t.Context(), nil); err == nil {
		t.Error("parameters that cannot be encoded gave no error")
	}
	_ = conn.Close()
	<-conn.Done()
	if err := conn.Browser().Start("Test.do", object{}).Wait(t.Context(), nil); !errors.Is(err, cdp.ErrClosed) {
		t.Errorf("a command on a closed connection returned %v", err)
	}
	if sent := peer.Commands(); len(sent) > 0 {
		t.Errorf("%s was sent", sent[0].Method)
	}
}

func TestEventsReachOnlyTheirSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, peer := connect(t)
		var got []string
		for _, id := range []target.SessionID{"", "a", "b"} {
			conn.Browser().Child(id).Listen(func(event *cdp.Event) {
				if event.Method == "Test.panic" {
					panic("a faulty listener")
				}
				got = append(got, string(id)+":"+string(event.Method))
			})
		}
		peer.Emit("a", "Test.one", object{})
		peer.Emit("unknown", "Test.lost", object{})
		peer.Emit("b", "Test.panic", object{})
		peer.Reply(&cdptest.Command{ID: 99, SessionID: "a"}, object{})
		peer.Emit("b", "Test.two", object{})
		peer.Emit("", target.DetachedFromTarget.Method, object{"sessionId": "a"})
		peer.Emit("a", "Test.late", object{})
		synctest.Wait()

		want := []string{"a:Test.one", "b:Test.two", ":Target.detachedFromTarget"}
		if !slices.Equal(got, want) {
			t.Errorf("events = %q, want %q", got, want)
		}
		if count := conn.Sessions(); count != 2 {
			t.Errorf("%d sessions are left after one of 3 was detached", count)
		}
	})
}

func TestDetachingSparesOtherSessions(t *testing.T) {
	conn, peer := connect(t)
	pending := conn.Browser().Child("stays").Start("Test.do", object{})
	peer.Emit("", target.DetachedFromTarget.Method, object{"sessionId": "goes"})
	command := peer.Commands()[0]
	peer.Reply(command, object{})
	if err := pending.Wait(t.Context(), nil); err != nil || command.SessionID != "stays" {
		t.Errorf("the command of session %q returned %v", command.SessionID, err)
	}
}

func TestWaitAllReturnsTheFirstError(t *testing.T) {
	conn, peer := connect(t)
	root := conn.Browser()
	pending := []*cdp.Pending{root.Start("Test.a", nil), root.Start("Test.b", nil), root.Start("Test.c", nil)}
	commands := peer.Commands()
	peer.Fail(commands[2], 1, "third")
	peer.Fail(commands[1], 1, "second")
	peer.Reply(commands[0], object{})
	err := cdp.WaitAll(t.Context(), pending...)
	if refusal, ok := errors.AsType[*cdproto.Error](err); !ok || refusal.Message != "second" {
		t.Errorf("WaitAll returned %v, want the second command's error", err)
	}
}

func TestParamsAcceptsHalfASurrogatePair(t *testing.T) {
	type params struct {
		Text string `json:"text"`
	}
	got := cdp.Params[params](&cdp.Event{Params: []byte(`{"text":"a\ud83d"}`)})
	if got.Text != "a\ufffd" {
		t.Errorf("text = %q, want a replacement character after the a", got.Text)
	}
}

func TestSocketSkipsEmptyMessagesAndEndsWithItsPeer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = peer.CloseNow() }()
		_, _, _ = peer.Read(r.Context())
		_ = peer.Write(r.Context(), websocket.MessageText, nil)
		_ = peer.Write(r.Context(), websocket.MessageText, []byte(`{"id":1,"result":{"product":"Test/1"}}`))
		_, _, _ = peer.Read(r.Context())
	}))
	defer server.Close()
	socket, err := cdp.Dial(t.Context(), server.URL, server.Client(), nil)
	if err != nil {
		t.Fatal(err)
	}
	root := cdp.Open(socket).Browser()

	version, err := cdp.Call(t.Context(), root, browser.GetVersion, protocol.Empty{})
	if err != nil || version.Product != "Test/1" {
		t.Errorf("the first call returned %q, %v", version.Product, err)
	}
	_, err = cdp.Call(t.Context(), root, browser.GetVersion, protocol.Empty{})
	if !errors.Is(err, cdp.ErrClosed) || socket.Ended.Err() == nil {
		t.Errorf("after the peer closed, the call returned %v and the socket's context %v", err, socket.Ended.Err())
	}
}
