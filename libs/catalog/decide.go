package catalog

import (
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

// Rank picks the next control for a goal.
var Rank = personal[RankArgs, Ranked]("rank")

// The types of Question.
const (
	ChoiceQuestion = "choice"
	ScoreQuestion  = "score"
	YesNoQuestion  = "noul"
)

const (
	mostQuestions = 20
	// MostOptions is the limit on a question's options, and on a step's candidates.
	MostOptions  = 2000
	mostAttempts = 5
	largestState = 1 << 20
)

// UsualThreshold is the least confidence that passes, unless the caller says otherwise.
const UsualThreshold = 0.45

// Question is one thing to decide.
type Question struct {
	Type         string   `json:"type" is:"required" enum:"choice score noul" doc:"noul is the probability of yes"`
	Instructions Value    `json:"instructions,omitempty" doc:"what is asked"`
	Criteria     Value    `json:"criteria,omitempty" doc:"choice: each option's description; score: the levels, lowest first"`
	Options      []string `json:"options,omitempty" doc:"choice: in place of criteria"`
	Descriptions Value    `json:"descriptions,omitempty" doc:"of the options, by option or in their order"`
}

// Option is an option or a level.
type Option struct{ Key, Description string }

// Value is an argument that is any JSON value.
type Value []byte

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return json.RawMessage(v).MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error { return (*json.RawMessage)(v).UnmarshalJSON(data) }

// Text is a string's content, and anything else as it is written.
func (v Value) Text() string {
	if isNull(json.RawMessage(v)) {
		return ""
	}
	return string(unquote(json.RawMessage(v)))
}

// Choices lists its options or levels.
func (q Question) Choices() (options []Option) {
	given := q.Criteria
	if len(q.Options) > 0 {
		given = q.Descriptions
	}
	var list []Value
	var described map[string]Value
	_, _ = json.Unmarshal(given, &list), json.Unmarshal(given, &described) // At most one of them fits.
	keys := q.Options
	if len(keys) == 0 {
		keys = slices.Sorted(maps.Keys(described))
		for _, item := range list {
			keys = append(keys, item.Text())
		}
		list = nil
	}
	for i, key := range keys {
		options = append(options, Option{key, described[key].Text()})
		if i < len(list) {
			options[i].Description = list[i].Text()
		}
	}
	return options
}

// Component is a control that a guard allows.
type Component struct {
	ID      Word     `json:"id" is:"required" doc:"the option that stands for it"`
	Actions []string `json:"actions,omitempty" doc:"what it can take; any if absent"`
	Name    string   `json:"name,omitempty" doc:"for messages"`
}

// Guard says which answers may pass.
type Guard struct {
	Threshold  *float64    `json:"threshold,omitempty" doc:"the least confidence; default 0.45"`
	Operations []string    `json:"operations,omitempty" doc:"default click, type_text, done, blocked"`
	Components []Component `json:"components,omitempty" doc:"default the marks of the active tab"`
}

// Eliminate has a rejected option removed, and the question asked again.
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
	case len(a.Questions) == 0 || len(a.Questions) > mostQuestions:
		return bad("there are %d questions", len(a.Questions)).Try("ask 1 to %d", mostQuestions)
	case len(a.State) > largestState:
		return bad("state is over the limit of 1 MiB").Try("send what the questions are about")
	case a.Eliminate != nil && a.Eliminate.MaxAttempts != nil && (*a.Eliminate.MaxAttempts < 1 || *a.Eliminate.MaxAttempts > mostAttempts):
		return bad("max_attempts is %d", *a.Eliminate.MaxAttempts).Try("give 1 to %d", mostAttempts)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Questions)) {
		switch q, count := a.Questions[name], len(a.Questions[name].Choices()); {
		case q.Type == YesNoQuestion && strings.TrimSpace(q.Instructions.Text()) == "":
			return bad("the question %.60q has no instructions", name).Try("write what is to be true")
		case q.Type == ChoiceQuestion && (count == 0 || count > MostOptions):
			return bad(
				"the question %.60q has %d options",
				name,
				count,
			).Try(`give 1 to %d as criteria: {"option": "description"}`, MostOptions)
		case q.Type == ScoreQuestion && (count < 2 || count > MostOptions || len(q.Options) == 0 && q.Criteria[0] != '['):
			return bad(
				"the question %.60q has no list of levels",
				name,
			).Try(`give at least two as criteria: ["low", "high"]`)
		}
	}
	if a.Guard == nil {
		return nil
	}
	return checkThreshold(a.Guard.Threshold)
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

// Guarded is what a guard adds to a decision.
type Guarded struct {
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
	// Screenshot says whether one was sent.
	Screenshot string `json:"screenshot,omitempty"`
	Gate       string `json:"gate,omitempty"`
	*Guarded
}

// Text implements Result.
func (d *Decided) Text() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(d.Answers)) {
		parts = append(parts, textfmt.EscapeMarks(name)+": "+d.Answers[name].String())
	}
	if d.Guarded != nil {
		for _, reason := range d.Reasons {
			parts = append(parts, "rejected: "+textfmt.EscapeMarks(reason))
		}
		parts = append(
			parts,
			map[bool]string{true: "accepted", false: "no answer has passed: decide it yourself"}[d.Accepted],
		)
	}
	return lines(append(parts, d.Hint)...)
}

// Decision is a line of the log.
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
	// Decider, Tasks and Injection say what is set up for each.
	Decider   string     `json:"decider"`
	Tasks     string     `json:"tasks"`
	Injection string     `json:"injection"`
	Decisions []Decision `json:"decisions"`
}

// Text implements Result.
func (d *Decisions) Text() string {
	return lines(
		"decisions: "+d.Decider,
		"tasks: "+d.Tasks,
		"injection classifier: "+d.Injection,
		listing(
			d.Decisions,
			"",
			func(one Decision) string { return fmt.Sprintf("%s, %d ms: %s", one.Tool, one.LatencyMs, one.Summary) },
		),
	)
}

// RankArgs has one step, as a line of JSON.
type RankArgs struct {
	Line string `json:"line"`
}

// Ranked is the control that a step should use, with its mark as that was written.
type Ranked struct {
	Status
	Mark       Value   `json:"mark"`
	Confidence float64 `json:"confidence"`
}
