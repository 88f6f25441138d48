package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

const aboutFiles = "A FILE that has no slash and does not end in .yaml is the name of a recipe that Gateway stores."

// recipeAction describes the subcommand for one action of the recipe tool.
type recipeAction struct {
	action, use, short, example string
	// varHelp and outputHelp, if set, give the subcommand the flags --var and -o.
	varHelp, outputHelp string
}

var recipeActions = []recipeAction{
	{
		action:  "begin",
		use:     "begin",
		short:   "Forget the steps so far, and also record what you do by hand",
		example: "gw-record begin",
	},
	{
		action: "save",
		use:    "save FILE",
		short:  "Write the session's successful steps as a recipe",
		example: "gw-record save order.yaml\n" +
			"gw-record save order.yaml --var name=Ada --last 6\n" +
			"gw-record save order.yaml --all-vars",
		varHelp: "make a typed value a variable, as `NAME=VALUE`; may be repeated",
	},
	{
		action: "run",
		use:    "replay FILE",
		short:  "Run a recipe",
		example: "gw-record replay order.yaml --var name=Grace\n" +
			"gw-record replay order.yaml --trace\n" +
			"gw-record replay prices.yaml --format csv\n" +
			"gw-record replay order.yaml --data rows.csv --parallel 4 --junit report.xml",
		varHelp:    "a variable's value, as `NAME=VALUE`; may be repeated",
		outputHelp: "write the outputs to this `FILE`: as CSV if it ends in .csv, and else as JSON",
	},
	{
		action:  "check",
		use:     "check FILE",
		short:   "List what is wrong with a recipe, by line",
		example: "gw-record check order.yaml",
	},
	{
		action: "export",
		use:    "export FILE",
		short:  "Write a recipe as a shell script or a Playwright test",
		example: "gw-record export order.yaml -o order.sh\n" +
			"gw-record export order.yaml --as playwright -o tests/order.spec.js",
		outputHelp: "write the script or test to this `FILE`",
	},
	{
		action:  "schema",
		use:     "schema",
		short:   "Print the JSON Schema of recipes, for editors",
		example: "gw-record schema > recipe.schema.json",
	},
	{action: "list", use: "recipes", short: "List the stored recipes", example: "gw-record recipes"},
	{action: "delete", use: "delete NAME", short: "Delete a stored recipe", example: "gw-record delete order"},
}

func (a recipeAction) command(env *cli.Env) *cobra.Command {
	sub := cli.ToolCommand{
		Tool:    catalog.Recipe.Entry,
		Use:     a.use,
		Short:   a.short,
		Example: a.example,
		Fixed:   cli.Args{"action": a.action},
		Without: a.argumentsWithoutFlags(),
	}
	if catalog.RecipeTakes(a.action, "name") {
		sub.Positional = []string{"name"}
	}
	takesFile := strings.HasSuffix(a.use, "FILE")
	vars := map[string]string{}
	output := ""
	sub.Run = func(ctx context.Context, args cli.Args) error {
		if name, ok := args["name"].(string); ok && takesFile {
			args["name"] = preferLocalFile(name)
		}
		if len(vars) > 0 {
			args["vars"] = vars
		}
		if output != "" && !cli.IsStdout(output) {
			args["output"] = output
		}
		ctx, stop := cli.Interruptible(ctx)
		defer stop()
		return env.Print(env.Call(ctx, catalog.Recipe.Entry, args))
	}

	cmd := env.Command(sub)
	if takesFile {
		cmd.Long = a.short + ".\n\n" + aboutFiles
	}
	// The catalog's help says which action an argument is for, which goes without saying here.
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		for _, prefix := range []string{"save: ", "run: ", "export: "} {
			flag.Usage = strings.Replace(flag.Usage, prefix, "", 1)
		}
	})
	if a.varHelp != "" {
		cmd.Flags().Func("var", a.varHelp, func(pair string) error { return addVariable(vars, pair) })
	}
	if a.outputHelp != "" {
		cmd.Flags().StringVarP(&output, "output", "o", "", a.outputHelp)
	}
	return cmd
}

// argumentsWithoutFlags lists the recipe tool's arguments that belong to other actions, or have hand-made flags.
func (a recipeAction) argumentsWithoutFlags() []string {
	names := []string{"vars", "output"}
	for _, param := range catalog.Recipe.AllParams() {
		isTabOfReplay := param.Name == "tab_id" && a.action == "run"
		if !catalog.RecipeTakes(a.action, param.Name) && !isTabOfReplay {
			names = append(names, param.Name)
		}
	}
	return names
}

// preferLocalFile turns a bare name into a path if the working directory has such a file. The host would take the
// name for that of a stored recipe.
func preferLocalFile(name string) string {
	if strings.ContainsAny(name, `/\.`) {
		return name
	}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		return "./" + name
	}
	return name
}

func addVariable(vars map[string]string, pair string) error {
	name, value, ok := strings.Cut(pair, "=")
	_, isRepeated := vars[name]
	if !ok || isRepeated {
		return cli.Usage("write NAME=VALUE, and each name once")
	}
	vars[name] = value
	return nil
}
