package recipe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// FromPlan turns the steps of a call of act into a recipe. See Recipe.IsPlan for how it differs from a file's.
func FromPlan(steps []catalog.PlanStep) (*Recipe, error) {
	converted, err := (&planReader{}).readSteps(steps, "")
	return &Recipe{IsPlan: true, Steps: converted}, err
}

// planReader converts a plan's steps.
type planReader struct {
	// names are those that the current step may refer to: the rows that earlier steps have read, and the current rows
	// of the loops around it.
	names []string
}

func (p *planReader) readSteps(given []catalog.PlanStep, numberPrefix string) (steps []*Step, _ error) {
	for i, planned := range given {
		step := &Step{
			Number:   numberPrefix + strconv.Itoa(i+1),
			Tool:     planned.Tool,
			Name:     planned.Name,
			Optional: planned.Optional,
			As:       planned.As,
		}
		read := p.readCall
		if planned.Loop != nil {
			read = p.readLoop
		}
		if err := read(step, planned); err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (p *planReader) readCall(step *Step, planned catalog.PlanStep) error {
	if step.Tool == catalog.Act.Entry {
		step.Action = planned.Name
	}
	decoder := json.NewDecoder(bytes.NewReader(planned.Args))
	decoder.UseNumber()
	var args any
	if err := decoder.Decode(&args); err != nil {
		return err
	}
	step.args = p.readValue("", args)

	var err error
	step.args.walkScalars(func(_ []string, scalar *value) {
		if scalar.template.hasReferences() && slices.Contains(codeParams, scalar.name) {
			err = mistakeIn(step, "%s takes no ${…}, because a value is never evaluated", scalar.name).
				Try("use name, within or text")
		}
	})
	if err != nil || step.As == "" {
		return err
	}
	return p.define(step)
}

func (p *planReader) readLoop(step *Step, planned catalog.PlanStep) (err error) {
	loop := planned.Loop
	step.ForEach, step.Sort, step.First = loop.Rows, loop.Sort, loop.First
	step.As = cmp.Or(step.As, "row")
	switch {
	case len(p.names) == 0:
		return mistakeIn(step, "no earlier step names its rows").Try("add as to an extract step")
	case !slices.Contains(p.names, loop.Rows):
		return mistakeIn(step, "no earlier step has as: %.60s", loop.Rows).
			Try("%s", spelling.Suggest(loop.Rows, p.names))
	case slices.Contains(p.names, step.As):
		return mistakeIn(step, "%s is in use", step.As).Try("name this loop's row with as")
	}
	if err := p.define(step); err != nil {
		return err
	}
	step.Steps, err = p.readSteps(loop.Steps, step.Number+".")
	p.names = slices.DeleteFunc(p.names, func(name string) bool { return name == step.As })
	return err
}

// define lets later steps refer to what a step names with "as".
func (p *planReader) define(step *Step) error {
	if !validName.MatchString(step.As) {
		return mistakeIn(step, "%.60q cannot be a name", step.As).Try("use letters from a to z, digits and _")
	}
	p.names = append(p.names, step.As)
	return nil
}

func mistakeIn(step *Step, format string, args ...any) *problem.Error {
	return badRequest("step %s: %s", step.Number, fmt.Sprintf(format, args...))
}

// readValue converts decoded JSON. The name is that of the argument.
func (p *planReader) readValue(name string, given any) *value {
	switch given := given.(type) {
	case map[string]any:
		object := &value{kind: yaml.MappingNode, name: name}
		for _, key := range slices.Sorted(maps.Keys(given)) {
			if given[key] != nil {
				object.items = append(object.items, p.readValue(key, given[key]))
			}
		}
		return object
	case []any:
		list := &value{kind: yaml.SequenceNode, name: name}
		for _, item := range given {
			list.items = append(list.items, p.readValue(name, item))
		}
		return list
	case string:
		return &value{kind: yaml.ScalarNode, name: name, template: p.readText(given), sample: defaultSample}
	}
	return unquotedValue(name, fmt.Sprint(given))
}

// readText finds the references in a text. Only the plan's own names count, so that the ${…} in a piece of code that
// a step types stays as it is.
func (p *planReader) readText(text string) (parsed template) {
	end := 0
	for _, span := range templateSyntax.FindAllStringIndex(text, -1) {
		source := text[span[0]:span[1]]
		if source == "$${" {
			// The escape counts only before one of the plan's names, too.
			name, _, _ := strings.Cut(strings.Replace(text[span[1]:], "}", ".", 1), ".")
			if slices.Contains(p.names, name) {
				parsed = parsed.withText(text[end:span[0]] + "${")
				end = span[1]
			}
			continue
		}
		if reference, err := parseReference(source); err == nil && slices.Contains(p.names, reference.name) {
			parsed = append(parsed.withText(text[end:span[0]]), reference)
			end = span[1]
		}
	}
	return parsed.withText(text[end:])
}
