package main

import (
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func addPair(flags *pflag.FlagSet, name, help string, set func(key, value string) bool) {
	flags.Func(name, help, func(pair string) error {
		if key, value, found := strings.Cut(pair, "="); !found || !set(key, value) {
			return cli.Usage("see --help for what it takes")
		}
		return nil
	})
}

// addKeptFlags declares those that find a target as a recipe does.
func addKeptFlags(flags *pflag.FlagSet, k *catalog.Kept) {
	flags.BoolVar(&k.Strict, "strict", false, "find the target as a recipe does, which the next flags imply")
	flags.StringArrayVar(&k.Row, "row", nil, "a whole `TEXT` of the target's row or card")
	flags.StringVar(&k.Column, "column", "", "the `HEADER` above the first --row")
	flags.StringArrayVar(&k.Section, "section", nil, "a `HEADING` that the target stands under")
	flags.StringVar(&k.Region, "region", "", "the `PART` of the page, such as main or dialog")
	flags.StringVar(&k.Near, "near", "", "the `TEXT` beside the target")
	flags.StringArrayVar(&k.Beside, "beside", nil, "the `NAME` of a control in the target's group")
	flags.StringVar(&k.Frame, "frame", "", "the `TITLE`, name or file of the target's frame")
	flags.StringArrayVar(&k.Unlike, "unlike", nil, "a `NAME` that is another control's, and no rewording")
	flags.BoolVar(&k.Twin, "twin", false, "it has look-alikes, so --fallback or --nth must tell")
	addPair(
		flags,
		"fallback",
		"`KIND=VALUE`, where KIND is "+strings.Join(catalog.FallbackKinds, ", "),
		func(kind, value string) bool {
			if k.Fallback == nil {
				k.Fallback = map[string]string{}
			}
			k.Fallback[kind] = value
			return true
		},
	)
}

func addRecipeFlags(flags *pflag.FlagSet, s *catalog.Step) {
	addPair(
		flags,
		"then",
		"what must follow, as `KIND=VALUE`, where KIND is path, says, event, state or no_alert",
		func(kind, value string) bool {
			if s.Then == nil {
				s.Then = &catalog.Then{}
			}
			if kind == "no_alert" {
				s.Then.NoAlert = value == "true"
				return value == "true" || value == "false"
			}
			into := map[string]*string{"path": &s.Then.Path, "says": &s.Then.Says, "event": &s.Then.Event, "state": &s.Then.State}[kind]
			if into != nil {
				*into = value
			}
			return into != nil
		},
	)
	flags.Func("wait-ms", "`MILLISECONDS` to wait for the target, and for --then", func(text string) error {
		millis, err := strconv.Atoi(text)
		s.WaitMs = &millis
		return err
	})
}
