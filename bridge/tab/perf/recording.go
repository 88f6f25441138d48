package perf

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	maxTasks      = 10
	maxTextLength = 40
)

// Recording is a measurement that has ended.
type Recording struct {
	StartedAt, EndedAt time.Time
	// HasExpired is true if the measurement has ended by itself, after MaxDuration.
	HasExpired bool
	// TraceErr says why there is no trace. IsTraceCut is true if the trace has outgrown its buffer.
	TraceErr   error
	IsTraceCut bool

	documents []*documentReport
	events    []*event
	threads   map[threadID]*thread
	// coversOnlyLoad is set by DropEarlierPages.
	coversOnlyLoad bool
}

// DropEarlierPages forgets the documents that were open when the measurement began, and their tasks. Times then
// count from the start of the navigation.
func (r *Recording) DropEarlierPages() {
	r.coversOnlyLoad = true
	r.documents = slices.DeleteFunc(r.documents, func(d *documentReport) bool { return !d.CoversLoad })
}

// Vitals returns the pages with their LCP, CLS and INP. Secrets are redacted before any text is cut short.
func (r *Recording) Vitals(secrets redact.Filter) *catalog.Performance {
	result := &catalog.Performance{DurationMs: int(r.EndedAt.Sub(r.StartedAt).Milliseconds())}
	for _, d := range r.documents {
		for _, element := range d.elements() {
			words := strings.Fields(secrets.Text(element.Text))
			element.Text = textfmt.Truncate(strings.Join(words, " "), maxTextLength)
			element.Selector = textfmt.Truncate(secrets.Text(element.Selector), 2*maxTextLength)
		}
		if d.IsTop {
			result.Pages = append(result.Pages, secrets.Text(redact.URLTokens(d.URL)))
		}
		if d.IsTop && d.CoversLoad {
			result.LCP = d.LCP
		}
		if d.CLS != nil && (result.CLS == nil || d.CLS.Score > result.CLS.Score) {
			result.CLS = d.CLS
		}
	}
	result.INP = r.slowestInteraction()
	if result.LCP != nil {
		result.LCP.URL = secrets.Text(redact.URLTokens(result.LCP.URL))
	}
	return result
}

// LongTasks returns the long tasks, with the functions of the longest. The recording must have a trace.
func (r *Recording) LongTasks(ctx context.Context, sources Sources) *catalog.LongTasks {
	var tasks []longTask
	for _, t := range r.threads {
		tasks = append(tasks, t.longTasks()...)
	}
	slices.SortFunc(tasks, func(a, b longTask) int { return cmp.Compare(b.pageTime, a.pageTime) })
	traceStart := r.timeOfFirst(traceStartEvent)
	if r.coversOnlyLoad {
		traceStart = cmp.Or(r.timeOfFirst("navigationStart"), traceStart)
		committedAt := r.timeOfFirst(commitEvent)
		tasks = slices.DeleteFunc(tasks, func(t longTask) bool { return t.end() < committedAt })
	}
	finder := &functionFinder{sources: sources, located: map[function]catalog.SourceLocation{}}
	result := &catalog.LongTasks{Count: len(tasks)}
	for i, t := range tasks {
		result.BlockingMs += milliseconds(t.pageTime - longTaskTime)
		if i < maxTasks {
			described := t.describe(traceStart)
			described.Functions = finder.slowest(ctx, t)
			result.Longest = append(result.Longest, described)
		}
	}
	return result
}

// timeOfFirst returns the time of the first event with a name, or 0.
func (r *Recording) timeOfFirst(name string) float64 {
	if i := slices.IndexFunc(r.events, func(e *event) bool { return e.Name == name }); i >= 0 {
		return r.events[i].Time
	}
	return 0
}
