package catalog

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gateway/libs/textfmt"
)

// StepOutcome describes one step of act that has been performed.
type StepOutcome struct {
	Action string      `json:"action"`
	MarkID int         `json:"markId,omitempty"`
	Target *StepTarget `json:"target,omitempty"`
	// Summary says in a line what was done.
	Summary string `json:"summary"`
	// Skipped is set for an optional step whose target was not there.
	Skipped bool `json:"skipped,omitempty"`
	// LedTo names the page that the step has led to, and PageSays has the errors that the page then showed. They are
	// set only if a later step may have left that page again.
	LedTo    string   `json:"ledTo,omitempty"`
	PageSays []string `json:"pageSays,omitempty"`
	// Output is what a step such as extract has read.
	Output string `json:"output,omitempty"`
	// Typed is the text that was entered, unless it is secret. A dry run sets WouldType instead.
	Typed     *string `json:"typed,omitempty"`
	WouldType *string `json:"wouldType,omitempty"`
	// Value is what the field holds afterwards, unless it is secret.
	Value    *string   `json:"value,omitempty"`
	Typing   *Typing   `json:"typing,omitempty"`
	Scrolled *Scrolled `json:"scrolled,omitempty"`
	Moved    []Moved   `json:"moved,omitempty"`
	// Took is the step's duration. It is not sent to callers.
	Took time.Duration `json:"-"`
}

// SkippedLine is the summary of an optional step whose target was not there.
func SkippedLine(title string) string { return "skipped " + title + ": it is not there" }

// lines returns the step's part of a reply.
func (s StepOutcome) lines() []string {
	parts := []string{s.Summary}
	if s.LedTo != "" {
		parts[0] += " → " + s.LedTo
	}
	for _, moved := range s.Moved {
		parts = append(parts, "changed: "+moved.String())
	}
	return append(parts, s.ErrorLines()...)
}

// ErrorLines quotes the errors that the page showed after the step.
func (s StepOutcome) ErrorLines() (parts []string) {
	for _, text := range s.PageSays {
		parts = append(parts, "the page showed an error: "+quotePageText(text))
	}
	return parts
}

// Label names a page briefly: by its title, or else by its URL.
func (p Page) Label() string {
	label := textfmt.Truncate(p.URL, 120)
	if p.Title != "" {
		label = quotePageText(textfmt.Truncate(p.Title, 60))
	}
	if p.HTTPStatus >= 400 {
		label += fmt.Sprintf(" · HTTP %d", p.HTTPStatus)
	}
	return label
}

// StepTarget is the element that a step acted on.
type StepTarget struct {
	ID       int    `json:"id,omitempty"`
	Role     string `json:"role"`
	Tag      string `json:"tag"`
	Name     string `json:"text"`
	Selector string `json:"selector,omitempty"`
	Center   Point  `json:"center"`
}

// Typing is the evidence that typed text arrived in its field. Channel is the input method that worked.
type Typing struct {
	Landed       bool     `json:"landed"`
	Changed      bool     `json:"changed"`
	BeforeLength int      `json:"beforeLength"`
	AfterLength  int      `json:"afterLength"`
	Channel      string   `json:"channel"`
	Attempted    []string `json:"attempted"`
}

// stepsBudget is the part of a reply that the summaries of a batch's steps may take.
const stepsBudget = DefaultBudget / 2

// withoutMiddle shortens a list of lines to a budget of characters. It keeps lines from the start and the end in turn,
// and replaces the middle with a count. The first line is always kept.
func withoutMiddle(all []string, budget int) []string {
	keptAtStart, keptAtEnd := 0, 0
	for keptAtStart+keptAtEnd < len(all) {
		takeFromEnd := keptAtEnd < keptAtStart
		next := all[keptAtStart]
		if takeFromEnd {
			next = all[len(all)-1-keptAtEnd]
		}
		budget -= len(next) + 1
		if budget < 0 && keptAtStart > 0 {
			gap := fmt.Sprintf("… %d more lines of steps that were done", len(all)-keptAtStart-keptAtEnd)
			return slices.Concat(all[:keptAtStart], []string{gap}, all[len(all)-keptAtEnd:])
		}
		if takeFromEnd {
			keptAtEnd++
		} else {
			keptAtStart++
		}
	}
	return all
}

// Scrolled says how far an area moved and where it now is, in CSS pixels.
type Scrolled struct {
	Moved    int `json:"moved"`
	Position int `json:"position"`
	Max      int `json:"max"`
}

// Delta compares the page before and after.
type Delta struct {
	URLChanged     bool   `json:"urlChanged"`
	BeforeURL      string `json:"beforeUrl"`
	AfterURL       string `json:"afterUrl"`
	RevisionBefore int    `json:"revisionBefore"`
	RevisionAfter  int    `json:"revisionAfter"`
}

// Awaited is the outcome of the wait for await_conditions.
type Awaited struct {
	OK bool `json:"ok"`
	Checks
}

// FormFilled is the result field of fill_form.
type FormFilled struct {
	Success      bool          `json:"success"`
	FieldsFilled int           `json:"fieldsFilled"`
	Submitted    bool          `json:"submitted"`
	Details      []StepOutcome `json:"details"`
}

// Acted is the result of every tool that sends input. The embedded step is the last that was performed.
type Acted struct {
	Status
	StepOutcome
	Steps  []StepOutcome `json:"steps,omitempty"`
	DryRun bool          `json:"dryRun,omitempty"`
	// Quiet is set if the text is to have only what the steps have read.
	Quiet bool `json:"quiet,omitempty"`
	// Stopped is set if a step of a plan has failed. A quiet reply then has the effect too, since the caller needs it to
	// go on.
	Stopped bool `json:"stopped,omitempty"`
	Effect
	Delta      Delta    `json:"delta"`
	Awaited    *Awaited `json:"awaited"`
	DurationMs int      `json:"durationMs"`
	// Result is a sentence or, from fill_form, a FormFilled.
	Result any `json:"result,omitempty"`
}

// Text implements Result.
func (a *Acted) Text() string {
	// summaries are the lines since the latest output. Only they are shortened.
	var parts, summaries []string
	for _, step := range a.Steps {
		mayExplainStop := a.Stopped && (step.Skipped || len(step.PageSays) > 0)
		if !a.Quiet || mayExplainStop {
			summaries = append(summaries, step.lines()...)
		}
		if step.Output != "" {
			parts = append(parts, withoutMiddle(summaries, stepsBudget)...)
			parts = append(parts, strings.TrimSuffix(step.Output, "\n"))
			summaries = nil
		}
	}
	if a.Quiet && !a.Stopped {
		return lines(parts...)
	}
	parts = append(parts, withoutMiddle(summaries, stepsBudget)...)
	if a.Awaited != nil && a.Action != "wait" {
		parts = append(parts, a.Awaited.report(""))
	}
	return lines(append(parts, a.Effect.Text())...)
}

// Silence makes the reply a quiet one. Events and the page's errors become notices, so that the text is only data.
func (a *Acted) Silence() {
	a.Quiet = true
	for _, step := range a.Steps {
		a.Note(step.ErrorLines()...)
	}
	for line := range strings.Lines(a.Events()) {
		a.Note(strings.TrimSuffix(line, "\n"))
	}
}

// Follow makes a later call's effect the reply's. The events of the earlier calls stay.
func (a *Acted) Follow(later Effect) {
	earlier := a.Effect
	a.Effect = later
	a.Prompts = slices.Concat(earlier.Prompts, later.Prompts)
	a.NewTabs = slices.Concat(earlier.NewTabs, later.NewTabs)
	a.Downloads = appendNew(earlier.Downloads, later.Downloads)
	a.PageErrors = appendNew(earlier.PageErrors, later.PageErrors)
	a.FailedRequests = appendNew(earlier.FailedRequests, later.FailedRequests)
	a.Repeated = appendNew(earlier.Repeated, later.Repeated)
	a.Notes = appendNew(earlier.Notes, later.Notes)
	a.Messages = slices.Concat(earlier.Messages, later.Messages)
	a.MoreMessages += earlier.MoreMessages
	a.Unchanged = later.Unchanged && a.Events() == ""
}
