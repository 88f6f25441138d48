package recipe

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"gateway/libs/catalog"
)

// A recipe's arguments differ from the tools' own: any scalar may be a variable, a list may be a single item, and marks
// are not allowed. So the schema cannot be inferred from Go types, and is built from the catalog's params instead.

type schema = jsonschema.Schema

// scalarTypes are the types that YAML may give to an unquoted text.
var scalarTypes = []string{"string", "number", "boolean"}

// Schema returns the recipe format as a JSON Schema, for editors. Parse checks more than a schema can express.
func Schema() ([]byte, error) {
	root := closedObject(map[string]*schema{
		"version": {Const: new(any(Version))},
		"about":   {Type: "string"},
		"vars":    varsSchema(),
		"steps":   stepsSchema(),
	})
	root.Schema = "http://json-schema.org/draft-07/schema#"
	root.Title = "A Gateway recipe"
	root.Required = []string{"version", "steps"}

	// A condition has short forms, whose keys are not among its params.
	condition := paramsSchema(conditionParams())
	condition.AdditionalProperties = &schema{}
	root.Definitions = map[string]*schema{
		"variable":  {Type: "string", Pattern: `\$\{.+\}`},
		"condition": orScalar(condition),
		"action":    orScalar(paramsSchema(actionParams())),
		"to":        orScalar(paramsSchema(targetParams())),
		"then":      orScalar(paramsSchema(paramNamed(actionParams(), "then").Members())),
		"step":      stepSchema(),
	}
	return json.MarshalIndent(root, "", " ")
}

func varsSchema() *schema {
	defaultValue := &schema{
		Types:       append([]string{"null"}, scalarTypes...),
		Description: "the default; with none, the variable must be given",
	}
	options := closedObject(map[string]*schema{"secret": {Type: "boolean"}})
	return &schema{Type: "object", PropertyNames: nameSchema(), AdditionalProperties: anyOf(defaultValue, options)}
}

func nameSchema() *schema { return &schema{Type: "string", Pattern: validName.String()} }

func stepsSchema() *schema {
	return &schema{Type: "array", MinItems: new(1), Items: definition("step")}
}

// stepSchema describes a step, which is a mapping or only the name of a tool.
func stepSchema() *schema {
	keys := map[string]*schema{
		"optional": {Type: "boolean", Description: "skip it if its target is not there"},
		"then":     definition("then"),
		"at":       definition("to"),
		"as":       nameSchema(),
		"for_each": nameSchema(),
		"steps":    stepsSchema(),
		"first":    {Type: "integer", Minimum: new(1.0), Description: "keep so many rows"},
		"sort":     {Type: "string", Description: "a column, with - before it for the largest first"},
	}
	var toolNames []string
	tools := toolsByStepName()
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		if slices.Contains(actionNames, name) {
			keys[name] = definition("action")
			continue
		}
		keys[name] = toolSchema(tools[name])
		toolNames = append(toolNames, name)
	}
	// This is the one action that is often written without any argument.
	toolNames = append(toolNames, "mouseup")
	step := closedObject(keys)
	step.MinProperties = new(1)
	return anyOf(step, enumOf(toolNames))
}

// toolSchema describes the value under a tool's name: its arguments, nothing, or its shorthand.
func toolSchema(tool *catalog.Entry) *schema {
	forms := []*schema{paramsSchema(tool.Params()), {Type: "null"}}
	if shorthand := toolShorthand(tool); shorthand != "" {
		forms = append(forms, paramSchema(paramNamed(tool.Params(), shorthand)))
	}
	return &schema{Description: tool.Help, AnyOf: forms}
}

func paramsSchema(params []catalog.Param) *schema {
	properties := map[string]*schema{}
	for _, param := range params {
		if !slices.Contains(markParams, param.Name) {
			properties[param.Name] = paramSchema(param)
		}
	}
	return closedObject(properties)
}

func paramSchema(param catalog.Param) *schema {
	result := itemSchema(param)
	if param.IsList() {
		result = anyOf(result, &schema{Type: "array", Items: itemSchema(param)})
	}
	result.Description = param.Help
	return result
}

// itemSchema describes the value of a param that is not a list, or one item of a param that is.
func itemSchema(param catalog.Param) *schema {
	switch {
	case param.Name == "conditions" || param.Name == "await_conditions":
		return definition("condition")
	case param.Name == "to" || param.Name == "then":
		return definition(param.Name)
	case param.Members() != nil:
		return paramsSchema(param.Members())
	case param.ItemType() == "object":
		return &schema{Type: "object"}
	case len(param.Enum) > 0:
		return anyOf(enumOf(param.Enum), definition("variable"))
	case param.ItemType() == "string":
		return &schema{Types: scalarTypes}
	}
	return anyOf(&schema{Type: param.ItemType()}, definition("variable"))
}

// closedObject describes an object that has no properties but the given ones.
func closedObject(properties map[string]*schema) *schema {
	nothing := &schema{Not: &schema{}}
	return &schema{Type: "object", Properties: properties, AdditionalProperties: nothing}
}

func definition(name string) *schema { return &schema{Ref: "#/definitions/" + name} }

func anyOf(alternatives ...*schema) *schema { return &schema{AnyOf: alternatives} }

func orScalar(object *schema) *schema { return anyOf(object, &schema{Types: scalarTypes}) }

func enumOf(values []string) *schema {
	result := &schema{}
	for _, value := range values {
		result.Enum = append(result.Enum, value)
	}
	return result
}
