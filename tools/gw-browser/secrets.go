package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
)

func secrets(env *cli.Env) *cobra.Command {
	set := &cobra.Command{
		Use:   "set NAME",
		Short: "Store a password or a TOTP key, read from a prompt or standard input",
		Args:  cobra.ExactArgs(1),
		Example: "  gw-browser secret set shop --origin https://shop.example\n" +
			"  gw-browser secret set shop-code --origin https://shop.example --totp\n" +
			"  gw-act fill 4 --secret-name shop",
	}
	origins := set.Flags().StringArray("origin", nil, "an `ORIGIN` on which the secret may be entered; may be repeated")
	totp := set.Flags().Bool("totp", false, "the value is an authenticator's key, and its current code is entered")
	replace := set.Flags().Bool("replace", false, "replace a stored secret of this name without asking")
	set.RunE = func(cmd *cobra.Command, args []string) error {
		if len(*origins) == 0 {
			return cli.Usage("a secret needs an origin").Try("add --origin https://example.com")
		}
		value, err := askSecret(env, args[0])
		if err != nil {
			return err
		}
		secret := catalog.SetSecretArgs{Name: args[0], Origins: *origins, Value: value, TOTP: *totp, Replace: *replace}
		reply := env.Call(cmd.Context(), catalog.SetSecret.Entry, secret)
		failure := reply.Result.Outcome().Error
		nameIsTaken := failure != nil && failure.Code == problem.HumanRequired
		if nameIsTaken && agrees(env, failure.Message+". Replace it?") {
			secret.Replace = true
			reply = env.Call(cmd.Context(), catalog.SetSecret.Entry, secret)
		}
		return env.Print(reply)
	}
	return cli.Group(
		&cobra.Command{Use: "secret", Short: "Keep passwords that an agent can enter but never see"},
		set,
		env.Command(cli.ToolCommand{
			Tool:    catalog.ListSecrets.Entry,
			Use:     "list",
			Short:   "List the secrets' names and origins",
			Example: "gw-browser secret list",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.DeleteSecret.Entry,
			Use:        "delete NAME",
			Positional: nameArgument,
			Short:      "Delete a secret",
			Example:    "gw-browser secret delete shop",
		}),
	)
}

// agrees asks a question at the terminal. With no terminal, the answer is no.
func agrees(env *cli.Env, question string) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return false
	}
	fmt.Fprintf(env.Stderr, "%s [y/N] ", question)
	var answer string
	_, _ = fmt.Scanln(&answer) // An empty line means no.
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

// askSecret reads a secret from a prompt or standard input. A command line would be visible to other users.
func askSecret(env *cli.Env, name string) (string, error) {
	if input := int(os.Stdin.Fd()); term.IsTerminal(input) {
		fmt.Fprintf(env.Stderr, "Value of %s: ", name)
		defer fmt.Fprintln(env.Stderr)
		value, err := term.ReadPassword(input)
		return string(value), err
	}
	value, err := env.ReadText("-")
	return strings.TrimRight(value, "\n"), err
}

func confirm(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:       catalog.Confirm.Entry,
		Use:        "confirm [ID]",
		Positional: []string{"id"},
		Short:      "List the actions that wait for your confirmation, or allow one of them once",
		Example:    "gw-browser confirm\ngw-browser confirm c1\ngw-browser confirm c2 --refuse",
	})
}
