// Command maintext trains the model that finds a page's main text, and scores it. It is run from the repository's root.
//
// Training and validating need a Python with the packages of requirements.txt, and the development split of WCXB as a
// folder with a file for each type of page, such as forum.jsonl.gz. Each line has a page's id, url, type, html and body.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/urfave/cli/v3"
)

func main() {
	python := &cli.StringFlag{Name: "python", Value: "python3", Usage: "a Python that has the package lightgbm"}
	worst := []cli.Flag{
		&cli.IntFlag{Name: "worst", Usage: "list the `N` worst pages"},
		&cli.BoolFlag{Name: "lines", Usage: "with --worst, show the lines that are extra (+) or missing (-)"},
	}
	command := &cli.Command{
		Name:  "maintext",
		Usage: "train and score the model that finds a page's main text",
		Commands: []*cli.Command{
			{
				Name:      "train",
				Usage:     "train on all pages, and replace the built-in model",
				ArgsUsage: "FOLDER",
				Flags:     []cli.Flag{python},
				Action:    withPath(trainAndSave),
			},
			{
				Name:      "validate",
				Usage:     "score each type of page, with models that have not seen the page's site",
				ArgsUsage: "FOLDER",
				Flags:     append([]cli.Flag{python}, worst...),
				Action:    withPath(validate),
			},
			{
				Name:      "articles",
				Usage:     "score the built-in model on the pages of article-extraction-benchmark",
				ArgsUsage: "pages.jsonl.gz",
				Flags:     worst,
				Action:    withPath(scoreArticles),
			},
		},
	}
	if err := command.Run(context.Background(), os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "maintext:", err)
		os.Exit(1)
	}
}

// withPath adapts a subcommand that takes one path.
func withPath(run func(command *cli.Command, path string) error) cli.ActionFunc {
	return func(_ context.Context, command *cli.Command) error {
		if command.NArg() != 1 {
			return errors.New("give one path: " + command.ArgsUsage)
		}
		return run(command, command.Args().First())
	}
}

// inParallel calls work with each number below count, on all processors.
func inParallel(count int, work func(int)) {
	var running sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i := range count {
		slots <- struct{}{}
		running.Go(func() {
			work(i)
			<-slots
		})
	}
	running.Wait()
}
