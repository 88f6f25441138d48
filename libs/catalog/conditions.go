package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"gateway/libs/spelling"
)

// WaitFor waits until conditions hold.
var WaitFor = declare[WaitArgs, Waited](Entry{
	Name:   "wait_for",
	Topic:  primitives,
	Help:   "Wait until conditions hold. Only for what comes later by itself: actions wait for their own effects.",
	Traits: Traits{ReadOnly: true, OnTab: true, Remote: true, InRecipes: RecordedStep},
})

// Expect checks conditions once.
var Expect = declare[ExpectArgs, Expected](Entry{
	Name:   "expect",
	Topic:  primitives,
	Help:   "Check once that every condition holds, and fail if one does not.",
	Traits: Traits{ReadOnly: true, OnTab: true, Remote: true, ShowsMessages: true, InRecipes: RecordedStep},
})

// WaitArgs are the arguments of wait_for.
type WaitArgs struct {
	Conditions []Condition `json:"conditions" is:"required" also:"condition" help:"such as {\"text\":\"Saved\"}, {\"gone\":\".spinner\"}, {\"url\":\"/done\"}"`
	Require    string      `json:"require,omitempty" enum:"any all" help:"default any"`
	TimeoutMs  *int        `json:"timeout_ms,omitempty" also:"timeout" doc:"how long to wait, in milliseconds; default 15000"`
	PollMs     int         `json:"poll_ms,omitempty" doc:"time between checks"`
}

func (a *WaitArgs) check() error { return checkConditions(a.Conditions) }

// ExpectArgs are the arguments of expect.
type ExpectArgs struct {
	Conditions []Condition `json:"conditions" is:"required" also:"condition" brief:"text selector" help:"what must hold; as in wait_for"`
}

func (a *ExpectArgs) check() error { return checkConditions(a.Conditions) }

// Condition is something that can be true of a page. Decoding always fills in Type.
type Condition struct {
	Type     string  `json:"type,omitempty" enum:"selector gone text url role_name count network_idle stable revision" help:"may be left out"`
	Selector string  `json:"selector,omitempty" also:"css" doc:"a CSS selector, for the types selector, gone and count"`
	Visible  bool    `json:"visible,omitempty" doc:"count only visible elements"`
	Text     string  `json:"text,omitempty" also:"value" help:"visible text, case-sensitive; inside selector if given"`
	Regex    string  `json:"regex,omitempty" doc:"a JavaScript pattern, for the types text and url"`
	Flags    *string `json:"flags,omitempty" doc:"the flags of regex; default i"`
	Pattern  string  `json:"pattern,omitempty" help:"part of the URL"`
	Role     string  `json:"role,omitempty" doc:"role_name: the control's role"`
	Name     string  `json:"name,omitempty" doc:"role_name: any part of the control's name, in any case"`
	Equals   *int    `json:"equals,omitempty" doc:"count: exactly this many matches"`
	Min      *int    `json:"min,omitempty" doc:"count: at least this many matches"`
	Max      *int    `json:"max,omitempty" doc:"count: at most this many matches"`
	QuietMs  *int    `json:"quietMs,omitempty" doc:"network_idle: how long there must be no requests; default 800"`
	Target   string  `json:"target,omitempty" enum:"marks height text nodes" doc:"stable: what must stop changing; default marks"`
	HoldMs   *int    `json:"holdMs,omitempty" doc:"stable: how long it must stay the same; default 400"`
	Version  *int    `json:"version,omitempty" doc:"revision: the number to compare the page's revision with"`
	Not      bool    `json:"not,omitempty" doc:"the opposite must hold"`
}

// shorthands maps each condition type that may be used as a key to the field that takes the key's value.
var shorthands = map[string]string{
	"gone": "selector", "url": "pattern", "count": "equals", "role_name": "name",
	"network_idle": "quietMs", "stable": "target", "revision": "version",
}

// expandShorthand rewrites a condition that uses its type as a key, such as {"count":{"min":1}}, {"url":"/done"} or
// {"network_idle":true}, into the full form with a "type" field.
func expandShorthand(fields object) object {
	for key, value := range maps.Clone(fields) {
		for conditionType, valueField := range shorthands {
			if spelling.Fold(key) != spelling.Fold(conditionType) {
				continue
			}
			statedType, hasType := fields["type"]
			if hasType && spelling.Fold(string(unquote(statedType))) != spelling.Fold(conditionType) {
				continue
			}
			delete(fields, key)
			fields["type"] = json.RawMessage(`"` + conditionType + `"`)
			var inner object
			switch {
			case json.Unmarshal(value, &inner) == nil:
				maps.Copy(fields, inner)
			case string(value) == "false":
				fields["not"] = json.RawMessage("true")
			case string(value) != "true":
				fields[valueField] = value
			}
		}
	}
	return fields
}

func checkConditions(conditions []Condition) error {
	if len(conditions) == 0 {
		return bad("no condition is given").Try(`give at least one, such as {"text":"Saved"}`)
	}
	for i := range conditions {
		if err := conditions[i].check(); err != nil {
			return err
		}
	}
	return nil
}

// fieldsOfType says which arguments each type of condition takes.
var fieldsOfType = map[string]fieldRule{
	"selector":  {needsOneOf: []string{"selector"}, optional: []string{"visible", "text", "regex", "flags"}},
	"gone":      {needsOneOf: []string{"selector", "text", "regex"}, optional: []string{"visible", "flags"}},
	"text":      {needsOneOf: []string{"text", "regex"}, optional: []string{"flags", "selector", "visible"}},
	"url":       {needsOneOf: []string{"pattern", "regex"}, optional: []string{"flags"}},
	"role_name": {needsOneOf: []string{"role", "name"}, optional: []string{"visible"}},
	"count": {
		needsOneOf: []string{"selector"},
		optional:   []string{"equals", "min", "max", "visible", "text", "regex", "flags"},
	},
	"network_idle": {optional: []string{"quietMs"}},
	"stable":       {optional: []string{"target", "holdMs"}},
	"revision":     {needsOneOf: []string{"version"}},
}

func (c *Condition) check() error {
	if c.Type == "" {
		c.Type = c.impliedType()
	}
	rule, ok := fieldsOfType[c.Type]
	if !ok {
		return bad("a condition is empty").Try(`write one such as {"text":"Saved"} or {"selector":".row"}`)
	}
	given := givenFields(c, "type", "not")
	if field := rule.firstUnexpected(given); field != "" {
		return bad("a %s condition has no %s", c.Type, field).Try("it takes: %s", strings.Join(rule.all(), " "))
	}
	if rule.lacksNeeded(given) {
		return bad("a %s condition needs %s", c.Type, strings.Join(rule.needsOneOf, " or ")).Try("add it")
	}
	return nil
}

func (c *Condition) impliedType() string {
	switch {
	case c.Equals != nil || c.Min != nil || c.Max != nil:
		return "count"
	case c.Selector != "":
		return "selector"
	case c.Pattern != "":
		return "url"
	case c.Text != "" || c.Regex != "":
		return "text"
	case c.Role != "" || c.Name != "":
		return "role_name"
	case c.QuietMs != nil:
		return "network_idle"
	case c.Target != "" || c.HoldMs != nil:
		return "stable"
	case c.Version != nil:
		return "revision"
	}
	return ""
}

// Verdict is the state of one condition when it was last checked.
type Verdict struct {
	Type     string `json:"type"`
	OK       bool   `json:"ok"`
	Evidence string `json:"evidence"`
}

// Checks is the outcome of checking conditions, once or until they held.
type Checks struct {
	Require  string    `json:"require"`
	WaitedMs int       `json:"waitedMs"`
	Attempts int       `json:"attempts"`
	Results  []Verdict `json:"results"`
}

func (c *Checks) report(headline string) string {
	parts := []string{headline}
	for _, verdict := range c.Results {
		sign := "unmet"
		if verdict.OK {
			sign = "met"
		}
		parts = append(parts, sign+": "+verdict.Evidence)
	}
	return lines(parts...)
}

// Met describes, in one line, the conditions that held.
func (c *Checks) Met() string {
	var evidence []string
	for _, verdict := range c.Results {
		if verdict.OK {
			evidence = append(evidence, verdict.Evidence)
		}
	}
	return strings.Join(evidence, "; ")
}

// Waited is the result of wait_for.
type Waited struct {
	Status
	Checks
	// Changes are the lines of the view that differ from when the session last read it.
	Changes []string `json:"changes,omitempty"`
	MissedMessages
}

// Text implements Result.
func (w *Waited) Text() string {
	headline := "TIMED OUT"
	if w.OK {
		headline = "READY"
	}
	return lines(
		w.report(fmt.Sprintf("%s after %d ms", headline, w.WaitedMs)),
		w.MessageLines(),
		strings.Join(w.Changes, "\n"),
	)
}

// Expected is the result of expect.
type Expected struct {
	Status
	Checks
}

// Text implements Result.
func (e *Expected) Text() string {
	if e.OK {
		return e.report("PASS")
	}
	return e.report("FAIL")
}
