package recipe

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
	"gateway/libs/spelling"
)

// This file reads a step's arguments. Their structure comes from the recipe alone: a variable is only ever part of a
// scalar, so no value can turn into a list or an object.

// parseObject reads a mapping whose keys are params, and replaces synonyms with the params' names. A scalar or a list
// is read as the value of the param that shorthand names.
func (p *parser) parseObject(node *yaml.Node, params []catalog.Param, shorthand string) *value {
	object := &value{kind: yaml.MappingNode, line: node.Line}
	if isEmpty(node) {
		return object
	}
	if usesShorthand(node, shorthand) {
		return object.with(p.parseArgument(node, paramNamed(params, shorthand)))
	}
	for _, given := range p.parseMapping(node, "the arguments") {
		param, err := catalog.FindParam(params, given.key.Value, "")
		switch {
		case err != nil:
			p.Add(given.key.Line, err)
		case slices.Contains(markParams, param.Name):
			const message = "a mark lasts only as long as its page: name the target, or for a tool that reads use at"
			p.errorf(given.key, message)
		case object.get(param.Name) != nil:
			p.errorf(given.key, "%s is given twice", param.Name)
		default:
			object = object.with(p.parseArgument(given.value, param))
		}
	}
	return object
}

func usesShorthand(node *yaml.Node, shorthand string) bool {
	if shorthand == "" {
		return false
	}
	if node.Kind != yaml.MappingNode {
		return true
	}
	// The mapping of a wait may be its one condition, as in "wait_for: {text: Done}".
	isShorthandKey := func(child *yaml.Node) bool { return child.Value == shorthand }
	return shorthand == "conditions" && !slices.ContainsFunc(node.Content, isShorthandKey)
}

// parseArgument reads the value of one param. Where the param is a list, a single item counts as a list of one.
func (p *parser) parseArgument(node *yaml.Node, param catalog.Param) *value {
	if !param.IsList() {
		return p.parseItem(node, param)
	}
	itemNodes := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		itemNodes = node.Content
	}
	list := &value{kind: yaml.SequenceNode, name: param.Name, line: node.Line}
	for _, itemNode := range itemNodes {
		list.items = append(list.items, p.parseItem(itemNode, param))
	}
	return list
}

// parseItem reads the value of a param that is not a list, or one item of a param that is.
func (p *parser) parseItem(node *yaml.Node, param catalog.Param) (item *value) {
	isCondition := takesConditions(param)
	switch {
	case param.ItemType() != "object":
		if node.Kind != yaml.ScalarNode {
			const format = "%s must be %s; put quotes around a text that begins with a bracket"
			p.errorf(node, format, param.Name, param.Kind())
		}
		item = p.parseScalar(node, param.Name)
		item.sample = sampleOf(param)
	case isCondition && node.Kind == yaml.ScalarNode:
		item = &value{kind: yaml.MappingNode, items: []*value{p.parseScalar(node, "text")}}
	case param.Members() != nil && !isCondition:
		item = p.parseObject(node, param.Members(), memberShorthands[param.Name])
	case node.Kind != yaml.MappingNode:
		p.errorf(node, "%s must be keys with values", param.Name)
		item = &value{kind: yaml.MappingNode}
	default:
		item = p.parseFreeForm(node, isCondition, 1)
	}
	item.name = param.Name
	return item
}

// takesConditions reports whether a param's items are conditions, which it recognises by a member that only they have.
func takesConditions(param catalog.Param) bool {
	return slices.ContainsFunc(param.Members(), func(member catalog.Param) bool { return member.Name == "quietMs" })
}

// defaultSample is valid both as a number and as a text.
const defaultSample = "1"

// sampleOf returns a valid value for a param that takes a scalar.
func sampleOf(param catalog.Param) string {
	if len(param.Enum) > 0 {
		return param.Enum[0]
	}
	if param.ItemType() == "boolean" {
		return "true"
	}
	return defaultSample
}

// parseFreeForm reads a mapping or a list whose keys need not be params. It is for objects whose keys the author
// chooses, and for conditions, whose many short forms the tool checks itself. The outermost node has depth 1.
func (p *parser) parseFreeForm(node *yaml.Node, isCondition bool, depth int) *value {
	if depth > maxDepth || node.Kind == yaml.AliasNode {
		p.errorf(node, "a recipe takes no aliases, and nothing more than %d deep", maxDepth)
		return &value{kind: yaml.MappingNode, line: node.Line}
	}
	result := &value{kind: node.Kind, line: node.Line}
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			result.items = append(result.items, p.parseFreeFormItem("", item, isCondition, depth))
		}
		return result
	}
	for _, given := range p.parseMapping(node, "it") {
		if key, _ := parseTemplate(given.key.Value); key.hasReferences() {
			p.errorf(given.key, "a key takes no variable")
		}
		result.items = append(result.items, p.parseFreeFormItem(given.key.Value, given.value, isCondition, depth))
	}
	return result
}

func (p *parser) parseFreeFormItem(key string, node *yaml.Node, isCondition bool, depth int) (item *value) {
	if isCondition {
		if param, err := catalog.FindParam(conditionParams(), key, ""); err == nil {
			key = param.Name
		}
	}
	switch {
	case node.Kind != yaml.ScalarNode:
		item = p.parseFreeForm(node, isCondition, depth+1)
	case isCondition:
		item = p.parseScalar(node, key)
		if key == "url" {
			key = "pattern" // A scalar that is named url would have its variables escaped.
		}
	default:
		item = p.parseScalar(node, "") // The author's key says nothing about the value, even if it is "selector".
	}
	item.name = key
	return item
}

// parseScalar reads a scalar and checks its references. The name is that of the argument, or "" for free-form data.
func (p *parser) parseScalar(node *yaml.Node, name string) *value {
	if isEmpty(node) {
		const format = `%s has no value: write "" for an empty text, and put quotes around one that begins with #`
		p.errorf(node, format, cmp.Or(name, "a key"))
	}
	parsed, err := parseTemplate(node.Value)
	// JavaScript has ${...} too. A script stays as it is, unless it refers to one of the recipe's names.
	isScript := name == "script" || name == "code"
	if isScript && !slices.ContainsFunc(parsed, p.refersToDefinedName) {
		parsed, err = template{{text: node.Value}}, nil
	}
	p.Add(node.Line, err)
	if parsed.hasReferences() && slices.Contains(codeParams, name) {
		const format = "%s takes no variable, because a value is never evaluated: " +
			"use name, row or text, or run_script's args"
		p.errorf(node, format, name)
	}
	for _, part := range parsed {
		if part.isReference() {
			p.checkReference(node, part)
		}
	}
	return &value{
		kind:     yaml.ScalarNode,
		name:     name,
		line:     node.Line,
		template: parsed,
		unquoted: slices.Contains([]string{"!!int", "!!float", "!!bool"}, node.Tag),
		sample:   defaultSample,
	}
}

func (p *parser) checkReference(node *yaml.Node, reference templatePart) {
	if !p.isDefined(reference.name) {
		hint := "add it under vars"
		if names := slices.Concat(p.outputNames, p.recipe.VarNames()); len(names) > 0 {
			hint = spelling.Suggest(reference.name, names)
		}
		p.errorf(node, "there is no variable %s: %s", reference.name, hint)
		return
	}
	if reference.column != "" && p.recipe.Var(reference.name) != nil {
		p.errorf(node, "%s is a variable, which has no columns", reference.name)
	}
}

// isDefined reports whether the current step can refer to a name.
func (p *parser) isDefined(name string) bool {
	return p.recipe.Var(name) != nil || slices.Contains(p.outputNames, name)
}

func (p *parser) refersToDefinedName(part templatePart) bool {
	return part.isReference() && p.isDefined(part.name)
}
