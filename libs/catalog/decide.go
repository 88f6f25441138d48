package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// Decide puts typed questions to the decision model.
var Decide = declare[DecideArgs, Decided](Entry{
	Name:   "decide",
	Topic:  macros,
	Help:   "Have a small model answer typed questions, with a confidence.",
	Traits: Traits{ReadOnly: true, OnTab: true, NoBrowser: true},
})

// ListDecisions is the log of decide and drive.
var ListDecisions = declare[NoArgs, Decisions](Entry{
	Name:   "list_decisions",
	Topic:  macros,
	Help:   "Get the models' status and latest decisions.",
	Traits: Traits{ReadOnly: true, NoBrowser: true},
})

// Rank picks, from a list of controls, the one that the next step towards a goal should use.
var Rank = personal[RankArgs, Ranked]("rank")

// The types of Question.
const (
	ChoiceQuestion = "choice"
	ScoreQuestion  = "score"
	YesNoQuestion  = "noul"
)

const (
	maxQuestions = 20
	// MaxOptions is the limit on a question's options, and on a step's candidates.
	MaxOptions    = 2000
	maxAttempts   = 5
	maxStateBytes = 1 << 20
)

// DefaultThreshold is the lowest confidence that is accepted, unless the caller sets another.
const DefaultThreshold = 0.45

// Question is one thing to decide.
type Question struct {
	Type         string   `json:"type" is:"required" enum:"choice score noul" doc:"noul is the probability of yes"`
	Instructions Value    `json:"instructions,omitempty" doc:"what is asked"`
	Criteria     Value    `json:"criteria,omitempty" doc:"choice: each option's description; score: the levels, lowest first"`
	Options      []string `json:"options,omitempty" doc:"choice: in place of criteria"`
	Descriptions Value    `json:"descriptions,omitempty" doc:"the options' descriptions, by option or in their order"`
}

// Option is one possible answer to a choice question, or one level of a score question.
type Option struct{ Key, Description string }

// Value is an argument that is any JSON value.
type Value []byte

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return json.RawMessage(v).MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error { return (*json.RawMessage)(v).UnmarshalJSON(data) }

// Text returns the content of a JSON string, "" for null, and any other value as JSON.
func (v Value) Text() string {
	if isNull(json.RawMessage(v)) {
		return ""
	}
	return string(unquote(json.RawMessage(v)))
}

// Choices lists the question's options or levels. They come from Options with Descriptions, or else from Criteria,
// which is a list of keys or an object that maps keys to descriptions.
func (q Question) Choices() []Option {
	if len(q.Options) > 0 {
		inOrder, byKey := q.Descriptions.asListOrObject()
		return describeOptions(q.Options, inOrder, byKey)
	}
	list, byKey := q.Criteria.asListOrObject()
	keys := slices.Sorted(maps.Keys(byKey))
	for _, item := range list {
		keys = append(keys, item.Text())
	}
	return describeOptions(keys, nil, byKey)
}

// describeOptions gives each key the description at its position, or else the description under its name.
func describeOptions(keys []string, inOrder []Value, byKey map[string]Value) []Option {
	var options []Option
	for i, key := range keys {
		description := byKey[key]
		if i < len(inOrder) {
			description = inOrder[i]
		}
		options = append(options, Option{Key: key, Description: description.Text()})
	}
	return options
}

// asListOrObject returns the value's items if it is a list, or its members if it is an object. The other result is nil.
func (v Value) asListOrObject() (items []Value, members map[string]Value) {
	_ = json.Unmarshal(v, &items)
	_ = json.Unmarshal(v, &members)
	return items, members
}

// Component is a control that a guard allows.
type Component struct {
	ID      Word     `json:"id" is:"required" doc:"the option that stands for it"`
	Actions []string `json:"actions,omitempty" doc:"the actions that the control allows; default any"`
	Name    string   `json:"name,omitempty" doc:"the control's name, for messages"`
}

// Guard sets the conditions under which decide accepts an answer: its confidence, its operation and its control.
type Guard struct {
	Threshold  *float64    `json:"threshold,omitempty" doc:"the minimum confidence; default 0.45"`
	Operations []string    `json:"operations,omitempty" doc:"default click, type_text, done, blocked"`
	Components []Component `json:"components,omitempty" doc:"default the marks of the active tab"`
}

// Eliminate asks decide to remove a rejected option and put the question again.
type Eliminate struct {
	MaxAttempts *int `json:"max_attempts,omitempty" doc:"up to 5; default 3"`
}

// DecideArgs are the arguments of decide.
type DecideArgs struct {
	State             Value               `json:"state,omitempty" doc:"what the questions are about: any JSON value"`
	Questions         map[string]Question `json:"questions" is:"required" help:"name to {type: choice|score|noul, instructions, criteria}"`
	Model             string              `json:"model,omitempty" doc:"another of a hosted back end's models"`
	Guard             *Guard              `json:"guard,omitempty" doc:"reject what cannot be done"`
	Eliminate         *Eliminate          `json:"eliminate,omitempty" doc:"ask again without a rejected option"`
	IncludePageText   *bool               `json:"include_page_text,omitempty" doc:"add 4,000 characters of the page; on with guard or eliminate"`
	IncludeScreenshot bool                `json:"include_screenshot,omitempty" is:"unlisted" doc:"add a picture, for a hosted back end"`
}

func checkThreshold(threshold *float64) error {
	if threshold != nil && *threshold > 1 {
		return bad("threshold is %v", *threshold).Try("give 0 to 1")
	}
	return nil
}

func (a *DecideArgs) check() error {
	switch {
	case len(a.Questions) == 0 || len(a.Questions) > maxQuestions:
		return bad("there are %d questions", len(a.Questions)).Try("ask 1 to %d", maxQuestions)
	case len(a.State) > maxStateBytes:
		return bad("state is over the limit of 1 MiB").Try("send only what the questions are about")
	case a.Eliminate != nil && isOutside(a.Eliminate.MaxAttempts, 1, maxAttempts):
		return bad("max_attempts is %d", *a.Eliminate.MaxAttempts).Try("give 1 to %d", maxAttempts)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Questions)) {
		if err := a.Questions[name].check(name); err != nil {
			return err
		}
	}
	if a.Guard == nil {
		return nil
	}
	return checkThreshold(a.Guard.Threshold)
}

func (q Question) check(name string) error {
	count := len(q.Choices())
	switch q.Type {
	case YesNoQuestion:
		if strings.TrimSpace(q.Instructions.Text()) == "" {
			return bad("the question %.60q has no instructions", name).Try("write the statement that is to be judged")
		}
	case ChoiceQuestion:
		if count == 0 || count > MaxOptions {
			return bad("the question %.60q has %d options", name, count).
				Try(`give 1 to %d as criteria: {"option": "description"}`, MaxOptions)
		}
	case ScoreQuestion:
		// Levels need an order, which the keys of an object do not have.
		isOrdered := len(q.Options) > 0 || bytes.HasPrefix(q.Criteria, []byte("["))
		if count < 2 || count > MaxOptions || !isOrdered {
			return bad("the question %.60q has no list of levels", name).
				Try(`give at least two as criteria: ["low", "high"]`)
		}
	}
	return nil
}

// Judgement answers a Question.
type Judgement struct {
	Type          string             `json:"type,omitempty"`
	Choice        string             `json:"choice,omitempty"`
	Confidence    *float64           `json:"confidence,omitempty"`
	Probabilities map[string]float64 `json:"probabilities,omitempty"`
	// Score counts the levels from 0.
	Score  *float64 `json:"score,omitempty"`
	Legend Value    `json:"legend,omitempty"`
	Yes    *float64 `json:"noul,omitempty"`
}

func (v Judgement) String() string {
	if number := cmp.Or(v.Score, v.Yes); number != nil {
		return fmt.Sprintf("%.2f", *number)
	}
	return fmt.Sprintf("%s (%.2f)", textfmt.EscapeMarks(v.Choice), *cmp.Or(v.Confidence, new(0.0)))
}

// Rejection is an answer that a guard has not let pass.
type Rejection struct {
	Question string `json:"question"`
	Option   string `json:"option"`
	Reason   string `json:"reason"`
}

// GuardOutcome holds the fields that a Guard adds to the result of decide.
type GuardOutcome struct {
	Accepted   bool        `json:"accepted"`
	Attempts   int         `json:"attempts"`
	Removed    []string    `json:"removed"`
	Rejections []Rejection `json:"rejections"`
	Reasons    []string    `json:"reasons"`
	Exhausted  bool        `json:"exhausted,omitempty"`
	Fallback   string      `json:"fallback,omitempty"`
}

// Decided is the result of decide.
type Decided struct {
	Status
	Protocol  string               `json:"protocol,omitempty"`
	Model     string               `json:"model,omitempty"`
	LatencyMs int                  `json:"latencyMs"`
	Answers   map[string]Judgement `json:"answers,omitempty"`
	Hint      string               `json:"hint,omitempty"`
	// Screenshot says whether a screenshot was sent to the model.
	Screenshot string `json:"screenshot,omitempty"`
	Gate       string `json:"gate,omitempty"`
	*GuardOutcome
}

// Text implements Result.
func (d *Decided) Text() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(d.Answers)) {
		parts = append(parts, textfmt.EscapeMarks(name)+": "+d.Answers[name].String())
	}
	if d.GuardOutcome != nil {
		for _, reason := range d.Reasons {
			parts = append(parts, "rejected: "+textfmt.EscapeMarks(reason))
		}
		if d.Accepted {
			parts = append(parts, "accepted")
		} else {
			parts = append(parts, "no answer has passed: decide it yourself")
		}
	}
	return lines(append(parts, d.Hint)...)
}

// Decision is an entry of the log that list_decisions returns.
type Decision struct {
	At        int64  `json:"at"`
	Tool      string `json:"tool"`
	Model     string `json:"model"`
	LatencyMs int    `json:"latencyMs"`
	Summary   string `json:"summary"`
}

// Decisions is the result of list_decisions.
type Decisions struct {
	Status
	// Decider, Tasks and Injection describe the models that are configured for those three jobs.
	Decider   string     `json:"decider"`
	Tasks     string     `json:"tasks"`
	Injection string     `json:"injection"`
	Decisions []Decision `json:"decisions"`
}

// Text implements Result.
func (d *Decisions) Text() string {
	log := listKeepingLast(d.Decisions, "", func(decision Decision) string {
		return fmt.Sprintf("%s, %d ms: %s", decision.Tool, decision.LatencyMs, decision.Summary)
	})
	return lines("decisions: "+d.Decider, "tasks: "+d.Tasks, "injection classifier: "+d.Injection, log)
}

// RankArgs are the arguments of rank. Line is a JSON object with a goal, the actions so far and the candidates.
type RankArgs struct {
	Line string `json:"line"`
}

// Ranked is the result of rank: the best candidate's mark, exactly as the caller wrote it.
type Ranked struct {
	Status
	Mark       Value   `json:"mark"`
	Confidence float64 `json:"confidence"`
}
