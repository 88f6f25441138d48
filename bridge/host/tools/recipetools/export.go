package recipetools

import (
	"os"
	"path/filepath"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/recipe/playwright"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// export turns a recipe into a shell script or a Playwright test. It returns that in the reply, or writes it to
// args.Output if that is set.
func (t *Tools) export(call tools.Call, loaded *loadedRecipe, args catalog.RecipeArgs) (*catalog.RecipeResult, error) {
	result := &catalog.RecipeResult{}
	if args.Output == "" {
		result.Content = strings.TrimSuffix(translate(loaded, args.As, "", result), "\n")
		result.Bare = true
		return result, nil
	}
	path, err := t.Access.Path(call, args.Output)
	if err != nil {
		return nil, err
	}
	if path == loaded.path {
		return nil, problem.New(problem.BadRequest, "%s is the recipe itself", args.Output).Try("give another path")
	}
	source := translate(loaded, args.As, filepath.Dir(path), result)
	if _, err := t.Files.SaveUnredacted(call, path, "script", "", []byte(source)); err != nil {
		return nil, err
	}
	result.Path = path
	result.Message = "wrote " + path
	if args.As == asPlaywright {
		return result, nil
	}
	return result, os.Chmod(path, 0o700)
}

const asPlaywright = "playwright"

// translate returns a recipe in another language, for a file in folder, which is "" if it is unknown. It adds a notice
// to result for each step that it cannot translate.
func translate(loaded *loadedRecipe, language, folder string, result *catalog.RecipeResult) string {
	if language != asPlaywright {
		return loaded.Script(folder == loaded.Folder)
	}
	test := playwright.Export(loaded.Recipe, folder)
	for _, gap := range test.Gaps {
		result.Note(gap + "; the test fails there until you replace that line")
	}
	return test.Source
}
