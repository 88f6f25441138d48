package catalog

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gateway/libs/textfmt"
)

// Dialog is an alert, confirm, prompt or beforeunload warning that waits for an answer.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
}

func (d *Dialog) String() string {
	if d.Type == "beforeunload" {
		return "a leave-page warning"
	}
	text := d.Type + " " + textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(d.Message, 1000)))
	if d.Default != "" {
		text += " with the default " + textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(d.Default, 200)))
	}
	return text
}

// DialogHint says how to answer a dialog.
const DialogHint = "answer it with handle_dialog (gw-act dialog accept [TEXT], or gw-act dialog dismiss)"

// Effect is what followed from an action or a navigation.
type Effect struct {
	// Changes are the lines of the view that came (+), went (-) or changed (~).
	Changes []string `json:"changes,omitempty"`
	// Earlier are the lines with new marks that came between the last reading and the action.
	Earlier []string `json:"earlier,omitempty"`
	// Unchanged is set when the view was compared and nothing at all followed.
	Unchanged bool `json:"unchanged,omitempty"`
	// View is given instead of Changes when there is a new page.
	View           *Reading `json:"view,omitempty"`
	Dialog         *Dialog  `json:"dialog,omitempty"`
	NewTabs        []Tab    `json:"new_tabs,omitempty"`
	Downloads      []string `json:"downloads,omitempty"`
	PageErrors     []string `json:"page_errors,omitempty"`
	FailedRequests []string `json:"failed_requests,omitempty"`
	// Pending is what was still going on when the wait for it ended.
	Pending []string `json:"pending,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Gate is one that has come up on the same page.
	Gate *Gate `json:"gate,omitempty"`
	Missed
}

// Events is the text of everything but the view and its changes.
func (e *Effect) Events() string {
	parts := append([]string{e.Gate.Line()}, e.Notes...)
	if e.Dialog != nil {
		parts = append(parts, fmt.Sprintf("dialog open: %s; %s", e.Dialog, DialogHint))
	}
	for _, tab := range e.NewTabs {
		parts = append(parts, "new tab: "+tab.String())
	}
	add := func(label string, items []string) {
		for _, item := range items {
			parts = append(parts, label+": "+textfmt.EscapeMarks(item))
		}
	}
	add("download", e.Downloads)
	add("page error", e.PageErrors)
	add("failed request", e.FailedRequests)
	add("still pending", e.Pending)
	return lines(append(parts, e.MessageLines())...)
}

// Text has all of it.
func (e *Effect) Text() string {
	changes := strings.Join(e.Changes, "\n")
	switch {
	case e.View != nil:
		return lines(e.Events(), e.View.Printed())
	case e.Unchanged:
		changes = "nothing changed"
	}
	if len(e.Earlier) > 0 {
		return lines(e.Events(), changes, "came before this action:", strings.Join(e.Earlier, "\n"))
	}
	return lines(e.Events(), changes)
}

// Done is the record of one step.
type Done struct {
	Action string `json:"action"`
	MarkID int    `json:"markId,omitempty"`
	Target *Aimed `json:"target,omitempty"`
	// Summary says in a line what was done.
	Summary string `json:"summary"`
	// Typed is the text that was entered, unless it is secret.
	Typed     *string `json:"typed,omitempty"`
	WouldType *string `json:"wouldType,omitempty"`
	// Value is what the field holds afterwards, unless it is secret.
	Value    *string   `json:"value,omitempty"`
	Typing   *Typing   `json:"typing,omitempty"`
	Scrolled *Scrolled `json:"scrolled,omitempty"`
	Moved    []Moved   `json:"moved,omitempty"`
	// Took is for the host's own use.
	Took time.Duration `json:"-"`
}

// Aimed is the element that a step acted on.
type Aimed struct {
	ID       int    `json:"id,omitempty"`
	Role     string `json:"role"`
	Tag      string `json:"tag"`
	Name     string `json:"text"`
	Selector string `json:"selector,omitempty"`
	Center   Point  `json:"center"`
}

// Typing is the evidence that text arrived.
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

// withoutMiddle returns as many of the first and the last lines as fit in a budget, and counts the others.
func withoutMiddle(all []string, budget int) []string {
	head := 0
	tail := len(all)
	for head < tail {
		next := head
		if head > len(all)-tail {
			next = tail - 1
		}
		budget -= len(all[next]) + 1
		if budget < 0 && head > 0 {
			return slices.Concat(
				all[:head],
				[]string{fmt.Sprintf("… %d more lines of steps that were done", tail-head)},
				all[tail:],
			)
		}
		if next == head {
			head++
		} else {
			tail--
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

// Awaited is how the wait for await_conditions went.
type Awaited struct {
	OK bool `json:"ok"`
	Checks
}

// FormFilled is the result field of fill_form.
type FormFilled struct {
	Success      bool   `json:"success"`
	FieldsFilled int    `json:"fieldsFilled"`
	Submitted    bool   `json:"submitted"`
	Details      []Done `json:"details"`
}

// Acted is the result of every tool that sends input. Its own Done is the last step that was done.
type Acted struct {
	Status
	Done
	Steps  []Done `json:"steps,omitempty"`
	DryRun bool   `json:"dryRun,omitempty"`
	Effect
	Delta      Delta    `json:"delta"`
	Awaited    *Awaited `json:"awaited"`
	DurationMs int      `json:"durationMs"`
	// Result is a sentence or, from fill_form, a FormFilled.
	Result any `json:"result,omitempty"`
}

// Text implements Result.
func (a *Acted) Text() string {
	var parts []string
	for _, step := range a.Steps {
		parts = append(parts, step.Summary)
		for _, moved := range step.Moved {
			parts = append(parts, "changed: "+moved.String())
		}
	}
	parts = withoutMiddle(parts, stepsBudget)
	if a.Awaited != nil {
		parts = append(parts, a.Awaited.report(""))
	}
	return lines(append(parts, a.Effect.Text())...)
}
