// Command recipefiles writes docs/recipe.schema.json, and exports each example in recipes/ as a shell script. Run it
// from the repository's root.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"gateway/bridge/recipe"
	"gateway/libs/textfile"
)

func main() {
	schema, err := recipe.Schema()
	err = errors.Join(err, os.WriteFile("docs/recipe.schema.json", append(schema, '\n'), 0o644))
	examples, _ := filepath.Glob("recipes/*.yaml") // The pattern is well formed.
	for _, path := range examples {
		err = errors.Join(err, export(path))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func export(path string) error {
	text, err := textfile.Open(path, recipe.MaxMiB)
	if err != nil {
		return err
	}
	r, err := recipe.Parse(path, "recipes", text)
	if err != nil {
		return err
	}
	return os.WriteFile(strings.TrimSuffix(path, ".yaml")+".sh", []byte(r.Script(true)), 0o755)
}
