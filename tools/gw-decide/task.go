package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func taskCommands(env *cli.Env) []*cobra.Command {
	taskID := []string{"session_id"}
	return []*cobra.Command{
		interruptible(env, cli.ToolCommand{
			Tool:       catalog.TaskStart.Entry,
			Use:        "task TASK|-",
			Positional: []string{"task"},
			Adjust:     env.FromStdin("task"),
			Short:      "Hand a task to the language model, and print its answer",
			Example:    "gw-decide task 'Find the price of the blue teapot' --url shop.example",
		}),
		interruptible(env, cli.ToolCommand{
			Tool:       catalog.TaskMessage.Entry,
			Use:        "message ID TEXT|-",
			Positional: []string{"session_id", "message"},
			Adjust:     env.FromStdin("message"),
			Short:      "Continue or correct a task",
			Example:    "gw-decide message k3v9x2ab 'And the green one?'",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.TaskStatus.Entry,
			Use:        "status [ID]",
			Positional: taskID,
			Short:      "Show a task's state, or list all tasks",
			Example:    "gw-decide status",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.TaskStop.Entry,
			Use:        "stop ID",
			Positional: taskID,
			Short:      "Halt a task",
			Example:    "gw-decide stop k3v9x2ab --remove",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.TaskScreenshot.Entry,
			Use:        "screenshot [ID]",
			Positional: taskID,
			Short:      "Save a picture of a task's tab, and print its path",
			Example:    "gw-decide screenshot k3v9x2ab",
		}),
		env.Command(cli.ToolCommand{
			Tool:    catalog.ListDecisions.Entry,
			Use:     "log",
			Short:   "Show which models are set up, and list the latest decisions",
			Example: "gw-decide log",
		}),
	}
}
