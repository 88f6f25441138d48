package cli

import (
	"encoding/json"
	"strings"

	"github.com/spf13/pflag"
)

// Conditions collects the conditions that flags give, in their order, for the host to check.
type Conditions []fields

type fields = map[string]any

// AddFlags declares the condition flags, each of which may be repeated, with a prefix such as "await-".
func (c *Conditions) AddFlags(flags *pflag.FlagSet, prefix string) {
	// A flag takes a value if its help names one.
	flag := func(name, help string, condition func(value string) fields) {
		declare := flags.Func
		if !strings.Contains(help, "`") {
			declare = flags.BoolFunc
		}
		declare(prefix+name, help, func(value string) error {
			*c = append(*c, condition(value))
			return nil
		})
	}
	flag("text", "the page shows this `TEXT`", func(v string) fields { return fields{"type": "text", "text": v} })
	flag(
		"no-text",
		"the page does not show this `TEXT`",
		func(v string) fields { return fields{"type": "text", "text": v, "not": true} },
	)
	flag(
		"regex",
		"the page's text matches this `PATTERN`",
		func(v string) fields { return fields{"type": "text", "regex": v} },
	)
	flag("url", "the URL contains this `PART`", func(v string) fields { return fields{"type": "url", "pattern": v} })
	flag(
		"selector",
		"an element that matches `CSS` shows",
		func(v string) fields { return fields{"type": "selector", "selector": v, "visible": true} },
	)
	flag(
		"gone",
		"no element that matches `CSS` shows",
		func(v string) fields { return fields{"type": "gone", "selector": v, "visible": true} },
	)
	flag(
		"network-idle",
		"no request has started for 800 ms",
		func(v string) fields { return fields{"network_idle": v == "true"} },
	)
	flag(
		"stable",
		"the page's controls have not changed for 400 ms",
		func(v string) fields { return fields{"stable": v == "true"} },
	)
	flags.Func(prefix+"condition", "any condition, as `JSON`", func(value string) error {
		var condition fields
		err := json.Unmarshal([]byte(value), &condition)
		*c = append(*c, condition)
		return err
	})
}
