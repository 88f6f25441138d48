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

var (
	actions = paramNamed(catalog.Act.Params(), "action").Enum
	// shortNames are those of the tools that recipes use most.
	shortNames = map[string]*catalog.Entry{"open": catalog.NavigateTo.Entry, "ask": catalog.AskPerson.Entry}
	stepKeys   = []string{"optional", "then", "as", "sort", "first", "at", "for_each", "steps"}
	// evaluated are the arguments that are code, which no value may become part of.
	evaluated = []string{
		"selector",
		"to_selector",
		"submit_selector",
		"script",
		"code",
		"regex",
		"flags",
		"fields",
		"match_patterns",
		"gone",
		"jsonpath",
		"expression",
	}
	marks = []string{"mark_id", "to_mark_id", "ref"}
)

func paramNamed(params []catalog.Param, name string) catalog.Param {
	param, _ := catalog.FindParam(params, name, "") // With none, it is a text.
	return param
}

// actionParams are the arguments of one action.
func actionParams() []catalog.Param {
	return slices.DeleteFunc(
		slices.Clone(paramNamed(catalog.Act.Params(), "steps").Members()),
		func(p catalog.Param) bool { return p.Name == "action" },
	)
}

func targetParams() []catalog.Param { return paramNamed(catalog.Act.Params(), "to").Members() }

func (p *parser) steps(node *yaml.Node, prefix string, depth int) (steps []*Step) {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 || depth > deepest {
		p.at(node, "steps must be a list of one or more, at most %d deep", deepest)
		return nil
	}
	for i, item := range node.Content {
		step := &Step{Number: prefix + strconv.Itoa(i+1), Line: item.Line}
		// A tool that takes no arguments is only its name.
		keys := entries{{item, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: item.Line}}}
		if item.Kind != yaml.ScalarNode {
			keys = p.entries(item, "a step")
		}
		if keys.get("for_each") != nil || keys.get("steps") != nil {
			p.group(step, keys, depth)
		} else if len(keys) > 0 || item.Kind == yaml.MappingNode {
			p.call(step, keys)
		}
		step.Optional = p.truth(keys.get("optional"), "optional")
		steps = append(steps, step)
	}
	return steps
}

func (p *parser) arrangement(step *Step, keys entries) {
	if sort := keys.get("sort"); sort != nil {
		step.Sort = p.word(sort, "sort")
	}
	if first := keys.get("first"); first != nil && (first.Decode(&step.First) != nil || step.First < 1) {
		p.at(first, "first must be a number of rows, from 1")
	}
}

func (p *parser) group(step *Step, keys entries, depth int) {
	each := keys.get("for_each")
	steps := keys.get("steps")
	if each == nil {
		p.only(keys, "steps", "optional")
	} else {
		p.only(keys, "for_each", "as", "steps", "sort", "first")
		p.arrangement(step, keys)
		step.Each, step.As = each.Value, "row"
		if !slices.Contains(p.known, step.Each) {
			p.at(each, "no earlier step has as: %.60s", step.Each)
		}
		if as := keys.get("as"); as != nil {
			step.As = p.name(as)
		}
		if slices.Contains(p.known, step.As) || p.recipe.Var(step.As) != nil {
			p.at(each, "%s is in use: name this loop's row with as", step.As)
		}
		p.known = append(p.known, step.As)
		defer func() { p.known = slices.DeleteFunc(p.known, func(name string) bool { return name == step.As }) }()
	}
	if steps == nil {
		p.at(each, "for_each needs steps")
		return
	}
	step.Steps = p.steps(steps, step.Number+".", depth+1)
}

func (p *parser) call(step *Step, keys entries) {
	named := slices.DeleteFunc(
		slices.Clone(keys),
		func(one entry) bool { return slices.Contains(stepKeys, one.key.Value) },
	)
	if len(named) == 0 {
		p.Add(step.Line, bad("a step needs a tool or an action, such as click"))
		return
	}
	for _, extra := range named[1:] {
		p.at(
			extra.key,
			"%.60s stands beside %.60s: indent an argument under it, begin a new step with -, or %s",
			extra.key.Value,
			named[0].key.Value,
			spelling.Suggest(extra.key.Value, stepKeys),
		)
	}
	key := named[0].key
	flaws := len(p.list)
	step.source = named[0].value
	if !p.tool(step, key) {
		return
	}
	params := step.Tool.Params()
	if step.Action != "" {
		params = actionParams()
	}
	step.args = p.object(step.source, params, soleParam(step, params))
	if then := keys.get("then"); then != nil && step.Action != "" {
		step.args = step.args.with(p.value(then, paramNamed(params, "then")))
	} else if then != nil {
		p.at(then, "then is for actions: after %s, add an expect step", key.Value)
	}
	step.atSource = keys.get("at")
	if step.atSource != nil && (step.Tool == catalog.Act.Entry || markParam(step.Tool) == "") {
		p.at(step.atSource, "at is for a tool that reads one element, such as extract or get_element")
	} else if step.atSource != nil {
		step.at = strictly(p.object(step.atSource, targetParams(), "name"))
	}
	if step.Tool == catalog.Act.Entry {
		step.args = strictly(step.args)
	}
	if step.Action != "" {
		step.args = step.args.with(textValue("action", step.Action))
	}
	p.checkSecrets(step)
	if len(p.list) == flaws {
		_, err := step.Tool.Canonical(
			p.recipe.Sample(step, func(string, string) (string, error) { return "", ErrUnset }),
		)
		p.Add(step.Line, err)
	}
	p.output(step, keys)
}

func (p *parser) tool(step *Step, key *yaml.Node) bool {
	if slices.Contains(actions, key.Value) {
		step.Tool = catalog.Act.Entry
		step.Action = key.Value
		return true
	}
	tool, _ := catalog.Lookup(key.Value) // Its hint would lack the actions.
	step.Tool = cmp.Or(shortNames[key.Value], tool)
	switch {
	case step.Tool == nil:
		p.at(
			key,
			"there is no step %.60q: %s",
			key.Value,
			textfmt.Truncate(spelling.Suggest(key.Value, slices.Sorted(maps.Keys(stepNames()))), 200),
		)
	case step.Tool == catalog.Recipe.Entry:
		p.at(key, "a recipe cannot run another")
	default:
		return true
	}
	return false
}

// stepNames has every key that says what a step does.
func stepNames() map[string]*catalog.Entry {
	names := maps.Clone(shortNames)
	for _, tool := range catalog.All() {
		names[tool.Name] = tool
	}
	for _, action := range actions {
		names[action] = catalog.Act.Entry
	}
	delete(names, catalog.Recipe.Name)
	return names
}

// soleParam is the argument that a step's value is, if that is only a text or a list.
func soleParam(step *Step, params []catalog.Param) string {
	if step.Action != "" {
		return cmp.Or(
			map[string]string{"press": "text", "type": "text", "scroll": "direction", "dialog": "accept"}[step.Action],
			"name",
		)
	}
	if at := slices.IndexFunc(params, func(param catalog.Param) bool { return param.Required }); at >= 0 {
		return params[at].Name
	}
	return map[*catalog.Entry]string{catalog.Extract.Entry: "kind", catalog.CollectAll.Entry: "kind", catalog.NewTab.Entry: "url", catalog.CloseTab.Entry: "tab_id", catalog.GetElement.Entry: "selector"}[step.Tool]
}

func (p *parser) output(step *Step, keys entries) {
	p.arrangement(step, keys)
	if keys.get("as") != nil {
		step.As = p.name(keys.get("as"))
		p.known = append(p.known, step.As)
	}
	if (step.Sort != "" || step.First > 0) && step.As == "" {
		p.Add(step.Line, bad("sort and first arrange an output: name it with as"))
	}
	// What is read and has no name would be lost.
	if step.As == "" && (step.Tool == catalog.Extract.Entry || step.Tool == catalog.CollectAll.Entry) &&
		step.args.get("save") == nil {
		step.As = "step_" + strings.ReplaceAll(step.Number, ".", "_")
	}
}

// strictly has every target that is named found by its meaning, so that no name passes for a longer one.
func strictly(args *value) *value {
	if name := args.get("to_name"); name != nil {
		renamed := *name
		renamed.name = "name"
		args = args.without("to_name").with(&value{kind: yaml.MappingNode, name: "to", items: []*value{&renamed}})
	}
	for i, item := range args.items {
		if item.name == "to" || item.name == "steps" {
			args.items[i] = strictly(item)
		}
	}
	if args.kind == yaml.MappingNode && (args.get("name") != nil || args.get("role") != nil) {
		return args.with(rawValue("strict", "true"))
	}
	return args
}

func (p *parser) checkSecrets(step *Step) {
	entered := p.recipe.secretIn(step) != nil && (step.Action == "fill" || step.Action == "type")
	step.args.each(nil, func(path []string, leaf *value) {
		for _, used := range leaf.text {
			v := p.recipe.Var(used.name)
			switch {
			case v == nil || !v.Secret:
			case step.Action == "" && len(path) <= 1 && leaf.name == "url":
				v.InURL = true
			case !entered || len(path) > 1 || leaf.name != "text":
				p.Add(
					leaf.line,
					bad("%s is secret, so it can only be the whole text of a fill or a type, or part of a url", v.Name),
				)
			}
		}
	})
}
