package perf

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"gateway/bridge/security/redact"
	"gateway/bridge/tab/source"
	"gateway/libs/catalog"
)

var (
	ownFrame     = strings.Repeat("A", 32)
	foreignFrame = strings.Repeat("B", 32)
)

// The IDs of the nodes in the test's profile.
const (
	inApp = iota + 3
	inLibrary
	inGateway
	inForeignPage
)

// traceOf returns a recording of a tab in process 2, whose main thread has the given events. The profile has a sample
// for each 100 ms. Process 1 is the browser's, and process 3 belongs to another tab.
func traceOf(t *testing.T, samples []int, events ...string) *Recording {
	deltas := "0" + strings.Repeat(",100000", len(samples)-1)
	trace := `{"traceEvents": [` + strings.Join(append(events,
		`{"name": "thread_name", "ph": "M", "pid": 2, "tid": 2, "args": {"name": "CrRendererMain"}}`,
		`{"name": "process_labels", "ph": "M", "pid": 2, "args": {"labels": "foreign title"}}`,
		`{"name": "TracingStartedInBrowser", "pid": 1, "args": {"data": {"frames": [
			{"frame": "`+ownFrame+`", "processId": 2}]}}}`,
		`{"name": "Navigation", "pid": 1, "args": {"url": "http://foreign/"}}`,
		`{"name": "ParseHTML", "pid": 3, "args": {"url": "http://foreign/"}}`,
		`{"name": "Profile", "id": "0x1", "pid": 2, "tid": 2, "ts": -1, "args": {"data": {"startTime": 0}}}`,
		`{"name": "ProfileChunk", "id": "0x1", "pid": 2, "tid": 9, "args": {"data": {"timeDeltas": [`+deltas+`],
			"cpuProfile": {"samples": `+strings.ReplaceAll(fmt.Sprint(samples), " ", ",")+`, "nodes": [
			{"id": 1, "callFrame": {"functionName": "(root)", "scriptId": 0}},
			{"id": 3, "parent": 1, "callFrame": {"functionName": "sortRows", "scriptId": 7, "url": "app.js"}},
			{"id": 4, "parent": 3, "callFrame": {"functionName": "sortBy", "scriptId": 8, "url": "node_modules/a.js"}},
			{"id": 5, "parent": 1, "callFrame": {"functionName": "view", "scriptId": 3}},
			{"id": 6, "parent": 1, "callFrame": {"functionName": "foreignWork", "scriptId": 9, "url": "b.js"}}]}}}}`,
	), ",") + `]}`
	parsed, err := parseTrace([]byte(trace))
	if err != nil {
		t.Fatal(err)
	}
	kept := keepTab(parsed, []string{ownFrame})
	return &Recording{events: kept, threads: readThreads(kept, nil)}
}

// span returns an event of the main thread. Times are in milliseconds.
func span(name string, from, to int, data string) string {
	const format = `{"name": %q, "ph": "X", "pid": 2, "tid": 2, "ts": %d, "dur": %d, "args": {"data": {%s}}}`
	return fmt.Sprintf(format, name, from*1000, (to-from)*1000, data)
}

// unmapped is the Sources of a page without source maps.
type unmapped struct{}

func (unmapped) Served(position source.Position) catalog.SourceLocation {
	isLibrary := strings.HasPrefix(position.URL, "node_modules")
	return catalog.SourceLocation{File: position.URL, Line: position.Line + 1, Column: 1, InLibrary: isLibrary}
}

func (u unmapped) InScript(_ context.Context, position source.Position) catalog.SourceLocation {
	return u.Served(position)
}

func TestOnlyThePagesWorkCounts(t *testing.T) {
	recording := traceOf(t, []int{inGateway, inApp, inLibrary, inGateway, inGateway, 1, 1, 1},
		// Gateway checks a click, which the app then handles with a library's help.
		span("RunTask", 0, 300, ""), span("EventDispatch", 0, 300, `"type": "click"`),
		`{"name": "EventTiming", "ph": "b", "pid": 2, "tid": 2, "args": {"data": {"timeStamp": 40}}}`,
		// Gateway reads the page, which needs a layout, and then the browser answers one of its commands.
		span("RunTask", 300, 500, ""), span("Layout", 310, 490, ""),
		span("RunTask", 500, 600, ""),
		span("RunTask", 600, 700, ""), span("Layout", 600, 680, ""),
	)
	want := `2 long tasks, blocking for 180 ms
  200 ms at 0 ms: click event
    200 ms sortRows app.js:1:1
  80 ms at 600 ms: layout, with 80 ms of layout`
	if got := recording.LongTasks(t.Context(), unmapped{}).String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	click := recording.withoutGateway(&timedInteraction{catalog.Interaction{ProcessingMs: 300}, 40})
	if click.Ms != 200 || click.GatewayMs != 100 || click.Rating != "good" {
		t.Errorf("got the interaction %+v, want 200 ms and 100 ms of Gateway's", *click)
	}
}

func TestATraceHoldsNoOtherTabAndNoSecret(t *testing.T) {
	recording := traceOf(t, []int{inApp, inForeignPage, inForeignPage, 1},
		span("RunTask", 0, 99, ""),
		span("FunctionCall", 0, 99, `"frame": "`+ownFrame+`", "url": "http://own/hunter2hunter2?password=opensesame"`),
		span("RunTask", 100, 199, ""), span("FunctionCall", 100, 199, `"frame": "`+foreignFrame+`", "url": "foreign"`),
		span("RunTask", 200, 300, ""), span("v8.compile", 200, 300, `"url": "foreign"`),
	)
	file := string(recording.TraceFile(redact.NewFilter("hunter2hunter2")))
	for _, private := range []string{"foreign", foreignFrame, "hunter2", "opensesame"} {
		if strings.Contains(file, private) {
			t.Errorf("the trace has %q:\n%s", private, file)
		}
	}
	want := "1 long task, blocking for 49 ms\n  99 ms at 0 ms: script\n    99 ms sortRows app.js:1:1"
	got := recording.LongTasks(t.Context(), unmapped{}).String()
	if got != want || !strings.Contains(file, "sortRows") {
		t.Errorf("got\n%s\nwant\n%s\nin the trace\n%s", got, want, file)
	}
}

func TestDeclaredName(t *testing.T) {
	for line, want := range map[string]string{
		"export async function load(id: string) {":        "load",
		"const total = (cart: Cart): number => {":         "total",
		"let größe = async x => x":                        "größe",
		"const sorted = rows.sort((a, b) => a - b);":      "",
		"function outer() { return rows.map((r) => r); }": "",
	} {
		if got := declaredName(line); got != want {
			t.Errorf("declaredName(%q) = %q, want %q", line, got, want)
		}
	}
}
