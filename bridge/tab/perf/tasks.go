package perf

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"gateway/libs/catalog"
)

// longTaskTime is the time, in microseconds, beyond which a task is long.
const longTaskTime = 50_000

// commitEvent marks the creation of a document.
const commitEvent = "CommitLoad"

// thread is a main thread of the tab.
type thread struct {
	tasks   []*task
	samples []sample
	// pageScripts holds the scripts that are known to run outside Gateway's isolated worlds.
	pageScripts map[json.Number]bool
}

// readThreads returns the main threads in a trace. ownContexts are the JavaScript contexts of Gateway's scripts.
func readThreads(events []*event, ownContexts map[int]bool) map[threadID]*thread {
	threads := map[threadID]*thread{}
	for id, tasks := range tasksByThread(events) {
		threads[id] = &thread{tasks: tasks, pageScripts: map[json.Number]bool{}}
	}
	for _, p := range readProfiles(events) {
		if t := threads[p.thread]; t != nil {
			t.samples = p.samples
		}
	}
	for _, e := range events {
		if t := threads[e.threadID()]; t != nil && e.Name == scriptEvent {
			t.pageScripts[e.Args.Data.ScriptID] = !ownContexts[e.Args.Data.ContextID]
		}
	}
	for _, t := range threads {
		t.disownInjectedScripts()
	}
	return threads
}

// disownInjectedScripts notes the scripts that Gateway runs in the page's own world. Only those run while a document is
// being created, and have no URL.
func (t *thread) disownInjectedScripts() {
	for _, candidate := range t.tasks {
		if !candidate.has(commitEvent) {
			continue
		}
		for _, s := range between(t.samples, candidate.Time, candidate.end()) {
			outermost := s.node
			for outermost != nil && outermost.caller != nil && outermost.caller.caller != nil {
				outermost = outermost.caller
			}
			if outermost != nil && outermost.Function.URL == "" {
				delete(t.pageScripts, outermost.Function.ScriptID)
			}
		}
	}
}

// owner says whose code a sample is in.
type owner int

const (
	ownerBrowser owner = iota
	ownerPage
	ownerGateway
)

// ownerOf goes by the innermost script. Gateway's scripts have no URL, but nor have those that a page makes with eval.
func (t *thread) ownerOf(s sample) owner {
	for n := s.node; n != nil; n = n.caller {
		if !n.Function.isScript() {
			continue
		}
		if n.Function.URL != "" || t.pageScripts[n.Function.ScriptID] {
			return ownerPage
		}
		return ownerGateway
	}
	return ownerBrowser
}

// timeOf returns how much of the samples' time was spent in one owner's code.
func (t *thread) timeOf(samples []sample, wanted owner) float64 {
	total := 0.0
	for _, s := range samples {
		if t.ownerOf(s) == wanted {
			total += s.duration
		}
	}
	return total
}

// causes names the events that say what a task is doing.
var causes = map[string]string{
	"EventDispatch":      "event",
	"TimerFire":          "timer",
	"FireAnimationFrame": "animation frame",
	"FireIdleCallback":   "idle callback",
	"EvaluateScript":     "running a script",
	"v8.compileModule":   "compiling a module",
	"v8.evaluateModule":  "running a module",
	"ParseHTML":          "parsing HTML",
	"UpdateLayoutTree":   "styles",
	"Layout":             "layout",
	"PrePaint":           "painting",
	"Paint":              "painting",
}

// longTask is a task in which the page has done more than longTaskTime of work.
type longTask struct {
	*task
	// pageTime is the task's duration without Gateway's share.
	pageTime float64
	// samples are those in the page's scripts.
	samples []sample
}

// longTasks returns the thread's long tasks.
func (t *thread) longTasks() []longTask {
	var long []longTask
	for _, whole := range t.tasks {
		if whole.Duration <= longTaskTime {
			continue
		}
		candidate := whole.afterProfilerStart()
		samples := chargeCollections(between(t.samples, candidate.Time, candidate.end()))
		if pageTime := t.pageTime(candidate, samples); pageTime > longTaskTime {
			samples = slices.DeleteFunc(samples, func(s sample) bool { return t.ownerOf(s) != ownerPage })
			long = append(long, longTask{task: candidate, pageTime: pageTime, samples: samples})
		}
	}
	return long
}

// afterProfilerStart returns the part of a task that follows the start of the profiler, which interrupts whatever
// script is running and is slow. For every other task, that is the whole.
func (t *task) afterProfilerStart() *task {
	if !t.has(profileEvent) {
		return t
	}
	interrupts := t.outermost(func(e *event) bool { return e.Name == "V8.InvokeApiInterruptCallbacks" })
	if len(interrupts) == 0 {
		return t
	}
	resumedAt := interrupts[0].end()
	rest := &task{event: &event{Time: resumedAt, Duration: t.end() - resumedAt}}
	for _, child := range t.children {
		if child.end() > resumedAt {
			cut := *child
			cut.Time = max(child.Time, resumedAt)
			cut.Duration = child.end() - cut.Time
			rest.children = append(rest.children, &cut)
		}
	}
	return rest
}

func (t *task) has(name string) bool {
	return slices.ContainsFunc(t.children, func(e *event) bool { return e.Name == name })
}

// chargeCollections gives the samples of the garbage collector, which have no stack, to the function that it has
// interrupted.
func chargeCollections(samples []sample) []sample {
	for i := 1; i < len(samples); i++ {
		if n := samples[i].node; n != nil && n.Function.Name == "(garbage collector)" {
			samples[i].node = samples[i-1].node
		}
	}
	return samples
}

// pageTime returns how much of a task was the page's work.
func (t *thread) pageTime(of *task, samples []sample) float64 {
	total := t.timeOf(samples, ownerPage)
	withoutGateway := of.Duration - t.timeOf(samples, ownerGateway)
	if total > withoutGateway/2 {
		return withoutGateway
	}
	// The browser also compiles Gateway's scripts and answers its commands on this thread. So of the browser's time, only
	// that of its known work on the page counts.
	for _, e := range of.outermost(hasCause) {
		within := between(samples, e.Time, e.end())
		total += e.Duration - t.timeOf(within, ownerGateway) - t.timeOf(within, ownerPage)
	}
	return total
}

// hasCause reports whether an event is work on the page that causes has a name for.
func hasCause(e *event) bool {
	mayBeGatewayScript := e.Name == "EvaluateScript" && e.Args.Data.URL == ""
	return causes[e.Name] != "" && !mayBeGatewayScript
}

// outermost returns the task's events that match, less those that are within another that matches.
func (t *task) outermost(matches func(*event) bool) []*event {
	var found []*event
	coveredUntil := 0.0
	for _, e := range t.children {
		if e.Time >= coveredUntil && matches(e) {
			found = append(found, e)
			coveredUntil = e.end()
		}
	}
	return found
}

// describe returns the task without its functions. traceStart is the time from which AtMs counts.
func (t longTask) describe(traceStart float64) catalog.LongTask {
	described := catalog.LongTask{Ms: milliseconds(t.pageTime), AtMs: milliseconds(max(0, t.Time-traceStart))}
	layoutTime := 0.0
	for _, e := range t.outermost(func(e *event) bool { return e.Name == "Layout" || e.Name == "UpdateLayoutTree" }) {
		layoutTime += e.Duration
	}
	described.LayoutMs = milliseconds(min(layoutTime, t.pageTime))

	parts := t.outermost(hasCause)
	if len(parts) == 0 {
		return described
	}
	longest := slices.MaxFunc(parts, func(a, b *event) int { return cmp.Compare(a.Duration, b.Duration) })
	if isMajorPart := longest.Duration*4 > t.pageTime; isMajorPart {
		described.Cause = causes[longest.Name]
		if longest.Name == "EventDispatch" {
			described.Cause = longest.Args.Data.Type + " event"
		}
	}
	return described
}

func milliseconds(microseconds float64) int { return int(math.Round(microseconds / 1000)) }
