package perf

import (
	"context"
	"slices"
	"sync"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

const (
	// documentsTimeout is how long the documents get to give their last reports. For one that is busy, the report
	// that it has sent by itself is used, which lacks only the marks and texts.
	documentsTimeout = 10 * time.Second
	// quietTime is how long a page must have had no request and no new figure for its load to count as over.
	quietTime = 3 * time.Second
	// busyTime is how long the page may take to answer before it counts as busy.
	busyTime = 500 * time.Millisecond
	// quietPoll is the interval at which that is checked.
	quietPoll = 100 * time.Millisecond
)

// LoadTimeout is how long a page gets to become quiet after its load has begun.
const LoadTimeout = 45 * time.Second

// documentReport holds one document's figures: the result of report in script/perf/vitals.ts.
type documentReport struct {
	ID    string `json:"documentId"`
	URL   string `json:"url"`
	IsTop bool   `json:"isTop"`
	// CoversLoad is true if the document began during the measurement.
	CoversLoad     bool                  `json:"coversLoad"`
	LCP            *catalog.LargestPaint `json:"lcp"`
	CLS            *catalog.LayoutShifts `json:"cls"`
	INP            *timedInteraction     `json:"inp"`
	RenderBlocking []string              `json:"renderBlocking"`
	// LastInput is the latest click or key press, without its phases.
	LastInput *timedInteraction `json:"lastInput"`

	// isFinal is true if the document was read at the end of the measurement.
	isFinal bool
}

// timedInteraction is an interaction of which only the phases are filled in, and not yet their sum.
type timedInteraction struct {
	catalog.Interaction
	// StartTime is in milliseconds on the document's clock.
	StartTime float64 `json:"startTime"`
}

// elements returns the elements that the report names.
func (d *documentReport) elements() []*catalog.MeasuredElement {
	var elements []*catalog.MeasuredElement
	if d.LCP != nil {
		elements = append(elements, d.LCP.Element)
	}
	for _, interaction := range []*timedInteraction{d.INP, d.LastInput} {
		if interaction != nil {
			elements = append(elements, interaction.Element)
		}
	}
	if d.CLS != nil {
		for _, moved := range d.CLS.Moved {
			elements = append(elements, moved.Element)
		}
	}
	return slices.DeleteFunc(elements, func(element *catalog.MeasuredElement) bool { return element == nil })
}

func (m *measurement) noteReport(report *documentReport) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.isOver {
		return
	}
	if report.IsTop {
		m.changedAt = time.Now()
	}
	known := slices.IndexFunc(m.documents, func(other *documentReport) bool { return other.ID == report.ID })
	if known < 0 {
		m.documents = append(m.documents, report)
	} else {
		m.documents[known] = report
	}
}

// readDocuments asks the tab's current documents for their last reports, with marks.
func (m *measurement) readDocuments(ctx context.Context) {
	if m.tab.Dialog() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, documentsTimeout)
	defer cancel()
	docs := m.tab.Docs()
	var settling sync.WaitGroup
	for _, doc := range docs {
		reply := doc.StartUnqueued("settleVitals")
		settling.Go(func() { _, _ = page.Receive[any](ctx, reply) }) // A failure shows in the reading below.
	}
	settling.Wait()
	for _, doc := range docs {
		report, err := page.Read[*documentReport](ctx, doc, "readVitals")
		if err != nil || report == nil {
			continue
		}
		for _, element := range report.elements() {
			element.Mark = doc.Render(element.Mark)
		}
		report.isFinal = true
		m.noteReport(report)
	}
}

// AwaitQuiet waits until the page has loaded and has been quiet for a while. It reports false if that has not happened
// within LoadTimeout of the measurement's start.
func (r *Recorder) AwaitQuiet(ctx context.Context) bool {
	m := r.measurement()
	ctx, cancel := context.WithDeadline(ctx, m.startedAt.Add(LoadTimeout))
	defer cancel()
	activeAt := time.Now()
	for page.Sleep(ctx, quietPoll) == nil && m.tab.Dialog() == nil {
		// A script that is still running may yet paint.
		askedAt := time.Now()
		wasBusy := m.tab.AwaitResponsive(ctx) != nil || time.Since(askedAt) > busyTime
		if wasBusy || m.tab.Loading() || len(m.tab.Traffic().Requests) > 0 {
			activeAt = time.Now()
		}
		m.mu.Lock()
		changedAt := m.changedAt
		m.mu.Unlock()
		// A page that never stops shifting, such as one with a ticker, is not waited for without end.
		hasStableFigures := time.Since(changedAt) > quietTime || time.Since(activeAt) > 2*quietTime
		if time.Since(activeAt) > quietTime && hasStableFigures {
			return true
		}
	}
	return false
}
