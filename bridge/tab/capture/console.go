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
	longestMessage = 4000
	mostFrames     = 10
	releaseEvery   = 100
)

var levels = map[string]string{
	"error":   "error",
	"assert":  "error",
	"warning": "warning",
	"info":    "info",
	"debug":   "debug",
	"verbose": "debug",
}

func (l *Log) onConsoleEvent(session *cdp.Session, event *cdp.Event) {
	switch string(event.Method) {
	case runtime.ConsoleAPICalled.Method:
		called := cdp.Params[runtime.EventConsoleAPICalled](event)
		level := cmp.Or(levels[string(called.Type)], "log")
		stack := called.StackTrace
		if level != "error" && called.Type != "trace" {
			stack = nil
		}
		if called.Type != "endGroup" {
			l.log(level, format(called.Args), stack)
		}
		l.logged++
		if l.logged%releaseEvery == 0 {
			cdp.Post(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
		}
	case runtime.ExceptionThrown.Method:
		if thrown := cdp.Params[runtime.EventExceptionThrown](event).ExceptionDetails; thrown != nil {
			place := &runtime.StackTrace{
				CallFrames: []*runtime.CallFrame{
					{URL: thrown.URL, LineNumber: thrown.LineNumber, ColumnNumber: thrown.ColumnNumber},
				},
			}
			l.log("error", thrownText(thrown), cmp.Or(thrown.StackTrace, place))
		}
	case log.EntryAdded.Method:
		if entry := cdp.Params[log.EventEntryAdded](
			event,
		).Entry; entry != nil &&
			!strings.HasSuffix(entry.URL, "/favicon.ico") {
			l.log(
				cmp.Or(levels[string(entry.Level)], "log"),
				strings.TrimSuffix(entry.Text+" · "+textfmt.Truncate(entry.URL, 200), " · "),
				entry.StackTrace,
			)
		}
	}
}

func thrownText(thrown *runtime.ExceptionDetails) string {
	if thrown.Exception == nil {
		return thrown.Text
	}
	what := describe(thrown.Exception)
	first, _, _ := strings.Cut(what, "\n")
	return strings.TrimSpace(strings.TrimSuffix(thrown.Text, first)) + " " + what
}

// log prefers the stack that an Error brings, which is where it was made rather than where it was logged.
func (l *Log) log(level, text string, trace *runtime.StackTrace) {
	message, stack, hasOwn := strings.Cut(text, "\n    at ")
	var frames []string
	if hasOwn {
		frames = strings.Split(stack, "\n    at ")
	} else if trace != nil {
		for _, frame := range trace.CallFrames {
			frames = append(
				frames,
				fmt.Sprintf(
					"%s (%s:%d:%d)",
					cmp.Or(frame.FunctionName, "<anonymous>"),
					frame.URL,
					frame.LineNumber+1,
					frame.ColumnNumber+1,
				),
			)
		}
	}
	frames = frames[:min(len(frames), mostFrames)]
	for i, frame := range frames {
		frames[i] = "at " + textfmt.Truncate(frame, 300)
	}
	entry := catalog.LogEntry{
		Timestamp: time.Now().UnixMilli(),
		Level:     level,
		Message:   strings.Clone(textfmt.Truncate(message, longestMessage)),
		Stack:     strings.Join(frames, "\n"),
	}
	l.console.add(entry, len(entry.Message)+len(entry.Stack))
}

var specifier = regexp.MustCompile(`%[sdifoOc]`)

// format joins a call's arguments as a console does. See https://console.spec.whatwg.org/#formatter.
func format(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	text := describe(args[0])
	rest := args[1:]
	if args[0].Type == "string" {
		text = specifier.ReplaceAllStringFunc(text, func(found string) string {
			if len(rest) == 0 {
				return found
			}
			value := describe(rest[0])
			rest = rest[1:]
			if found == "%c" {
				return ""
			}
			return value
		})
	}
	for _, arg := range rest {
		text += " " + describe(arg)
	}
	return text
}

func describe(object *runtime.RemoteObject) string {
	var text string
	switch {
	case object.Type == "string" && cdp.Unmarshal(object.Value, &text) == nil:
		return text
	case object.Preview != nil && (object.Subtype == "" || object.Subtype == "array"):
		return preview(object.Preview)
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}

// preview writes the first level of an object, which is all that the browser sends.
func preview(object *runtime.ObjectPreview) string {
	var parts []string
	for _, property := range object.Properties {
		value := property.Value
		if property.Type == "string" {
			value = textfmt.Quote(value)
		}
		if object.Subtype != "array" {
			value = property.Name + ": " + value
		}
		parts = append(parts, value)
	}
	if object.Overflow {
		parts = append(parts, "…")
	}
	if object.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Console returns the messages that are kept, oldest first.
func (l *Log) Console() []catalog.LogEntry {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := slices.Clone(l.console.items)
	for _, secret := range l.secretEntries() {
		secret.hideInConsole(messages)
	}
	return messages
}
