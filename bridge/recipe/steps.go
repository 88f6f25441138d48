package recipe

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

const maxSuggestionLength = 200

// stepOptions are the keys that a step can have besides the name of its tool or action.
var stepOptions = []string{"optional", "then", "as", "sort", "first", "at", "for_each", "steps"}

// parseSteps reads a list of steps. Their numbers begin with numberPrefix, such as "3.".
func (p *parser) parseSteps(node *yaml.Node, numberPrefix string, depth int) (steps []*Step) {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 || depth > maxDepth {
		p.errorf(node, "steps must be a list of one or more steps, nested at most %d deep", maxDepth)
		return nil
	}
	for i, item := range node.Content {
		step := &Step{Number: numberPrefix + strconv.Itoa(i+1), Line: item.Line}
		keys := p.parseStepKeys(item)
		switch {
		case keys.get("for_each") != nil:
			p.parseLoop(step, keys, depth)
		case keys.get("steps") != nil:
			p.allowOnly(keys, "steps", "optional")
			step.Steps = p.parseSteps(keys.get("steps"), step.Number+".", depth+1)
		case item.Kind == yaml.ScalarNode || item.Kind == yaml.MappingNode:
			p.parseCall(step, keys)
		}
		step.Optional = p.parseBool(keys.get("optional"), "optional")
		steps = append(steps, step)
	}
	return steps
}

// parseStepKeys returns the keys of a step. A step that is only a tool's name counts as that key without a value.
func (p *parser) parseStepKeys(node *yaml.Node) pairs {
	if node.Kind == yaml.ScalarNode {
		return pairs{{node, &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag, Line: node.Line}}}
	}
	return p.parseMapping(node, "a step")
}

func (p *parser) parseLoop(step *Step, keys pairs, depth int) {
	p.allowOnly(keys, "for_each", "as", "steps", "sort", "first")
	p.parseSortAndFirst(step, keys)
	forEach := keys.get("for_each")
	step.ForEach = forEach.Value
	if !slices.Contains(p.outputNames, step.ForEach) {
		p.errorf(forEach, "no earlier step has as: %.60s", step.ForEach)
	}
	step.As = "row"
	if as := keys.get("as"); as != nil {
		step.As = p.parseNewName(as)
	}
	if p.isDefined(step.As) {
		p.errorf(forEach, "%s is in use: name this loop's row with as", step.As)
	}

	// The row's name is defined only inside the loop.
	p.outputNames = append(p.outputNames, step.As)
	if steps := keys.get("steps"); steps != nil {
		step.Steps = p.parseSteps(steps, step.Number+".", depth+1)
	} else {
		p.errorf(forEach, "for_each needs steps")
	}
	p.outputNames = slices.DeleteFunc(p.outputNames, func(name string) bool { return name == step.As })
}

func (p *parser) parseSortAndFirst(step *Step, keys pairs) {
	if sort := keys.get("sort"); sort != nil {
		step.Sort = p.parseString(sort, "sort")
	}
	first := keys.get("first")
	if first != nil && (first.Decode(&step.First) != nil || step.First < 1) {
		p.errorf(first, "first must be a number of rows, from 1")
	}
}

// parseCall reads a step that is a tool call or an action.
func (p *parser) parseCall(step *Step, keys pairs) {
	call, found := p.findCall(step, keys)
	if !found {
		return
	}
	errorsBefore := len(p.errors)
	step.argsNode = call.value
	if !p.parseToolName(step, call.key) {
		return
	}
	then := keys.get("then")
	if step.Action != "" {
		p.parseActionArgs(step, then)
	} else {
		step.args = p.parseObject(step.argsNode, step.Tool.Params(), toolShorthand(step.Tool))
		if then != nil {
			p.errorf(then, "then is for actions: after %s, add an expect step", call.key.Value)
		}
	}
	if at := keys.get("at"); at != nil {
		p.parseAt(step, at)
	}
	if step.Tool == catalog.Act.Entry {
		step.args = withStrictTargets(step.args)
	}
	if step.Action != "" {
		step.args = step.args.with(stringValue("action", step.Action))
	}
	p.checkSecretUses(step)

	// The tool's own validation would only repeat an error that has been found already.
	if len(p.errors) == errorsBefore {
		noValues := func(string, string) (string, error) { return "", ErrUnset }
		_, err := step.Tool.Canonical(p.recipe.SampleArgs(step, noValues))
		p.Add(step.Line, err)
	}
	p.parseOutput(step, keys)
}

// findCall returns the key of a step that names its tool or action. That is the only key that is not an option.
func (p *parser) findCall(step *Step, keys pairs) (call pair, found bool) {
	isOption := func(given pair) bool { return slices.Contains(stepOptions, given.key.Value) }
	calls := slices.DeleteFunc(slices.Clone(keys), isOption)
	if len(calls) == 0 {
		p.Add(step.Line, badRequest("a step needs a tool or an action, such as click"))
		return pair{}, false
	}
	for _, extra := range calls[1:] {
		const format = "%.60s stands beside %.60s: indent an argument under it, begin a new step with -, or %s"
		p.errorf(extra.key, format, extra.key.Value, calls[0].key.Value, spelling.Suggest(extra.key.Value, stepOptions))
	}
	return calls[0], true
}

// parseToolName sets a step's Tool and Action, and reports whether the name is valid.
func (p *parser) parseToolName(step *Step, key *yaml.Node) bool {
	name := key.Value
	if slices.Contains(actionNames, name) {
		step.Tool = catalog.Act.Entry
		step.Action = name
		return true
	}
	tool, _ := catalog.Lookup(name) // Its error would suggest only tools, and no actions.
	step.Tool = cmp.Or(shortNames[name], tool)
	switch step.Tool {
	case nil:
		suggestion := spelling.Suggest(name, slices.Sorted(maps.Keys(toolsByStepName())))
		p.errorf(key, "there is no step %.60q: %s", name, textfmt.Truncate(suggestion, maxSuggestionLength))
		return false
	case catalog.Recipe.Entry:
		p.errorf(key, "a recipe cannot run another")
		return false
	}
	return true
}

// parseActionArgs reads an action's arguments. The step's "then" key, unless it is nil, becomes one of them.
func (p *parser) parseActionArgs(step *Step, then *yaml.Node) {
	params := actionParams()
	step.args = p.parseObject(step.argsNode, params, actionShorthand(step.Action))
	if then != nil {
		step.args = step.args.with(p.parseArgument(then, paramNamed(params, "then")))
	}
}

func (p *parser) parseAt(step *Step, at *yaml.Node) {
	if step.Tool == catalog.Act.Entry || markParam(step.Tool) == "" {
		p.errorf(at, "at is for a tool that reads one element, such as extract or get_element")
		return
	}
	step.atNode = at
	step.at = withStrictTargets(p.parseObject(at, targetParams(), "name"))
}

// parseOutput reads the keys that name and arrange a step's output.
func (p *parser) parseOutput(step *Step, keys pairs) {
	p.parseSortAndFirst(step, keys)
	if as := keys.get("as"); as != nil {
		step.As = p.parseNewName(as)
		p.outputNames = append(p.outputNames, step.As)
	}
	if step.As != "" {
		return
	}
	if step.Sort != "" || step.First > 0 {
		p.Add(step.Line, badRequest("sort and first arrange an output: name it with as"))
	}
	// Extracted data that is neither named nor saved would be lost, so it gets a name.
	extracts := step.Tool == catalog.Extract.Entry || step.Tool == catalog.CollectAll.Entry
	if extracts && step.args.get("save") == nil {
		step.As = "step_" + strings.ReplaceAll(step.Number, ".", "_")
	}
}

// withStrictTargets adds strict: true to every target that has a name or a role and does not set strict itself, so that
// "Save" cannot match "Save as". A drag's to_name becomes to: {name: …}, so that it can be strict too.
func withStrictTargets(args *value) *value {
	if toName := args.get("to_name"); toName != nil {
		name := *toName
		name.name = "name"
		args = args.without("to_name").with(&value{kind: yaml.MappingNode, name: "to", items: []*value{&name}})
	}
	for i, item := range args.items {
		if item.name == "to" || item.name == "steps" {
			args.items[i] = withStrictTargets(item)
		}
	}
	if args.kind == yaml.MappingNode && (args.get("name") != nil || args.get("role") != nil) {
		return args.with(unquotedValue("strict", "true"))
	}
	return args
}

// checkSecretUses allows a secret variable only where the host can keep its value out of replies and logs: as the whole
// text of a fill or a type, or in a tool's url. It sets InURL for the latter.
func (p *parser) checkSecretUses(step *Step) {
	entersSecret := p.recipe.secretEnteredBy(step) != nil && (step.Action == "fill" || step.Action == "type")
	step.args.walkScalars(func(path []string, scalar *value) {
		isTopLevel := len(path) <= 1
		isURL := isTopLevel && step.Action == "" && scalar.name == "url"
		isEnteredText := isTopLevel && entersSecret && scalar.name == "text"
		for _, part := range scalar.template {
			v := p.recipe.Var(part.name)
			if v == nil || !v.Secret || isEnteredText {
				continue
			}
			if isURL {
				v.InURL = true
				continue
			}
			const format = "%s is secret, so it can only be the whole text of a fill or a type, or part of a url"
			p.Add(scalar.line, badRequest(format, v.Name))
		}
	})
}
