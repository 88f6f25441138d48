package capture

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	maxConsoleMessageLength = 4000
	maxConsoleURLLength     = 200
	maxStackFrames          = 10
	maxStackFrameLength     = 300
	// releaseInterval is the number of console calls after which their arguments are released. Until then, the browser
	// keeps every logged object alive for the debugger.
	releaseInterval = 100
	// stackFramePrefix begins each frame in the text of a JavaScript Error.
	stackFramePrefix = "\n    at "
)

// levelOf maps the type of a console call, or the level of one of the browser's log entries, to a LogEntry's level.
func levelOf(kind string) string {
	switch kind {
	case "error", "assert":
		return "error"
	case "debug", "verbose":
		return "debug"
	case "warning", "info":
		return kind
	default:
		return "log"
	}
}

// Console returns the console messages, oldest first, with typed secrets redacted.
func (l *Log) Console() []catalog.LogEntry {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := slices.Clone(l.console.items)
	for _, secret := range l.secretEntries() {
		secret.redactConsole(messages)
	}
	return messages
}

func (l *Log) onConsoleEvent(session *cdp.Session, event *cdp.Event) {
	switch string(event.Method) {
	case runtime.ConsoleAPICalled.Method:
		l.onConsoleCall(session, cdp.Params[runtime.EventConsoleAPICalled](event))
	case runtime.ExceptionThrown.Method:
		l.onException(cdp.Params[runtime.EventExceptionThrown](event).ExceptionDetails)
	case log.EntryAdded.Method:
		l.onBrowserEntry(cdp.Params[log.EventEntryAdded](event).Entry)
	}
}

func (l *Log) onConsoleCall(session *cdp.Session, called runtime.EventConsoleAPICalled) {
	level := levelOf(string(called.Type))
	var stack *runtime.StackTrace
	if level == "error" || called.Type == "trace" {
		stack = called.StackTrace
	}
	if called.Type != "endGroup" {
		l.addConsoleMessage(level, formatArguments(called.Args), stack)
	}
	l.consoleCalls++
	if l.consoleCalls%releaseInterval == 0 {
		cdp.Post(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
	}
}

func (l *Log) onException(thrown *runtime.ExceptionDetails) {
	if thrown == nil {
		return
	}
	stack := thrown.StackTrace
	if stack == nil {
		place := &runtime.CallFrame{URL: thrown.URL, LineNumber: thrown.LineNumber, ColumnNumber: thrown.ColumnNumber}
		stack = &runtime.StackTrace{CallFrames: []*runtime.CallFrame{place}}
	}
	l.addConsoleMessage("error", exceptionText(thrown), stack)
}

// onBrowserEntry logs a message from the browser itself, such as a failed load. A missing favicon is not worth logging.
func (l *Log) onBrowserEntry(logged *log.Entry) {
	if logged == nil || strings.HasSuffix(logged.URL, "/favicon.ico") {
		return
	}
	text := logged.Text
	if logged.URL != "" {
		text += " · " + textfmt.Truncate(logged.URL, maxConsoleURLLength)
	}
	l.addConsoleMessage(levelOf(string(logged.Level)), text, logged.StackTrace)
}

// exceptionText returns a text such as "Uncaught TypeError: …". The browser's own text may already end with the first
// line of the thrown value, which is then not repeated.
func exceptionText(thrown *runtime.ExceptionDetails) string {
	if thrown.Exception == nil {
		return thrown.Text
	}
	value := describe(thrown.Exception)
	firstLine, _, _ := strings.Cut(value, "\n")
	prefix := strings.TrimSpace(strings.TrimSuffix(thrown.Text, firstLine))
	return prefix + " " + value
}

// addConsoleMessage logs a message. If the text ends with an Error's own stack, that stack is used instead of trace,
// because it says where the Error was created rather than where it was logged.
func (l *Log) addConsoleMessage(level, text string, trace *runtime.StackTrace) {
	message, ownStack, hasOwnStack := strings.Cut(text, stackFramePrefix)
	var frames []string
	if hasOwnStack {
		frames = strings.Split(ownStack, stackFramePrefix)
	} else if trace != nil {
		for _, frame := range trace.CallFrames {
			frames = append(frames, formatFrame(frame))
		}
	}
	frames = frames[:min(len(frames), maxStackFrames)]
	for i, frame := range frames {
		frames[i] = "at " + textfmt.Truncate(frame, maxStackFrameLength)
	}
	logged := catalog.LogEntry{
		Timestamp: time.Now().UnixMilli(),
		Level:     level,
		// The clone lets the rest of a long text be garbage-collected.
		Message: strings.Clone(textfmt.Truncate(message, maxConsoleMessageLength)),
		Stack:   strings.Join(frames, "\n"),
	}
	l.console.add(logged, len(logged.Message)+len(logged.Stack))
}

// formatFrame writes a stack frame as V8 does, with lines and columns counted from 1.
func formatFrame(frame *runtime.CallFrame) string {
	function := cmp.Or(frame.FunctionName, "<anonymous>")
	return fmt.Sprintf("%s (%s:%d:%d)", function, frame.URL, frame.LineNumber+1, frame.ColumnNumber+1)
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOc]`)

// formatArguments joins the arguments of a console call as a console does.
// See https://console.spec.whatwg.org/#formatter.
func formatArguments(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	text := describe(args[0])
	rest := args[1:]
	if args[0].Type == "string" {
		text = formatSpecifier.ReplaceAllStringFunc(text, func(specifier string) string {
			if len(rest) == 0 {
				return specifier
			}
			arg := rest[0]
			rest = rest[1:]
			if specifier == "%c" {
				return "" // The argument is a CSS style.
			}
			return describe(arg)
		})
	}
	for _, arg := range rest {
		text += " " + describe(arg)
	}
	return text
}

// describe returns the text that a console shows for a JavaScript value.
func describe(object *runtime.RemoteObject) string {
	if object.Type == "string" {
		var text string
		if err := cdp.Unmarshal(object.Value, &text); err == nil {
			return text
		}
	}
	isObjectOrArray := object.Subtype == "" || object.Subtype == "array"
	if object.Preview != nil && isObjectOrArray {
		return formatPreview(object.Preview)
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}

// formatPreview writes the top level of an object or array, which is all that the browser sends.
func formatPreview(object *runtime.ObjectPreview) string {
	isArray := object.Subtype == "array"
	var parts []string
	for _, property := range object.Properties {
		part := property.Value
		if property.Type == "string" {
			part = textfmt.Quote(part)
		}
		if !isArray {
			part = property.Name + ": " + part
		}
		parts = append(parts, part)
	}
	if object.Overflow {
		parts = append(parts, "…")
	}
	if isArray {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
