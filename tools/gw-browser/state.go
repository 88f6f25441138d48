package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func group(env *cli.Env, name, short string, subs ...cli.ToolCommand) *cobra.Command {
	commands := make([]*cobra.Command, len(subs))
	for i, sub := range subs {
		commands[i] = env.Command(sub)
	}
	return cli.Group(&cobra.Command{Use: name, Short: short}, commands...)
}

var name = []string{"name"}

// entrywise builds get, set and clear. forSet are the arguments that only set takes.
func entrywise(
	env *cli.Env,
	command, noun string,
	tool *catalog.Entry,
	example string,
	forSet ...string,
) *cobra.Command {
	others := append([]string{"value"}, forSet...)
	run := "gw-browser " + command
	return group(
		env,
		command,
		"Get, set or clear "+noun,
		cli.ToolCommand{
			Tool:       tool,
			Use:        "get [NAME]",
			Positional: name,
			Fixed:      cli.Args{"action": "get"},
			Without:    others,
			Short:      "Print one or all",
			Example:    run + " get",
		},
		cli.ToolCommand{
			Tool:       tool,
			Use:        "set NAME VALUE",
			Positional: []string{"name", "value"},
			Fixed:      cli.Args{"action": "set"},
			Without:    []string{"all"},
			Short:      "Set one",
			Example:    run + " set theme dark " + example,
		},
		cli.ToolCommand{
			Tool:       tool,
			Use:        "clear [NAME]",
			Positional: name,
			Fixed:      cli.Args{"action": "clear"},
			Without:    others,
			Short:      "Remove one or all",
			Example:    run + " clear theme",
		},
	)
}

func cookies(env *cli.Env) *cobra.Command {
	return entrywise(
		env,
		"cookies",
		"the cookies of the page's site",
		catalog.Cookies.Entry,
		"--url https://example.com",
		"domain",
		"path",
		"expires",
		"http_only",
		"secure",
		"same_site",
	)
}

func storage(env *cli.Env) *cobra.Command {
	return entrywise(
		env,
		"storage",
		"the page's localStorage or sessionStorage",
		catalog.Storage.Entry,
		"--area session",
	)
}

func clipboard(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:       catalog.Clipboard.Entry,
		Use:        "clipboard [TEXT]",
		Positional: []string{"text"},
		Adjust:     env.FromStdin("text"),
		Short:      "Print the clipboard's text, or replace it",
		Example:    "gw-browser clipboard\ngw-browser clipboard - < note.txt && gw-act press 4 Control+v",
	})
}

func contexts(env *cli.Env) *cobra.Command {
	withFile := []string{"name", "path"}
	return group(
		env,
		"context",
		"Save and restore sign-ins",
		cli.ToolCommand{
			Tool:       catalog.ContextSave.Entry,
			Use:        "save [NAME]",
			Positional: name,
			Short:      "Save the page's cookies and storage, encrypted",
			Example:    "gw-browser context save work",
		},
		cli.ToolCommand{
			Tool:       catalog.ContextOpen.Entry,
			Use:        "open NAME",
			Positional: name,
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
			Positional: name,
			Short:      "Delete one",
			Example:    "gw-browser context delete work",
		},
		cli.ToolCommand{
			Tool:       catalog.ContextImport.Entry,
			Use:        "import NAME FILE",
			Positional: withFile,
			Short:      "Save a Playwright storageState file as one",
			Example:    "gw-browser context import work state.json",
		},
		cli.ToolCommand{
			Tool:       catalog.ContextExport.Entry,
			Use:        "export NAME FILE",
			Positional: withFile,
			Short:      "Write one as an unencrypted storageState file",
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
			Example:    "gw-browser script save count 'document.querySelectorAll(args.css).length' --description 'Count matches'\ngw-browser script save rows - < rows.js",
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
			Positional: name,
			Short:      "Run one, and print its value as JSON",
			Example:    "gw-browser script run count --args css=.row",
		},
		cli.ToolCommand{
			Tool:       catalog.ListScripts.Entry,
			Use:        "list [QUERY]",
			Positional: []string{"query"},
			Short:      "List them, the best for a query first",
			Example:    "gw-browser script list count",
		},
		cli.ToolCommand{
			Tool:       catalog.DeleteScript.Entry,
			Use:        "delete NAME",
			Positional: name,
			Short:      "Delete one",
			Example:    "gw-browser script delete count",
		},
	)
}
