package cdp

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"
)

// tracingTransport writes a line for each message that passes.
type tracingTransport struct {
	chromedp.Transport
	out   io.Writer
	began time.Time
}

// Traced returns a transport that also writes a line to out for each message, with the milliseconds since the start:
//
//	12.30 > 7 Input.dispatchMouseEvent    a command, and its id
//	13.85 < 7 2                           the reply, and its size in bytes
//	14.02 * Page.loadEventFired           an event
//
// Parameters and results are left out, since they may hold secrets. out must be safe for concurrent use.
func Traced(transport chromedp.Transport, out io.Writer) chromedp.Transport {
	return &tracingTransport{Transport: transport, out: out, began: time.Now()}
}

func (t *tracingTransport) Write(ctx context.Context, command *cdproto.Message) error {
	t.log("> %d %s%s", command.ID, command.Method, scriptMethodsOf(command))
	return t.Transport.Write(ctx, command)
}

func (t *tracingTransport) Read(ctx context.Context, message *cdproto.Message) error {
	err := t.Transport.Read(ctx, message)
	switch {
	case err != nil:
	case message.ID == 0:
		t.log("* %s", message.Method)
	default:
		t.log("< %d %d", message.ID, len(message.Result))
	}
	return err
}

func (t *tracingTransport) log(format string, args ...any) {
	milliseconds := float64(time.Since(t.began).Microseconds()) / 1000
	fmt.Fprintf(t.out, "%.2f %s\n", milliseconds, fmt.Sprintf(format, args...))
}

// scriptMethodsOf names what a command calls in the page script, each name after a space. See tab/page/call.go.
func scriptMethodsOf(command *cdproto.Message) string {
	type argument struct {
		Value any `json:"value"`
	}
	params := Params[struct {
		Function  string     `json:"functionDeclaration"`
		Arguments []argument `json:"arguments"`
	}](command)
	member, isScriptCall := strings.CutPrefix(params.Function, "gateway.")
	if !isScriptCall {
		return ""
	}
	if !strings.HasPrefix(member, "call") || len(params.Arguments) == 0 {
		return " " + member
	}
	names := ""
	calls, _ := params.Arguments[0].Value.([]any)
	for _, call := range calls {
		if words, _ := call.([]any); len(words) > 0 {
			names += fmt.Sprint(" ", words[0])
		}
	}
	return names
}
