package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/jsonlines"
	"gateway/libs/problem"
)

const maxLineMiB = 4

// rankAnswer is one line of the output.
type rankAnswer struct {
	Mark       catalog.Value `json:"mark"`
	Confidence float64       `json:"confidence"`
	Error      string        `json:"error,omitempty"`
}

func rank(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "rank",
		Short:   "Pick the next control for each step on standard input",
		Args:    cobra.NoArgs,
		Example: "  gw-decide rank < steps.jsonl",
		Long: `Pick the next control for each step on standard input, with the local ranker.

Each input line is {"goal", "history", "candidates": [{"mark", "tag", "text", "context"}]}.
Each output line is {"mark", "confidence"}.
A bad line is answered with a null mark and an error, so that the answers stay in step. Empty lines are skipped.`,
		RunE: func(cmd *cobra.Command, _ []string) error { return rankAll(cmd.Context(), env) },
	}
}

// rankAll answers each line of standard input as it arrives. It fails with the first bad line, after answering all.
func rankAll(ctx context.Context, env *cli.Env) error {
	var result struct {
		catalog.Status
		Results []rankAnswer `json:"results"`
	}
	out := json.NewEncoder(env.Stdout)
	for line, err := range jsonlines.Read(env.Stdin, maxLineMiB) {
		if err != nil {
			result.SetError(err)
			break
		}
		if line.Text == "" && line.Problem == nil {
			continue
		}
		answer, failure := rankLine(ctx, env, line)
		if failure != nil {
			if failure.Code != problem.BadRequest {
				return failure
			}
			answer.Error = fmt.Sprintf("line %d: %s", line.Number, failure.Message)
			if result.Error == nil {
				result.SetError(cli.Usage("%s", answer.Error).Try("%s", failure.Hint))
			}
		}
		if env.JSON {
			result.Results = append(result.Results, answer)
		} else if err := out.Encode(answer); err != nil {
			return problem.From(err)
		}
	}
	return env.PrintResult(&result)
}

func rankLine(ctx context.Context, env *cli.Env, line jsonlines.Line) (rankAnswer, *problem.Error) {
	if line.Problem != nil {
		return rankAnswer{}, line.Problem
	}
	result := env.Call(ctx, catalog.Rank.Entry, catalog.RankArgs{Line: line.Text}).Result
	if best, ok := result.(*catalog.Ranked); ok {
		return rankAnswer{Mark: best.Mark, Confidence: best.Confidence}, nil
	}
	return rankAnswer{}, result.Outcome().Error
}
