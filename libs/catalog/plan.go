package catalog

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// Plan runs a call of act whose steps are more than actions, or that is to be quiet. Callers do not name it: the host
// chooses it by a call's arguments (see Entry.ForArguments).
var Plan = Tool[PlanArgs, Acted]{&Entry{
	Name:      "plan",
	NewResult: func() Result { return new(Acted) },
	args:      reflect.TypeFor[PlanArgs](),
	Traits: Traits{
		Destructive:      true,
		OnTab:            true,
		MovesBetweenTabs: true,
		NoBrowser:        true,
		QuotesPages:      true,
		Deadline:         NoDeadline,
	},
}}

// LoopStep is the name of the step that repeats other steps for each row of a table.
const LoopStep = "for_each"

// maxLoopDepth limits how deep loops are nested.
const maxLoopDepth = 4

// PlanTool is a kind of step that calls another tool than act.
type PlanTool struct {
	// Step is the value of the step's "action".
	Step string
	Tool *Entry
	// Direction, if set, is the argument of navigate_history that the step's name implies.
	Direction string
}

// PlanTools lists the steps of a plan besides the actions and the loop.
var PlanTools = []PlanTool{
	{Step: "open", Tool: NavigateTo.Entry},
	{Step: "new_tab", Tool: NewTab.Entry},
	{Step: "back", Tool: NavigateHistory.Entry, Direction: "back"},
	{Step: "forward", Tool: NavigateHistory.Entry, Direction: "forward"},
	{Step: "reload", Tool: NavigateHistory.Entry, Direction: "reload"},
	{Step: "switch", Tool: SwitchTab.Entry},
	{Step: "close", Tool: CloseTab.Entry},
	{Step: "wait", Tool: WaitFor.Entry},
	{Step: "expect", Tool: Expect.Entry},
	{Step: "find", Tool: Find.Entry},
	{Step: "observe", Tool: Observe.Entry},
	{Step: "extract", Tool: Extract.Entry},
	{Step: "collect", Tool: CollectAll.Entry},
}

// LookUpPlanTool finds a kind of step by its name, or by the name of its tool.
func LookUpPlanTool(name string) (PlanTool, bool) {
	name = spelling.Fold(name)
	for _, kind := range PlanTools {
		if name == spelling.Fold(kind.Step) || (kind.Direction == "" && name == spelling.Fold(kind.Tool.Name)) {
			return kind, true
		}
	}
	return PlanTool{}, false
}

// NewestTab stands for the tab that a plan has opened last. It is the tab_id of a switch step that names no tab.
const NewestTab = "new"

// PlanArgs are the arguments of act, with steps of any kind.
type PlanArgs struct {
	Step
	Steps           []Object    `json:"steps,omitempty"`
	AwaitConditions []Condition `json:"await_conditions,omitempty"`
	TimeoutMs       *int        `json:"timeout_ms,omitempty" also:"timeout"`
	DryRun          bool        `json:"dry_run,omitempty"`
	Quiet           bool        `json:"quiet,omitempty"`
}

// PlanStep is one validated step of a plan.
type PlanStep struct {
	// Tool is act for an action, and nil for a loop.
	Tool *Entry
	// Name is the step's "action", such as "click" or "open".
	Name string
	// Args are the arguments of the tool or, for an action, those of a Step.
	Args     json.RawMessage
	Optional bool
	// As names the rows that the step reads or, in a loop, the current row.
	As string
	// Loop is set if Tool is nil.
	Loop *Loop
}

// Loop repeats steps for the rows that an earlier step has read.
type Loop struct {
	Rows  string
	Sort  string
	First int
	Steps []PlanStep
}

// loopArgs is a loop as a caller writes it.
type loopArgs struct {
	Rows  string   `json:"rows" is:"required" also:"foreach in" doc:"the name that an earlier step has given its rows with as"`
	As    string   `json:"as,omitempty" doc:"the name of the current row; default row"`
	Sort  string   `json:"sort,omitempty" doc:"a column, with - before it for the largest first"`
	First int      `json:"first,omitempty" doc:"how many rows to take"`
	Steps []Object `json:"steps" is:"required" doc:"what to do for each row"`
}

// stepOptions are the keys of a step that are no arguments of its tool.
type stepOptions struct {
	Optional bool   `json:"optional,omitempty"`
	As       string `json:"as,omitempty"`
}

// ForArguments returns the tool that is to run a call. That is the tool itself, or Plan in place of act.
func (e *Entry) ForArguments(raw []byte) *Entry {
	if e != Act.Entry {
		return e
	}
	// Arguments that cannot be read stay with act, which says what is wrong with them.
	fields, _ := argumentFields(raw)
	isSet := func(name string) bool {
		value, _ := strconv.ParseBool(string(unquote(takeField(fields, name))))
		return value
	}
	if isSet("quiet") && !isSet("dry_run") {
		return Plan.Entry
	}
	isNoAction := func(raw json.RawMessage) bool {
		step, _ := asObject(raw, "a step")
		name := takeStepName(step)
		return !isActionName(name)
	}
	if steps := takeField(fields, "steps"); steps != nil && slices.ContainsFunc(listItems(steps), isNoAction) {
		return Plan.Entry
	}
	return e
}

// takeField removes an argument from an object, however its name is written, and returns its value or nil.
func takeField(fields object, name string) json.RawMessage {
	for key, value := range fields {
		if spelling.Fold(key) == spelling.Fold(name) {
			delete(fields, key)
			if !isNull(value) {
				return value
			}
		}
	}
	return nil
}

// takeStepName removes the key that says what kind a step is, and returns that kind. The default is a click.
func takeStepName(step object) string {
	if name := string(unquote(takeField(step, "action"))); name != "" {
		return name
	}
	if _, isLoop := step[LoopStep]; isLoop {
		return LoopStep
	}
	return "click"
}

// actionNames lists the values of Step.Action.
func actionNames() []string { return paramsOf(reflect.TypeFor[Step]())[0].Enum }

func isActionName(name string) bool {
	name = spelling.Fold(name)
	return slices.ContainsFunc(actionNames(), func(action string) bool { return spelling.Fold(action) == name })
}

func (a *PlanArgs) check() error {
	if _, err := a.Parse(); err != nil {
		return err
	}
	if a.DryRun {
		return bad("a dry run takes only actions").Try("leave out dry_run, or the steps that open, wait or read")
	}
	if len(a.AwaitConditions) == 0 {
		return nil
	}
	return checkConditions(a.AwaitConditions)
}

// Parse validates and returns the steps.
func (a *PlanArgs) Parse() ([]PlanStep, error) {
	if err := checkSingleOrSteps(a.Step, a.Steps); err != nil {
		return nil, err
	}
	if len(a.Steps) > 0 {
		return parsePlanSteps(a.Steps, 0)
	}
	single, err := json.Marshal(a.Step)
	if err != nil {
		return nil, err
	}
	return parsePlanSteps([]Object{single}, 0)
}

func parsePlanSteps(given []Object, depth int) ([]PlanStep, error) {
	steps := make([]PlanStep, len(given))
	for i, raw := range given {
		var err error
		steps[i], err = parsePlanStep(raw, depth)
		if err != nil {
			return nil, InStep(err, i, len(given))
		}
	}
	return steps, nil
}

func parsePlanStep(raw json.RawMessage, depth int) (PlanStep, error) {
	fields, err := asObject(raw, "a step")
	if err != nil {
		return PlanStep{}, err
	}
	if fields == nil {
		fields = object{}
	}
	name := takeStepName(fields)
	if kind, found := LookUpPlanTool(name); found {
		return parseToolStep(kind, fields)
	}
	if spelling.Fold(name) == spelling.Fold(LoopStep) {
		return parseLoop(fields, depth)
	}
	if !isActionName(name) {
		return PlanStep{}, bad("there is no step %.40q", name).Try("%s", spelling.Suggest(name, StepNames()))
	}
	fields["action"] = jsonString(name)
	var action Step
	if err := decodeFields(fields, &action); err != nil {
		return PlanStep{}, err
	}
	args, err := json.Marshal(action)
	return PlanStep{Tool: Act.Entry, Name: action.Action, Args: args}, err
}

// StepNames lists every kind of step.
func StepNames() []string {
	names := slices.Clone(actionNames())
	for _, kind := range PlanTools {
		names = append(names, kind.Step)
	}
	return append(names, LoopStep)
}

func parseToolStep(kind PlanTool, fields object) (PlanStep, error) {
	optionNames := []string{"optional"}
	if kind.Tool.ReturnsData {
		optionNames = append(optionNames, "as")
	}
	var options stepOptions
	if err := decodeFields(takeFields(fields, optionNames...), &options); err != nil {
		return PlanStep{}, err
	}
	switch kind.Tool {
	case NavigateHistory.Entry:
		fields["direction"] = jsonString(kind.Direction)
	case SwitchTab.Entry:
		if len(fields) == 0 {
			fields["tab_id"] = jsonString(NewestTab)
		}
	case WaitFor.Entry, Expect.Entry:
		fields = withConditionsKey(kind.Tool, fields)
	}
	raw, err := json.Marshal(fields)
	if err != nil {
		return PlanStep{}, err
	}
	args, err := kind.Tool.Canonical(raw)
	return PlanStep{Tool: kind.Tool, Name: kind.Step, Args: args, Optional: options.Optional, As: options.As}, err
}

// takeFields moves the named arguments from an object to a new one.
func takeFields(fields object, names ...string) object {
	taken := object{}
	for _, name := range names {
		if value := takeField(fields, name); value != nil {
			taken[name] = value
		}
	}
	return taken
}

// withConditionsKey rewrites a wait that is its own condition, such as {"text": "Saved", "timeout_ms": 500}, as the
// arguments of its tool.
func withConditionsKey(tool *Entry, fields object) object {
	condition := object{}
	for key, value := range maps.Clone(fields) {
		param, err := FindParam(tool.Params(), key, "")
		if param.Name == "conditions" {
			return fields
		}
		if err != nil {
			condition[key] = value
		}
	}
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool { return condition[key] != nil })
	fields["conditions"], _ = json.Marshal(condition) // Each value is valid JSON.
	return fields
}

func parseLoop(fields object, depth int) (PlanStep, error) {
	if depth == maxLoopDepth {
		return PlanStep{}, bad("loops can be nested at most %d deep", maxLoopDepth).Try("use several calls")
	}
	var args loopArgs
	if err := decodeFields(fields, &args); err != nil {
		return PlanStep{}, err
	}
	if len(args.Steps) == 0 {
		return PlanStep{}, bad("the loop has no steps").Try("give at least one")
	}
	steps, err := parsePlanSteps(args.Steps, depth+1)
	if err != nil {
		cause := problem.From(err)
		return PlanStep{}, bad("in the loop, %s", cause.Message).Try("%s", cause.Hint)
	}
	loop := &Loop{Rows: args.Rows, Sort: args.Sort, First: args.First, Steps: steps}
	return PlanStep{Name: LoopStep, As: args.As, Loop: loop}, nil
}

func jsonString(text string) json.RawMessage {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return encoded
}

// references returns the marks of the steps that come before any change of tab. They say where the plan begins.
func (a *PlanArgs) references() References {
	steps, _ := a.Parse() // Decoding has checked them.
	var marks []int
	for _, step := range steps {
		if step.Tool == nil || !step.Tool.OnTab {
			break
		}
		marks = append(marks, step.Tool.References(step.Args).Marks...)
	}
	return References{Marks: marks}
}
