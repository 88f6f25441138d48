// Package jsonquery selects part of a JSON value with a JSONPath, and fits the result into a size budget.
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
	// schemaDepth and maxSchemaKeys limit the nesting of a schema, and the keys that it lists for one object.
	schemaDepth   = 6
	maxSchemaKeys = 100
	// summaryDepth is the depth of the schema in a summary, and in the note for a path that matches nothing.
	summaryDepth = 2
)

// Query says which part of a value to return, and in which form.
type Query struct {
	// Path is a JSONPath or its shorthand. "" selects the whole value.
	Path string
	// Filter is a JSONPath filter expression, which is applied to the items that Path selects.
	Filter string
	// View is "value" (the default), "schema", "keys" or "summary".
	View string
	// Limit is the maximum number of list items, and Budget the maximum number of characters. 0 means no limit.
	Limit, Budget int
	// FromEnd keeps the last items of a list that is too long, instead of the first.
	FromEnd bool
}

// Decode parses JSON. Several values in a row, as in JSON Lines, become one list. Numbers are decoded as json.Number,
// so that large IDs keep all their digits.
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
		return nil, errors.New("it has an unmatched closing bracket")
	}
	if len(values) == 1 {
		return values[0], nil
	}
	return values, nil
}

// Run applies a query to root, a value from Decode. A path that matches nothing is not an error: the result's note then
// gives the schema of root.
func Run(root any, q Query) (*catalog.Queried, error) {
	result := &catalog.Queried{Path: cmp.Or(q.Path, "$"), View: cmp.Or(q.View, "value"), MatchCount: 1}
	path, err := parsePath(result.Path)
	if err != nil {
		return nil, err
	}
	matches := selectSorted(path, root)
	var value any = matches
	// A singular path, such as a.b[0], gives one value. Other paths give a list of their matches.
	singular := path.Query().Singular() != nil
	if singular && len(matches) == 1 {
		value = matches[0]
	} else if len(matches) == 0 {
		schema := string(encode(schemaOf(root, summaryDepth)))
		result.Note = "nothing matches; the whole is " + textfmt.Truncate(schema, 1000)
		if singular {
			result.MatchCount = 0
			result.Data = encode(nil)
			return result, nil
		}
	}
	if q.Filter != "" {
		filter, err := parsePath("[?" + strings.TrimPrefix(strings.TrimSpace(q.Filter), "?") + "]")
		if err != nil {
			return nil, err
		}
		value = selectSorted(filter, value)
	}
	if list, isList := value.([]any); isList {
		result.MatchCount = len(list)
	}
	q.setData(result, q.applyView(value))
	return result, nil
}

// selectSorted returns the matches of a path in a repeatable order. Wildcards, filters and descent visit an object's
// members in random order, so their matches are sorted by location, unless the path lists keys in an order of its own.
func selectSorted(path *jsonpath.Path, root any) []any {
	located := path.SelectLocated(root)
	text := path.String()
	unordered := strings.ContainsAny(text, "*?") || strings.Contains(text, "..")
	listsKeys := strings.Contains(text, `","`)
	if unordered && !listsKeys {
		located.Sort()
	}
	return slices.AppendSeq([]any{}, located.Nodes())
}

// applyView returns value in the form that q.View names.
func (q Query) applyView(value any) any {
	list, isList := value.([]any)
	switch q.View {
	case "schema":
		return schemaOf(value, schemaDepth)
	case "keys":
		return keysOf(value)
	case "summary":
		summary := map[string]any{
			"type":  typeOf(value),
			"bytes": len(encode(value)),
			"shape": schemaOf(value, summaryDepth),
		}
		if isList {
			summary["length"] = len(list)
		}
		return summary
	}
	return value
}

// setData encodes value into result within the query's limits. A list loses whole items. A value that is still over
// the budget becomes a string holding the start of its text.
func (q Query) setData(result *catalog.Queried, value any) {
	if list, ok := value.([]any); ok && result.View == "value" {
		count := q.itemsThatFit(list)
		if count < len(list) {
			result.Note = fmt.Sprintf("… %d of %d items: narrow the path, or raise limit and budget", count, len(list))
		}
		if q.FromEnd {
			value = list[len(list)-count:]
		} else {
			value = list[:count]
		}
	}
	result.Data = encode(value)
	size := utf8.RuneCount(result.Data)
	if q.Budget <= 0 || size <= q.Budget {
		return
	}
	text, isString := value.(string)
	if !isString {
		text = string(result.Data)
	}
	// The last third of the budget is left for the escapes that encoding adds.
	result.Data = encode(textfmt.Truncate(text, max(q.Budget*2/3, 1)))
	const note = "… the start of %d characters, as text: see its schema and give a path, or raise budget"
	result.Note = fmt.Sprintf(note, size)
}

// itemsThatFit returns how many items at the start (or end) of list fit the limit and budget. The first always fits.
func (q Query) itemsThatFit(list []any) int {
	// noteSize is reserved for the note that says how many items were returned.
	const noteSize = 100
	room := q.Budget - noteSize
	for count, item := range list {
		if q.FromEnd {
			item = list[len(list)-1-count]
		}
		room -= utf8.RuneCount(encode(item)) + len(",")
		overBudget := q.Budget > 0 && room < 0
		if count > 0 && (count == q.Limit || overBudget) {
			return count
		}
	}
	return len(list)
}

func encode(value any) json.RawMessage {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A value that was decoded from JSON always encodes.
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

// keysOf returns the sorted keys of an object, or of all the objects in a list. The result is never nil.
func keysOf(value any) []string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	keys := slices.AppendSeq([]string{}, maps.Keys(membersOf(items)))
	slices.Sort(keys)
	return keys
}

// membersOf maps each key of the objects among items to all the values that the key has.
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

// schemaOf describes the structure of value, down to depth levels.
func schemaOf(value any, depth int) any { return mergedSchema([]any{value}, depth) }

// mergedSchema returns one schema for values that occupy the same position, such as the items of a list. Objects give
// an object of schemas, lists give a list of one schema, and other values give their type names, as in "null|string".
func mergedSchema(values []any, depth int) any {
	types := map[string]bool{}
	items := []any{}
	for _, value := range values {
		types[typeOf(value)] = true
		list, _ := value.([]any)
		items = append(items, list...)
	}
	members := membersOf(values)
	switch {
	case depth > 0 && len(members) > 0:
		object := map[string]any{}
		for i, key := range slices.Sorted(maps.Keys(members)) {
			if i == maxSchemaKeys {
				object["…"] = fmt.Sprintf("%d more keys", len(members)-i)
				break
			}
			object[key] = mergedSchema(members[key], depth-1)
		}
		return object
	case depth > 0 && len(items) > 0:
		return []any{mergedSchema(items, depth-1)}
	}
	return strings.Join(slices.Sorted(maps.Keys(types)), "|")
}
