// Command gw-observe reads the page.
package main

import (
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	root := env.OnTab(observe(env))
	for _, cmd := range []*cobra.Command{find(env), wait(env), expect(env), diff(env), state(env), screenshot(env)} {
		root.AddCommand(env.OnTab(cmd))
	}
	root.AddCommand(env.Commands(inspections(env)...)...)
	root.AddCommand(element(env), env.Command(audit), perf(env), pdf(env), har(env))
	return root
}

const onScreenHelp = "leave out what is off screen"

func observe(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gw-observe",
		Short: "Print the page as a person sees it, with a mark for each control",
		Args:  cobra.NoArgs,
		Example: "  gw-observe\n" +
			"  gw-observe --as text --budget 0\n" +
			"  gw-observe --region main\n" +
			"  gw-observe find --name Save | gw-act click -",
	}
	var args catalog.ObserveArgs
	flags := cmd.Flags()
	flags.StringVar(&args.As, "as", "", "the `FORM`: markdown (default), text, ax, som or components")
	cli.CompleteFlag(cmd, "as", "markdown", "text", "ax", "som", "components")
	args.Budget = flags.Int("budget", catalog.DefaultBudget, "the maximum number of characters; 0 for all")
	flags.StringVar((*string)(&args.Cursor), "cursor", "", "continue an earlier view; 0 starts at the top")
	flags.StringVar((*string)(&args.Region), "region", "", "read only the element with this `MARK|SELECTOR`")
	flags.IntVar(&args.Limit, "limit", 0, "the maximum number of lines")
	onScreen := flags.Bool("on-screen", false, onScreenHelp)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		args.IncludeOffscreen = new(!*onScreen)
		return cli.Run(cmd.Context(), env, catalog.Observe, args)
	}
	return cmd
}

func find(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find [DESCRIPTION]",
		Short: "List the controls that pass all filters, or that match a description in plain words",
		Args:  cobra.MaximumNArgs(1),
		Example: "  gw-observe find --role button --name Delete --within 'Old tablet'\n" +
			"  gw-observe find \"the cheapest flight's book button\"",
	}
	var args catalog.FindArgs
	flags := cmd.Flags()
	flags.StringVar(&args.Description, "description", "", "the description, instead of the argument")
	flags.StringVar(&args.Role, "role", "", "an ARIA role, or clickable")
	flags.StringVar(&args.Name, "name", "", "part of the name or value, in any case")
	flags.StringVar(&args.Contains, "contains", "", "the same as --name")
	flags.BoolVar(&args.Exact, "exact", false, "--name must be the whole name")
	flags.StringVar(&args.Regex, "regex", "", "a JavaScript pattern for the name or value")
	flags.StringVar(&args.Within, "within", "", "`TEXT` of the row, card or section around the control")
	flags.StringVar(&args.Tag, "tag", "", "an HTML tag name")
	flags.StringVar(&args.Selector, "selector", "", "a CSS selector")
	limit := flags.Int("limit", 25, "the maximum number of marks; 0 for all")
	onScreen := flags.Bool("on-screen", false, onScreenHelp)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		args.Description = strings.TrimSpace(strings.Join(append(words, args.Description), " "))
		args.Limit = cli.IfSet(flags, "limit", *limit)
		args.IncludeOffscreen = new(!*onScreen)
		return cli.Run(cmd.Context(), env, catalog.Find, args)
	}
	return cmd
}

func diff(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "diff",
		Short:   "Print what has changed since the page was last read",
		Example: "  gw-observe diff\n  gw-observe diff --since 3",
		Args:    cobra.NoArgs,
	}
	since := cmd.Flags().Int("since", -1, "a `REVISION` from gw-observe state, or -1 for the last one read")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return cli.Run(cmd.Context(), env, catalog.Diff, catalog.DiffArgs{Since: since})
	}
	return cmd
}

func state(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "state",
		Short:   "Print the page's revision and size",
		Example: "  gw-observe state --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return cli.Run(cmd.Context(), env, catalog.PageState, catalog.NoArgs{})
		},
	}
}
