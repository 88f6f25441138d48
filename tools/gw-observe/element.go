package main

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// element builds the subcommand for get_element. The words that follow the target are the properties of --styles.
func element(env *cli.Env) *cobra.Command {
	var properties []string
	cmd := env.Command(cli.ToolCommand{
		Tool:       catalog.GetElement.Entry,
		Use:        "element [MARK|SELECTOR] [--styles [PROPERTY...]]",
		Positional: []string{"mark_id"},
		Without:    []string{"styles"},
		Short:      "Print an element's text, box, attributes and HTML, or its styles and their rules",
		Example: "gw-observe element 12\ngw-observe element h1 --only text\ngw-observe element .card --styles\n" +
			"gw-observe element .card --styles width margin\ngw-observe element .card --styles=--brand",
		Adjust: func(args cli.Args) error {
			if properties != nil {
				args["styles"] = properties
			}
			return markOrSelector(args)
		},
	})
	const help = "print the box model, and the main CSS values or those named, each with its rule and source line"
	cmd.Flags().BoolFunc("styles", help, func(value string) error {
		properties = append([]string{}, properties...)
		if isBare := value == "true"; !isBare {
			properties = append(properties, value)
		}
		return nil
	})
	cmd.Args = func(cmd *cobra.Command, words []string) error {
		if properties != nil {
			return nil
		}
		return cobra.MaximumNArgs(1)(cmd, words)
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && properties != nil {
			return cli.Usage("%v", err).Try("for a custom property, write --styles=--%s", unknown.GetSpecifiedName())
		}
		return err
	})
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		targetCount := min(1, len(words))
		if properties != nil && cmd.Flags().Changed("selector") {
			targetCount = 0
		}
		properties = append(properties, words[targetCount:]...)
		return run(cmd, words[:targetCount])
	}
	return cmd
}
