package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gateway/bridge/recipe"
	"gateway/bridge/recipe/replay"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func (p *replayer) storedSecrets(ctx context.Context) (names []string) {
	secrets, _ := p.call.Secrets.List(ctx) // If they cannot be read, none can be entered.
	for _, secret := range secrets {
		names = append(names, secret.Name)
	}
	return names
}

// vet refuses what would stop a run half way: a bad key, URL, selector or pattern, and with some runs' values a missing file, secret or variable.
func (p *replayer) vet(ctx context.Context, runs []replay.Vars) error {
	flaws := &recipe.Flaws{File: p.stored.File}
	secrets := p.storedSecrets(ctx)
	probes := map[*recipe.Step][]catalog.Condition{}
	checking := runs == nil
	if checking {
		runs = []replay.Vars{{}}
	}
	for i, vars := range runs {
		if err := vars.Complete(p.stored.Recipe, secrets); err != nil && !checking {
			return err
		}
		recipe.Walk(p.stored.Steps, func(step *recipe.Step) {
			if step.Tool == nil {
				return
			}
			_, unknown := p.stored.Args(step, recipe.Call{Scope: vars.Scope()})
			found, err := p.vetStep(step, p.stored.Sample(step, vars.Scope()), unknown == nil, checking, secrets)
			probes[step] = found
			if err != nil && len(runs) > 1 {
				cause := problem.From(err)
				err = problem.New(cause.Code, "in row %d, %s", i+1, cause.Message).Try("%s", cause.Hint)
			}
			flaws.Add(step.Line, err)
		})
	}
	for step, conditions := range probes {
		conditions = slices.DeleteFunc(conditions, func(c catalog.Condition) bool { return c.Selector+c.Regex == "" })
		if len(conditions) > 0 && flaws.Err() == nil {
			// Only the browser knows which selectors and patterns it takes.
			_, err := prompt(func(ctx context.Context, _ Call, tab *session.Tab, _ struct{}) (*struct{}, error) {
				return nil, wait.Validate(ctx, tab.Reader, conditions)
			})(ctx, p.call, struct{}{})
			if problem.Is(err, problem.BadRequest) {
				flaws.Add(step.Line, err)
			}
		}
	}
	return flaws.Err()
}

// vetStep returns the step's selectors and patterns. known is set if its arguments have no stand-in.
func (p *replayer) vetStep(
	step *recipe.Step,
	args []byte,
	known, checking bool,
	secrets []string,
) (probes []catalog.Condition, err error) {
	switch step.Tool {
	case catalog.Act.Entry:
		acts, err := catalog.Act.Decode(args)
		for _, one := range acts.Steps {
			probes = append(
				probes,
				catalog.Condition{Selector: one.Selector},
				catalog.Condition{Selector: one.Destination().Selector},
			)
			if err == nil && one.SecretName != "" && !checking && !slices.Contains(secrets, one.SecretName) {
				err = fmt.Errorf(
					"there is no secret %s: the person stores it with gw-browser secret set",
					one.SecretName,
				)
			}
			// A file may be one that the run itself downloads, which is then named by what a step has read.
			for i := 0; i < len(one.Files) && err == nil && known && !checking; i++ {
				one.Files[i], err = p.call.path(one.Files[i])
			}
			if err == nil && known && (!checking || len(one.Files) == 0) {
				err = act.Check(one)
			}
		}
		return append(probes, acts.AwaitConditions...), err
	case catalog.NavigateTo.Entry:
		page, err := catalog.NavigateTo.Decode(args)
		if err == nil && known {
			_, err = address(page.URL, p.call.Folders.Work)
		}
		return nil, err
	case catalog.WaitFor.Entry, catalog.Expect.Entry:
		wait, err := catalog.WaitFor.Decode(args)
		return wait.Conditions, err
	}
	_, err = step.Tool.Canonical(args)
	if step.Tool == catalog.Extract.Entry && err == nil {
		read, _ := catalog.Extract.Decode(args) // As above.
		probes = []catalog.Condition{{Selector: read.Selector}}
		_, err = rowsWanted(read.Kind, read.Rows)
	}
	return probes, err
}

// vetOutput refuses a path that a run could not write to at its end.
func (p *replayer) vetOutput(given, kind string) error {
	if given == "" {
		return nil
	}
	path, err := p.call.path(given)
	if err != nil {
		return err
	}
	data, _ := p.call.path(p.args.Data) // It is checked when it is read.
	info, absent := os.Stat(path)
	if folder, err := os.Stat(
		filepath.Dir(path),
	); err != nil || !folder.IsDir() || absent == nil && !info.Mode().IsRegular() || path == p.stored.path ||
		path == data {
		return problem.New(problem.BadRequest, "cannot write %s", given).
			Try("give a file in a folder that exists, other than the recipe and its data")
	}
	_, err = p.call.outputPath(given, kind)
	return err
}
