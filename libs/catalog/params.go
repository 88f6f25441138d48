package catalog

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Param is one argument, read from a struct field's tags: json (its name), help (or doc, for help that a schema can do without), also (synonyms),
// enum, is ("required", "signed" for a number that may be negative, or "unlisted" for one that schemas leave out), and brief (the only fields of
// its items that the schema names, where another argument describes them all).
type Param struct {
	Name, Help                 string
	Synonyms, Enum             []string
	Required, Signed, Unlisted bool

	typ   reflect.Type
	brief []string
	// listed is the help that goes in schemas, which every MCP client pays for in every prompt.
	listed string
}

// Params lists the tool's own arguments, which are those that a recipe's step has. See also AllParams.
func (e *Entry) Params() []Param { return paramsOf(e.args) }

// knownParams saves reading the tags again for each step of each call.
var knownParams sync.Map

func paramsOf(t reflect.Type) []Param {
	known, read := knownParams.Load(t)
	if !read {
		known = slices.Clip(readParams(t))
		knownParams.Store(t, known)
	}
	return known.([]Param)
}

func readParams(t reflect.Type) []Param {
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
			Name:     name,
			Help:     field.Tag.Get("help") + field.Tag.Get("doc"),
			listed:   field.Tag.Get("help"),
			typ:      typ,
			brief:    strings.Fields(field.Tag.Get("brief")),
			Synonyms: strings.Fields(field.Tag.Get("also")),
			Enum:     strings.Fields(field.Tag.Get("enum")),
			Required: field.Tag.Get(
				"is",
			) == "required",
			Signed:   field.Tag.Get("is") == "signed",
			Unlisted: field.Tag.Get("is") == "unlisted",
		})
	}
	return params
}

// Schema is the part of JSON Schema that arguments need.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
}

// Schema describes the tool's arguments.
func (e *Entry) Schema() *Schema {
	schema := schemaOf(e.args)
	if e.OnTab {
		schema.Properties[tabParam.Name] = tabParam.Schema()
	}
	return schema
}

// Schema describes the argument.
func (p Param) Schema() *Schema {
	schema := schemaOf(p.typ)
	schema.Description = p.listed
	if schema.Items == nil {
		schema.Enum = p.Enum
		return schema
	}
	schema.Items.Enum = p.Enum
	for name, field := range schema.Items.Properties {
		if slices.Contains(p.brief, name) {
			schema.Items.Properties[name] = &Schema{Type: field.Type}
		} else if len(p.brief) > 0 {
			delete(schema.Items.Properties, name)
		}
	}
	return schema
}

func schemaOf(t reflect.Type) *Schema {
	if t == reflect.TypeFor[FormFields]() || t == reflect.TypeFor[Object]() || t == reflect.TypeFor[Value]() ||
		t.Kind() == reflect.Map {
		return &Schema{Type: "object"}
	}
	switch t.Kind() {
	case reflect.Struct:
		schema := &Schema{Type: "object", Properties: map[string]*Schema{}}
		for _, param := range paramsOf(t) {
			if !param.Unlisted {
				schema.Properties[param.Name] = param.Schema()
			}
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

// Object is an argument that is any JSON object, passed on as it is.
type Object = json.RawMessage

// Fields lists the arguments of a list's items, if those are objects that no other argument describes.
func (p Param) Fields() []Param {
	if len(p.brief) > 0 || p.Schema().Items == nil || p.typ.Elem().Kind() != reflect.Struct {
		return nil
	}
	return paramsOf(p.typ.Elem())
}

// Members lists the arguments of an argument that is an object, or a list of objects.
func (p Param) Members() []Param {
	typ := p.typ
	if typ.Kind() == reflect.Slice && typ != reflect.TypeFor[FormFields]() {
		typ = typ.Elem()
	}
	if typ.Kind() != reflect.Struct {
		return nil
	}
	return paramsOf(typ)
}

// Kind names the argument's type for a reader.
func (p Param) Kind() string {
	schema := p.Schema()
	prefix := ""
	if schema.Items != nil {
		schema, prefix = schema.Items, "list of "
	}
	if len(schema.Enum) > 0 {
		return prefix + strings.Join(schema.Enum, ", ")
	}
	return prefix + schema.Type
}

// JSONText is text that is often JSON, which callers may then send unquoted.
type JSONText string

func (p Param) String() string { return p.Name + ": " + p.Help }
