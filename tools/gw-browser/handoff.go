package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/opener"
	"gateway/libs/problem"
)

func hud(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hud",
		Short:   "Open the HUD: watch the agents, take over, and answer them",
		Args:    cobra.NoArgs,
		Long:    "Open the HUD in your own browser, and print its link, which works once and for ten minutes.",
		Example: "  gw-browser hud\n  gw-browser hud --no-open",
	}
	noOpen := cmd.Flags().Bool("no-open", false, "only print the link")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		reply := env.Call(cmd.Context(), catalog.OpenHUD.Entry, catalog.NoArgs{})
		if link, made := reply.Result.(*catalog.HUDLink); made && !*noOpen && !env.JSON {
			if err := opener.Open(link.URL); err != nil {
				link.Note(fmt.Sprintf("open this link yourself, since %v; it works once", err))
			}
		}
		return env.Print(reply)
	}
	return cmd
}

// handoffCommands pass control and messages between agents and the person.
func handoffCommands(env *cli.Env) []*cobra.Command {
	return []*cobra.Command{
		hud(env),
		env.Command(cli.ToolCommand{
			Tool:       catalog.AskPerson.Entry,
			Use:        "ask REASON",
			Positional: []string{"reason"},
			Short:      "Ask the person to do something in the browser, and wait",
			Example:    "gw-browser ask 'Please sign in' --timeout 10m && gw-extract table",
			Run: func(ctx context.Context, args cli.Args) error {
				reply := env.Call(ctx, catalog.AskPerson.Entry, args)
				if failure := reply.Result.Outcome().Error; failure != nil && failure.Code == problem.Timeout {
					// A script can tell by the exit status that the person is still needed.
					failure.Code = problem.HumanRequired
					return env.PrintResult(reply.Result)
				}
				return env.Print(reply)
			},
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.Answer.Entry,
			Use:        "answer [ID]",
			Positional: []string{"id"},
			Short:      "List the agents' requests for your help, or mark one as done",
			Example: "gw-browser answer\n" +
				"gw-browser answer h1 --note 'Signed in as Ada'\n" +
				"gw-browser answer h2 --cancel",
		}),
		env.Command(cli.ToolCommand{
			Tool:    catalog.Hold.Entry,
			Use:     "pause",
			Fixed:   cli.Args{"mode": catalog.Paused},
			Short:   "Pause a session, so that its agent cannot act",
			Example: "gw-browser pause --session claude-code-1",
		}),
		env.Command(cli.ToolCommand{
			Tool:    catalog.Hold.Entry,
			Use:     "resume",
			Without: []string{"mode"},
			Short:   "Hand a session back to its agent",
			Example: "gw-browser resume --session claude-code-1",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.Notify.Entry,
			Use:        "notify MESSAGE",
			Positional: []string{"message"},
			Short:      "Show a desktop notice",
			Example:    "gw-browser notify 'The report is ready' --urgency low",
		}),
		cli.Group(
			&cobra.Command{Use: "window", Short: "Show or minimise the browser's window"},
			env.Command(cli.ToolCommand{
				Tool:    catalog.SetWindow.Entry,
				Use:     "show",
				Fixed:   cli.Args{"visible": true},
				Short:   "Restore the window, and bring it to the front",
				Example: "gw-browser window show",
			}),
			env.Command(cli.ToolCommand{
				Tool:    catalog.SetWindow.Entry,
				Use:     "hide",
				Fixed:   cli.Args{"visible": false},
				Without: []string{"focus"},
				Short:   "Minimise the window",
				Example: "gw-browser window hide",
			}),
		),
		env.Command(cli.ToolCommand{
			Tool:       catalog.Tray.Entry,
			Use:        "tray [true|false]",
			Positional: []string{"close_to_tray"},
			Short:      "Show or remove the tray icon",
			Example:    "gw-browser tray true",
		}),
	}
}
