package recipe

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// Version is the version of the recipe format.
	Version = 1
	// MaxMiB is the size of the largest recipe that is read.
	MaxMiB = 1
)

// Recipe is a parsed and validated recipe.
type Recipe struct {
	// File is the recipe's name in error messages.
	File string
	// Folder is where the recipe's relative paths start.
	Folder string
	About  string
	Vars   []Var
	Steps  []*Step
	// IsPlan is set for the steps of a call of act, which an agent has written for the pages before it. Such steps may
	// have marks, their paths and tabs are the caller's own, and their replies keep their size limits.
	IsPlan bool

	// document is the YAML with its comments, which Update edits and Text writes.
	document *yaml.Node
}

// Var is a variable that a recipe declares.
type Var struct {
	Name string
	// Default is nil if every run must give a value, or have a stored secret for it.
	Default *string
	Secret  bool
	// InURL is true for a secret that a step uses as part of a URL.
	InURL bool
}

// MayBeStored reports whether a stored secret of the same name can be the variable's value. Stored secrets are only
// ever entered into fields, so they cannot be part of a URL.
func (v Var) MayBeStored() bool { return v.Secret && !v.InURL }

// Step is a tool call, a group of steps, or a loop.
type Step struct {
	// Number is the step's position, such as "3", or "3.2" for the second step inside step 3.
	Number string
	Line   int
	// Tool is nil for a group or a loop.
	Tool *catalog.Entry
	// Action is set, to a word such as "click", if the step is a single action of the act tool.
	Action string
	// Name is what a plan calls the step, such as "open". A file's steps have none.
	Name string
	// Optional is true if the step is skipped when its target is absent. For a group, the first step's target counts.
	Optional bool
	// As names the step's output or, in a loop, the current row.
	As string
	// Sort is the column by which the rows are sorted, with "-" before it for descending order.
	Sort string
	// First, unless it is 0, is how many rows are kept after sorting.
	First int
	// ForEach names the output over whose rows a loop runs.
	ForEach string
	// Steps are the steps inside a group or a loop.
	Steps []*Step

	args *value
	// at is the target of the element that the tool reads, or nil.
	at *value
	// argsNode and atNode are the YAML nodes of args and at.
	argsNode, atNode *yaml.Node
}

// Walk visits every step in order, including those inside groups and loops.
func Walk(steps []*Step, visit func(*Step)) {
	for _, step := range steps {
		visit(step)
		Walk(step.Steps, visit)
	}
}

// Outputs returns the names of the recipe's outputs, in the order of the steps.
func (r *Recipe) Outputs() (names []string) {
	Walk(r.Steps, func(step *Step) {
		if step.Tool != nil && step.As != "" && !slices.Contains(names, step.As) {
			names = append(names, step.As)
		}
	})
	return names
}

// InStep prefixes an error with the place of a step.
func (r *Recipe) InStep(step *Step, err error) *problem.Error {
	cause := problem.From(err)
	place := fmt.Sprintf("step %s (%s:%d): ", step.Number, r.File, step.Line)
	switch {
	case r.IsPlan && len(r.Steps) == 1:
		place = ""
	case r.IsPlan:
		place = fmt.Sprintf("step %s of %d: ", step.Number, len(r.Steps))
	}
	return problem.New(cause.Code, "%s%s", place, cause.Message).Try("%s", cause.Hint)
}

// Var returns the variable with a name, or nil. Names are compared by NameKey.
func (r *Recipe) Var(name string) *Var {
	for i := range r.Vars {
		if NameKey(r.Vars[i].Name) == NameKey(name) {
			return &r.Vars[i]
		}
	}
	return nil
}

// VarNames returns the names of the variables, in the order of their declaration.
func (r *Recipe) VarNames() (names []string) {
	for _, v := range r.Vars {
		names = append(names, v.Name)
	}
	return names
}

// UsesPageData reports whether a step's arguments refer to an output or a loop's row, whose text a page controls.
func (r *Recipe) UsesPageData(step *Step) (uses bool) {
	step.args.walkScalars(func(_ []string, scalar *value) {
		for _, part := range scalar.template {
			if part.isReference() && r.Var(part.name) == nil {
				uses = true
			}
		}
	})
	return uses
}

// secretEnteredBy returns the secret variable that is the whole of a step's text argument, or nil.
func (r *Recipe) secretEnteredBy(step *Step) *Var {
	text := step.args.get("text")
	if text == nil || len(text.template) != 1 {
		return nil
	}
	if v := r.Var(text.template[0].name); v != nil && v.Secret {
		return v
	}
	return nil
}

// Title describes the step in a few words, such as `click "Save"`.
func (s *Step) Title() string {
	switch {
	case s.ForEach != "":
		return "for each of " + s.ForEach
	case s.Tool == nil:
		return "steps"
	case s.Action == "":
		return cmp.Or(s.Name, s.Tool.Name)
	}
	if name := s.args.get("name").constant(); name != "" {
		return s.Action + " " + textfmt.Quote(name)
	}
	return s.Action
}

// readsRows reports whether the step's result is a table.
func (s *Step) readsRows() bool {
	if s.Tool == catalog.Extract.Entry {
		return slices.Contains([]string{"", "list", "table"}, s.args.get("kind").constant())
	}
	return s.Tool == catalog.CollectAll.Entry
}
