package recipe

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strconv"

	"gateway/libs/catalog"
)

// This file turns a step into the JSON arguments of a tool call.

// optionalWaitMs is how long an optional step waits for its target.
const optionalWaitMs = 1000

// Scope returns the value of a variable or an output. The column is "" unless the reference is ${name.column}.
type Scope func(name, column string) (string, error)

// ErrUnset is a Scope's error for a variable that has no value. For a secret, the stored secret is then used.
var ErrUnset = errors.New("it is not set")

// CallOptions has what a run adds to a step's arguments.
type CallOptions struct {
	Scope Scope
	// WaitMs, unless it is nil, is how long a step waits for its target or condition.
	WaitMs *int
	// MayBeAbsent is true if the step is skipped when its target is absent. It then waits only briefly.
	MayBeAbsent bool
	// Format is the format in which a step that has an output asks for rows.
	Format string
	// Mark is the mark that the step's Locator has found.
	Mark string
}

// Args returns the arguments of a step's tool call, with the variables filled in.
func (r *Recipe) Args(step *Step, options CallOptions) (json.RawMessage, error) {
	return r.callArgs(step, options).json(func(scalar *value) (string, error) {
		return r.expand(scalar, options.Scope)
	})
}

// SampleArgs is like Args, but uses a sample of the right type for each value that scope does not have. It lets a step
// be validated before the run.
func (r *Recipe) SampleArgs(step *Step, scope Scope) json.RawMessage {
	expandOrSample := func(scalar *value) (string, error) {
		if text, err := r.expand(scalar, scope); err == nil {
			return text, nil
		}
		return scalar.sample, nil
	}
	args := r.callArgs(step, CallOptions{Scope: scope, Format: "json", Mark: "1"})
	encoded, _ := args.json(expandOrSample) // expandOrSample never fails.
	return encoded
}

// expand returns the text of a scalar, with its variables filled in and a relative path resolved.
func (r *Recipe) expand(scalar *value, scope Scope) (string, error) {
	if !r.IsPlan && scalar.isRelativePath() {
		// A path is not escaped, even in an argument named url.
		path, err := scalar.template.expand(scope, false)
		return filepath.Join(r.Folder, path), err
	}
	return scalar.template.expand(scope, scalar.isURL())
}

// callArgs returns a step's arguments together with those that a run adds. An argument that the recipe gives takes
// precedence, with two exceptions. A secret variable without a value gives way to the stored secret of that name, and
// an output whose format the run chooses loses the recipe's "format" and "save".
func (r *Recipe) callArgs(step *Step, options CallOptions) *value {
	args := step.args
	if secret := r.secretEnteredBy(step); secret != nil {
		if _, err := options.Scope(secret.Name, ""); err != nil {
			args = args.without("text").with(stringValue("secret_name", secret.Name))
		} else {
			args = args.with(unquotedValue("secret", "true"))
		}
	}
	args = step.withWait(args, options)
	if step.As != "" || (step.readsRows() && !r.IsPlan) {
		args = step.withoutLimits(args)
	}
	extractsJSON := step.Tool == catalog.Extract.Entry && options.Format == "json"
	if step.As != "" && (step.readsRows() || extractsJSON) {
		args = args.without("format", "save").with(stringValue("format", options.Format))
	}
	if step.at != nil {
		args = args.with(stringValue(markParam(step.Tool), options.Mark))
	}
	return args
}

func (s *Step) withWait(args *value, options CallOptions) *value {
	waitMs := options.WaitMs
	if options.MayBeAbsent {
		waitMs = new(optionalWaitMs)
	}
	switch {
	case waitMs == nil:
		return args
	case s.Action != "":
		return args.with(unquotedValue("wait_ms", strconv.Itoa(*waitMs)))
	case s.Tool == catalog.WaitFor.Entry:
		return args.with(unquotedValue("timeout_ms", strconv.Itoa(*waitMs)))
	}
	return args
}

// withoutLimits turns off the limits on the size of a reply. They exist to save a model's tokens, and a replay has no
// model.
func (s *Step) withoutLimits(args *value) *value {
	for _, param := range s.Tool.Params() {
		limitsRows := param.Name == "limit" || param.Name == "max"
		if param.Name == "budget" || (limitsRows && s.readsRows()) {
			args = args.with(unquotedValue(param.Name, "0"))
		}
	}
	return args
}

// markParam returns the name of the argument with which a tool takes a mark, or "" if it takes none.
func markParam(tool *catalog.Entry) string {
	for _, param := range tool.Params() {
		if param.Name == "ref" || param.Name == "mark_id" {
			return param.Name
		}
	}
	return ""
}

// Locator returns a step that finds the mark of this step's "at" target, or nil if there is no such target. The step
// is a dry run of a scroll, so it does not touch the page.
func (s *Step) Locator() *Step {
	if s.at == nil {
		return nil
	}
	return &Step{
		Number:   s.Number,
		Line:     s.Line,
		Tool:     catalog.Act.Entry,
		Action:   "scroll",
		args:     s.at.with(stringValue("action", "scroll"), unquotedValue("dry_run", "true")),
		argsNode: s.atNode,
	}
}
