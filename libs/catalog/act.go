package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"gateway/libs/problem"
)

// Act performs input on the page.
var Act = declare[ActArgs, Acted](Entry{
	Name:   "act",
	Topic:  primitives,
	Help:   "Do one action or several steps, and get what changed (+ came, - went, ~ changed). It waits, checks the result, and refuses a gone, covered or ambiguous target. fill replaces, type appends; select works custom dropdowns too; upload, buttons and drop zones.",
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
	Help:   "Answer the open alert, confirm, prompt or leave-page warning.",
	Traits: Traits{Destructive: true, OnTab: true, Remote: true},
})

// Target names one element. The first of mark_id, selector or name, and x with y that is given counts.
type Target struct {
	MarkID   *int     `json:"mark_id,omitempty" also:"mark badge index num number id" doc:"the target's number in the view"`
	Selector string   `json:"selector,omitempty" also:"element target css query" help:"CSS"`
	Name     string   `json:"name,omitempty" help:"the target by name"`
	Role     string   `json:"role,omitempty" doc:"narrows name"`
	Within   string   `json:"within,omitempty" help:"text of the row or section around it"`
	Nth      *int     `json:"nth,omitempty" help:"which match, from 1"`
	X        *float64 `json:"x,omitempty" doc:"the target by its position in the viewport"`
	Y        *float64 `json:"y,omitempty" doc:"with x"`
	Kept
}

// Searches reports whether the target is to be looked for by selector, name or role.
func (t Target) Searches() bool {
	return t.MarkID == nil &&
		(t.Selector != "" || t.Name != "" || t.Role != "" || t.Within != "" || t.Near != "" || len(t.Row)+len(t.Fallback) > 0)
}

// Given reports whether anything is named.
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
		return bad(
			"a target that is found by its meaning needs a name or a role",
		).Try("add one, and give no mark or position")
	}
	return t.Kept.check()
}

// Step is one action on one target.
type Step struct {
	Action string `json:"action,omitempty" enum:"click dblclick hover focus type fill select check uncheck press scroll upload drag dialog" help:"default click"`
	Target
	Text       *string  `json:"text,omitempty" also:"value content input key" help:"what to fill, type or select, or the key to press"`
	Options    []string `json:"options,omitempty" also:"values" doc:"select: several options"`
	Files      []string `json:"files,omitempty" also:"file paths" doc:"upload: paths"`
	Button     string   `json:"button,omitempty" enum:"left right middle" doc:"click: default left"`
	Modifiers  []string `json:"modifiers,omitempty" enum:"Alt Control Meta Shift" doc:"keys held meanwhile"`
	ToMarkID   *int     `json:"to_mark_id,omitempty" help:"drag: where to"`
	ToSelector string   `json:"to_selector,omitempty" doc:"drag: where to"`
	ToName     string   `json:"to_name,omitempty" doc:"drag: where to"`
	ToX        *float64 `json:"to_x,omitempty" doc:"drag: where to"`
	ToY        *float64 `json:"to_y,omitempty" doc:"with to_x"`
	Direction  string   `json:"direction,omitempty" enum:"down up left right top bottom" doc:"scroll: default down"`
	Amount     *float64 `json:"amount,omitempty" help:"scroll: pixels"`
	Accept     *bool    `json:"accept,omitempty" doc:"dialog: OK or Cancel"`
	ClearFirst bool     `json:"clear_first,omitempty" doc:"type: replace the text"`
	Secret     bool     `json:"secret,omitempty" doc:"keep the text out of replies and views"`
	SecretName string   `json:"secret_name,omitempty" also:"secretref" help:"fill: a stored secret, in place of text"`
	To         *Target  `json:"to,omitempty" is:"unlisted" doc:"drag: where to, with the arguments of a target"`
	Then       *Then    `json:"then,omitempty" is:"unlisted" doc:"what must follow: path, says, event, state or no_alert"`
	WaitMs     *int     `json:"wait_ms,omitempty" is:"unlisted" doc:"for a target by its meaning, and for then; default 10000"`
}

// Destination is where a drag ends.
func (s Step) Destination() Target {
	if s.To != nil {
		return *s.To
	}
	return Target{MarkID: s.ToMarkID, Selector: s.ToSelector, Name: s.ToName, X: s.ToX, Y: s.ToY}
}

const destinationFields = "to_mark_id to_selector to_name to_x to_y to"

// fieldsOfAction lists what each action reads besides its target. It needs one of those before the semicolon.
var fieldsOfAction = map[string]string{
	"click":    "; button modifiers",
	"dblclick": "; button modifiers",
	"hover":    "; modifiers",
	"type":     "text secret_name; clear_first secret",
	"fill":     "text secret_name; clear_first secret",
	"select":   "text options;",
	"press":    "; text modifiers",
	"scroll":   "; direction amount",
	"upload":   "files;",
	"dialog":   "accept; text",
	"drag":     destinationFields + "; modifiers",
}

func (s *Step) check() error {
	if s.Action == "" {
		s.Action = "click"
	}
	if s.Text != nil && *s.Text == "" && !strings.Contains(fieldsOfAction[s.Action], "text") {
		s.Text = nil
	}
	needed, optional, _ := strings.Cut(fieldsOfAction[s.Action], ";")
	given := givenFields(s, append(givenFields(s.Target), "action", "then", "wait_ms")...)
	if field := firstNotIn(given, needed+optional); field != "" {
		return bad("%s takes no %s", s.Action, field).Try("leave it out, or set the action that you mean")
	}
	if needed != "" && !anyIn(given, needed) {
		return bad("%s needs %s", s.Action, strings.ReplaceAll(needed, " ", " or ")).Try("add it")
	}
	if s.SecretName != "" && s.Text != nil && *s.Text != "" {
		return bad("both text and secret_name are given").Try("give one")
	}
	if s.Given() && s.Action == "dialog" {
		return bad(
			"dialog takes no target",
		).Try("a dialog that the page draws itself is answered by clicking its buttons")
	}
	if !s.Given() && s.Action != "dialog" && s.Action != "press" && s.Action != "scroll" && s.Action != "type" {
		return bad("%s needs a target", s.Action).Try("give a mark from the view, a name, a selector, or x and y")
	}
	if s.To != nil && !s.To.Given() {
		return bad("to names no target").Try("give it a name or a selector")
	}
	if err := s.Target.check(); err != nil {
		return err
	}
	return s.Destination().check()
}

// ActArgs are the arguments of act.
type ActArgs struct {
	Step
	Steps           []Step      `json:"steps,omitempty" brief:"action mark_id name text" help:"several actions; stops at the first failure"`
	AwaitConditions []Condition `json:"await_conditions,omitempty" brief:"text selector" help:"afterwards wait until any one holds; as in wait_for"`
	TimeoutMs       *int        `json:"timeout_ms,omitempty" also:"timeout" doc:"for await_conditions, by default 15000, and for a busy page"`
	DryRun          bool        `json:"dry_run,omitempty" doc:"check the targets and touch nothing"`
}

// check leaves every action in Steps.
func (a *ActArgs) check() error {
	loose := givenFields(a.Step)
	switch {
	case len(a.Steps) > 0 && len(loose) > 0:
		return bad("%s is given beside steps", loose[0]).Try("move it into a step")
	case a.Steps != nil && len(a.Steps) == 0 && len(loose) == 0:
		return bad("steps is empty").Try("give at least one step")
	case len(a.Steps) == 0:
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

// InStep says which of several steps an error is about.
func InStep(err error, index, count int) error {
	if count == 1 {
		return err
	}
	cause := problem.From(err)
	return problem.New(cause.Code, "step %d of %d: %s", index+1, count, cause.Message).Try("%s", cause.Hint)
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
