package recipe

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/libs/textfmt"
)

// value is an argument of a step: an object, a list, or a text that may have variables.
type value struct {
	kind  yaml.Kind
	line  int
	items []*value
	// name is the argument's own, also for the items of a list.
	name string
	text template
	// raw is set for a number or a truth value.
	raw bool
	// sample stands for its variables when it is checked.
	sample string
}

func textValue(name, text string) *value {
	return &value{kind: yaml.ScalarNode, name: name, text: template{{text: text}}}
}

func rawValue(name, text string) *value {
	v := textValue(name, text)
	v.raw = true
	return v
}

func (v *value) get(name string) *value {
	if v == nil {
		return nil
	}
	if at := slices.IndexFunc(v.items, func(item *value) bool { return item.name == name }); at >= 0 {
		return v.items[at]
	}
	return nil
}

// plain is its text if it has no variables, and else "".
func (v *value) plain() string {
	if v == nil || len(v.text) != 1 {
		return ""
	}
	return v.text[0].text
}

// with returns a copy of an object that has some arguments more, unless it has them already.
func (v *value) with(more ...*value) *value {
	object := *v
	for _, item := range more {
		if object.get(item.name) == nil {
			object.items = append(slices.Clip(object.items), item)
		}
	}
	return &object
}

func (v *value) without(names ...string) *value {
	object := *v
	object.items = slices.DeleteFunc(
		slices.Clone(v.items),
		func(item *value) bool { return slices.Contains(names, item.name) },
	)
	return &object
}

// each visits every text, with the keys and indexes that lead to it.
func (v *value) each(path []string, visit func(path []string, leaf *value)) {
	if v == nil {
		return
	} else if v.kind == yaml.ScalarNode {
		visit(path, v)
	}
	for i, item := range v.items {
		key := item.name
		if v.kind == yaml.SequenceNode {
			key = strconv.Itoa(i)
		}
		item.each(append(slices.Clip(path), key), visit)
	}
}

func (v *value) isURL() bool { return v.name == "url" || v.name == "urls" }

// isBesideRecipe reports whether it is written as the path of something to read, which starts at the recipe's folder.
func (v *value) isBesideRecipe() bool {
	return (v.isURL() || slices.Contains([]string{"files", "file", "filename"}, v.name)) && len(v.text) > 0 &&
		(strings.HasPrefix(v.text[0].text, "./") || strings.HasPrefix(v.text[0].text, "../"))
}

// render writes it as JSON, with the keys in their order and each text as fill gives it.
func (v *value) render(out *bytes.Buffer, fill func(*value) (string, error)) error {
	if v.kind == yaml.ScalarNode {
		text, err := fill(v)
		if !v.raw || !json.Valid([]byte(text)) {
			text = textfmt.Quote(text)
		}
		out.WriteString(text)
		return err
	}
	ends := map[yaml.Kind]string{yaml.MappingNode: "{}", yaml.SequenceNode: "[]"}[v.kind]
	out.WriteByte(ends[0])
	for i, item := range v.items {
		if i > 0 {
			out.WriteByte(',')
		}
		if v.kind == yaml.MappingNode {
			out.WriteString(textfmt.Quote(item.name) + ":")
		}
		if err := item.render(out, fill); err != nil {
			return err
		}
	}
	return out.WriteByte(ends[1])
}

func (v *value) json(fill func(*value) (string, error)) (json.RawMessage, error) {
	var out bytes.Buffer
	err := v.render(&out, fill)
	return out.Bytes(), err
}

func (r *Recipe) filler(scope Scope) func(*value) (string, error) {
	return func(v *value) (string, error) {
		text, err := v.text.fill(scope, v.isURL() && !v.isBesideRecipe())
		if v.isBesideRecipe() {
			text = filepath.Join(r.Folder, text)
		}
		return text, err
	}
}

// sampler fills in what is known, and for the rest something of the right type.
func (r *Recipe) sampler(scope Scope) func(*value) (string, error) {
	fill := r.filler(scope)
	return func(v *value) (string, error) {
		if text, err := fill(v); err == nil {
			return text, nil
		}
		return v.sample, nil
	}
}
