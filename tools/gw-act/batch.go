package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

const batchHelp = `Do a whole job in one call, stopping at the first failure. Each STEP is quoted as in a shell.
Without a STEP, each line of standard input is one.

A STEP is a gw-act command without the program's name, or one of these, with the flags of the
gw-browser, gw-observe or gw-extract command of that name:
  open URL [--new-tab]    back    forward    reload    switch [TAB]    close [TAB]
  wait    expect    find [DESCRIPTION]    observe    extract [KIND]    collect

With --optional, a step is skipped if its target is not there. Without a TAB, switch goes to the
tab that the batch has opened last.

A loop runs for each row that "extract --as NAME" has read, and ${row.COLUMN} is a cell:
  for-each NAME [--as ROW] [--sort [-]COLUMN] [--first N]    STEP...    end`

func batch(env *cli.Env, shared *callOptions) *cobra.Command {
	return &cobra.Command{
		Use:   "batch [STEP...]",
		Short: "Do a whole job in one call, stopping at the first failure",
		Long:  batchHelp,
		Example: `  gw-act batch 'fill 3 "Ada Lovelace"' 'select 4 Portugal' 'click --name Send'` + "\n" +
			`  gw-act batch 'open shop.example' 'click --name "No thanks" --optional' 'extract table --format csv'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			reader, err := newBatchReader(env, shared, args)
			if err != nil {
				return err
			}
			steps, err := reader.readAll()
			if err != nil {
				return err
			}
			return shared.run(cmd.Context(), env, steps)
		},
	}
}

// loopEnd is the step that ends a loop.
const loopEnd = "end"

// batchReader turns the lines of a batch into the steps of act.
type batchReader struct {
	env    *cli.Env
	shared *callOptions
	lines  []string
	// unit is what an error calls a line.
	unit string
	// loops are the loops that have not ended yet, outermost first. steps are those outside any loop.
	loops []*loop
	steps []any
}

// loop is a step that repeats other steps.
type loop struct {
	Action string `json:"action"`
	Rows   string `json:"rows"`
	As     string `json:"as,omitempty"`
	Sort   string `json:"sort,omitempty"`
	First  int    `json:"first,omitempty"`
	Steps  []any  `json:"steps"`
}

// newBatchReader reads a batch from its arguments, or from standard input if there is none or only "-".
func newBatchReader(env *cli.Env, shared *callOptions, args []string) (*batchReader, error) {
	reader := &batchReader{env: env, shared: shared, lines: args, unit: "step", steps: []any{}}
	if len(args) > 0 && !slices.Equal(args, []string{"-"}) {
		return reader, nil
	}
	text, err := env.ReadText("-")
	reader.lines = strings.Split(text, "\n")
	reader.unit = "line"
	return reader, err
}

// readAll parses every line. It skips empty lines and comments.
func (b *batchReader) readAll() ([]any, error) {
	for i := 0; i < len(b.lines); i++ {
		first := i
		line := strings.TrimSpace(b.lines[i])
		if line == "" || line[0] == '#' {
			continue
		}
		words, err := shellquote.Split(line)
		// On standard input, a quoted text may go on in the next lines.
		for text := b.lines[i]; err != nil && b.unit == "line" && i+1 < len(b.lines); {
			i++
			text += "\n" + b.lines[i]
			words, err = shellquote.Split(text)
		}
		if err != nil || len(words) == 0 {
			err = cli.Usage("%s", strings.ToLower(fmt.Sprint(err))).Try("quote its words as in a shell")
		} else {
			err = b.readStep(words[0], words[1:])
		}
		if err != nil {
			cause := problem.From(err)
			return nil, problem.New(cause.Code, "%s %d: %s", b.unit, first+1, cause.Message).Try("%s", cause.Hint)
		}
	}
	if len(b.loops) > 0 {
		return nil, cli.Usage("a for-each has no end").Try("add the step %q after the loop's last step", loopEnd)
	}
	return b.steps, nil
}

// readStep parses one step, such as: fill 3 "Ada Lovelace".
func (b *batchReader) readStep(name string, words []string) error {
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.Usage = func() {}
	finish, err := b.declare(name, flags)
	if err != nil {
		return err
	}
	if err := flags.Parse(cli.FlagsFirst(flags, words, false)); err != nil {
		return cli.Usage("%v", err).Try("%s", flagsHint(flags))
	}
	return finish(flags.Args())
}

// declare declares the flags of a kind of step. The returned function takes the step's other words, and adds the step.
func (b *batchReader) declare(name string, flags *pflag.FlagSet) (finish func(words []string) error, _ error) {
	if action, found := lookUpAction(name); found {
		parser := newParser(b.env, action, flags)
		addDurationFlag(flags, &parser.step.WaitMs, "timeout", "how long to wait for the target")
		return func(words []string) error {
			step, err := parser.parse(words)
			b.add(b.shared.withTimeout(step))
			return err
		}, nil
	}
	if kind, found := catalog.LookUpPlanTool(name); found {
		parse := declareToolStep(kind, flags, b.shared.stepTimeout())
		return func(words []string) error {
			step, err := parse(words)
			b.add(step)
			return err
		}, nil
	}
	switch spelling.Fold(name) {
	case spelling.Fold(catalog.LoopStep):
		return b.declareLoop(flags), nil
	case loopEnd:
		return b.endLoop, nil
	}
	names := strings.Fields(strings.ReplaceAll(strings.Join(catalog.StepNames(), " "), "_", "-"))
	return nil, cli.Usage("there is no action %.40q", name).Try("%s", spelling.Suggest(name, names))
}

// flagsHint lists the flags that a step takes, so that nobody needs the help to correct one.
func flagsHint(flags *pflag.FlagSet) string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if !cli.IsSetApart(flag) {
			names = append(names, "--"+flag.Name)
		}
	})
	return "it takes " + strings.Join(names, " ") + "; --await flags, --quiet and --tab go after the last step"
}

func (b *batchReader) add(step any) {
	if len(b.loops) == 0 {
		b.steps = append(b.steps, step)
		return
	}
	innermost := b.loops[len(b.loops)-1]
	innermost.Steps = append(innermost.Steps, step)
}

func (b *batchReader) declareLoop(flags *pflag.FlagSet) func(words []string) error {
	begun := &loop{Action: catalog.LoopStep, Steps: []any{}}
	flags.StringVar(&begun.As, "as", "", "the `NAME` of the current row; default row")
	flags.StringVar(&begun.Sort, "sort", "", "a `COLUMN`, with - before it for the largest first")
	flags.IntVar(&begun.First, "first", 0, "how many rows to take")
	return func(words []string) error {
		if len(words) != 1 {
			return cli.Usage("for-each needs one name").Try("give the name that an extract step has set with --as")
		}
		begun.Rows = words[0]
		b.add(begun)
		b.loops = append(b.loops, begun)
		return nil
	}
}

func (b *batchReader) endLoop(words []string) error {
	if len(b.loops) == 0 || len(words) > 0 {
		return cli.Usage("end stands alone, after the steps of a for-each").Try("remove it, or begin a loop")
	}
	b.loops = b.loops[:len(b.loops)-1]
	return nil
}
