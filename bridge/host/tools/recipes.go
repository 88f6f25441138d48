package tools

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gateway/bridge/internal/filestore"
	"gateway/bridge/recipe"
	"gateway/bridge/recipe/record"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfile"
	"gateway/libs/textfmt"
)

func (t Table) recipe(ctx context.Context, call Call, args catalog.RecipeArgs) (*catalog.RecipeResult, error) {
	switch args.Action {
	case "begin":
		record.Of(call.Session).Clear()
		record.SetRecordsPerson(ctx, call.Session, true)
		return &catalog.RecipeResult{
			Message: "recording steps from here on, the person's in this session's tabs too, until they are saved",
		}, nil
	case "save":
		wasRecording := call.Session.Recording.RecordsPerson()
		result, err := saveRecipe(ctx, call, args)
		if err != nil && wasRecording && !record.Of(call.Session).IsEmpty() {
			// The steps are still unsaved, so the recording goes on, and keeps an idle host from stopping.
			record.SetRecordsPerson(ctx, call.Session, true)
		}
		return result, err
	case "list":
		return listRecipes(call), nil
	case "delete":
		return deleteRecipe(call, args.Name)
	case "schema":
		schema, err := recipe.Schema()
		return &catalog.RecipeResult{Content: string(schema), Bare: true}, err
	}
	r, err := call.loadRecipe(args.Name)
	if err != nil {
		return nil, err
	}
	switch args.Action {
	case "check":
		if err := (&replayer{call: call, tools: t, stored: r}).vet(ctx, nil); err != nil {
			return nil, err
		}
		return &catalog.RecipeResult{
			Message: fmt.Sprintf("%s is a recipe of %s", r.File, textfmt.Count(len(r.Steps), "step")),
			Path:    r.path,
		}, nil
	case "export":
		return exportRecipe(call, r, args.Output)
	}
	return (&replayer{call: call, tools: t, stored: r, args: args}).run(ctx)
}

func (c Call) recipes() filestore.Shelf {
	return filestore.Shelf{Home: c.Home, Kind: "recipe", Folder: "recipes", Ending: ".yaml"}
}

var likePath = regexp.MustCompile(`(?i)[/\\]|\.(?:ya?ml|json|txt|recipe)$`)

// recipePath finds the file of a name, which is on the shelf unless it is written as a path.
func (c Call) recipePath(name string) (path string, shelved bool, err error) {
	if !likePath.MatchString(name) {
		path, err = c.recipes().Path(name)
		return path, true, err
	}
	path, err = c.path(name)
	return path, false, err
}

// storedRecipe is one with its file, and the text that that had.
type storedRecipe struct {
	*recipe.Recipe
	path, text string
}

func (c Call) loadRecipe(name string) (*storedRecipe, error) {
	path, shelved, err := c.recipePath(name)
	if err != nil {
		return nil, err
	}
	folder := filepath.Dir(path)
	if shelved {
		if _, err := c.recipes().Read(name); err != nil {
			return nil, err
		}
		folder = c.Folders.Work
	}
	text, err := textfile.Open(path, recipe.LargestMiB)
	if err != nil {
		return nil, err
	}
	r, err := recipe.Parse(name, folder, text)
	return &storedRecipe{r, path, text}, err
}

// hasSteps matches the text of a recipe, also of one that has a mistake.
var hasSteps = regexp.MustCompile(`(?m)^\x{feff}?steps *:|"steps" *:`)

// writeRecipe replaces only a recipe. It keeps what the file had among the saved files, and returns where, since a
// person may have edited it.
func (c Call) writeRecipe(name string, text []byte) (path, former string, err error) {
	path, shelved, err := c.recipePath(name)
	if err == nil && !shelved {
		path, err = c.writablePath(path)
	}
	if err != nil {
		return "", "", err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		// It may be in a repository, which would show any other change.
		defer os.Chmod(path, info.Mode().Perm())         //nolint:errcheck // It then stays private.
		old, _ := textfile.Open(path, recipe.LargestMiB) // What cannot be read as text is no recipe.
		if info.Size() > 0 && !shelved && !c.Folders.Typed && !hasSteps.MatchString(old) {
			return "", "", notOwnOutput(name)
		}
		stored, _ := os.ReadFile(path) // Keeping a copy then fails too.
		if bytes.Contains(stored, []byte("\r\n")) {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
		if info.Size() > 0 && !bytes.Equal(stored, text) {
			former, err = c.keepCopy(path)
		}
		if err != nil {
			return "", "", err
		}
	}
	if shelved {
		_, err = c.recipes().Write(name, text)
	} else {
		_, err = writeOutput(path, text)
	}
	return path, former, err
}

func saveRecipe(ctx context.Context, call Call, args catalog.RecipeArgs) (*catalog.RecipeResult, error) {
	record.SetRecordsPerson(ctx, call.Session, false)
	steps, dropped := record.Of(call.Session).Steps()
	result := &catalog.RecipeResult{}
	if args.Last > 0 && args.Last <= record.Count(steps) {
		steps = record.Last(steps, args.Last)
	} else if dropped > 0 {
		result.Note(
			fmt.Sprintf("only the latest %d steps are kept, so the first %d are not in it", record.MaxSteps, dropped),
		)
	}
	if record.Count(steps) == 0 {
		return nil, problem.New(problem.NotFound, "the session %s has no steps to save", call.Session.Name).
			Try("do them first; for steps by hand, start with begin")
	}
	scrubber := call.Secrets.Scrubber
	who := call.Session.Caller
	text, notes, err := recipe.Compose(steps, recipe.Wishes{
		Vars: args.Vars, AllVars: args.AllVars, Clean: scrubber.ForRecipe(who).Text,
		WasSecret: func(value string) bool { return scrubber.WasSecret(who, value) },
	})
	if err != nil {
		return nil, err
	}
	path, former, err := call.writeRecipe(args.Name, text)
	if err != nil {
		return nil, err
	}
	result.Note(notes...)
	if former != "" {
		result.Note("what the file had before is in " + former)
	}
	count := record.Count(steps)
	if written, err := recipe.Parse(args.Name, "", string(text)); err != nil {
		result.Note("it needs an edit before it can run: " + problem.From(err).Message)
	} else {
		count = len(written.Steps)
	}
	result.Path, result.Message = path, fmt.Sprintf("saved %s to %s", textfmt.Count(count, "step"), path)
	result.Content = textfmt.EscapeMarks(textfmt.Truncate(strings.TrimSpace(string(text)), catalog.DefaultBudget/2))
	return result, nil
}

func listRecipes(call Call) *catalog.RecipeResult {
	result := &catalog.RecipeResult{Recipes: []catalog.RecipeInfo{}}
	for _, name := range call.recipes().Names() {
		info := catalog.RecipeInfo{Name: name, Vars: []string{}}
		if r, err := call.loadRecipe(name); err != nil {
			info.Flaw, _, _ = strings.Cut(problem.From(err).Message, "\n")
		} else {
			info.Path = r.path
			info.About = r.About
			info.Steps = len(r.Steps)
			for _, v := range r.Vars {
				info.Vars = append(info.Vars, v.Name)
			}
		}
		result.Recipes = append(result.Recipes, info)
	}
	if len(result.Recipes) == 0 {
		result.Message = "no recipes"
	}
	return result
}

func deleteRecipe(call Call, name string) (*catalog.RecipeResult, error) {
	if likePath.MatchString(name) {
		return nil, problem.New(problem.BadRequest, "%.200s is a path, and only stored recipes are deleted", name).
			Try("give a name from the list")
	}
	deleted, err := call.recipes().Delete(name)
	if err != nil {
		return nil, err
	}
	return &catalog.RecipeResult{Message: deleted.Message}, nil
}

func exportRecipe(call Call, r *storedRecipe, output string) (*catalog.RecipeResult, error) {
	if output == "" {
		return &catalog.RecipeResult{Content: strings.TrimSuffix(r.Script(false), "\n"), Bare: true}, nil
	}
	path, err := call.path(output)
	if err == nil && path == r.path {
		err = problem.New(problem.BadRequest, "%s is the recipe itself", output).Try("give another path")
	}
	if err == nil {
		_, err = call.saveAsIs(path, "script", "", []byte(r.Script(filepath.Dir(path) == r.Folder)))
	}
	if err == nil {
		err = os.Chmod(path, 0o700)
	}
	if err != nil {
		return nil, err
	}
	return &catalog.RecipeResult{Path: path, Message: "wrote " + path}, nil
}
