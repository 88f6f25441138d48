// Package recipe reads, validates and writes recipes. A recipe is a YAML file of steps that can be replayed.
// docs/recipes.md describes the format.
//
// Parse reads a recipe, FromPlan makes one from the steps of a call of act, and Recipe.Args turns a step into a tool
// call. Compose writes a recipe from recorded steps,
// Recipe.Update corrects its targets after a page has changed, and Recipe.Script exports it as a shell script.
//
//   - playwright exports a recipe as a Playwright test.
//   - record collects a session's steps, from which a recipe is made.
//   - replay runs a recipe, once or for each row of a data file.
//   - trace holds the record of a replay, and writes it as a page.
//
// The group is in layer 4. It may import extract, session, tab, layer 1, internal and libs.
package recipe
