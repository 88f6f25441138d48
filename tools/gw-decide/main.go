// Command gw-decide has models choose: one answer, the steps to a goal, or a whole task.
package main

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func main() {
	cli.Main(func(env *cli.Env) *cobra.Command {
		id := []string{"session_id"}
		// An interrupt halts the work, and what has been done is still printed.
		halting := func(sub cli.ToolCommand) *cobra.Command {
			sub.Run = func(ctx context.Context, args cli.Args) error {
				ctx, stop := cli.Interruptible(ctx)
				defer stop()
				return env.Print(env.Call(ctx, sub.Tool, args))
			}
			return env.Command(sub)
		}
		return cli.Group(
			&cobra.Command{
				Use:   "gw-decide",
				Short: "Have a model make a choice, drive to a goal, or work a whole task",
			},
			env.OnTab(ask(env)),
			rank(env),
			drive(halting),
			halting(cli.ToolCommand{
				Tool:       catalog.TaskStart.Entry,
				Use:        "task TASK|-",
				Positional: []string{"task"},
				Adjust:     env.FromStdin("task"),
				Short:      "Hand a task to the language model, and print its answer",
				Example:    "gw-decide task 'Find the price of the blue teapot' --url shop.example",
			}),
			halting(cli.ToolCommand{
				Tool:       catalog.TaskMessage.Entry,
				Use:        "message ID TEXT|-",
				Positional: []string{"session_id", "message"},
				Adjust:     env.FromStdin("message"),
				Short:      "Continue or correct a task",
				Example:    "gw-decide message k3v9x2ab 'And the green one?'",
			}),
			env.Command(
				cli.ToolCommand{
					Tool:       catalog.TaskStatus.Entry,
					Use:        "status [ID]",
					Positional: id,
					Short:      "Say how a task stands, or list them",
					Example:    "gw-decide status",
				},
			),
			env.Command(
				cli.ToolCommand{
					Tool:       catalog.TaskStop.Entry,
					Use:        "stop ID",
					Positional: id,
					Short:      "Halt a task",
					Example:    "gw-decide stop k3v9x2ab --remove",
				},
			),
			env.Command(
				cli.ToolCommand{
					Tool:       catalog.TaskScreenshot.Entry,
					Use:        "screenshot [ID]",
					Positional: id,
					Short:      "Save a picture of a task's tab, and print its path",
					Example:    "gw-decide screenshot k3v9x2ab",
				},
			),
			env.Command(
				cli.ToolCommand{
					Tool:    catalog.ListDecisions.Entry,
					Use:     "log",
					Short:   "Say which models are set up, and list the latest decisions",
					Example: "gw-decide log",
				},
			),
		)
	})
}

func ask(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask [QUESTION [OPTION...]]",
		Short: "Choose among options, or with none say how likely a yes is",
		Long:  "Choose among options, or with none say how likely a yes is.\n\nWith no question, the arguments of the decide tool are read from standard input, as JSON.",
		Example: "  gw-decide ask 'Which team is this for?' billing shipping --state 'The parcel has not been shipped'\n" +
			"  gw-decide ask 'The order is confirmed' --page\n  gw-decide ask < questions.json",
	}
	state := cmd.Flags().String("state", "", "the `TEXT` that it is about")
	page := cmd.Flags().Bool("page", false, "it is about the active tab")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if len(words) == 0 && (*state != "" || *page) {
			return cli.Usage("there is no question")
		} else if len(words) == 0 {
			text, err := env.ReadText("-")
			if err != nil {
				return err
			} else if !json.Valid([]byte(text)) {
				return cli.Usage("standard input is not JSON")
			}
			return env.Print(env.Call(cmd.Context(), catalog.Decide.Entry, json.RawMessage(text)))
		}
		question := cli.Args{"type": catalog.YesNoQuestion, "instructions": words[0]}
		if len(words) > 1 {
			question["type"], question["options"] = catalog.ChoiceQuestion, words[1:]
		}
		return env.Print(
			env.Call(
				cmd.Context(),
				catalog.Decide.Entry,
				cli.Args{"state": *state, "include_page_text": *page, "questions": cli.Args{"answer": question}},
			),
		)
	}
	return cmd
}
