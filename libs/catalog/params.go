package catalog

import (
	"reflect"
	"strings"
)

// Param is one argument, read from a struct field's tags: json (its name), help, also (synonyms),
// enum, and is ("required", or "signed" for a number that may be negative).
type Param struct {
	Name, Help       string
	Synonyms, Enum   []string
	Required, Signed bool

	typ reflect.Type
}

// Params lists the tool's arguments.
func (e *Entry) Params() []Param { return paramsOf(e.args) }

func paramsOf(t reflect.Type) []Param {
	var params []Param
	for field := range t.Fields() {
		if field.Anonymous {
			params = append(params, paramsOf(field.Type)...)
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		typ := field.Type
		if typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		params = append(params, Param{
			Name: name, Help: field.Tag.Get("help"), typ: typ,
			Synonyms: strings.Fields(field.Tag.Get("also")), Enum: strings.Fields(field.Tag.Get("enum")),
			Required: field.Tag.Get("is") == "required", Signed: field.Tag.Get("is") == "signed",
		})
	}
	return params
}

// Schema is the part of JSON Schema that arguments need.
type Schema struct {
	// Type is a name or a list of names.
	Type        any                `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
}

// Schema describes the tool's arguments.
func (e *Entry) Schema() *Schema { return schemaOf(e.args) }

// Schema describes the argument.
func (p Param) Schema() *Schema {
	schema := schemaOf(p.typ)
	schema.Description = p.Help
	if schema.Items != nil {
		schema.Items.Enum = p.Enum
	} else {
		schema.Enum = p.Enum
	}
	return schema
}

func schemaOf(t reflect.Type) *Schema {
	switch t {
	case reflect.TypeFor[FormFields]():
		return &Schema{Type: "object"}
	case reflect.TypeFor[Word]():
		return &Schema{Type: []string{"string", "integer"}}
	}
	switch t.Kind() {
	case reflect.Struct:
		schema := &Schema{Type: "object", Properties: map[string]*Schema{}}
		for _, param := range paramsOf(t) {
			schema.Properties[param.Name] = param.Schema()
			if param.Required {
				schema.Required = append(schema.Required, param.Name)
			}
		}
		return schema
	case reflect.Slice:
		return &Schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Int:
		return &Schema{Type: "integer"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	default:
		return &Schema{Type: "string"}
	}
}

// Word is an argument that callers write as a string or as a number.
type Word string
