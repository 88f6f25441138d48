package recipetools

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/filestore"
	"gateway/bridge/recipe"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

// loadedRecipe is a recipe together with the file that it was read from.
type loadedRecipe struct {
	*recipe.Recipe
	path string
	// source is the file's text when it was read.
	source string
}

// store holds the recipes that are saved by name, in the state folder.
func (t *Tools) store() filestore.Store {
	return filestore.Store{Home: t.Home, Kind: "recipe", Folder: "recipes", Extension: ".yaml"}
}

// looksLikePath matches a recipe's name that is a file's path, rather than a name in the store.
var looksLikePath = regexp.MustCompile(`(?i)[/\\]|\.(?:ya?ml|json|txt|recipe)$`)

// locate returns the path of a recipe's file, and whether that is in the store.
func (t *Tools) locate(call tools.Call, name string) (path string, inStore bool, err error) {
	if looksLikePath.MatchString(name) {
		path, err = t.Access.Path(call, name)
		return path, false, err
	}
	path, err = t.store().Path(name)
	return path, true, err
}

func (t *Tools) load(call tools.Call, name string) (*loadedRecipe, error) {
	path, inStore, err := t.locate(call, name)
	if err != nil {
		return nil, err
	}
	// Relative paths in a recipe start at its own folder, or for a stored recipe at the caller's.
	folder := filepath.Dir(path)
	if inStore {
		// The store gives the better error for a name that it lacks.
		if _, err := t.store().Read(name); err != nil {
			return nil, err
		}
		folder = call.Folders.Work
	}
	source, err := textfile.Open(path, recipe.MaxMiB)
	if err != nil {
		return nil, err
	}
	parsed, err := recipe.Parse(name, folder, source)
	return &loadedRecipe{Recipe: parsed, path: path, source: source}, err
}

// write saves a recipe's text. If the file had other content, which the person may have edited, write makes a backup
// and returns its path. An agent can replace only a file that is a recipe.
func (t *Tools) write(call tools.Call, name string, text []byte) (path, backup string, err error) {
	path, inStore, err := t.locate(call, name)
	if err == nil && !inStore {
		path, err = t.Files.WritablePath(call, path)
	}
	if err != nil {
		return "", "", err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		// Keep the file's permissions and line ends: it may be in a repository, which would show any other change.
		defer os.Chmod(path, info.Mode().Perm()) //nolint:errcheck // The file then stays private.
		mustBeRecipe := info.Size() > 0 && !inStore && !call.Folders.Typed
		if mustBeRecipe && info.Size() > recipe.MaxMiB<<20 {
			return "", "", tools.OverwriteError(name)
		}
		old, _ := os.ReadFile(path) // An unreadable file is no recipe, and cannot be backed up either.
		if mustBeRecipe && !isRecipe(old) {
			return "", "", tools.OverwriteError(name)
		}
		if bytes.Contains(old, []byte("\r\n")) {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
		if info.Size() > 0 && !bytes.Equal(old, text) {
			backup, err = t.Files.BackUp(path)
			if err != nil {
				return "", "", err
			}
		}
	}
	if inStore {
		_, err = t.store().Write(name, text)
	} else {
		_, err = tools.WriteOutput(path, text)
	}
	return path, backup, err
}

var stepsKey = regexp.MustCompile(`(?m)^\x{feff}?steps *:|"steps" *:`)

// isRecipe reports whether a file's content is a recipe, even one that has a mistake.
func isRecipe(content []byte) bool {
	text, _ := textfile.Read(bytes.NewReader(content), "", recipe.MaxMiB) // Binary content gives no text.
	return stepsKey.MatchString(text)
}

func (t *Tools) list(call tools.Call) *catalog.RecipeResult {
	result := &catalog.RecipeResult{Recipes: []catalog.RecipeInfo{}}
	for _, name := range t.store().Names() {
		result.Recipes = append(result.Recipes, t.describe(call, name))
	}
	if len(result.Recipes) == 0 {
		result.Message = "no recipes"
	}
	return result
}

func (t *Tools) describe(call tools.Call, name string) catalog.RecipeInfo {
	info := catalog.RecipeInfo{Name: name, Vars: []string{}}
	loaded, err := t.load(call, name)
	if err != nil {
		info.Flaw, _, _ = strings.Cut(problem.From(err).Message, "\n")
		return info
	}
	info.Path = loaded.path
	info.About = loaded.About
	info.Steps = len(loaded.Steps)
	for _, v := range loaded.Vars {
		info.Vars = append(info.Vars, v.Name)
	}
	return info
}

func (t *Tools) delete(name string) (*catalog.RecipeResult, error) {
	if looksLikePath.MatchString(name) {
		return nil, problem.New(problem.BadRequest, "%.200s is a path, and only stored recipes are deleted", name).
			Try("give a name from the list")
	}
	deleted, err := t.store().Delete(name)
	if err != nil {
		return nil, err
	}
	return &catalog.RecipeResult{Message: deleted.Message}, nil
}
