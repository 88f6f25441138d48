// Command gw-memory finds again what has been read, and keeps bookmarks and notes on sites.
package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "gw-memory",
		Short: "Find again what has been read, and keep bookmarks and notes on sites",
	}
	recall := env.Command(cli.ToolCommand{
		Tool:       catalog.Recall.Entry,
		Use:        "recall QUERY",
		Positional: []string{"query"},
		Short:      "Search by words and meaning",
		Example:    "gw-memory recall 'refund policy'\ngw-memory recall tides --domain example.com --since 7d --json",
	})
	history := env.Command(cli.ToolCommand{
		Tool:    catalog.BrowsingHistory.Entry,
		Use:     "history",
		Short:   "List what has been read, newest first",
		Example: "gw-memory history --since 2h",
	})
	return cli.Group(root, recall, history, forget(env), add(env), export(env), status(env), bookmarks(env), notes(env))
}

func forget(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:  catalog.Forget.Entry,
		Use:   "forget",
		Short: "Remove pages for good",
		Example: "gw-memory forget --url https://example.com/a\n" +
			"gw-memory forget --domain example.com\n" +
			"gw-memory forget --older-than 30d\n" +
			"gw-memory forget --all",
	})
}

func bookmarks(env *cli.Env) *cobra.Command {
	return cli.Group(
		&cobra.Command{Use: "bookmark", Aliases: []string{"bookmarks"}, Short: "Keep bookmarks"},
		env.Command(cli.ToolCommand{
			Tool:       catalog.AddBookmark.Entry,
			Use:        "add URL",
			Positional: []string{"url"},
			Renamed:    map[string]string{"tags": "tag"},
			Short:      "Save or change a bookmark",
			Example:    "gw-memory bookmark add example.com/tides --title 'Tide tables' --tag sailing",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.ListBookmarks.Entry,
			Use:        "list [QUERY]",
			Positional: []string{"query"},
			Short:      "List the bookmarks",
			Example:    "gw-memory bookmark list --tag sailing",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.DeleteBookmark.Entry,
			Use:        "delete URL|ID",
			Positional: []string{"url_or_id"},
			Short:      "Delete a bookmark",
			Example:    "gw-memory bookmark delete bm_3",
		}),
	)
}

func notes(env *cli.Env) *cobra.Command {
	by := "agent"
	// The note's author defaults to the person on a terminal, which an agent's shell does not have.
	if cli.OnTerminal(os.Stdin) || cli.OnTerminal(os.Stderr) {
		by = "person"
	}
	run := func(ctx context.Context, args cli.Args) error {
		switch by {
		case "agent":
			return env.Print(env.Call(ctx, catalog.SiteNotes.Entry, args))
		case "person":
			return env.Print(env.Call(ctx, catalog.OwnSiteNotes.Entry, args))
		}
		return cli.Usage("--by cannot be %.40q", by).Try("use person or agent")
	}
	domain := []string{"domain"}
	set := env.Command(cli.ToolCommand{
		Tool:       catalog.SiteNotes.Entry,
		Use:        "set DOMAIN TEXT|-",
		Positional: []string{"domain", "text"},
		Run:        run,
		Short:      "Save a playbook, which each session is shown on its first visit",
		Example:    "gw-memory note set shop.example 'Search by article number. Never use one-click buying.'",
		Adjust: func(args cli.Args) error {
			if err := env.FromStdin("text")(args); err != nil || args["text"] != "" {
				return err
			}
			return cli.Usage("the note is empty").Try("gw-memory note delete removes one")
		},
	})
	remove := env.Command(cli.ToolCommand{
		Tool:       catalog.SiteNotes.Entry,
		Use:        "delete DOMAIN",
		Positional: domain,
		Fixed:      cli.Args{"text": ""},
		Run:        run,
		Short:      "Delete a note",
		Example:    "gw-memory note delete shop.example",
	})
	for _, cmd := range []*cobra.Command{set, remove} {
		cmd.Flags().Func("by", "`WHO` you are: person, the default on a terminal, or agent", func(who string) error {
			by = who
			return nil
		})
		cli.CompleteFlag(cmd, "by", "person", "agent")
	}
	return cli.Group(
		&cobra.Command{Use: "note", Aliases: []string{"notes"}, Short: "Keep short playbooks for sites"},
		set,
		remove,
		env.Command(cli.ToolCommand{
			Tool:       catalog.SiteNotes.Entry,
			Use:        "list [DOMAIN]",
			Positional: domain,
			Without:    []string{"text"},
			Short:      "List the notes",
			Example:    "gw-memory note list",
		}),
	)
}
