package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
)

func batch(env *cli.Env, shared *callOptions) *cobra.Command {
	return &cobra.Command{
		Use:   "batch [STEP...]",
		Short: "Do several actions in one call, stopping at the first failure",
		Long: "Do several actions in one call, stopping at the first failure. A STEP is a gw-act command without\n" +
			"the program's name, quoted as in a shell. Without a STEP, each line of standard input is one.",
		Example: `  gw-act batch 'fill 3 "Ada Lovelace"' 'select 4 Portugal' 'click --name Send'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			steps, err := readSteps(env, args)
			if err != nil {
				return err
			}
			return shared.run(cmd.Context(), env, steps)
		},
	}
}

// readSteps parses a batch from its arguments, or from standard input if there is none or only "-".
// It skips empty lines and comments.
func readSteps(env *cli.Env, lines []string) ([]catalog.Step, error) {
	unit := "step"
	if len(lines) == 0 || slices.Equal(lines, []string{"-"}) {
		text, err := env.ReadText("-")
		if err != nil {
			return nil, err
		}
		lines = strings.Split(text, "\n")
		unit = "line"
	}
	steps := []catalog.Step{}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		step, err := parseLine(env, line)
		if err != nil {
			cause := problem.From(err)
			return nil, problem.New(cause.Code, "%s %d: %s", unit, i+1, cause.Message).Try("%s", cause.Hint)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// parseLine parses one step of a batch, such as: fill 3 "Ada Lovelace".
func parseLine(env *cli.Env, line string) (catalog.Step, error) {
	words, err := shellquote.Split(line)
	if err != nil || len(words) == 0 {
		return catalog.Step{}, cli.Usage("%s", strings.ToLower(fmt.Sprint(err))).Try("quote its words as in a shell")
	}
	action, err := lookUpAction(words[0])
	if err != nil {
		return catalog.Step{}, err
	}
	flags := pflag.NewFlagSet(action.name, pflag.ContinueOnError)
	flags.Usage = func() {}
	parser := newParser(env, action, flags)
	if err := flags.Parse(cli.FlagsFirst(flags, words[1:], false)); err != nil {
		return catalog.Step{}, cli.Usage("%v", err).
			Try("see gw-act %s --help; --await flags and --tab go after the last step", action.name)
	}
	return parser.parse(flags.Args())
}
