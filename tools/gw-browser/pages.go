package main

import (
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func open(env *cli.Env) *cobra.Command {
	cmd := env.OnTab(&cobra.Command{
		Use: "open URL", Short: "Open a URL or a file, and print its view", Args: cobra.ExactArgs(1),
		Example: "  gw-browser open https://example.com/\n  gw-browser open --new-tab ./page.html",
	})
	newTab := cmd.Flags().Bool("new-tab", false, "open it in a new tab")
	cmd.MarkFlagsMutuallyExclusive("new-tab", "tab")
	budget := cmd.Flags().Int("budget", catalog.DefaultBudget, "the view's maximum number of characters; 0 for all")
	dismiss := cmd.Flags().Bool("auto-dismiss-consent", true, "refuse cookie banners; =false leaves them alone")
	acceptCertificate := cmd.Flags().Bool("accept-certificate", false,
		"accept this origin's untrusted certificate; the person must confirm it unless it is on loopback")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		page := catalog.NavigateArgs{
			URL: args[0],
			OpenOptions: catalog.OpenOptions{
				Budget:             cli.IfSet(cmd.Flags(), "budget", *budget),
				AutoDismissConsent: dismiss,
				AcceptCertificate:  *acceptCertificate,
			},
		}
		if *newTab {
			return cli.Run(cmd.Context(), env, catalog.NewTab, catalog.NewTabArgs(page))
		}
		return cli.Run(cmd.Context(), env, catalog.NavigateTo, page)
	}
	return cmd
}

func history(env *cli.Env, direction, short string) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool: catalog.NavigateHistory.Entry, Use: direction, Fixed: cli.Args{"direction": direction},
		Short: short + ", and print the view", Example: "gw-browser " + direction,
	})
}

func stopScript(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool: catalog.NavigateHistory.Entry, Use: "stop-script", Fixed: cli.Args{"direction": catalog.StopScript},
		Short: "Stop the script that keeps the page busy, and keep the page", Example: "gw-browser stop-script",
	})
}

func tabs(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "tabs",
		Short:   "List this session's tabs",
		Example: "  gw-browser tabs --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return cli.Run(cmd.Context(), env, catalog.ListTabs, catalog.NoArgs{})
		},
	}
}

func switchTab(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "switch TAB",
		Short:   "Make a tab the active one, and print its view",
		Example: "  gw-browser switch tab_2",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return cli.Run(cmd.Context(), env, catalog.SwitchTab, catalog.SwitchTabArgs{TabID: catalog.Word(args[0])})
		},
	}
}

func closeTab(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "close [TAB]",
		Short:   "Close a tab, by default the active one",
		Example: "  gw-browser close\n  gw-browser close tab_2",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			args := catalog.CloseTabArgs{TabID: catalog.Word(strings.Join(words, ""))}
			return cli.Run(cmd.Context(), env, catalog.CloseTab, args)
		},
	}
}

func evaluate(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "eval SCRIPT", Short: "Run JavaScript in the page, and print its value as JSON", Args: cobra.ExactArgs(1),
		Example: "  gw-browser eval document.title\n  gw-browser eval - < script.js",
	}
	budget := cmd.Flags().Int("budget", catalog.DefaultBudget, "the maximum number of characters; 0 for all")
	var timeout cli.Timeout
	cmd.Flags().Var(&timeout, "timeout", cli.TimeoutHelp("how long it may run, by default 15s"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		script, err := env.TextOrStdin(args[0])
		if err != nil {
			return err
		}
		evaluation := catalog.EvaluateArgs{Script: script, Budget: budget, TimeoutMs: timeout.Millis}
		return cli.Run(cmd.Context(), env, catalog.EvaluateJavaScript, evaluation)
	}
	return cmd
}
