package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

const longestLineMiB = 4

type ranked struct {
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

A line is {"goal", "history", "candidates": [{"mark", "tag", "text", "context"}]}, and its answer {"mark", "confidence"}.
A bad line is answered with a null mark and an error, so that the answers stay in step. Empty lines are passed over.`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var result struct {
				catalog.Status
				Results []ranked `json:"results"`
			}
			var failure *problem.Error
			lines := bufio.NewScanner(textfile.Lines(env.Stdin))
			out := json.NewEncoder(env.Stdout)
			number := 1
			for lines.Buffer(nil, longestLineMiB<<20); lines.Scan(); number++ {
				line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
				if line == "" {
					continue
				}
				one, flaw := rankLine(cmd, env, line)
				if flaw != nil && flaw.Code != problem.BadRequest {
					return flaw
				} else if flaw != nil {
					one.Error = fmt.Sprintf("line %d: %s", number, flaw.Message)
					if failure == nil {
						failure = cli.Usage("%s", one.Error).Try("%s", flaw.Hint)
					}
				}
				if env.JSON {
					result.Results = append(result.Results, one)
				} else if err := out.Encode(one); err != nil {
					return problem.From(err)
				}
			}
			if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
				failure = cli.Usage("line %d is over the limit of %d MiB", number, longestLineMiB).
					Try("give fewer or shorter candidates")
			} else if err != nil {
				failure = cli.Usage("cannot read line %d: %v", number, err).Try("check the file")
			}
			if failure != nil {
				result.Conclude(failure)
			}
			return env.PrintResult(&result)
		},
	}
}

func rankLine(cmd *cobra.Command, env *cli.Env, line string) (ranked, *problem.Error) {
	line, err := textfile.Decode([]byte(line), "it")
	if err != nil {
		return ranked{}, problem.From(err)
	}
	if strings.HasPrefix(line, "[") {
		return ranked{}, textfile.ErrJSONArray
	}
	reply := env.Call(cmd.Context(), catalog.Rank.Entry, catalog.RankArgs{Line: line}).Result
	if best, answered := reply.(*catalog.Ranked); answered {
		return ranked{Mark: best.Mark, Confidence: best.Confidence}, nil
	}
	return ranked{}, reply.Outcome().Error
}
