package main

import (
	"bufio"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func signIn(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:       catalog.SignIn.Entry,
		Use:        "sign-in [URL]",
		Positional: []string{"url"},
		Without:    []string{"display"},
		Short:      "Sign in yourself in an ordinary window, for a site that refuses a browser that is being debugged",
		Example:    "gw-browser sign-in accounts.google.com\ngw-browser sign-in --done",
		Run: func(ctx context.Context, args cli.Args) error {
			// The host may have been started without the person's desktop.
			var display []string
			for _, name := range catalog.DisplayVariables {
				if value := os.Getenv(name); value != "" {
					display = append(display, name+"="+value)
				}
			}
			if len(display) > 0 {
				args["display"] = display
			}
			if args["done"] == nil && term.IsTerminal(int(os.Stdin.Fd())) {
				fmt.Fprintln(
					env.Stderr,
					"Sign in in the window that opens. Then quit that browser, or press Enter here.",
				)
				go finishAtEnter(ctx, env)
			}
			return env.Print(env.Call(ctx, catalog.SignIn.Entry, args))
		},
	})
}

// finishAtEnter closes the window at each Enter. The call that waits for the window reports the outcome.
func finishAtEnter(ctx context.Context, env *cli.Env) {
	for lines := bufio.NewScanner(env.Stdin); lines.Scan(); {
		env.Call(ctx, catalog.SignIn.Entry, cli.Args{"done": true})
	}
}
