package recipe

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
)

func scalar(text string) *yaml.Node {
	node := &yaml.Node{}
	node.SetString(text)
	if node.Style == yaml.LiteralStyle || slices.ContainsFunc([]byte(text), func(b byte) bool { return b == '$' }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func mapping(style yaml.Style) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: style} }

func indexOf(object *yaml.Node, key string) int {
	for i := 0; i+1 < len(object.Content); i += 2 {
		if object.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func get(object *yaml.Node, key string) *yaml.Node {
	if at := indexOf(object, key); at >= 0 {
		return object.Content[at+1]
	}
	return nil
}

// set gives a key a value, or for nil takes it out. Its comment stays.
func set(object *yaml.Node, key string, value *yaml.Node) {
	switch at := indexOf(object, key); {
	case at < 0 && value != nil:
		object.Content = append(object.Content, scalar(key), value)
	case at >= 0 && value == nil:
		object.Content = slices.Delete(object.Content, at, at+2)
	case at >= 0:
		value.LineComment, object.Content[at+1] = object.Content[at+1].LineComment, value
	}
}

// nodeOf writes arguments on one line, with each text as write gives it and a list of one as its item.
func nodeOf(args any, write func(key, text string) string) *yaml.Node {
	data, _ := json.Marshal(args) // Arguments have come from JSON.
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var read func(key string, free bool) *yaml.Node
	read = func(key string, free bool) *yaml.Node {
		token, _ := decoder.Token() // As above.
		switch token := token.(type) {
		case string:
			return scalar(write(key, token))
		case json.Delim:
			node := &yaml.Node{
				Kind:  map[json.Delim]yaml.Kind{'{': yaml.MappingNode, '[': yaml.SequenceNode}[token],
				Style: yaml.FlowStyle,
			}
			for free = free || key == "args"; decoder.More(); node.Content = append(node.Content, read(key, free)) {
				if token == '{' {
					name, _ := decoder.Token() // As above.
					key, node.Content = name.(string), append(node.Content, scalar(name.(string)))
				}
			}
			_, _ = decoder.Token()
			if token == '[' && len(node.Content) == 1 && !free {
				return node.Content[0]
			}
			return node
		}
		text, _ := json.Marshal(token) // As above.
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(text)}
	}
	return read("", false)
}

func encode(document *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return out.Bytes(), err
}

func hasVariable(node *yaml.Node) bool {
	t, _ := parseTemplate(node.Value) // The recipe has been checked.
	return t.varies() || slices.ContainsFunc(node.Content, hasVariable)
}

// Update writes into a step how its target is now, and reports whether that has changed the recipe. What has a variable stays.
func (r *Recipe) Update(s *Step, moved catalog.Moved) (changed bool) {
	target := s.source
	if s.Action == "" {
		return false
	}
	if moved.Destination {
		target = get(s.source, "to")
		if target == nil {
			return false
		}
	}
	write := func(_, text string) string { return literal(text) }
	was := nodeOf(moved.Was, write)
	now := nodeOf(moved.Now, write)
	for _, key := range []string{"role", "name", "section", "region", "near", "frame", "fallback", "twin"} {
		if sameNode(get(was, key), get(now, key)) {
			continue
		}
		if target.Kind == yaml.ScalarNode {
			if key == "name" && !hasVariable(target) {
				named := get(now, key)
				target.Value = named.Value
				target.Style = named.Style
				changed = true
			}
		} else if old := get(target, key); old == nil || !hasVariable(old) {
			changed = changed || !sameNode(old, get(now, key))
			set(target, key, get(now, key))
		}
	}
	return changed
}

func sameNode(a, b *yaml.Node) bool {
	return a == b || a != nil && b != nil && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameNode)
}

// Text writes the recipe with its updates and its comments.
func (r *Recipe) Text() ([]byte, error) { return encode(r.document) }
