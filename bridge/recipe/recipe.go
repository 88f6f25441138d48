package recipe

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// Version is the format's.
	Version = 1
	// LargestMiB is the size past which a recipe is refused.
	LargestMiB = 1
	// An optional step waits only this long for its target.
	optionalWaitMs = 1000
)

// Recipe has been read and checked.
type Recipe struct {
	// File names it in messages, and Folder is where its relative paths start.
	File, Folder string
	About        string
	Vars         []Var
	Steps        []*Step

	document *yaml.Node
}

// Var is a variable. One with no default must be given, unless it is a secret that the person has stored.
type Var struct {
	Name    string
	Default *string
	Secret  bool
	// InURL is set for a secret that is part of an address.
	InURL bool
}

// MayBeStored reports whether a stored secret of its name can stand in for it. Those go only into fields.
func (v Var) MayBeStored() bool { return v.Secret && !v.InURL }

// Step is a call of a tool, or a group of steps.
type Step struct {
	// Number is such as 3, or 3.2 inside step 3.
	Number string
	Line   int
	// Tool is nil for a group. Action is set for one action of act.
	Tool     *catalog.Entry
	Action   string
	Optional bool
	// As names what it reads or, in a loop, each row. Sort and First arrange the rows.
	As, Sort string
	First    int
	// Each names the rows that its steps are run for.
	Each  string
	Steps []*Step

	args, at *value
	// source and atSource are where its targets are written.
	source, atSource *yaml.Node
}

// Walk visits every step, also those in groups.
func Walk(steps []*Step, visit func(*Step)) {
	for _, step := range steps {
		visit(step)
		Walk(step.Steps, visit)
	}
}

// Outputs lists the names of what its steps read.
func (r *Recipe) Outputs() (names []string) {
	Walk(r.Steps, func(step *Step) {
		if step.Tool != nil && step.As != "" && !slices.Contains(names, step.As) {
			names = append(names, step.As)
		}
	})
	return names
}

// Var returns a variable by its name, or nil.
func (r *Recipe) Var(name string) *Var {
	if at := slices.IndexFunc(r.Vars, func(v Var) bool { return Key(v.Name) == Key(name) }); at >= 0 {
		return &r.Vars[at]
	}
	return nil
}

// Title says in a few words what a step is.
func (s *Step) Title() string {
	switch {
	case s.Each != "":
		return "for each of " + s.Each
	case s.Tool == nil:
		return "steps"
	case s.Action == "":
		return s.Tool.Name
	case s.args.get("name").plain() != "":
		return s.Action + " " + textfmt.Quote(s.args.get("name").plain())
	}
	return s.Action
}

// GivesRows reports whether a step reads rows, as long as its page or file has any.
func (s *Step) GivesRows() bool {
	return s.Tool == catalog.CollectAll.Entry ||
		s.Tool == catalog.Extract.Entry && slices.Contains([]string{"", "list", "table"}, s.args.get("kind").plain())
}

// UsesPage reports whether a step has values in it that a page has given.
func (r *Recipe) UsesPage(s *Step) (uses bool) {
	s.args.each(nil, func(_ []string, leaf *value) {
		uses = uses ||
			slices.ContainsFunc(leaf.text, func(p piece) bool { return p.name != "" && r.Var(p.name) == nil })
	})
	return uses
}

// secretIn returns the secret variable that a step enters, or nil.
func (r *Recipe) secretIn(s *Step) *Var {
	if text := s.args.get(
		"text",
	); text != nil && len(text.text) == 1 && r.Var(text.text[0].name) != nil &&
		r.Var(text.text[0].name).Secret {
		return r.Var(text.text[0].name)
	}
	return nil
}

// ErrUnset is a Scope's answer for a secret that was not given, and so is the stored one.
var ErrUnset = errors.New("it is not set")

// Call says how a step is to be called.
type Call struct {
	Scope Scope
	// WaitMs, if set, is how long a target is waited for. Probing is set if its absence is no failure.
	WaitMs  *int
	Probing bool
	// Format is what rows are wanted as, if the step has a name.
	Format string
	// Mark is that of the step's At.
	Mark string
}

func (r *Recipe) argsFor(s *Step, c Call) *value {
	args := s.args
	if secret := r.secretIn(s); secret != nil {
		if _, err := c.Scope(secret.Name, ""); err != nil {
			args = args.without("text").with(textValue("secret_name", secret.Name))
		} else {
			args = args.with(rawValue("secret", "true"))
		}
	}
	wait := c.WaitMs
	if c.Probing {
		wait = new(optionalWaitMs)
	}
	switch {
	case wait != nil && s.Action != "":
		args = args.with(rawValue("wait_ms", strconv.Itoa(*wait)))
	case wait != nil && s.Tool == catalog.WaitFor.Entry:
		args = args.with(rawValue("timeout_ms", strconv.Itoa(*wait)))
	}
	if s.As == "" && !s.GivesRows() {
		return s.withMark(args, c.Mark)
	}
	// Nobody pays for a reply by the word here, so all is read.
	for _, param := range s.Tool.Params() {
		if param.Name == "budget" || s.GivesRows() && (param.Name == "limit" || param.Name == "max") {
			args = args.with(rawValue(param.Name, "0"))
		}
	}
	if s.As != "" && (s.GivesRows() || s.Tool == catalog.Extract.Entry && c.Format == "json") {
		args = args.without("format", "save").with(textValue("format", c.Format))
	}
	return s.withMark(args, c.Mark)
}

func markParam(tool *catalog.Entry) string {
	for _, param := range tool.Params() {
		if param.Name == "ref" || param.Name == "mark_id" {
			return param.Name
		}
	}
	return ""
}

func (s *Step) withMark(args *value, mark string) *value {
	if s.at == nil {
		return args
	}
	return args.with(textValue(markParam(s.Tool), mark))
}

// Args returns the arguments of a step's call.
func (r *Recipe) Args(s *Step, c Call) (json.RawMessage, error) {
	return r.argsFor(s, c).json(r.filler(c.Scope))
}

// Sample is like Args, with a stand-in for each value that is not known yet.
func (r *Recipe) Sample(s *Step, scope Scope) json.RawMessage {
	args, _ := r.argsFor(s, Call{Scope: scope, Format: "json", Mark: "1"}).
		json(r.sampler(scope))
		// A sampler never fails.
	return args
}

// Finder returns the step that finds the element that a step reads at, and touches nothing. It is nil if there is none.
func (s *Step) Finder() *Step {
	if s.at == nil {
		return nil
	}
	return &Step{
		Number: s.Number,
		Line:   s.Line,
		Tool:   catalog.Act.Entry,
		Action: "scroll",
		args:   s.at.with(textValue("action", "scroll"), rawValue("dry_run", "true")),
		source: s.atSource,
	}
}
