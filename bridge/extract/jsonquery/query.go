// Package jsonquery gives the part of a JSON value that a caller asks for, within a budget.
package jsonquery

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/theory/jsonpath"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	schemaDepth = 6
	mostKeys    = 100
)

// Query says what is wanted of a value.
type Query struct {
	Path, Filter, View string
	// Limit is the most items of a list, and Budget the most characters; 0 means all.
	Limit, Budget int
	// FromEnd keeps a list's last items rather than its first.
	FromEnd bool
}

// Decode reads one JSON value, or JSON Lines as a list. Numbers keep their digits.
func Decode(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var values []any
	for decoder.More() || len(values) == 0 {
		var value any
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return nil, errors.New("it has a closing bracket too many")
	}
	if len(values) == 1 {
		return values[0], nil
	}
	return values, nil
}

// Run answers a query.
func Run(root any, q Query) (*catalog.Queried, error) {
	result := &catalog.Queried{Path: cmp.Or(q.Path, "$"), View: cmp.Or(q.View, "value"), MatchCount: 1}
	path, err := parse(result.Path)
	if err != nil {
		return nil, err
	}
	matches := inOrder(path, root)
	var value any = matches
	if singular := path.Query().Singular() != nil; singular && len(matches) == 1 {
		value = matches[0]
	} else if len(matches) == 0 {
		result.Note = "nothing matches; the whole is " + textfmt.Truncate(string(encode(shape(root, 2))), 1000)
		if singular {
			result.MatchCount, result.Data = 0, encode(nil)
			return result, nil
		}
	}
	if q.Filter != "" {
		filter, err := parse("[?" + strings.TrimPrefix(strings.TrimSpace(q.Filter), "?") + "]")
		if err != nil {
			return nil, err
		}
		value = inOrder(filter, value)
	}
	if list, isList := value.([]any); isList {
		result.MatchCount = len(list)
	}
	q.fit(result, q.project(value))
	return result, nil
}

func inOrder(path *jsonpath.Path, root any) []any {
	located := path.SelectLocated(root)
	// An object's members come in no order of their own, unless the path lists them.
	if text := path.String(); (strings.ContainsAny(text, "*?") || strings.Contains(text, "..")) &&
		!strings.Contains(text, `","`) {
		located.Sort()
	}
	return slices.AppendSeq([]any{}, located.Nodes())
}

func (q Query) project(value any) any {
	list, isList := value.([]any)
	switch q.View {
	case "schema":
		return shape(value, schemaDepth)
	case "keys":
		return keysOf(value)
	case "summary":
		summary := map[string]any{"type": typeOf(value), "bytes": len(encode(value)), "shape": shape(value, 2)}
		if isList {
			summary["length"] = len(list)
		}
		return summary
	}
	return value
}

// fit cuts a list at an item, and anything else that is over the budget in the middle.
func (q Query) fit(result *catalog.Queried, value any) {
	if list, isList := value.([]any); isList && result.View == "value" {
		kept := slices.Clone(list)
		room := q.Budget - 100
		if q.FromEnd {
			slices.Reverse(kept)
		}
		for i, item := range kept {
			room -= utf8.RuneCount(encode(item)) + 1
			if i > 0 && (i == q.Limit || q.Budget > 0 && room < 0) {
				kept, result.Note = kept[:i], fmt.Sprintf(
					"… %d of %d items: narrow the path, or raise limit and budget",
					i,
					len(list),
				)
				break
			}
		}
		if q.FromEnd {
			slices.Reverse(kept)
		}
		value = kept
	}
	result.Data = encode(value)
	if size := utf8.RuneCount(result.Data); q.Budget > 0 && size > q.Budget {
		text, isText := value.(string)
		if !isText {
			text = string(result.Data)
		}
		result.Data = encode(textfmt.Truncate(text, max(q.Budget*2/3, 1)))
		result.Note = fmt.Sprintf(
			"… the start of %d characters, as text: see its schema and give a path, or raise budget",
			size,
		)
	}
}

func encode(value any) json.RawMessage {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was decoded from JSON.
	return bytes.TrimSpace(data.Bytes())
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case nil:
		return "null"
	}
	return "number"
}

// keysOf returns an object's keys, or those of a list's objects.
func keysOf(value any) []string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	return slices.AppendSeq([]string{}, slices.Values(slices.Sorted(maps.Keys(membersOf(items)))))
}

// membersOf gathers the values that objects have under each key.
func membersOf(items []any) map[string][]any {
	members := map[string][]any{}
	for _, item := range items {
		object, _ := item.(map[string]any)
		for key, value := range object {
			members[key] = append(members[key], value)
		}
	}
	return members
}

func shape(value any, depth int) any { return shapeOfAll([]any{value}, depth) }

// shapeOfAll describes values that stand in one place: an object by its keys, a list by its items, and the rest by their types.
func shapeOfAll(values []any, depth int) any {
	types := map[string]bool{}
	items := []any{}
	for _, value := range values {
		list, _ := value.([]any)
		types[typeOf(value)], items = true, append(items, list...)
	}
	switch members := membersOf(values); {
	case depth > 0 && len(members) > 0:
		object := map[string]any{}
		for i, key := range slices.Sorted(maps.Keys(members)) {
			if i == mostKeys {
				object["…"] = fmt.Sprintf("%d more keys", len(members)-i)
				break
			}
			object[key] = shapeOfAll(members[key], depth-1)
		}
		return object
	case depth > 0 && len(items) > 0:
		return []any{shapeOfAll(items, depth-1)}
	}
	return strings.Join(slices.Sorted(maps.Keys(types)), "|")
}
