package catalog

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Param describes one argument of a tool. It is read from the tags of a field of the tool's argument struct:
//
//	json   the argument's name
//	help   its description, which schemas include
//	doc    a description that only the reference and the help show, to keep schemas small
//	also   its synonyms, in lower case and without underscores
//	enum   its allowed values
//	is     "required", "signed" or "unlisted"
//	brief  see BriefMembers
type Param struct {
	Name string
	// Help is the full description, and SchemaHelp the part of it that goes in schemas.
	Help, SchemaHelp string
	Synonyms         []string
	Enum             []string
	Required         bool
	// Signed allows a number to be negative.
	Signed bool
	// Unlisted arguments are accepted, but left out of schemas.
	Unlisted bool
	// BriefMembers, if set, are the only members of the argument's items that a schema names. It is for items whose
	// members another argument describes in full.
	BriefMembers []string

	goType reflect.Type
}

// Word is an argument that callers may write as a string or as a number.
type Word string

// Object is an argument that is any JSON object. It is passed on unchanged.
type Object = json.RawMessage

// JSONText is a text argument that often holds JSON, which callers may then send unquoted.
type JSONText string

// ArgsType returns the struct type of the tool's arguments.
func (e *Entry) ArgsType() reflect.Type { return e.args }

// Params lists the tool's own arguments, which are those that a recipe's step has. AllParams adds tab_id.
func (e *Entry) Params() []Param { return paramsOf(e.args) }

// paramCache maps a struct type to its []Param, so that tags are not read again for each step of each call.
var paramCache sync.Map

func paramsOf(structType reflect.Type) []Param {
	params, isCached := paramCache.Load(structType)
	if !isCached {
		params = slices.Clip(readParams(structType))
		paramCache.Store(structType, params)
	}
	return params.([]Param)
}

func readParams(structType reflect.Type) []Param {
	var params []Param
	for field := range structType.Fields() {
		if field.Anonymous {
			params = append(params, paramsOf(field.Type)...)
		} else {
			params = append(params, readParam(field))
		}
	}
	return params
}

func readParam(field reflect.StructField) Param {
	goType := field.Type
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	tag := field.Tag.Get
	return Param{
		Name:         jsonName(field),
		Help:         tag("help") + tag("doc"),
		SchemaHelp:   tag("help"),
		Synonyms:     strings.Fields(tag("also")),
		Enum:         strings.Fields(tag("enum")),
		Required:     tag("is") == "required",
		Signed:       tag("is") == "signed",
		Unlisted:     tag("is") == "unlisted",
		BriefMembers: strings.Fields(tag("brief")),
		goType:       goType,
	}
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// jsonType returns the name that JSON Schema gives to the values of a Go type.
func jsonType(goType reflect.Type) string {
	switch goType {
	case reflect.TypeFor[FormFields](), reflect.TypeFor[Object](), reflect.TypeFor[Value]():
		return "object"
	}
	switch goType.Kind() {
	case reflect.Struct, reflect.Map:
		return "object"
	case reflect.Slice:
		return "array"
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	case reflect.Float64:
		return "number"
	default:
		return "string"
	}
}

// Type returns the argument's JSON type: object, array, boolean, integer, number or string.
func (p Param) Type() string { return jsonType(p.goType) }

// IsList reports whether the argument is a list.
func (p Param) IsList() bool { return p.Type() == "array" }

// ItemType returns the JSON type of a list's items. For any other argument it is the same as Type.
func (p Param) ItemType() string { return jsonType(p.itemGoType()) }

func (p Param) itemGoType() reflect.Type {
	if p.IsList() {
		return p.goType.Elem()
	}
	return p.goType
}

// Members lists the arguments inside an argument that is an object, or a list of objects, with fixed keys.
func (p Param) Members() []Param {
	if p.itemGoType().Kind() != reflect.Struct {
		return nil
	}
	return paramsOf(p.itemGoType())
}

// DocumentedMembers lists the members that the help shows under a list argument. It is empty if the argument is not
// a list, or if another argument describes the members.
func (p Param) DocumentedMembers() []Param {
	if !p.IsList() || len(p.BriefMembers) > 0 {
		return nil
	}
	return p.Members()
}

// Kind describes the argument's type for the help, such as "integer" or "list of left, right".
func (p Param) Kind() string {
	kind := p.ItemType()
	if len(p.Enum) > 0 {
		kind = strings.Join(p.Enum, ", ")
	}
	if p.IsList() {
		return "list of " + kind
	}
	return kind
}

// String returns the argument's name and description, for a hint.
func (p Param) String() string { return p.Name + ": " + p.Help }
