package recipetools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/extracttools"
	"gateway/bridge/recipe"
	"gateway/bridge/recipe/replay"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// check validates a recipe without running it.
func (r *runner) check(ctx context.Context) (*catalog.RecipeResult, error) {
	if err := r.validate(ctx, nil); err != nil {
		return nil, err
	}
	message := fmt.Sprintf("%s is a recipe of %s", r.loaded.File, textfmt.Count(len(r.loaded.Steps), "step"))
	return &catalog.RecipeResult{Message: message, Path: r.loaded.path}, nil
}

// validation checks the steps of one recipe or plan.
type validation struct {
	*Tools
	call   tools.Call
	recipe *recipe.Recipe
	// willRun is false if the recipe is only being checked. Its variables, files and secrets need not exist then.
	willRun bool
	// secrets returns the names of the stored secrets.
	secrets func() []string
}

func (t *Tools) newValidation(ctx context.Context, call tools.Call, checked *recipe.Recipe, willRun bool) validation {
	secrets := sync.OnceValue(func() (names []string) {
		list, _ := t.Secrets.List(ctx) // Secrets that cannot be read cannot be entered either.
		for _, stored := range list {
			names = append(names, stored.Name)
		}
		return names
	})
	return validation{Tools: t, call: call, recipe: checked, willRun: willRun, secrets: secrets}
}

// validate finds the mistakes that would stop a run half way: a bad key, URL, selector or pattern. runs has the
// variables of each planned run, or is nil for a check. For planned runs, a missing file, secret or variable is a
// mistake too.
func (r *runner) validate(ctx context.Context, runs []replay.Vars) error {
	v := r.newValidation(ctx, r.call, r.loaded.Recipe, runs != nil)
	if !v.willRun {
		runs = []replay.Vars{{}}
	}
	mistakes := &recipe.ErrorList{File: r.loaded.File}
	conditionsOf := map[*recipe.Step][]catalog.Condition{}
	for i, vars := range runs {
		if err := vars.CheckComplete(r.loaded.Recipe, v.secrets()); err != nil && v.willRun {
			return err
		}
		recipe.Walk(r.loaded.Steps, func(step *recipe.Step) {
			if step.Tool == nil {
				return
			}
			conditions, err := v.step(step, vars)
			conditionsOf[step] = conditions
			if err != nil && len(runs) > 1 {
				cause := problem.From(err)
				err = problem.New(cause.Code, "in row %d, %s", i+1, cause.Message).Try("%s", cause.Hint)
			}
			mistakes.Add(step.Line, err)
		})
	}
	for step, conditions := range conditionsOf {
		if mistakes.Err() != nil {
			break
		}
		mistakes.Add(step.Line, v.inBrowser(ctx, conditions))
	}
	return mistakes.Err()
}

// inBrowser checks the selectors and patterns of conditions. Only the browser knows which ones it accepts.
func (v validation) inBrowser(ctx context.Context, conditions []catalog.Condition) error {
	conditions = slices.DeleteFunc(conditions, func(c catalog.Condition) bool { return c.Selector+c.Regex == "" })
	if len(conditions) == 0 {
		return nil
	}
	validate := func(ctx context.Context, _ tools.Call, tab *session.Tab, _ catalog.NoArgs) (*struct{}, error) {
		return nil, wait.Validate(ctx, tab.Reader, conditions)
	}
	_, err := tools.OnResponsivePage(v.Tabs, validate)(ctx, v.call, catalog.NoArgs{})
	if !problem.Is(err, problem.BadRequest) {
		// A page that cannot be asked is no mistake of the step's.
		return nil
	}
	return err
}

// step validates one step with a run's variables. It returns the step's selectors and patterns, as conditions, for
// inBrowser.
func (v validation) step(step *recipe.Step, vars replay.Vars) ([]catalog.Condition, error) {
	// A value that only the run will know, such as an earlier step's output, has a placeholder in args.
	_, err := v.recipe.Args(step, recipe.CallOptions{Scope: vars.Scope()})
	allKnown := err == nil
	args := v.recipe.SampleArgs(step, vars.Scope())
	switch step.Tool {
	case catalog.Act.Entry:
		return v.actStep(args, allKnown)
	case catalog.NavigateTo.Entry:
		navigate, err := catalog.NavigateTo.Decode(args)
		if err == nil && allKnown {
			_, err = tools.ParseAddress(navigate.URL, v.call.Folders.Work)
		}
		return nil, err
	case catalog.WaitFor.Entry, catalog.Expect.Entry:
		waitFor, err := catalog.WaitFor.Decode(args)
		return waitFor.Conditions, err
	case catalog.Extract.Entry:
		extract, err := catalog.Extract.Decode(args)
		if err != nil {
			return nil, err
		}
		_, err = extracttools.RowsQuery(extract.Kind, extract.RowSelection)
		return []catalog.Condition{{Selector: extract.Selector}}, err
	default:
		_, err := step.Tool.Canonical(args)
		return nil, err
	}
}

func (v validation) actStep(raw []byte, allKnown bool) (conditions []catalog.Condition, err error) {
	args, err := catalog.Act.Decode(raw)
	for _, action := range args.Steps {
		conditions = append(conditions, catalog.Condition{Selector: action.Selector})
		conditions = append(conditions, catalog.Condition{Selector: action.Destination().Selector})
		if err == nil {
			err = v.action(action, allKnown)
		}
	}
	return append(conditions, args.AwaitConditions...), err
}

func (v validation) action(action catalog.Step, allKnown bool) (err error) {
	if v.willRun && action.SecretName != "" && !slices.Contains(v.secrets(), action.SecretName) {
		return problem.New(problem.NotFound, "there is no secret %s", action.SecretName).
			Try("the person stores it with gw-browser secret set")
	}
	// A file may be one that the run itself downloads. Its name then comes from an earlier step, and is not known yet.
	if !allKnown || (!v.willRun && len(action.Files) > 0) {
		return nil
	}
	for i, file := range action.Files {
		action.Files[i], err = v.Access.Path(v.call, file)
		if err != nil {
			return err
		}
	}
	return act.Validate(action)
}

// validateOutputPath refuses a path that the run could not write to at its end. An empty path is fine.
func (r *runner) validateOutputPath(given, kind string) error {
	if given == "" {
		return nil
	}
	path, err := r.Access.Path(r.call, given)
	if err != nil {
		return err
	}
	dataPath, _ := r.Access.Path(r.call, r.args.Data) // The data's path is checked when the data is read.
	isInput := path == r.loaded.path || path == dataPath
	if isInput || !canBeFile(path) {
		return problem.New(problem.BadRequest, "cannot write %s", given).
			Try("give a file in a folder that exists, other than the recipe and its data")
	}
	return r.Files.CheckSave(r.call, given, kind)
}

// canBeFile reports whether a path's folder exists, and the path itself is free or a regular file.
func canBeFile(path string) bool {
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil || !folder.IsDir() {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}
