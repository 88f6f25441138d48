package main

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func ask(env *cli.Env) *cobra.Command {
	const short = "Choose among options, or without options say how likely a statement is to be true"
	cmd := &cobra.Command{
		Use:   "ask [QUESTION [OPTION...]]",
		Short: short,
		Long:  short + ".\n\nWithout a question, the decide tool's arguments are read from standard input, as JSON.",
		Example: "  gw-decide ask 'Which team is this for?' billing shipping " +
			"--state 'The parcel has not been shipped'\n" +
			"  gw-decide ask 'The order is confirmed' --page\n" +
			"  gw-decide ask < questions.json",
	}
	state := cmd.Flags().String("state", "", "the `TEXT` that the question is about")
	page := cmd.Flags().Bool("page", false, "the question is about the active tab")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if len(words) == 0 && (*state != "" || *page) {
			return cli.Usage("there is no question")
		}
		if len(words) == 0 {
			return askFromStdin(cmd.Context(), env)
		}
		question := cli.Args{"type": catalog.YesNoQuestion, "instructions": words[0]}
		if len(words) > 1 {
			question["type"] = catalog.ChoiceQuestion
			question["options"] = words[1:]
		}
		args := cli.Args{"state": *state, "include_page_text": *page, "questions": cli.Args{"answer": question}}
		return env.Print(env.Call(cmd.Context(), catalog.Decide.Entry, args))
	}
	return cmd
}

func askFromStdin(ctx context.Context, env *cli.Env) error {
	text, err := env.ReadText("-")
	if err != nil {
		return err
	}
	if !json.Valid([]byte(text)) {
		return cli.Usage("standard input is not JSON")
	}
	return env.Print(env.Call(ctx, catalog.Decide.Entry, json.RawMessage(text)))
}
