// Package recipe reads, validates and writes recipes. A recipe is a YAML file of steps that can be replayed.
//
//   - record collects a session's steps, from which a recipe is made.
//   - replay runs a recipe, once or for each row of a data file.
//
// The group is in layer 4. It may import extract, session, tab, layer 1, internal and libs.
package recipe
