package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func contexts(env *cli.Env) *cobra.Command {
	withFile := []string{"name", "path"}
	return group(
		env,
		"context",
		"Save and restore sign-ins",
		cli.ToolCommand{
			Tool:       catalog.ContextSave.Entry,
			Use:        "save [NAME]",
			Positional: nameArgument,
			Short:      "Save the page's cookies and storage, encrypted",
			Example:    "gw-browser context save work",
		},
		cli.ToolCommand{
			Tool:       catalog.ContextOpen.Entry,
			Use:        "open NAME",
			Positional: nameArgument,
			Short:      "Restore a sign-in",
			Example:    "gw-browser context open work && gw-browser open example.com",
		},
		cli.ToolCommand{
			Tool:    catalog.ContextList.Entry,
			Use:     "list",
			Short:   "List the saved sign-ins",
			Example: "gw-browser context list",
		},
		cli.ToolCommand{
			Tool:       catalog.ContextDelete.Entry,
			Use:        "delete NAME",
			Positional: nameArgument,
			Short:      "Delete a saved sign-in",
			Example:    "gw-browser context delete work",
		},
		cli.ToolCommand{
			Tool:       catalog.ContextImport.Entry,
			Use:        "import NAME FILE",
			Positional: withFile,
			Short:      "Save a Playwright storageState file as a sign-in",
			Example:    "gw-browser context import work state.json",
		},
		cli.ToolCommand{
			Tool:       catalog.ContextExport.Entry,
			Use:        "export NAME FILE",
			Positional: withFile,
			Short:      "Write a sign-in as an unencrypted storageState file",
			Example:    "gw-browser context export work state.json",
		},
	)
}

func scripts(env *cli.Env) *cobra.Command {
	return group(
		env,
		"script",
		"Save JavaScript, and run it in pages",
		cli.ToolCommand{
			Tool:       catalog.SaveScript.Entry,
			Use:        "save NAME CODE",
			Positional: []string{"name", "code"},
			Short:      "Save a function, an expression or an async body, which gets args",
			Example: "gw-browser script save count 'document.querySelectorAll(args.css).length' " +
				"--description 'Count matches'\n" +
				"gw-browser script save rows - < rows.js",
			Adjust: func(args cli.Args) error {
				if args["description"] == nil {
					args["description"] = ""
				}
				return env.FromStdin("code")(args)
			},
		},
		cli.ToolCommand{
			Tool:       catalog.RunScript.Entry,
			Use:        "run NAME",
			Positional: nameArgument,
			Short:      "Run a saved script, and print its value as JSON",
			Example:    "gw-browser script run count --args css=.row",
		},
		cli.ToolCommand{
			Tool:       catalog.ListScripts.Entry,
			Use:        "list [QUERY]",
			Positional: []string{"query"},
			Short:      "List the saved scripts, the best match for a query first",
			Example:    "gw-browser script list count",
		},
		cli.ToolCommand{
			Tool:       catalog.DeleteScript.Entry,
			Use:        "delete NAME",
			Positional: nameArgument,
			Short:      "Delete a saved script",
			Example:    "gw-browser script delete count",
		},
	)
}
