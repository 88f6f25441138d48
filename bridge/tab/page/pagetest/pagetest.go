// Package pagetest attaches a page.Tab to a fake browser in memory, for tests that need no real browser.
//
// A test sends the tab DevTools events, supplies the answers of commands and of the page script, and inspects the
// commands that were sent. The fake uses no real I/O, so it also works inside a testing/synctest bubble.
package pagetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
)

// MainFrame is the ID of the tab's main frame, of its target, and of its DevTools session.
const MainFrame = "main"

// ErrNoAnswer makes the fake browser leave a command unanswered when a Handler returns it.
var ErrNoAnswer = errors.New("no answer")

// Command is a command that the fake browser has received.
type Command struct {
	Method string
	// Params is JSON.
	Params string
}

// Handler returns the result of a command as JSON. An error becomes a protocol error.
type Handler func(Command) (string, error)

// Method stands in for a method of the page script. Its arguments are JSON. It returns the method's value, or an
// Answer.
type Method func(frame string, args []json.RawMessage) any

// Answer is a whole answer of the page script, for a Method that needs to refuse or to expire.
type Answer map[string]any

// Browser is a fake browser with one headless tab, which is named "tab_1".
type Browser struct {
	Tab *page.Tab

	t        *testing.T
	root     *cdp.Session
	outgoing chan *cdproto.Message
	closed   chan struct{}
	lastDoc  atomic.Int64

	mu       sync.Mutex
	commands []Command
	handlers map[string]Handler
	methods  map[string]Method
}

// New returns a fake browser whose tab is blank and has the given watchers. It is closed when the test ends.
func New(t *testing.T, watchers ...page.Watcher) *Browser {
	b := &Browser{
		t:        t,
		outgoing: make(chan *cdproto.Message, 4096),
		closed:   make(chan struct{}),
		handlers: map[string]Handler{},
		methods:  map[string]Method{},
	}
	b.Handle("Runtime.callFunctionOn", b.callFunction)
	b.Reply("DOM.describeNode", `{"node": {"backendNodeId": 1}}`)
	b.Reply("DOM.resolveNode", `{"object": {"objectId": "object"}}`)
	t.Cleanup(func() { close(b.closed) })
	b.root = cdp.Open(transport{b}).Browser()
	info := &target.Info{TargetID: MainFrame, URL: "about:blank"}
	b.Tab = page.Attach(b.root.Child(MainFrame), info, true, "", "", watchers...)
	b.Tab.Assign("tab_1", page.Owner{Numbers: new(Numbers), CheckURL: func(string) error { return nil }})
	return b
}

// Handle sets the handler of a DevTools command. A command without a handler gets an empty result.
func (b *Browser) Handle(method string, handler Handler) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.handlers[method] = handler
}

// Reply gives a DevTools command a fixed result.
func (b *Browser) Reply(method, result string) {
	b.Handle(method, func(Command) (string, error) { return result, nil })
}

// Script defines a method of the page script in all frames.
func (b *Browser) Script(name string, method Method) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.methods[name] = method
}

// Emit sends the tab an event, and waits until the tab has handled it. params is a format for the event's JSON.
func (b *Browser) Emit(method, params string, args ...any) {
	b.t.Helper()
	params = fmt.Sprintf(params, args...)
	if !json.Valid([]byte(params)) {
		b.t.Fatalf("the parameters of %s are not JSON: %s", method, params)
	}
	b.outgoing <- &cdproto.Message{SessionID: MainFrame, Method: cdproto.MethodType(method), Params: []byte(params)}
	// Messages are handled in order, so the event has been handled once a later command is answered.
	if err := b.root.Start("Test.sync", struct{}{}).Wait(b.t.Context(), nil); err != nil {
		b.t.Fatal(err)
	}
}

// Navigate gives the main frame a new document, and returns that document. The loader's ID is the URL.
func (b *Browser) Navigate(url string) *page.Doc {
	b.t.Helper()
	return b.load(MainFrame, "", url)
}

// AddFrame adds a frame with a document to the parent frame, and returns that document.
func (b *Browser) AddFrame(id, parent, url string) *page.Doc {
	b.t.Helper()
	b.Emit("Page.frameAttached", `{"frameId": %q, "parentFrameId": %q}`, id, parent)
	return b.load(id, parent, url)
}

func (b *Browser) load(frame, parent, url string) *page.Doc {
	b.t.Helper()
	b.Emit("Page.frameNavigated", `{"frame": {"id": %q, "parentId": %q, "url": %q, "loaderId": %[3]q}}`,
		frame, parent, url)
	b.Emit("Runtime.executionContextCreated",
		`{"context": {"id": %d, "uniqueId": "%[2]s %[1]d", "name": %[3]q, "auxData": {"frameId": %[2]q}}}`,
		b.lastDoc.Add(1), frame, page.WorldName)
	doc, err := b.Tab.Doc(b.t.Context(), protocol.FrameID(frame))
	if err != nil {
		b.t.Fatal(err)
	}
	return doc
}

// TakeCommands returns the received commands whose method starts with prefix, and then forgets all commands.
func (b *Browser) TakeCommands(prefix string) []Command {
	b.mu.Lock()
	defer b.mu.Unlock()
	var found []Command
	for _, command := range b.commands {
		if strings.HasPrefix(command.Method, prefix) && command.Method != "Test.sync" {
			found = append(found, command)
		}
	}
	b.commands = nil
	return found
}

// callFunction answers a call of the page script's methods. Any other function returns a remote object.
func (b *Browser) callFunction(command Command) (string, error) {
	var params struct {
		FunctionDeclaration, UniqueContextID string
		Arguments                            []struct{ Value json.RawMessage }
	}
	if err := json.Unmarshal([]byte(command.Params), &params); err != nil {
		return "", err
	}
	if !strings.HasPrefix(params.FunctionDeclaration, "gateway.call") {
		return `{"result": {"objectId": "object"}}`, nil
	}
	var calls [][]json.RawMessage
	if err := json.Unmarshal(params.Arguments[0].Value, &calls); err != nil {
		return "", err
	}
	frame, _, _ := strings.Cut(params.UniqueContextID, " ")
	var value any
	for _, call := range calls {
		b.mu.Lock()
		method := b.methods[strings.Trim(string(call[0]), `"`)]
		b.mu.Unlock()
		if method == nil {
			return "", fmt.Errorf("the test has not defined the method %s", call[0])
		}
		value = method(frame, call[1:])
	}
	answer, isAnswer := value.(Answer)
	if !isAnswer {
		answer = Answer{"value": value}
	}
	encoded, err := json.Marshal(answer)
	if err == nil && params.FunctionDeclaration == "gateway.callWithSuspects" {
		text, err := json.Marshal(string(encoded))
		return fmt.Sprintf(`{"result": {"deepSerializedValue": {"value": [{"value": %s}]}}}`, text), err
	}
	return fmt.Sprintf(`{"result": {"value": %s}}`, encoded), err
}

// transport is the fake browser's end of the connection. It implements chromedp.Transport.
type transport struct{ b *Browser }

func (t transport) Read(_ context.Context, message *cdproto.Message) error {
	select {
	case next := <-t.b.outgoing:
		*message = *next
		return nil
	case <-t.b.closed:
		return io.EOF
	}
}

func (t transport) Write(_ context.Context, message *cdproto.Message) error {
	command := Command{Method: string(message.Method), Params: string(message.Params)}
	t.b.mu.Lock()
	t.b.commands = append(t.b.commands, command)
	handler := t.b.handlers[command.Method]
	t.b.mu.Unlock()

	answer := &cdproto.Message{ID: message.ID, Result: []byte("{}")}
	if handler != nil {
		result, err := handler(command)
		if errors.Is(err, ErrNoAnswer) {
			return nil
		}
		answer.Result = []byte(result)
		if err != nil {
			answer.Error = &cdproto.Error{Code: -32000, Message: err.Error()}
		}
	}
	t.b.outgoing <- answer
	return nil
}

func (transport) Close() error { return nil }

// Numbers is a page.Numbers that counts from 1.
type Numbers struct{ last atomic.Int64 }

// Next implements page.Numbers.
func (n *Numbers) Next() int { return int(n.last.Add(1)) }

// Last implements page.Numbers.
func (n *Numbers) Last() int { return int(n.last.Load()) }

// ScriptText turns "[@7 button]" into the page script's form of a mark with the ref 7.
func ScriptText(text string) string { return refPattern.ReplaceAllString(text, "[\x01${1}\x01") }

var refPattern = regexp.MustCompile(`\[@(\d+) `)
