// Package perf measures a tab's performance. The web-vitals library gives LCP, CLS and INP, and the browser's trace
// gives the long tasks and their functions. Neither is loaded or switched on outside a measurement.
package perf

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"sync"
	"time"

	pagedomain "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/tracing"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
)

// vitalsScript is the bundle of script/perf/vitals.ts.
//
//go:embed dist/vitals.js
var vitalsScript string

// vitalsBinding is the function through which that script sends its reports.
const vitalsBinding = "gatewayReportVitals"

// MaxDuration is how long a measurement may run. It then ends by itself, and keeps its figures.
const MaxDuration = 5 * time.Minute

// Recorder holds a tab's measurement, if there is one. It is a page.Watcher, and its zero value is ready to use.
type Recorder struct {
	mu      sync.Mutex
	current *measurement
}

// measurement collects reports from its start until end is called.
type measurement struct {
	tab       *page.Tab
	startedAt time.Time
	trace     *tracer
	timer     *time.Timer
	endOnce   sync.Once
	// recording is set by end.
	recording *Recording

	mu      sync.Mutex
	isOver  bool
	scripts map[*cdp.Session]page.DocumentScript
	// documents holds each document's latest report, in the order of their first ones.
	documents []*documentReport
	changedAt time.Time
	// ownContexts are the JavaScript contexts of Gateway's isolated worlds.
	ownContexts map[int]bool
}

func (r *Recorder) measurement() *measurement {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current
}

func (r *Recorder) replace(next *measurement) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.current = next
}

// IsStarted reports whether there is a measurement for Stop to return.
func (r *Recorder) IsStarted() bool { return r.measurement() != nil }

// Start begins a measurement. The caller must hold the tab's queue, and must have ended any earlier measurement.
func (r *Recorder) Start(ctx context.Context, tab *page.Tab) error {
	m := &measurement{
		tab:         tab,
		trace:       newTracer(tab.Session),
		scripts:     map[*cdp.Session]page.DocumentScript{},
		ownContexts: map[int]bool{},
	}
	r.replace(m)
	m.trace.start(ctx)
	m.startedAt = time.Now()
	m.timer = time.AfterFunc(MaxDuration, func() { m.end(context.Background(), true) })
	for _, session := range tab.Sessions() {
		dropOptimizedCode(session)
		m.inject(session)
	}
	if err := tab.AwaitResponsive(ctx); err != nil {
		r.Discard()
		return err
	}
	return nil
}

// TraceErr says why the measurement, which must have been started, has no trace. It is nil if there is one.
func (r *Recorder) TraceErr() error { return r.measurement().trace.startErr }

// dropOptimizedCode makes V8 optimize the page's functions anew. Its profiler does not know a loop that was optimized
// before it started, and would blame the function's caller. The protocol has no command for this, but the start of
// precise coverage has that effect.
func dropOptimizedCode(session *cdp.Session) {
	for _, method := range []string{"enable", "startPreciseCoverage", "stopPreciseCoverage", "disable"} {
		session.Start("Profiler."+method, struct{}{})
	}
}

// Stop ends the measurement, which must have been started. The caller must hold the tab's queue.
func (r *Recorder) Stop(ctx context.Context) *Recording {
	m := r.measurement()
	m.timer.Stop()
	m.readDocuments(ctx)
	m.end(ctx, false)
	r.replace(nil)
	return m.recording
}

// Discard ends the measurement, if there is one, and drops its figures. The caller must hold the tab's queue.
func (r *Recorder) Discard() {
	if m := r.measurement(); m != nil {
		m.timer.Stop()
		cancelled, cancel := context.WithCancel(context.Background())
		cancel()
		m.end(cancelled, false)
		r.replace(nil)
	}
}

// Prepare implements page.Watcher.
func (r *Recorder) Prepare(tab *page.Tab, session *cdp.Session) {
	if m := r.measurement(); m != nil && !slices.Contains(tab.Workers(), session) {
		m.inject(session)
	}
}

// Event implements page.Watcher.
func (r *Recorder) Event(_ *cdp.Session, event *cdp.Event) {
	m := r.measurement()
	if m == nil {
		return
	}
	switch string(event.Method) {
	case tracing.TracingComplete.Method:
		m.trace.onComplete(cdp.Params[traceCompletion](event))
	case runtime.BindingCalled.Method:
		if called := cdp.Params[runtime.EventBindingCalled](event); called.Name == vitalsBinding {
			m.noteOwnContext(int(called.ExecutionContextID))
			report := &documentReport{}
			if cdp.Unmarshal([]byte(called.Payload), report) == nil {
				m.noteReport(report)
			}
		}
	case runtime.ExecutionContextCreated.Method:
		// Only isolated worlds have names.
		created := cdp.Params[runtime.EventExecutionContextCreated](event).Context
		if created != nil && created.Name != "" {
			m.noteOwnContext(int(created.ID))
		}
	}
}

// inject runs the vitals script in the current and later documents of a DevTools session.
func (m *measurement) inject(session *cdp.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, isInjected := m.scripts[session]; isInjected || m.isOver {
		return
	}
	binding := runtime.AddBindingParams{Name: vitalsBinding, ExecutionContextName: page.WorldName}
	cdp.Post(session, runtime.AddBinding, binding)
	m.scripts[session] = page.AddDocumentScript(session, pagedomain.AddScriptToEvaluateOnNewDocumentParams{
		Source:         vitalsScript,
		WorldName:      page.WorldName,
		RunImmediately: new(true),
	})
}

func (m *measurement) noteOwnContext(id int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.isOver {
		m.ownContexts[id] = true
	}
}

// end stops the scripts and the trace, and sets m.recording. Only its first call has an effect.
func (m *measurement) end(ctx context.Context, hasExpired bool) {
	m.endOnce.Do(func() {
		m.mu.Lock()
		m.isOver = true
		m.mu.Unlock()
		recording := &Recording{
			StartedAt:  m.startedAt,
			EndedAt:    time.Now(),
			HasExpired: hasExpired,
			documents:  m.documents,
		}
		page.RemoveDocumentScripts(slices.Collect(maps.Values(m.scripts))...)
		for session := range m.scripts {
			cdp.Post(session, runtime.RemoveBinding, runtime.RemoveBindingParams{Name: vitalsBinding})
		}
		frames := []string{string(m.tab.Target)}
		for _, doc := range m.tab.Docs() {
			doc.StartUnqueued("stopVitals")
			frames = append(frames, string(doc.Frame))
		}
		events, err := m.trace.stop(ctx)
		recording.TraceErr = err
		if err == nil {
			recording.IsTraceCut = m.trace.completion.HasLostData
			recording.events = keepTab(events, frames)
			recording.threads = readThreads(recording.events, m.ownContexts)
			if len(recording.threads) == 0 {
				recording.TraceErr = errPageMissing
			}
		}
		m.recording = recording
	})
}
