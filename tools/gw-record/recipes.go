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

func recipes(env *cli.Env) []*cobra.Command {
	return []*cobra.Command{
		recipe(
			env,
			"begin",
			"begin",
			"Forget the steps so far, and record also what you do by hand",
			"gw-record begin",
		),
		recipe(
			env,
			"save",
			"save FILE",
			"Write the session's successful steps as a recipe",
			"gw-record save order.yaml\ngw-record save order.yaml --var name=Ada --last 6\ngw-record save order.yaml --all-vars",
		),
		recipe(
			env,
			"run",
			"replay FILE",
			"Run a recipe",
			"gw-record replay order.yaml --var name=Grace\ngw-record replay prices.yaml --format csv\ngw-record replay order.yaml --data rows.csv --parallel 4 --junit report.xml",
		),
		recipe(env, "check", "check FILE", "List what is wrong with a recipe, by line", "gw-record check order.yaml"),
		recipe(
			env,
			"export",
			"export FILE",
			"Write a recipe as a shell script",
			"gw-record export order.yaml -o order.sh",
		),
		recipe(
			env,
			"schema",
			"schema",
			"Print the JSON Schema of recipes, for editors",
			"gw-record schema > recipe.schema.json",
		),
		recipe(env, "list", "recipes", "List the stored recipes", "gw-record recipes"),
		recipe(env, "delete", "delete NAME", "Delete a stored recipe", "gw-record delete order"),
	}
}

func recipe(env *cli.Env, action, use, short, example string) *cobra.Command {
	sub := cli.ToolCommand{
		Tool:    catalog.Recipe.Entry,
		Use:     use,
		Short:   short,
		Example: example,
		Fixed:   cli.Args{"action": action},
		Without: []string{"vars", "output"},
	}
	for _, param := range catalog.Recipe.AllParams() {
		isTabOfReplay := param.Name == "tab_id" && action == "run"
		if !catalog.RecipeTakes(action, param.Name) && !isTabOfReplay {
			sub.Without = append(sub.Without, param.Name)
		}
	}
	if strings.Contains(use, " ") {
		sub.Positional = []string{"name"}
	}
	vars := map[string]string{}
	output := ""
	sub.Run = func(ctx context.Context, args cli.Args) error {
		if name, named := args["name"].(string); named && action != "delete" && !strings.ContainsAny(name, `/\`) {
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && !strings.Contains(name, ".") {
				args["name"] = "./" + name
			}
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
	if strings.HasSuffix(use, "FILE") {
		cmd.Long = short + ".\n\n" + aboutFiles
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		for _, prefix := range []string{"save: ", "run: "} {
			flag.Usage = strings.Replace(flag.Usage, prefix, "", 1)
		}
	})
	if catalog.RecipeTakes(action, "vars") {
		help := map[string]string{
			"save": "make a typed value a variable, as `NAME=VALUE`; may be repeated",
			"run":  "a variable's value, as `NAME=VALUE`; may be repeated",
		}
		cmd.Flags().Func("var", help[action], func(pair string) error {
			name, value, found := strings.Cut(pair, "=")
			if _, twice := vars[name]; !found || twice {
				return cli.Usage("write NAME=VALUE, and each name once")
			}
			vars[name] = value
			return nil
		})
	}
	if catalog.RecipeTakes(action, "output") {
		help := map[string]string{
			"export": "write the script to this `FILE`",
			"run":    "write the outputs to this `FILE`: as CSV if it ends in .csv, and else as JSON",
		}
		cmd.Flags().StringVarP(&output, "output", "o", "", help[action])
	}
	return cmd
}
