package capture

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/source"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	maxConsoleMessageLength = 4000
	maxConsoleURLLength     = 200
	// releaseInterval is the number of console calls after which their arguments are released. Until then, the browser
	// keeps every logged object alive for the debugger. Its own console keeps as many.
	releaseInterval = 1000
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

// ConsoleMessage is a logged message. Its LogEntry has no stack yet, since that needs the scripts' source maps.
type ConsoleMessage struct {
	catalog.LogEntry
	Frames []source.Frame
	Page   PageLoad

	session *cdp.Session
	// args are the arguments of the console call, if Expand can say more about one of them.
	args []*runtime.RemoteObject
	// isFromBrowser is set for a message of the browser's own. requestID is the browser's ID of a request that it is about.
	isFromBrowser bool
	requestID     string
}

// ObjectIDs identifies the objects in the message that are not written out yet.
func (m ConsoleMessage) ObjectIDs() (ids []runtime.RemoteObjectID) {
	for _, arg := range m.args {
		ids = append(ids, arg.ObjectID)
	}
	return ids
}

// Console returns the console messages, oldest first, with typed secrets redacted.
func (l *Log) Console() []ConsoleMessage {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := make([]ConsoleMessage, len(l.console.items))
	for i, message := range l.console.items {
		messages[i] = *message
	}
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
		l.onException(session, cdp.Params[runtime.EventExceptionThrown](event).ExceptionDetails)
	case log.EntryAdded.Method:
		l.onBrowserEntry(session, cdp.Params[log.EventEntryAdded](event).Entry)
	}
}

func (l *Log) onConsoleCall(session *cdp.Session, called runtime.EventConsoleAPICalled) {
	message := ConsoleMessage{session: session}
	message.Level = levelOf(string(called.Type))
	message.Message = formatArguments(called.Args, describe)
	if message.Level == "error" || called.Type == "trace" {
		message.Frames = framesOf(session, called.StackTrace)
	}
	if slices.ContainsFunc(called.Args, hasMoreThanPreview) && len(message.Message) < maxConsoleMessageLength {
		message.args = called.Args
	}
	if called.Type != "endGroup" {
		l.addConsoleMessage(message)
	}
	l.consoleCalls++
	if l.consoleCalls%releaseInterval == 0 {
		cdp.Post(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
	}
}

func (l *Log) onException(session *cdp.Session, thrown *runtime.ExceptionDetails) {
	if thrown == nil {
		return
	}
	message := ConsoleMessage{session: session, Frames: framesOf(session, thrown.StackTrace)}
	message.Level = "error"
	message.Message = exceptionText(thrown)
	if len(message.Frames) == 0 && thrown.URL != "" {
		message.Frames = []source.Frame{
			newFrame(session, "", thrown.URL, int(thrown.LineNumber), int(thrown.ColumnNumber)),
		}
	}
	l.addConsoleMessage(message)
}

// onBrowserEntry logs a message from the browser itself, such as a failed load. A missing favicon is not worth logging.
func (l *Log) onBrowserEntry(session *cdp.Session, logged *log.Entry) {
	if logged == nil || strings.HasSuffix(logged.URL, "/favicon.ico") {
		return
	}
	message := ConsoleMessage{
		Frames:        framesOf(session, logged.StackTrace),
		session:       session,
		isFromBrowser: true,
		requestID:     string(logged.NetworkRequestID),
	}
	message.Level = levelOf(string(logged.Level))
	message.Message = logged.Text
	if logged.URL != "" {
		message.Message += " · " + textfmt.Truncate(logged.URL, maxConsoleURLLength)
	}
	if c := l.findChain(message.requestID); c != nil && c.lastHop() != nil {
		message.RequestID = c.lastHop().ID
		if len(message.Frames) == 0 {
			message.Frames = c.hops[0].Initiator
		}
	}
	l.addConsoleMessage(message)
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

// addConsoleMessage logs a message. If its text has an Error's own stack, that stack replaces the message's frames,
// because it says where the Error was created rather than where it was logged.
func (l *Log) addConsoleMessage(message ConsoleMessage) {
	text, ownFrames := cutStack(message.session, message.Message, message.Frames)
	if len(ownFrames) > 0 {
		message.Frames = ownFrames
	}
	// The clone lets the rest of a long text be garbage-collected.
	message.Message = strings.Clone(textfmt.Truncate(text, maxConsoleMessageLength))
	message.Timestamp = time.Now().UnixMilli()
	message.Page = l.page
	l.console.add(&message, len(message.Message)+framesSize(message.Frames)+argumentsSize(message.args))
}

// argumentsSize estimates the memory that a console call's arguments take.
func argumentsSize(args []*runtime.RemoteObject) int {
	size := 0
	for _, arg := range args {
		size += len(arg.Value) + 2*len(describe(arg))
	}
	return size
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOc]`)

// formatArguments joins the arguments of a console call as a console does.
// See https://console.spec.whatwg.org/#formatter.
func formatArguments(args []*runtime.RemoteObject, describe func(*runtime.RemoteObject) string) string {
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
		// What follows an Error must not become a part of the last line of its stack.
		separator := " "
		if strings.Contains(text[strings.LastIndex(text, "\n")+1:], stackFramePrefix) {
			separator = "\n"
		}
		text += separator + describe(arg)
	}
	return text
}
