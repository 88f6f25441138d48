package recipe

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

func bad(format string, args ...any) *problem.Error {
	return problem.New(problem.BadRequest, format, args...)
}

// object reads a tool's arguments, each under its own name. A lone text or list is the argument sole.
func (p *parser) object(node *yaml.Node, params []catalog.Param, sole string) *value {
	object := &value{kind: yaml.MappingNode, line: node.Line}
	if isEmpty(node) {
		return object
	}
	isSole := sole != "" && node.Kind != yaml.MappingNode
	// A wait may be written as its one condition.
	if sole == "conditions" && !isSole {
		isSole = !slices.ContainsFunc(node.Content, func(key *yaml.Node) bool { return key.Value == sole })
	}
	if isSole {
		return object.with(p.value(node, paramNamed(params, sole)))
	}
	for _, one := range p.entries(node, "the arguments") {
		param, err := catalog.FindParam(params, one.key.Value, "")
		switch {
		case err != nil:
			p.Add(one.key.Line, err)
		case slices.Contains(marks, param.Name):
			p.at(one.key, "a mark lasts only as long as its page: name the target, or for a tool that reads use at")
		case object.get(param.Name) != nil:
			p.at(one.key, "%s is given twice", param.Name)
		default:
			object = object.with(p.value(one.value, param))
		}
	}
	return object
}

// value reads an argument. It has its shape from the recipe alone, so no variable can turn into a list or an object.
func (p *parser) value(node *yaml.Node, param catalog.Param) *value {
	if !param.IsList() {
		return p.item(node, param)
	}
	list := &value{kind: yaml.SequenceNode, name: param.Name, line: node.Line}
	nodes := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		nodes = node.Content
	}
	for _, item := range nodes {
		list.items = append(list.items, p.item(item, param))
	}
	return list
}

func (p *parser) item(node *yaml.Node, param catalog.Param) (v *value) {
	isConditions := slices.ContainsFunc(
		param.Members(),
		func(member catalog.Param) bool { return member.Name == "quietMs" },
	)
	switch {
	case param.ItemType() != "object":
		if node.Kind != yaml.ScalarNode {
			p.at(node, `%s must be %s; put quotes around a text that begins with a bracket`, param.Name, param.Kind())
		}
		v = p.text(node, param.Name)
		v.sample = cmp.Or(
			append(slices.Clone(param.Enum), "")[0],
			map[string]string{"boolean": "true"}[param.ItemType()],
			"1",
		)
	case isConditions && node.Kind == yaml.ScalarNode:
		v = &value{kind: yaml.MappingNode, items: []*value{p.text(node, "text")}}
	case param.Members() != nil && !isConditions:
		v = p.object(node, param.Members(), map[string]string{"to": "name", "then": "says"}[param.Name])
	case node.Kind != yaml.MappingNode:
		p.at(node, "%s must be keys with values", param.Name)
		v = &value{kind: yaml.MappingNode}
	default:
		v = p.free(node, isConditions, 1)
	}
	v.name = param.Name
	return v
}

// free reads an object whose keys are the caller's own, or a condition with its many short forms.
func (p *parser) free(node *yaml.Node, isCondition bool, depth int) *value {
	v := &value{kind: node.Kind, line: node.Line}
	child := func(node *yaml.Node, key string) {
		var item *value
		if param, err := catalog.FindParam(
			paramNamed(catalog.WaitFor.Params(), "conditions").Members(),
			key,
			"",
		); isCondition &&
			err == nil {
			key = param.Name
		}
		if node.Kind != yaml.ScalarNode {
			item = p.free(node, isCondition, depth+1)
		} else if item = p.text(node, map[bool]string{true: key}[isCondition]); isCondition && key == "url" {
			key = "pattern"
		}
		item.name = key
		v.items = append(v.items, item)
	}
	switch {
	case depth > deepest || node.Kind == yaml.AliasNode:
		p.at(node, "a recipe takes no aliases, and nothing more than %d deep", deepest)
		v.kind = yaml.MappingNode
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			child(item, "")
		}
	default:
		for _, one := range p.entries(node, "it") {
			if t, _ := parseTemplate(one.key.Value); t.varies() {
				p.at(one.key, "a key takes no variable")
			}
			child(one.value, one.key.Value)
		}
	}
	return v
}

func (p *parser) text(node *yaml.Node, name string) *value {
	v := &value{
		kind:   yaml.ScalarNode,
		name:   name,
		line:   node.Line,
		sample: "1",
		raw:    slices.Contains([]string{"!!int", "!!float", "!!bool"}, node.Tag),
	}
	var err error
	v.text, err = parseTemplate(node.Value)
	if isEmpty(node) {
		p.at(
			node,
			`%s has no value: write "" for an empty text, and put quotes around one that begins with #`,
			cmp.Or(name, "a key"),
		)
	}
	// A script has its own use for the signs.
	if isScript := name == "script" || name == "code"; isScript && !slices.ContainsFunc(v.text, p.knows) {
		v.text = template{{text: node.Value}}
		err = nil
	}
	p.Add(node.Line, err)
	if v.text.varies() && slices.Contains(evaluated, name) {
		p.at(
			node,
			"%s takes no variable, because a value is never evaluated: use name, row or text, or run_script's args",
			name,
		)
	}
	for _, used := range v.text {
		switch declared := p.recipe.Var(used.name); {
		case used.name == "":
		case !p.knows(used):
			names := slices.Clone(p.known)
			for _, v := range p.recipe.Vars {
				names = append(names, v.Name)
			}
			p.at(
				node,
				"there is no variable %s: %s",
				used.name,
				map[bool]string{true: "add it under vars", false: spelling.Suggest(used.name, names)}[len(names) == 0],
			)
		case declared != nil && used.column != "":
			p.at(node, "%s is a variable, which has no columns", used.name)
		}
	}
	return v
}

func (p *parser) knows(used piece) bool {
	return used.name != "" && (p.recipe.Var(used.name) != nil || slices.Contains(p.known, used.name))
}
