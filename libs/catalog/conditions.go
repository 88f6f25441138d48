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
	TimeoutMs  *int        `json:"timeout_ms,omitempty" also:"timeout" doc:"default 15000"`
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
	Selector string  `json:"selector,omitempty" also:"css" doc:"for selector, gone, count"`
	Visible  bool    `json:"visible,omitempty" doc:"count only what shows"`
	Text     string  `json:"text,omitempty" also:"value" help:"visible text, case-sensitive; inside selector if given"`
	Regex    string  `json:"regex,omitempty" doc:"for text, url"`
	Flags    *string `json:"flags,omitempty" doc:"of regex; default i"`
	Pattern  string  `json:"pattern,omitempty" help:"part of the URL"`
	Role     string  `json:"role,omitempty" doc:"for role_name"`
	Name     string  `json:"name,omitempty" doc:"for role_name; any part, any case"`
	Equals   *int    `json:"equals,omitempty" doc:"for count"`
	Min      *int    `json:"min,omitempty" doc:"for count"`
	Max      *int    `json:"max,omitempty" doc:"for count"`
	QuietMs  *int    `json:"quietMs,omitempty" doc:"for network_idle; default 800"`
	Target   string  `json:"target,omitempty" enum:"marks height text nodes" doc:"for stable; default marks"`
	HoldMs   *int    `json:"holdMs,omitempty" doc:"for stable; default 400"`
	Version  *int    `json:"version,omitempty" doc:"for revision"`
	Not      bool    `json:"not,omitempty" doc:"the opposite must hold"`
}

// shorthands maps a type, used as a key, to the field that a plain value under it fills.
var shorthands = map[string]string{
	"gone": "selector", "url": "pattern", "count": "equals", "role_name": "name",
	"network_idle": "quietMs", "stable": "target", "revision": "version",
}

// spellOutCondition rewrites {"count":{"min":1}}, {"url":"/done"} and {"network_idle":true} with a type.
func spellOutCondition(fields object) object {
	for key, raw := range maps.Clone(fields) {
		for kind, field := range shorthands {
			stated, typed := fields["type"]
			if spelling.Fold(key) != spelling.Fold(kind) ||
				typed && spelling.Fold(string(unquote(stated))) != spelling.Fold(kind) {
				continue
			}
			delete(fields, key)
			fields["type"] = json.RawMessage(`"` + kind + `"`)
			var inner object
			switch {
			case json.Unmarshal(raw, &inner) == nil:
				maps.Copy(fields, inner)
			case string(raw) == "false":
				fields["not"] = json.RawMessage("true")
			case string(raw) != "true":
				fields[field] = raw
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

// fieldsOfType lists what each type of condition reads. It needs one of those before the semicolon.
var fieldsOfType = map[string]string{
	"selector":     "selector; visible text regex flags",
	"gone":         "selector text regex; visible flags",
	"text":         "text regex; flags selector visible",
	"url":          "pattern regex; flags",
	"role_name":    "role name; visible",
	"count":        "selector; equals min max visible text regex flags",
	"network_idle": "; quietMs",
	"stable":       "; target holdMs",
	"revision":     "version;",
}

func (c *Condition) check() error {
	if c.Type == "" {
		c.Type = c.impliedType()
	}
	spec, known := fieldsOfType[c.Type]
	if !known {
		return bad("a condition is empty").Try(`write one such as {"text":"Saved"} or {"selector":".row"}`)
	}
	needed, optional, _ := strings.Cut(spec, ";")
	given := givenFields(c, "type", "not")
	if field := firstNotIn(given, needed+optional); field != "" {
		return bad("a %s condition has no %s", c.Type, field).Try("it takes: %s", strings.TrimSpace(needed+optional))
	}
	if needed != "" && !anyIn(given, needed) {
		return bad("a %s condition needs %s", c.Type, strings.ReplaceAll(needed, " ", " or ")).Try("add it")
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

// Verdict is how one condition stood when last checked.
type Verdict struct {
	Type     string `json:"type"`
	OK       bool   `json:"ok"`
	Evidence string `json:"evidence"`
}

// Checks is the record of a wait.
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

// Waited is the result of wait_for.
type Waited struct {
	Status
	Checks
	// Changes are the lines of the view that differ from when the session last read it.
	Changes []string `json:"changes,omitempty"`
	Missed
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
