package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Act performs input on the page.
var Act = declare[ActArgs, Acted](Entry{
	Name:  "act",
	Topic: primitives,
	Help: "Do one action, or a whole job as steps planned ahead by names, and get what changed (+ came, - went, " +
		"~ changed). Each waits, checks its result, and stops at a missing, covered or ambiguous target. fill " +
		"sets any field; select, any dropdown.",
	Traits: Traits{Destructive: true, OnTab: true, Remote: true, SubmitsFields: true},
})

// PressKey presses a key where the focus is.
var PressKey = declare[PressKeyArgs, Acted](Entry{
	Name:   "press_key",
	Topic:  interaction,
	Help:   "Press a key or chord where the focus is, and get what changed.",
	Traits: Traits{Destructive: true, OnTab: true, Remote: true, SubmitsFields: true},
})

// ScrollPage scrolls the page's main area.
var ScrollPage = declare[ScrollArgs, Acted](Entry{
	Name:   "scroll_page",
	Topic:  interaction,
	Help:   "Scroll the page's main area and get what came on screen. act scrolls others.",
	Traits: Traits{OnTab: true, Remote: true},
})

// FillForm sets several fields by selector.
var FillForm = declare[FillFormArgs, Acted](Entry{
	Name:   "fill_form",
	Topic:  interaction,
	Help:   "Set fields of any kind by selector, in order, and optionally submit.",
	Traits: Traits{Destructive: true, OnTab: true, Remote: true, SubmitsFields: true},
})

// HandleDialog answers the open dialog.
var HandleDialog = declare[DialogArgs, Acted](Entry{
	Name:   "handle_dialog",
	Topic:  interaction,
	Help:   "Answer the open alert, confirm, prompt, leave-page warning, print dialog or browser prompt.",
	Traits: Traits{Destructive: true, OnTab: true, Remote: true},
})

// Target names one element: by its mark, else by a selector or a name, else by its position.
type Target struct {
	MarkID   *int     `json:"mark_id,omitempty" also:"mark badge index num number id" doc:"the target's number in the view"`
	Selector string   `json:"selector,omitempty" also:"element target css query" help:"CSS"`
	Name     string   `json:"name,omitempty" help:"its label or text"`
	Role     string   `json:"role,omitempty" doc:"the target's role, such as button; narrows name"`
	Within   string   `json:"within,omitempty" help:"text of the row or section around it"`
	Nth      *int     `json:"nth,omitempty" help:"which match, from 1"`
	X        *float64 `json:"x,omitempty" doc:"the target by its position in the viewport"`
	Y        *float64 `json:"y,omitempty" doc:"the position's other coordinate"`
	TargetContext
}

// Searches reports whether the target is described, for example by a selector or a name, and so must be searched for.
func (t Target) Searches() bool {
	isNamed := t.Selector != "" || t.Name != "" || t.Role != ""
	hasContext := t.Within != "" || t.Near != "" || len(t.Row) > 0 || len(t.Fallback) > 0
	return t.MarkID == nil && (isNamed || hasContext)
}

// Given reports whether the caller has named a target at all.
func (t Target) Given() bool { return t.MarkID != nil || t.Searches() || t.X != nil }

func (t Target) check() error {
	switch {
	case (t.X == nil) != (t.Y == nil):
		return bad("a position needs both x and y").Try("give both")
	case t.Nth != nil && !t.Searches():
		return bad("nth needs a selector, name or role to count the matches of").Try("add one, or leave nth out")
	case t.Nth != nil && *t.Nth == 0:
		return bad("nth counts from 1").Try("use 1 for the first match")
	case t.ByMeaning() && !t.Searches():
		return bad("a target that is found by its meaning needs a name or a role").
			Try("add one, and give no mark or position")
	}
	return t.TargetContext.check()
}

// Step is one action on one target.
type Step struct {
	Action string `json:"action,omitempty" enum:"click dblclick hover focus type fill select check uncheck press scroll upload drag dialog select_text mousedown mousemove mouseup keydown keyup" help:"default click"`
	Target
	Text       *string  `json:"text,omitempty" also:"value content input key" help:"what to fill, type or select, or the key to press"`
	Options    []string `json:"options,omitempty" also:"values" doc:"select: several options"`
	Files      []string `json:"files,omitempty" also:"file paths" doc:"upload: paths"`
	Button     string   `json:"button,omitempty" enum:"left right middle" doc:"click: default left"`
	Modifiers  []string `json:"modifiers,omitempty" enum:"Alt Control Meta Shift" doc:"keys to hold down during the action"`
	HoldMs     *int     `json:"hold_ms,omitempty" also:"hold" doc:"click, press: how long to keep the button or key down; drag: how long to hold before moving"`
	Offset     JSONText `json:"offset,omitempty" help:"X,Y within the target or drag's destination"`
	FromOffset JSONText `json:"from_offset,omitempty" is:"unlisted" doc:"drag: X,Y from the top left corner of the dragged element, at which to pick it up"`
	Occurrence *int     `json:"occurrence,omitempty" is:"unlisted" doc:"select_text: which occurrence of the text, from 1"`
	ToMarkID   *int     `json:"to_mark_id,omitempty" help:"drag: where to"`
	ToSelector string   `json:"to_selector,omitempty" doc:"drag: the destination, by CSS selector"`
	ToName     string   `json:"to_name,omitempty" doc:"drag: the destination, by name"`
	ToX        *float64 `json:"to_x,omitempty" doc:"drag: the x of the destination"`
	ToY        *float64 `json:"to_y,omitempty" doc:"drag: the y of the destination"`
	Direction  string   `json:"direction,omitempty" enum:"down up left right top bottom" doc:"scroll: default down"`
	Amount     *float64 `json:"amount,omitempty" help:"scroll: pixels"`
	Accept     *bool    `json:"accept,omitempty" doc:"dialog: true for OK, false for Cancel"`
	ClearFirst bool     `json:"clear_first,omitempty" doc:"type: replace the text"`
	Secret     bool     `json:"secret,omitempty" doc:"keep the text out of replies and views"`
	DelayMs    *int     `json:"delay_ms,omitempty" also:"delay keydelayms" doc:"fill, type: press a key for each character, and pause so long between keys"`
	SecretName string   `json:"secret_name,omitempty" also:"secretref" help:"fill: a stored secret, in place of text"`
	Optional   bool     `json:"optional,omitempty" doc:"skip the step if its target is not there"`
	To         *Target  `json:"to,omitempty" is:"unlisted" doc:"drag: where to, with the arguments of a target"`
	Then       *Then    `json:"then,omitempty" is:"unlisted" doc:"what must follow: path, says, event, state or no_alert"`
	WaitMs     *int     `json:"wait_ms,omitempty" is:"unlisted" doc:"how long to wait for a recipe's target, and for then; default 10000"`
}

// Destination returns the target at which a drag ends.
func (s Step) Destination() Target {
	if s.To != nil {
		return *s.To
	}
	return Target{MarkID: s.ToMarkID, Selector: s.ToSelector, Name: s.ToName, X: s.ToX, Y: s.ToY}
}

// Title describes the step in a few words, such as `click "Save"`. It never includes a text that the step enters.
func (s Step) Title() string {
	if target := cmp.Or(s.Name, s.Selector, s.Role); target != "" {
		return s.Action + " " + quotePageText(textfmt.Truncate(target, 80))
	}
	return s.Action
}

// AbsenceCodes are the errors that mean that a step's target is not there. They make an optional step be skipped.
var AbsenceCodes = []problem.Code{problem.NoTarget, problem.NotVisible, problem.NoDialog, problem.NotFound}

// actionFields says which arguments each action takes besides its target. An action that is absent takes none.
var actionFields = map[string]fieldRule{
	"click":       {optional: []string{"button", "modifiers", "offset", "hold_ms"}},
	"dblclick":    {optional: []string{"button", "modifiers", "offset"}},
	"hover":       {optional: []string{"modifiers", "offset"}},
	"mousedown":   {optional: []string{"button", "offset"}},
	"mousemove":   {optional: []string{"offset"}},
	"mouseup":     {optional: []string{"offset"}},
	"keydown":     {needsOneOf: []string{"text"}},
	"keyup":       {needsOneOf: []string{"text"}},
	"select_text": {needsOneOf: []string{"text"}, optional: []string{"occurrence"}},
	"type": {
		needsOneOf: []string{"text", "secret_name"},
		optional:   []string{"clear_first", "secret", "delay_ms"},
	},
	"fill": {
		needsOneOf: []string{"text", "secret_name"},
		optional:   []string{"clear_first", "secret", "delay_ms"},
	},
	"select": {needsOneOf: []string{"text", "options"}},
	"press":  {optional: []string{"text", "modifiers", "hold_ms"}},
	"scroll": {optional: []string{"direction", "amount"}},
	"upload": {needsOneOf: []string{"files"}},
	"dialog": {needsOneOf: []string{"accept"}, optional: []string{"text"}},
	"drag": {
		needsOneOf: []string{"to_mark_id", "to_selector", "to_name", "to_x", "to_y", "to"},
		optional:   []string{"modifiers", "offset", "from_offset", "hold_ms"},
	},
}

// actionsWithoutTarget need no target. They go to the focused element, the page or its dialog.
var actionsWithoutTarget = []string{
	"dialog", "press", "scroll", "type", "upload", "select_text", "mouseup", "keydown", "keyup",
}

func (s *Step) check() error {
	if s.Action == "" {
		s.Action = "click"
	}
	if err := s.checkFields(); err != nil {
		return err
	}
	switch {
	case s.SecretName != "" && s.Text != nil && *s.Text != "":
		return bad("both text and secret_name are given").Try("give only one of them")
	case s.Given() && s.Action == "dialog":
		return bad("dialog takes no target").
			Try("a dialog that the page draws itself is answered by clicking its buttons")
	case !s.Given() && !slices.Contains(actionsWithoutTarget, s.Action):
		return bad("%s needs a target", s.Action).Try("give a mark from the view, a name, a selector, or x and y")
	case s.To != nil && !s.To.Given():
		return bad("to names no target").Try("give it a name or a selector")
	case s.Given() && s.Action == "keyup":
		return bad("keyup takes no target").Try("the key comes up wherever the focus is")
	case s.Action == "select_text" && *s.Text == "":
		return bad("select_text needs some text to select").Try("to select everything, press ControlOrMeta+a")
	case s.Occurrence != nil && *s.Occurrence == 0:
		return bad("occurrence counts from 1").Try("use 1 for the first")
	}
	return cmp.Or(s.Target.check(), s.Destination().check(), s.checkOffsets(), s.checkDurations())
}

func (s *Step) checkOffsets() error {
	if s.Action != "drag" {
		return checkOffset("offset", s.Offset, s.Target)
	}
	return cmp.Or(checkOffset("offset", s.Offset, s.Destination()), checkOffset("from_offset", s.FromOffset, s.Target))
}

const (
	// maxHold limits how long one step keeps a button or a key down.
	maxHold = time.Minute
	// maxPauses limits the total of the pauses between the keys of one text.
	maxPauses = 5 * time.Minute
)

// Pauses returns the time that the step asks to spend holding a button or a key, or pausing between keys.
func (s Step) Pauses() time.Duration {
	switch {
	case s.HoldMs != nil:
		return time.Duration(*s.HoldMs) * time.Millisecond
	case s.DelayMs == nil:
		return 0
	}
	// The length of a stored secret is not known here.
	keys := assumedSecretLength
	if s.SecretName == "" {
		keys = utf8.RuneCountInString(*s.Text)
	}
	// The delay is capped first, so that the product cannot overflow.
	return min(time.Duration(*s.DelayMs)*time.Millisecond, maxPauses+1) * time.Duration(max(0, keys-1))
}

const assumedSecretLength = 100

func (s *Step) checkDurations() error {
	switch {
	case s.HoldMs != nil && s.Pauses() > maxHold:
		return bad("a hold can last at most %.0f s", maxHold.Seconds()).Try("shorten it")
	case s.Pauses() > maxPauses:
		return bad("the pauses between the keys add up to over %.0f minutes", maxPauses.Minutes()).
			Try("shorten the delay, or type the text in parts")
	}
	return nil
}

// checkFields refuses a step that lacks an argument of its action, or has one that belongs to another action.
func (s *Step) checkFields() error {
	rule := actionFields[s.Action]
	// Some clients send an empty string for every argument that they do not use.
	if s.Text != nil && *s.Text == "" && !rule.allows("text") {
		s.Text = nil
	}
	commonFields := append(givenFields(s.Target), "action", "optional", "then", "wait_ms")
	given := givenFields(s, commonFields...)
	if field := rule.firstUnexpected(given); field != "" {
		return bad("%s takes no %s", s.Action, field).Try("leave it out, or set the action that you mean")
	}
	if rule.lacksNeeded(given) {
		return bad("%s needs %s", s.Action, strings.Join(rule.needsOneOf, " or ")).Try("add it")
	}
	return nil
}

// ActArgs are the arguments of act.
type ActArgs struct {
	Step
	Steps           []Step      `json:"steps,omitempty" brief:"action mark_id name within text url optional" help:"a whole job; stops at the first failure. Other actions: open (url), back, switch, wait (text), expect, find, observe, extract (kind)"`
	AwaitConditions []Condition `json:"await_conditions,omitempty" brief:"text selector" help:"afterwards wait until any one holds; as in wait_for"`
	TimeoutMs       *int        `json:"timeout_ms,omitempty" also:"timeout" doc:"how long to wait for await_conditions (default 15000), and for a busy page"`
	DryRun          bool        `json:"dry_run,omitempty" doc:"check the targets and touch nothing"`
	Quiet           bool        `json:"quiet,omitempty" help:"only failures, and what steps read"`
}

// check also moves a single action into Steps, so that handlers only need to read Steps.
func (a *ActArgs) check() error {
	if err := checkSingleOrSteps(a.Step, a.Steps); err != nil {
		return err
	}
	if len(a.Steps) == 0 {
		a.Steps = []Step{a.Step}
	}
	for i := range a.Steps {
		if err := a.Steps[i].check(); err != nil {
			return InStep(err, i, len(a.Steps))
		}
	}
	if len(a.AwaitConditions) == 0 {
		return nil
	}
	return checkConditions(a.AwaitConditions)
}

// checkSingleOrSteps refuses a call of act that has both a single action and steps, or an empty list of steps.
func checkSingleOrSteps[S any](single Step, steps []S) error {
	topLevel := givenFields(single)
	switch {
	case len(steps) > 0 && len(topLevel) > 0:
		return bad("%s is given beside steps", topLevel[0]).Try("move it into a step")
	case steps != nil && len(steps) == 0 && len(topLevel) == 0:
		return bad("steps is empty").Try("give at least one step")
	}
	return nil
}

// InStep prefixes an error with its step's number, unless there is only one step. index counts from 0.
func InStep(err error, index, count int) error {
	if count == 1 {
		return err
	}
	cause := problem.From(err)
	return problem.New(cause.Code, "step %d of %d: %s", index+1, count, cause.Message).Try("%s", cause.Hint)
}

// EarlierStepsDone ends the hint of a call that has stopped at a step other than its first.
const EarlierStepsDone = "the earlier steps are done, so send only the rest"

// StoppedAt is InStep for a step that has failed during a call.
func StoppedAt(err error, index, count int) error {
	err = InStep(err, index, count)
	if index == 0 {
		return err
	}
	cause := problem.From(err)
	return cause.Try("%s", lines(cause.Hint, EarlierStepsDone))
}

// PressKeyArgs are the arguments of press_key.
type PressKeyArgs struct {
	Key string `json:"key" is:"required" also:"keyname button text" help:"such as Enter, ArrowDown or Control+a"`
}

// ScrollArgs are the arguments of scroll_page.
type ScrollArgs struct {
	Direction string   `json:"direction,omitempty" enum:"down up left right top bottom" doc:"default down"`
	Amount    *float64 `json:"amount,omitempty" doc:"pixels; default 400"`
}

// DialogArgs are the arguments of handle_dialog.
type DialogArgs struct {
	Accept bool    `json:"accept" is:"required" help:"true for OK or Leave, false for Cancel"`
	Text   *string `json:"text,omitempty" also:"prompttext value" doc:"the answer to a prompt"`
}

// FillFormArgs are the arguments of fill_form.
type FillFormArgs struct {
	Fields         FormFields `json:"fields" is:"required" help:"selector to text, number, or true or false"`
	SubmitSelector string     `json:"submit_selector,omitempty" doc:"what to click afterwards"`
}

// FormField is a value for the field that a selector matches.
type FormField struct{ Selector, Value string }

// FormFields is a JSON object that keeps its order, because one field may reveal the next.
type FormFields []FormField

// UnmarshalJSON implements json.Unmarshaler.
func (f *FormFields) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if value[0] == '{' || value[0] == '[' || isNull(value) {
			return bad("the value for %q is %.60s", key, value).Try("give text, a number, or true or false")
		}
		*f = append(*f, FormField{fmt.Sprint(key), string(unquote(value))})
	}
	if len(*f) == 0 {
		return bad("fields is empty").Try(`write {"#email": "ada@example.com"}`)
	}
	return nil
}
