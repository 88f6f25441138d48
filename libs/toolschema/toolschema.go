// Package toolschema describes a tool's arguments as a JSON Schema, for MCP clients and language models.
// It is separate from the catalog so that the commands, which need no schemas, do not link the schema library.
package toolschema

import (
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"gateway/libs/catalog"
)

// freeFormTypes are the argument types that hold any JSON object, whatever their Go representation is.
var freeFormTypes = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[catalog.FormFields](): {Type: "object"},
	reflect.TypeFor[catalog.Object]():     {Type: "object"},
	reflect.TypeFor[catalog.Value]():      {Type: "object"},
}

// For returns the schema of a tool's arguments. It panics if their type cannot be expressed in JSON, which is a mistake
// in the catalog.
func For(tool *catalog.Entry) *jsonschema.Schema {
	schema, err := jsonschema.ForType(tool.ArgsType(), &jsonschema.ForOptions{TypeSchemas: freeFormTypes})
	if err != nil {
		panic(fmt.Sprintf("the arguments of %s have no schema: %v", tool.Name, err))
	}
	annotateObject(schema, tool.Params())
	if tool.OnTab {
		schema.Properties[catalog.TabParam.Name] = &jsonschema.Schema{Type: "string"}
	}
	return schema
}

// annotateObject adds what the catalog's tags say to the inferred schema of a struct. It also removes the inferred
// restrictions: the host accepts synonyms too, and clients pay for every byte of a schema in every prompt.
func annotateObject(schema *jsonschema.Schema, params []catalog.Param) {
	schema.AdditionalProperties = nil
	schema.PropertyOrder = nil
	schema.Required = nil
	if schema.Properties == nil {
		// Some clients refuse an object schema that has no properties keyword.
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, param := range params {
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
		if param.Unlisted {
			delete(schema.Properties, param.Name)
		} else {
			annotateParam(schema.Properties[param.Name], param)
		}
	}
}

func annotateParam(schema *jsonschema.Schema, param catalog.Param) {
	schema.Description = param.SchemaHelp
	// The library allows null for pointers and slices, as a list of types, which many clients cannot read.
	schema.Type, schema.Types = param.Type(), nil
	item := schema
	if param.IsList() {
		item = schema.Items
	}
	item.AdditionalProperties = nil
	for _, value := range param.Enum {
		item.Enum = append(item.Enum, value)
	}
	if members := param.Members(); members != nil {
		annotateObject(item, members)
	}
	if len(param.BriefMembers) == 0 {
		return
	}
	brief := map[string]*jsonschema.Schema{}
	for _, name := range param.BriefMembers {
		// A member that only other kinds of item have, such as the url of a step that opens a page, is text.
		brief[name] = &jsonschema.Schema{Type: "string"}
		if member := item.Properties[name]; member != nil {
			brief[name].Type = member.Type
		}
	}
	item.Properties = brief
}
