package main

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/sjson"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func call(env *cli.Env) *cobra.Command {
	var names []string
	for _, tool := range catalog.All() {
		names = append(names, tool.Name)
	}
	cmd := &cobra.Command{
		Use:       "call TOOL [JSON]",
		Short:     "Call any tool of the catalog",
		Args:      cobra.RangeArgs(1, 2),
		ValidArgs: names,
		Long: "Call any tool of the catalog, with its arguments as JSON. For -, they are read from standard input.\n" +
			"The tools: " + strings.Join(names, ", ") + ".",
		Example: `  gw-browser call fill_form '{"fields": {"#email": "ada@example.com"}}'` + "\n" +
			`  gw-browser call expect --set conditions.0.text="$greeting"`,
	}
	const setHelp = "put a text into the arguments, as `PATH=TEXT` with dots in the path; may be repeated"
	assignments := cmd.Flags().StringArray("set", nil, setHelp)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		tool, err := catalog.Lookup(args[0])
		if err != nil {
			return err
		}
		body, err := env.TextOrStdin(strings.Join(args[1:], ""))
		if err != nil {
			return err
		}
		for _, assignment := range *assignments {
			path, text, ok := strings.Cut(assignment, "=")
			body, err = sjson.Set(cmp.Or(body, "{}"), path, text)
			if err != nil || !ok {
				return cli.Usage("--set takes PATH=TEXT, not %.60q", assignment)
			}
		}
		return env.Print(env.Call(cmd.Context(), tool, json.RawMessage(body)))
	}
	return cmd
}
