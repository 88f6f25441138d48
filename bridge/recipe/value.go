package recipe

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/libs/textfmt"
)

// value is a step's arguments, or a part of them: an object, a list, or a scalar that may refer to variables.
type value struct {
	kind yaml.Kind
	line int
	// name is the value's key in its object. The items of a list argument have the name of the list.
	name string
	// items are the members of an object, in the order of the recipe, or the items of a list.
	items []*value

	// The fields below are for scalars.
	template template
	// unquoted is true for a number or a boolean.
	unquoted bool
	// sample is a value of the argument's type, which SampleArgs uses if the variables have no values.
	sample string
}

func stringValue(name, text string) *value {
	return &value{kind: yaml.ScalarNode, name: name, template: template{{text: text}}}
}

func unquotedValue(name, text string) *value {
	v := stringValue(name, text)
	v.unquoted = true
	return v
}

// get returns a member of an object. It returns nil if there is no such member, or if v is nil.
func (v *value) get(name string) *value {
	if v == nil {
		return nil
	}
	for _, item := range v.items {
		if item.name == name {
			return item
		}
	}
	return nil
}

// constant returns the text of a scalar that has no variables. For any other value, and for nil, it returns "".
func (v *value) constant() string {
	if v == nil || len(v.template) != 1 {
		return ""
	}
	return v.template[0].text
}

// with returns a copy of an object with more members. It does not replace a member that the object already has.
func (v *value) with(members ...*value) *value {
	object := *v
	for _, member := range members {
		if object.get(member.name) == nil {
			object.items = append(slices.Clip(object.items), member)
		}
	}
	return &object
}

// without returns a copy of an object that lacks the named members.
func (v *value) without(names ...string) *value {
	isNamed := func(member *value) bool { return slices.Contains(names, member.name) }
	object := *v
	object.items = slices.DeleteFunc(slices.Clone(v.items), isNamed)
	return &object
}

// walkScalars visits every scalar in v, which may be nil. The path has the keys and indexes that lead to the scalar.
func (v *value) walkScalars(visit func(path []string, scalar *value)) {
	if v != nil {
		v.walkFrom(nil, visit)
	}
}

func (v *value) walkFrom(path []string, visit func(path []string, scalar *value)) {
	if v.kind == yaml.ScalarNode {
		visit(path, v)
	}
	for i, item := range v.items {
		key := item.name
		if v.kind == yaml.SequenceNode {
			key = strconv.Itoa(i)
		}
		item.walkFrom(append(slices.Clip(path), key), visit)
	}
}

func (v *value) isURL() bool { return v.name == "url" || v.name == "urls" }

// isRelativePath reports whether a scalar is a file to read that begins with ./ or ../. Such a path starts at the
// recipe's folder.
func (v *value) isRelativePath() bool {
	namesFile := v.isURL() || slices.Contains([]string{"files", "file", "filename"}, v.name)
	if !namesFile || len(v.template) == 0 {
		return false
	}
	start := v.template[0].text
	return strings.HasPrefix(start, "./") || strings.HasPrefix(start, "../")
}

// json encodes the value, with the members in their order. It calls textOf for the text of each scalar.
func (v *value) json(textOf func(scalar *value) (string, error)) (json.RawMessage, error) {
	var out bytes.Buffer
	err := v.writeJSON(&out, textOf)
	return out.Bytes(), err
}

func (v *value) writeJSON(out *bytes.Buffer, textOf func(*value) (string, error)) error {
	if v.kind == yaml.ScalarNode {
		text, err := textOf(v)
		// YAML has numbers that JSON lacks, such as 007. They become strings.
		if !v.unquoted || !json.Valid([]byte(text)) {
			text = textfmt.Quote(text)
		}
		out.WriteString(text)
		return err
	}
	opening, closing := "[", "]"
	if v.kind == yaml.MappingNode {
		opening, closing = "{", "}"
	}
	out.WriteString(opening)
	for i, item := range v.items {
		if i > 0 {
			out.WriteString(",")
		}
		if v.kind == yaml.MappingNode {
			out.WriteString(textfmt.Quote(item.name) + ":")
		}
		if err := item.writeJSON(out, textOf); err != nil {
			return err
		}
	}
	out.WriteString(closing)
	return nil
}
