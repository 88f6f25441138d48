package recipe

import (
	"encoding/json"
	"slices"

	"gateway/libs/catalog"
)

type object = map[string]any

func ref(name string) object { return object{"$ref": "#/definitions/" + name} }

var anyText = []string{"string", "number", "boolean"}

func objectSchema(params []catalog.Param) object {
	properties := object{}
	for _, param := range params {
		if !slices.Contains(marks, param.Name) {
			properties[param.Name] = paramSchema(param)
		}
	}
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func orText(schema object) object { return object{"anyOf": []any{schema, object{"type": anyText}}} }

func paramSchema(param catalog.Param) object {
	var schema object
	switch {
	case param.Name == "conditions" || param.Name == "await_conditions":
		schema = ref("condition")
	case param.Name == "to" || param.Name == "then":
		schema = ref(param.Name)
	case param.Members() != nil:
		schema = objectSchema(param.Members())
	case param.ItemType() == "object":
		schema = object{"type": "object"}
	case len(param.Enum) > 0:
		schema = object{"anyOf": []any{object{"enum": param.Enum}, ref("variable")}}
	case param.ItemType() == "string":
		schema = object{"type": anyText}
	default:
		schema = object{"anyOf": []any{object{"type": param.ItemType()}, ref("variable")}}
	}
	if param.IsList() {
		schema = object{"anyOf": []any{schema, object{"type": "array", "items": schema}}}
	}
	schema["description"] = param.Help
	return schema
}

// Schema returns the format as a JSON Schema, for editors. Parse checks more than it can say.
func Schema() ([]byte, error) {
	name := object{"type": "string", "pattern": validName.String()}
	steps := object{"type": "array", "minItems": 1, "items": ref("step")}
	keys := object{
		"optional": object{
			"type":        "boolean",
			"description": "skip it if its target is not there",
		},
		"then":     ref("then"),
		"at":       ref("to"),
		"as":       name,
		"for_each": name,
		"steps":    steps,
		"first":    object{"type": "integer", "minimum": 1, "description": "keep so many rows"},
		"sort":     object{"type": "string", "description": "a column, with - before it for the largest first"},
	}
	var bare []string
	for key, tool := range stepNames() {
		if slices.Contains(actions, key) {
			keys[key] = ref("action")
			continue
		}
		forms := []any{objectSchema(tool.Params()), object{"type": "null"}}
		if sole := soleParam(&Step{Tool: tool}, tool.Params()); sole != "" {
			forms = append(forms, paramSchema(paramNamed(tool.Params(), sole)))
		}
		keys[key], bare = object{"description": tool.Help, "anyOf": forms}, append(bare, key)
	}
	slices.Sort(bare)
	condition := objectSchema(paramNamed(catalog.WaitFor.Params(), "conditions").Members())
	condition["additionalProperties"] = true
	return json.MarshalIndent(object{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Gateway recipe",
		"type": "object", "required": []string{"version", "steps"}, "additionalProperties": false,
		"properties": object{
			"version": object{"const": Version}, "about": object{"type": "string"}, "steps": steps,
			"vars": object{"type": "object", "propertyNames": name, "additionalProperties": object{"anyOf": []any{
				object{
					"type":        append([]string{"null"}, anyText...),
					"description": "the default; with none, the variable must be given",
				},
				object{
					"type":                 "object",
					"properties":           object{"secret": object{"type": "boolean"}},
					"additionalProperties": false,
				},
			}}},
		},
		"definitions": object{
			"variable": object{"type": "string", "pattern": `\$\{.+\}`},
			"condition": orText(
				condition,
			),
			"action": orText(objectSchema(actionParams())),
			"to":     orText(objectSchema(targetParams())),
			"then":   orText(objectSchema(paramNamed(actionParams(), "then").Members())),
			"step": object{
				"anyOf": []any{
					object{"type": "object", "properties": keys, "additionalProperties": false, "minProperties": 1},
					object{"enum": bare},
				},
			},
		},
	}, "", " ")
}
