package recipe

import (
	"maps"
	"slices"

	"gateway/libs/catalog"
)

// This file says which steps there are and which arguments they take. Most of that comes from the tool catalog.

var (
	// actionNames are the actions of the act tool, such as click. Each is a step of its own in a recipe.
	actionNames = paramNamed(catalog.Act.Params(), "action").Enum
	// shortNames are other names for the tools that recipes use most.
	shortNames = map[string]*catalog.Entry{"open": catalog.NavigateTo.Entry, "ask": catalog.AskPerson.Entry}
	// codeParams are the arguments that are evaluated as code. They take no variables, so that no value can inject any.
	codeParams = []string{
		"selector", "to_selector", "submit_selector", "script", "code", "regex", "flags", "fields", "match_patterns",
		"gone", "jsonpath", "expression",
	}
	// markParams are the arguments that take a mark. A recipe cannot use them, since marks change with every page load.
	markParams = []string{"mark_id", "to_mark_id", "ref"}
)

// toolsByStepName maps every name that a step can have to its tool.
func toolsByStepName() map[string]*catalog.Entry {
	tools := maps.Clone(shortNames)
	for _, tool := range catalog.All() {
		tools[tool.Name] = tool
	}
	for _, action := range actionNames {
		tools[action] = catalog.Act.Entry
	}
	delete(tools, catalog.Recipe.Name)
	return tools
}

// paramNamed returns one of params. For an unknown name it returns the zero Param, which takes text.
func paramNamed(params []catalog.Param, name string) catalog.Param {
	param, _ := catalog.FindParam(params, name, "")
	return param
}

// actionParams returns the arguments of an action step. They exclude "action", which is the step's name, and
// "optional", which stands beside the arguments.
func actionParams() []catalog.Param {
	params := slices.Clone(paramNamed(catalog.Act.Params(), "steps").Members())
	return slices.DeleteFunc(params, func(p catalog.Param) bool { return p.Name == "action" || p.Name == "optional" })
}

// targetParams returns the arguments that describe a target, such as role and name.
func targetParams() []catalog.Param { return paramNamed(catalog.Act.Params(), "to").Members() }

// conditionParams returns the members of a condition of wait_for.
func conditionParams() []catalog.Param {
	return paramNamed(catalog.WaitFor.Params(), "conditions").Members()
}

// actionShorthand returns the argument that an action's value stands for if that value is not a mapping. For example,
// "click: Save" is short for "click: {name: Save}".
func actionShorthand(action string) string {
	switch action {
	case "press", "keydown", "keyup", "type", "select_text":
		return "text"
	case "scroll":
		return "direction"
	case "dialog":
		return "accept"
	}
	return "name"
}

// toolShorthand is like actionShorthand for any other tool. It returns "" if the tool has no shorthand.
func toolShorthand(tool *catalog.Entry) string {
	for _, param := range tool.Params() {
		if param.Required {
			return param.Name
		}
	}
	switch tool {
	case catalog.Extract.Entry, catalog.CollectAll.Entry:
		return "kind"
	case catalog.NewTab.Entry:
		return "url"
	case catalog.CloseTab.Entry:
		return "tab_id"
	case catalog.GetElement.Entry:
		return "selector"
	}
	return ""
}

// memberShorthands is like actionShorthand for the arguments that are objects themselves.
var memberShorthands = map[string]string{"to": "name", "then": "says"}
