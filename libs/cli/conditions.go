package cli

import (
	"encoding/json"
	"maps"

	"github.com/spf13/pflag"
)

// Conditions collects the conditions of wait_for from flags, in the order in which they are given.
type Conditions []conditionFields

type conditionFields = map[string]any

// AddFlags declares a flag for each common condition. Each may be repeated. prefix, such as "await-", starts their
// names.
func (c *Conditions) AddFlags(flags *pflag.FlagSet, prefix string) {
	// A valueFlag adds the condition, with the flag's value under the given key.
	valueFlag := func(name, help, key string, condition conditionFields) {
		flags.Func(prefix+name, help, func(value string) error {
			added := maps.Clone(condition)
			added[key] = value
			*c = append(*c, added)
			return nil
		})
	}
	boolFlag := func(name, help, conditionType string) {
		flags.BoolFunc(prefix+name, help, func(value string) error {
			*c = append(*c, conditionFields{conditionType: value == "true"})
			return nil
		})
	}
	valueFlag("text", "the page shows this `TEXT`", "text", conditionFields{"type": "text"})
	valueFlag("no-text", "the page does not show this `TEXT`", "text", conditionFields{"type": "text", "not": true})
	valueFlag("regex", "the page's text matches this `PATTERN`", "regex", conditionFields{"type": "text"})
	valueFlag("url", "the URL contains this `PART`", "pattern", conditionFields{"type": "url"})
	valueFlag(
		"selector",
		"a visible element matches `CSS`",
		"selector",
		conditionFields{"type": "selector", "visible": true},
	)
	valueFlag("gone", "no visible element matches `CSS`", "selector", conditionFields{"type": "gone", "visible": true})
	boolFlag("network-idle", "no request has started for 800 ms", "network_idle")
	boolFlag("stable", "the page's controls have not changed for 400 ms", "stable")
	flags.Func(prefix+"condition", "any condition, as `JSON`", func(value string) error {
		var condition conditionFields
		err := json.Unmarshal([]byte(value), &condition)
		*c = append(*c, condition)
		return err
	})
}

// DeclareConditions declares the flags of wait and expect. The returned function gives their conditions after parsing.
func DeclareConditions(flags *pflag.FlagSet) func() (Conditions, error) {
	var conditions Conditions
	conditions.AddFlags(flags, "")
	role := flags.String("role", "", "a control with this `ROLE` is visible")
	name := flags.String("name", "", "a control with this text in its `NAME` is visible")
	return func() (Conditions, error) {
		if *role != "" || *name != "" {
			conditions = append(conditions, conditionFields{"role": *role, "name": *name})
		}
		if len(conditions) == 0 {
			return nil, Usage("there is no condition").Try("give one such as --text Saved, --url /done or --name Pay")
		}
		return conditions, nil
	}
}

// Requirement returns the value of wait_for's argument "require" for the flag --any.
func Requirement(anyOne bool) string {
	if anyOne {
		return "any"
	}
	return "all"
}
