package recipe

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file builds and edits YAML nodes. Recipes are written from nodes, and not from structs, to control the order of
// keys, the layout and the quoting, and to keep comments.

const nullTag = "!!null"

// isEmpty reports whether a node is a missing value, as after "key:". The word null does not count.
func isEmpty(node *yaml.Node) bool { return node.Tag == nullTag && node.Value == "" }

// stringNode returns a scalar that stays on one line. A text with "$" is quoted, because the braces of a reference
// would be syntax inside a flow mapping.
func stringNode(text string) *yaml.Node {
	node := &yaml.Node{}
	node.SetString(text)
	if node.Style == yaml.LiteralStyle || strings.Contains(text, "$") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// unquotedNode returns a scalar that is written as it is, such as a number or a boolean.
func unquotedNode(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// blockMapping returns an empty mapping that is written with a line for each key.
func blockMapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// flowMapping returns an empty mapping that is written on one line, in braces.
func flowMapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle} }

// keyIndex returns the index of a key in a mapping's Content, which alternates keys and values, or -1.
func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// getKey returns the value of a key, or nil.
func getKey(mapping *yaml.Node, key string) *yaml.Node {
	if i := keyIndex(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

// setKey adds a key, or replaces its value and keeps the comment beside it.
func setKey(mapping *yaml.Node, key string, value *yaml.Node) {
	i := keyIndex(mapping, key)
	if i < 0 {
		mapping.Content = append(mapping.Content, stringNode(key), value)
		return
	}
	value.LineComment = mapping.Content[i+1].LineComment
	mapping.Content[i+1] = value
}

func deleteKeys(mapping *yaml.Node, keys ...string) {
	for _, key := range keys {
		if i := keyIndex(mapping, key); i >= 0 {
			mapping.Content = slices.Delete(mapping.Content, i, i+2)
		}
	}
}

// shorten replaces a mapping with its value, if its only key is the one given. Any other mapping is returned as it is.
func shorten(mapping *yaml.Node, shorthand string) *yaml.Node {
	if len(mapping.Content) == 2 && mapping.Content[0].Value == shorthand {
		return mapping.Content[1]
	}
	return mapping
}

// equalNodes reports whether two nodes, which may be nil, have the same values.
func equalNodes(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, equalNodes)
}

func encodeYAML(document *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return out.Bytes(), err
}

// flowNodeOf converts a tool's arguments to YAML on one line, with the keys in the order of their JSON. Each string
// passes through toTemplate, with the key that it is under. A list of one item is written as that item.
func flowNodeOf(args any, toTemplate func(key, text string) string) *yaml.Node {
	data, _ := json.Marshal(args) // The arguments were decoded from JSON.
	converter := jsonConverter{decoder: json.NewDecoder(bytes.NewReader(data)), toTemplate: toTemplate}
	converter.decoder.UseNumber()
	return converter.nextValue("", false)
}

// jsonConverter converts JSON to YAML nodes token by token. The JSON is known to be valid, so errors are ignored.
type jsonConverter struct {
	decoder    *json.Decoder
	toTemplate func(key, text string) string
}

// nextValue converts the next value, which is under key. If isFreeForm is true, the value is inside a script's "args",
// where a list of one must stay a list.
func (c jsonConverter) nextValue(key string, isFreeForm bool) *yaml.Node {
	isFreeForm = isFreeForm || key == "args"
	token, _ := c.decoder.Token()
	switch token {
	case json.Delim('{'):
		return c.restOfObject(isFreeForm)
	case json.Delim('['):
		return c.restOfArray(key, isFreeForm)
	}
	if text, ok := token.(string); ok {
		return stringNode(c.toTemplate(key, text))
	}
	encoded, _ := json.Marshal(token)
	return unquotedNode(string(encoded))
}

func (c jsonConverter) restOfObject(isFreeForm bool) *yaml.Node {
	object := flowMapping()
	for c.decoder.More() {
		token, _ := c.decoder.Token()
		key := token.(string)
		object.Content = append(object.Content, stringNode(key), c.nextValue(key, isFreeForm))
	}
	_, _ = c.decoder.Token() // The closing brace.
	return object
}

func (c jsonConverter) restOfArray(key string, isFreeForm bool) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for c.decoder.More() {
		list.Content = append(list.Content, c.nextValue(key, isFreeForm))
	}
	_, _ = c.decoder.Token() // The closing bracket.
	if len(list.Content) == 1 && !isFreeForm {
		return list.Content[0]
	}
	return list
}
