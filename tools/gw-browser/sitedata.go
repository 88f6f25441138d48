package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// group builds a command whose subcommands each call a tool.
func group(env *cli.Env, name, short string, subs ...cli.ToolCommand) *cobra.Command {
	return cli.Group(&cobra.Command{Use: name, Short: short}, env.Commands(subs...)...)
}

// nameArgument is the Positional of a command that takes only a name.
var nameArgument = []string{"name"}

// keyValueCommand describes gw-browser cookies or gw-browser storage, which both have get, set and clear.
type keyValueCommand struct {
	name, short string
	tool        *catalog.Entry
	// item is the word for one entry.
	item string
	// exampleFlags end the example of set.
	exampleFlags string
	// setOnly are the arguments, besides the value, that only set takes.
	setOnly []string
}

func (c keyValueCommand) build(env *cli.Env) *cobra.Command {
	setOnly := append([]string{"value"}, c.setOnly...)
	get := cli.ToolCommand{
		Tool:       c.tool,
		Use:        "get [NAME]",
		Positional: nameArgument,
		Fixed:      cli.Args{"action": "get"},
		Without:    setOnly,
		Short:      "Print one " + c.item + ", or all",
		Example:    "gw-browser " + c.name + " get",
	}
	set := cli.ToolCommand{
		Tool:       c.tool,
		Use:        "set NAME VALUE",
		Positional: []string{"name", "value"},
		Fixed:      cli.Args{"action": "set"},
		Without:    []string{"all"},
		Short:      "Set one " + c.item,
		Example:    "gw-browser " + c.name + " set theme dark " + c.exampleFlags,
	}
	remove := cli.ToolCommand{
		Tool:       c.tool,
		Use:        "clear [NAME]",
		Positional: nameArgument,
		Fixed:      cli.Args{"action": "clear"},
		Without:    setOnly,
		Short:      "Remove one " + c.item + ", or all",
		Example:    "gw-browser " + c.name + " clear theme",
	}
	return group(env, c.name, c.short, get, set, remove)
}

func cookies(env *cli.Env) *cobra.Command {
	return keyValueCommand{
		name:         "cookies",
		short:        "Get, set or clear the cookies of the page's site",
		tool:         catalog.Cookies.Entry,
		item:         "cookie",
		exampleFlags: "--url https://example.com",
		setOnly:      []string{"domain", "path", "expires", "http_only", "secure", "same_site"},
	}.build(env)
}

func storage(env *cli.Env) *cobra.Command {
	return keyValueCommand{
		name:         "storage",
		short:        "Get, set or clear the page's localStorage or sessionStorage",
		tool:         catalog.Storage.Entry,
		item:         "item",
		exampleFlags: "--area session",
	}.build(env)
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
