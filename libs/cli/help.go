package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// bareSwitch keeps [=true|false] out of the help.
type bareSwitch struct{ pflag.Value }

func (bareSwitch) Type() string     { return "boolfunc" }
func (bareSwitch) IsBoolFlag() bool { return true }

func setHelp(root *cobra.Command) {
	usual := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		// Help begins with one line that says what the command is for.
		if cmd.Long != "" && !strings.HasPrefix(cmd.Long, cmd.Short) {
			cmd.Long = cmd.Short + "\n\n" + cmd.Long
		}
		for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
			flags.VisitAll(func(flag *pflag.Flag) {
				if flag.Value.Type() == "bool" && flag.DefValue == "false" {
					flag.Value = bareSwitch{flag.Value}
					flag.DefValue = ""
				}
			})
		}
		usual(cmd, args)
	})
}

// noSuchCommand is the failure for words that name none of cmd's subcommands.
func noSuchCommand(cmd *cobra.Command, words []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() && sub.Name() != "completion" {
			names = append(names, sub.Name())
		}
	}
	if len(words) == 0 {
		return Usage("%s needs a command", cmd.CommandPath()).Try("%s", spelling.Suggest("", names))
	}
	return Usage("%s has no command %q", cmd.CommandPath(), words[0]).Try("%s", spelling.Suggest(words[0], names))
}

// checkWords refuses a wrong number of words, which cobra would only count, and an unknown topic, which it would let pass.
func checkWords(root, cmd *cobra.Command) {
	usual := cmd.Args
	cmd.Args = func(cmd *cobra.Command, words []string) error {
		switch {
		case cmd.Name() == "help":
			if topic, rest, _ := root.Find(words); len(rest) > 0 && topic.HasSubCommands() {
				return noSuchCommand(topic, rest)
			}
		case usual == nil || usual(cmd, words) == nil:
		case cmd.HasAvailableSubCommands():
			return noSuchCommand(cmd, words)
		default:
			return Usage("%s was given %s", cmd.CommandPath(), textfmt.Count(len(words), "word")).
				Try("%s; quote text that has spaces", strings.TrimSuffix(cmd.UseLine(), " [flags]"))
		}
		return nil
	}
	if cmd.Name() == "completion" {
		cmd.RunE = noSuchCommand
	}
}

// takesPaths reports whether none of a command's words is free text, which may begin with a dash.
func takesPaths(cmd *cobra.Command) bool {
	return slices.ContainsFunc(
		[]string{"FILE", "URL", "PATH"},
		func(word string) bool { return strings.Contains(cmd.Use, word) },
	)
}
