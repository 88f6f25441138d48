package catalog

import (
	"cmp"
	"fmt"
	"strings"

	"gateway/libs/textfmt"
)

// MeasurePerformance measures a load of the page, or what happens between two calls.
var MeasurePerformance = declare[PerfArgs, Performance](Entry{
	Name:   "measure_performance",
	Topic:  inspection,
	Help:   "Reload for LCP, CLS, slow functions and requests. Or start, act, stop for INP.",
	Traits: Traits{OnTab: true},
})

// The actions of measure_performance, besides the default, which measures a load.
const (
	PerfStart = "start"
	PerfStop  = "stop"
)

// PerfArgs are the arguments of measure_performance.
type PerfArgs struct {
	Action string `json:"action,omitempty" enum:"load start stop" doc:"load, the default, reloads the page; start and stop measure what happens between them"`
	Cached bool   `json:"cached,omitempty" doc:"let the load use the browser's cache, as a second visit does"`
	Path   string `json:"path,omitempty" also:"file" doc:"write the trace to this file"`
}

func (a *PerfArgs) check() error {
	switch {
	case a.Cached && (a.Action == PerfStart || a.Action == PerfStop):
		return bad("cached is for measuring a load").Try("leave it out")
	case a.Path != "" && a.Action == PerfStart:
		return bad("the trace is saved at the stop").Try("give path then")
	}
	return nil
}

// Performance is the result of measure_performance. Times are in milliseconds.
type Performance struct {
	Status
	// Message is set by start, which has no figures yet.
	Message string `json:"message,omitempty"`
	// Pages are the URLs of the pages that were measured, in order.
	Pages      []string `json:"pages,omitempty"`
	DurationMs int      `json:"durationMs,omitempty"`
	// Conditions are what the figures depend on: the cache and the throttling.
	Conditions []string `json:"conditions,omitempty"`
	// LCP is that of the latest page that has loaded during the measurement.
	LCP *LargestPaint `json:"lcp,omitempty"`
	// CLS is that of the page on which it is highest.
	CLS *LayoutShifts `json:"cls,omitempty"`
	INP *Interaction  `json:"inp,omitempty"`
	// LongTasks is nil if there is no trace.
	LongTasks *LongTasks    `json:"longTasks,omitempty"`
	Requests  *RequestCosts `json:"requests,omitempty"`
	TracePath string        `json:"tracePath,omitempty"`
}

// MeasuredElement is an element that a figure is about.
type MeasuredElement struct {
	// Selector describes the element in CSS. It need not be unique.
	Selector string `json:"selector"`
	// Mark is the mark of the element or of the control around it, as a view shows it.
	Mark string `json:"mark,omitempty"`
	Text string `json:"text,omitempty"`
}

func (e *MeasuredElement) String() string {
	switch {
	case e == nil:
		return "an element that has gone"
	case e.Mark != "":
		return e.Mark
	case e.Text != "":
		return e.Selector + " " + textfmt.Quote(e.Text)
	}
	return e.Selector
}

// LargestPaint is the Largest Contentful Paint. Its four phases add up to Ms.
type LargestPaint struct {
	Ms      int              `json:"ms"`
	Rating  string           `json:"rating"`
	Element *MeasuredElement `json:"element,omitempty"`
	// URL is that of the image, if the element is one.
	URL           string `json:"url,omitempty"`
	FirstByteMs   int    `json:"firstByteMs"`
	LoadDelayMs   int    `json:"loadDelayMs"`
	LoadMs        int    `json:"loadMs"`
	RenderDelayMs int    `json:"renderDelayMs"`
}

func (p *LargestPaint) String() string {
	phases := fmt.Sprintf("  first byte %d", p.FirstByteMs)
	if p.URL != "" {
		phases += fmt.Sprintf(" + load delay %d + load %d (%s)", p.LoadDelayMs, p.LoadMs, shortURL(p.URL))
	}
	return fmt.Sprintf("LCP %d ms, %s: %s\n%s + render delay %d", p.Ms, p.Rating, p.Element, phases, p.RenderDelayMs)
}

// LayoutShifts is the Cumulative Layout Shift, with the elements that have moved most.
type LayoutShifts struct {
	Score  float64        `json:"score"`
	Rating string         `json:"rating"`
	Moved  []MovedElement `json:"moved,omitempty"`
}

// MovedElement is one element's move in one layout shift. Lengths are in CSS pixels.
type MovedElement struct {
	Element *MeasuredElement `json:"element,omitempty"`
	// AtMs counts from the start of the page's load, or of the measurement if that is later.
	AtMs  int `json:"atMs"`
	Right int `json:"right"`
	Down  int `json:"down"`
	// Visibility is "in" or "out" if the element has moved into or out of view. The distance is then unknown.
	Visibility string `json:"visibility,omitempty"`
}

func (s *LayoutShifts) String() string {
	text := fmt.Sprintf("CLS %.3f, %s", s.Score, s.Rating)
	for _, moved := range s.Moved {
		text += fmt.Sprintf("\n  %s moved%s at %d ms", moved.Element, moved.direction(), moved.AtMs)
	}
	return text
}

func (m MovedElement) direction() string {
	switch m.Visibility {
	case "in":
		return " into view"
	case "out":
		return " out of view"
	}
	along := func(distance int, forward, backward string) string {
		switch {
		case distance > 0:
			return fmt.Sprintf(" %d px %s", distance, forward)
		case distance < 0:
			return fmt.Sprintf(" %d px %s", -distance, backward)
		}
		return ""
	}
	return along(m.Down, "down", "up") + along(m.Right, "right", "left")
}

// Interaction is the slowest click, tap or key press: the Interaction to Next Paint. Its three phases add up to Ms.
type Interaction struct {
	Ms     int    `json:"ms"`
	Rating string `json:"rating"`
	// Kind is "pointer" or "keyboard".
	Kind           string           `json:"kind"`
	Element        *MeasuredElement `json:"element,omitempty"`
	InputDelayMs   int              `json:"inputDelayMs"`
	ProcessingMs   int              `json:"processingMs"`
	PresentationMs int              `json:"presentationMs"`
	// GatewayMs is the time that Gateway's own script took meanwhile. The other times do not include it.
	GatewayMs int `json:"gatewayMs,omitempty"`
}

func (i *Interaction) String() string {
	return fmt.Sprintf("INP %d ms, %s: %s on %s\n  input delay %d + handlers %d + presentation %d",
		i.Ms, i.Rating, i.Kind, i.Element, i.InputDelayMs, i.ProcessingMs, i.PresentationMs)
}

// LongTasks describes the tasks that kept a main thread busy for over 50 ms.
type LongTasks struct {
	Count int `json:"count"`
	// BlockingMs is the sum of their times beyond 50 ms.
	BlockingMs int        `json:"blockingMs"`
	Longest    []LongTask `json:"longest,omitempty"`
}

// LongTask is one long task.
type LongTask struct {
	Ms int `json:"ms"`
	// AtMs counts from the start of the measurement.
	AtMs int `json:"atMs"`
	// Cause says what the task did, such as "click event" or "timer".
	Cause string `json:"cause,omitempty"`
	// LayoutMs is the part that went into styles and layout. If a function forced it, it is in that one's time too.
	LayoutMs  int            `json:"layoutMs,omitempty"`
	Functions []SlowFunction `json:"functions,omitempty"`
}

// SlowFunction is a function of the app, with its own time and that of the libraries and browser functions that it has
// called. Time that no function of the app has caused is listed by library file, without a name or a line.
type SlowFunction struct {
	Name   string         `json:"name,omitempty"`
	Ms     int            `json:"ms"`
	Source SourceLocation `json:"source"`
	// Caller is the function in another of the app's files that has caused most of the time.
	Caller *SourceLocation `json:"caller,omitempty"`
}

// The text has only the first few of each list.
const (
	maxShownTasks    = 3
	maxShownRequests = 3
)

func (t *LongTasks) String() string {
	if t.Count == 0 {
		return "no long tasks"
	}
	text := fmt.Sprintf("%s, blocking for %d ms", textfmt.Count(t.Count, "long task"), t.BlockingMs)
	for i, task := range t.Longest[:min(len(t.Longest), maxShownTasks)] {
		text += fmt.Sprintf("\n  %d ms at %d ms: %s", task.Ms, task.AtMs, cmp.Or(task.Cause, "script"))
		if task.LayoutMs*10 >= task.Ms {
			text += fmt.Sprintf(", with %d ms of layout", task.LayoutMs)
		}
		for j, function := range task.Functions {
			text += "\n    " + function.String()
			if isSlowest := i == 0 && j == 0; isSlowest && function.Source.Text != "" {
				text += "\n      " + textfmt.Truncate(function.Source.Text, 100)
			}
		}
	}
	return text
}

func (f SlowFunction) String() string {
	file := shortURL(f.Source.File)
	if f.Source.InLibrary {
		return fmt.Sprintf("%d ms in the library %s", f.Ms, file)
	}
	text := fmt.Sprintf("%d ms %s %s:%d:%d", f.Ms, f.Name, file, f.Source.Line, f.Source.Column)
	if f.Caller != nil {
		text += fmt.Sprintf(", from %s:%d", shortURL(f.Caller.File), f.Caller.Line)
	}
	if f.Source.Note != "" {
		text += " (" + textfmt.Truncate(f.Source.Note, 100) + ")"
	}
	return text
}

// RequestCosts sums up the requests of a measurement. Sizes are those on the network, if there is a trace.
type RequestCosts struct {
	Count int   `json:"count"`
	Bytes int64 `json:"bytes"`
	// RenderBlocking lists the requests that held the first paint back, slowest first.
	RenderBlocking []Request `json:"renderBlocking,omitempty"`
	// Heavy lists the other requests that were large or slow, heaviest first.
	Heavy []Request `json:"heavy,omitempty"`
}

func (c *RequestCosts) String() string {
	text := fmt.Sprintf("%s, %s", textfmt.Count(c.Count, "request"), kilobytes(c.Bytes))
	list := func(label string, requests []Request) {
		for _, r := range requests[:min(len(requests), maxShownRequests)] {
			text += fmt.Sprintf(
				"\n  %s: %s %s %s, %d ms",
				label,
				r.ID,
				shortURL(r.URL),
				kilobytes(r.Bytes),
				r.DurationMs,
			)
		}
		if more := len(requests) - maxShownRequests; more > 0 {
			text += fmt.Sprintf("\n  %s: %d more", label, more)
		}
	}
	list("render-blocking", c.RenderBlocking)
	list("heavy", c.Heavy)
	return text
}

func kilobytes(bytes int64) string { return fmt.Sprintf("%d kB", (bytes+999)/1000) }

func shortURL(url string) string { return textfmt.Truncate(url, 100) }

// Text implements Result.
func (p *Performance) Text() string {
	if p.Message != "" {
		return p.Message
	}
	heading := fmt.Sprintf("measured %.1f s", float64(p.DurationMs)/1000)
	if count := len(p.Pages); count > 0 {
		heading += " of " + shortURL(p.Pages[count-1])
		if count > 1 {
			heading += " and " + textfmt.Count(count-1, "earlier page")
		}
	}
	parts := []string{strings.Join(append([]string{heading}, p.Conditions...), ", ")}
	add := func(isKnown bool, part fmt.Stringer) {
		if isKnown {
			parts = append(parts, part.String())
		}
	}
	add(p.LCP != nil, p.LCP)
	add(p.INP != nil, p.INP)
	add(p.CLS != nil, p.CLS)
	add(p.LongTasks != nil, p.LongTasks)
	add(p.Requests != nil, p.Requests)
	if p.TracePath != "" {
		parts = append(parts, "trace: "+p.TracePath)
	}
	return strings.Join(parts, "\n")
}
