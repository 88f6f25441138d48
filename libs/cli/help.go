package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// plainBoolFlag wraps a boolean flag's value, so that the help prints no [=true|false] after its name.
type plainBoolFlag struct{ pflag.Value }

func (plainBoolFlag) Type() string     { return "boolfunc" }
func (plainBoolFlag) IsBoolFlag() bool { return true }

// setHelp adjusts cobra's help for all of root's subcommands.
func setHelp(root *cobra.Command) {
	cobraHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		// Help begins with one line that says what the command is for.
		if cmd.Long != "" && !strings.HasPrefix(cmd.Long, cmd.Short) {
			cmd.Long = cmd.Short + "\n\n" + cmd.Long
		}
		for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
			flags.VisitAll(func(flag *pflag.Flag) {
				if flag.Value.Type() == "bool" && flag.DefValue == "false" {
					flag.Value = plainBoolFlag{flag.Value}
					flag.DefValue = ""
				}
			})
		}
		headings, sections := takeSections(cmd.LocalFlags())
		cobraHelp(cmd, args)
		for _, heading := range headings {
			fmt.Fprintf(cmd.OutOrStdout(), "\n%s:\n%s", heading, sections[heading].FlagUsages())
		}
	})
}

// sectionKey is the annotation of a flag that the help lists under a heading of its own.
const sectionKey = "section"

// SetApart declares flags that the help lists last, under a heading.
func SetApart(flags *pflag.FlagSet, heading string, declare func(*pflag.FlagSet)) {
	section := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	declare(section)
	section.VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{sectionKey: {heading}}
		flags.AddFlag(flag)
	})
}

// IsSetApart reports whether SetApart has declared a flag.
func IsSetApart(flag *pflag.Flag) bool { return flag.Annotations[sectionKey] != nil }

// takeSections hides the flags that are set apart, and returns copies of them by their headings.
func takeSections(flags *pflag.FlagSet) (headings []string, sections map[string]*pflag.FlagSet) {
	sections = map[string]*pflag.FlagSet{}
	flags.VisitAll(func(flag *pflag.Flag) {
		if !IsSetApart(flag) {
			return
		}
		heading := flag.Annotations[sectionKey][0]
		if sections[heading] == nil {
			headings = append(headings, heading)
			sections[heading] = pflag.NewFlagSet(heading, pflag.ContinueOnError)
		}
		sections[heading].AddFlag(new(*flag))
		flag.Hidden = true
	})
	return headings, sections
}

// noSuchCommand returns the error for arguments that name none of cmd's subcommands.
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

// checkPositionals improves cmd's check of its positional arguments. cobra's own error only gives their number, and
// its help command accepts an unknown topic.
func checkPositionals(root, cmd *cobra.Command) {
	cobraCheck := cmd.Args
	cmd.Args = func(cmd *cobra.Command, words []string) error {
		if cmd.Name() == "help" {
			topic, unknown, _ := root.Find(words)
			if len(unknown) > 0 && topic.HasSubCommands() {
				return noSuchCommand(topic, unknown)
			}
			return nil
		}
		if cobraCheck == nil || cobraCheck(cmd, words) == nil {
			return nil
		}
		if cmd.HasAvailableSubCommands() {
			return noSuchCommand(cmd, words)
		}
		return Usage("%s was given %s", cmd.CommandPath(), textfmt.Count(len(words), "word")).
			Try("%s; quote text that has spaces", strings.TrimSuffix(cmd.UseLine(), " [flags]"))
	}
	if cmd.Name() == "completion" {
		cmd.RunE = noSuchCommand
	}
}

// takesPaths reports whether a command's usage line names a file, URL or path, rather than free text.
func takesPaths(cmd *cobra.Command) bool {
	return strings.Contains(cmd.Use, "FILE") || strings.Contains(cmd.Use, "URL") || strings.Contains(cmd.Use, "PATH")
}
