package catalog

import (
	"fmt"
	"strings"
)

// Drive works towards a goal with the decision model.
var Drive = declare[DriveArgs, DriveResult](Entry{
	Name:   "drive",
	Topic:  macros,
	Help:   "Work towards a short goal, typing only values (field: text).",
	Traits: Traits{Destructive: true, OnTab: true, NoBrowser: true, QuotesPages: true},
})

// The ways in which a drive ends.
const (
	DriveDone     = "done"
	Unconfirmed   = "unconfirmed"
	DriveBlocked  = "blocked"
	HumanRequired = "human_required"
	NeedsInput    = "needs_input"
	NeedsAgent    = "needs_agent"
	DriveFailed   = "failed"
	OutOfSteps    = "max_steps"
)

const (
	maxDriveSteps = 25
	maxGoalBytes  = 4000
)

// DriveArgs are the arguments of drive.
type DriveArgs struct {
	Goal      string            `json:"goal" is:"required" doc:"a list of plain steps"`
	Values    map[string]string `json:"values,omitempty" doc:"maps a field's name or mark to the text to enter"`
	Secrets   map[string]string `json:"secrets,omitempty" is:"unlisted" doc:"maps a field's name or mark to the name of a stored secret"`
	MaxSteps  *int              `json:"max_steps,omitempty" doc:"up to 25; default 10"`
	Threshold *float64          `json:"threshold,omitempty" is:"unlisted" doc:"the minimum confidence to act on; default 0.45"`
	DryRun    bool              `json:"dry_run,omitempty" doc:"plan one step, and touch nothing"`

	AwaitConditions []Condition `json:"await_conditions,omitempty" brief:"text" doc:"any one proves success; as in wait_for"`
	TimeoutMs       *int        `json:"timeout_ms,omitempty" is:"unlisted" also:"timeout" doc:"for await_conditions; default 15000"`
}

func (a *DriveArgs) check() error {
	switch {
	case strings.TrimSpace(a.Goal) == "" || len(a.Goal) > maxGoalBytes:
		return bad("the goal is empty, or over the limit of %d bytes", maxGoalBytes).
			Try("say in a sentence or two what is to be done")
	case isOutside(a.MaxSteps, 1, maxDriveSteps):
		return bad("max_steps is %d", *a.MaxSteps).Try("give 1 to %d", maxDriveSteps)
	}
	if len(a.AwaitConditions) > 0 {
		if err := checkConditions(a.AwaitConditions); err != nil {
			return err
		}
	}
	return checkThreshold(a.Threshold)
}

// DriveStep is one step that drive has performed.
type DriveStep struct {
	Step       int     `json:"step"`
	Operation  string  `json:"operation"`
	Target     int     `json:"target,omitempty"`
	TargetName string  `json:"targetName,omitempty"`
	Confidence float64 `json:"confidence"`
	TypedChars int     `json:"typedChars,omitempty"`
	OK         bool    `json:"ok"`
	URLChanged bool    `json:"urlChanged"`
	Warning    string  `json:"warning,omitempty"`
	Note       string  `json:"note,omitempty"`
}

// WantedField is a form field that drive needs a value for.
type WantedField struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Tag  string `json:"tag"`
}

// DriveResult is the result of drive.
type DriveResult struct {
	Status
	State      string       `json:"status"`
	Goal       string       `json:"goal"`
	Message    string       `json:"message"`
	Steps      []DriveStep  `json:"steps"`
	URL        string       `json:"url"`
	Title      string       `json:"title"`
	DurationMs int          `json:"durationMs"`
	Field      *WantedField `json:"field,omitempty"`
	Gate       string       `json:"gate,omitempty"`
	Reasons    []string     `json:"reasons,omitempty"`
	DryRun     bool         `json:"dryRun,omitempty"`
	// Awaited is the outcome of the wait for await_conditions.
	Awaited *Awaited `json:"awaited,omitempty"`
	// Effect is what the last step has changed.
	Effect string `json:"effect,omitempty"`
}

// Text implements Result.
func (d *DriveResult) Text() string {
	var parts []string
	for _, step := range d.Steps {
		line := fmt.Sprintf("%d %s (%.2f)", step.Step, step.Note, step.Confidence)
		if step.Warning != "" {
			line += ": " + step.Warning
		}
		parts = append(parts, line)
	}
	ending := d.State
	if d.Error == nil {
		ending += ": " + d.Message
	}
	return lines(append(parts, d.Effect, ending)...)
}
