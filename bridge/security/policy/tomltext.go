package policy

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// This file changes one key in TOML text and keeps the comments and layout, which decoding and encoding would lose.
// It has no tokenizer: to find where a statement or a value ends, it asks the parser whether a piece is valid alone.

// decodeFlat decodes TOML into a map with dotted, lower-case keys. An empty table gets a key of its own.
func decodeFlat(text string) (values map[string]any, isValid bool) {
	var tree map[string]any
	err := toml.Unmarshal([]byte(text), &tree)
	values = map[string]any{}
	flatten(values, "", tree)
	return values, err == nil
}

func flatten(values map[string]any, prefix string, table map[string]any) {
	for name, value := range table {
		key := prefix + strings.ToLower(name)
		if nested, _ := value.(map[string]any); len(nested) > 0 {
			flatten(values, key+".", nested)
		} else {
			values[key] = value
		}
	}
}

// statement is a table header or an assignment. It takes up the whole lines of text[start:end].
type statement struct {
	start, end int
	// key is the table's name, or an assigned key relative to the current table.
	key      string
	isHeader bool
	// hasOtherKeys is true for the assignment of an inline table with several keys.
	hasOtherKeys bool
}

// statements yields the statements of text in order, once for each key. A statement is the fewest lines that are valid
// TOML on their own.
func statements(text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		var start, end int
		for line := range strings.Lines(text) {
			end += len(line)
			values, isValid := decodeFlat(text[start:end])
			if !isValid {
				continue
			}
			isHeader := strings.HasPrefix(strings.TrimSpace(text[start:end]), "[")
			for key := range values {
				found := statement{start: start, end: end, key: key, isHeader: isHeader, hasOtherKeys: len(values) > 1}
				if !yield(found) {
					return
				}
			}
			start = end
		}
	}
}

// setKey returns text with a dotted key set to value. It replaces the key's assignment, or adds one to the key's table.
func setKey(text, key string, value any) (string, error) {
	encoded, err := encodeValue(value)
	if err != nil {
		return "", err
	}
	text = strings.TrimSuffix(text, "\n") + "\n"
	// Both tables are key prefixes: "domains.", or "" for the top level.
	currentTable := ""
	keyTable := key[:strings.LastIndex(key, ".")+1]
	// If the key turns out to be new, it is inserted at this offset, under this name.
	insertAt, name := 0, key[len(keyTable):]
	tableExists := keyTable == ""

	for s := range statements(text) {
		if s.isHeader {
			currentTable = s.key + "."
		} else if currentTable+s.key == key && !s.hasOtherKeys {
			old := text[s.start:s.end]
			if items, isList := value.([]string); isList {
				encoded = cmp.Or(encodeListWithComments(items, old), encoded)
			}
			return text[:s.start] + s.key + " = " + encoded + statementEnding(old) + text[s.end:], nil
		}
		// A table that was begun with dotted keys at the top level cannot be continued under a header.
		isDottedSibling := currentTable == "" && strings.HasPrefix(s.key, keyTable) && !strings.HasPrefix(key, s.key)
		if currentTable == keyTable {
			insertAt, tableExists = s.end, true
		} else if isDottedSibling {
			insertAt, tableExists = s.end, true
			name = key
		}
	}
	if !tableExists {
		text += "\n[" + strings.TrimSuffix(keyTable, ".") + "]\n"
		insertAt = len(text)
	}
	return text[:insertAt] + name + " = " + encoded + "\n" + text[insertAt:], nil
}

// encodeValue returns a value as it is written after "=". Values come from JSON, where every number is a float, so a
// whole number is written as an integer.
func encodeValue(value any) (string, error) {
	if number, ok := value.(float64); ok && number == float64(int64(number)) {
		value = int64(number)
	}
	assignment, err := toml.Marshal(map[string]any{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(string(assignment), "v = ")), err
}

// statementEnding returns what follows the value of an assignment: its comment, if it has one, and the line break.
func statementEnding(assignment string) string {
	if start := commentStart("", assignment, ""); start >= 0 {
		return " " + assignment[start:]
	}
	return "\n"
}

// commentStart returns the offset of the first # in text that is outside any value, or -1. The prefix and suffix
// complete the text before that # to valid TOML.
func commentStart(prefix, text, suffix string) int {
	for offset, r := range text {
		if r != '#' {
			continue
		}
		if _, isValid := decodeFlat(prefix + text[:offset] + suffix); isValid {
			return offset
		}
	}
	return -1
}

// encodeListWithComments writes items as an array of several lines that has the comments of the array in oldAssignment.
// A comment beside items is dropped only if all the items of its line are. It returns "" if the old array has no
// comments, or has a line that is not valid on its own.
func encodeListWithComments(items []string, oldAssignment string) string {
	oldLines := strings.Split(strings.TrimRight(oldAssignment, "\r\n"), "\n")
	_, oldLines[0], _ = strings.Cut(oldLines[0], "[")
	// The last line has the closing bracket. Its comment is kept by statementEnding.
	oldLines = oldLines[:len(oldLines)-1]

	var lines []string
	unwritten := slices.Clone(items)
	hasComments := false
	for _, line := range oldLines {
		values, isValid := decodeFlat("v = [" + line + "\n]")
		if !isValid {
			return ""
		}
		oldItems := stringsOf(values["v"])
		dropped := without(oldItems, unwritten)
		staying := without(oldItems, dropped)
		unwritten = without(unwritten, staying)

		comment := ""
		if start := commentStart("v = [", line, "]"); start >= 0 {
			comment = strings.TrimSpace(line[start:])
			hasComments = true
		}
		isOnlyComment := len(oldItems) == 0 && comment != ""
		if len(staying) > 0 || isOnlyComment {
			lines = append(lines, strings.TrimSpace(encodeItems(staying)+" "+comment))
		}
	}
	if !hasComments {
		return ""
	}
	for _, item := range unwritten {
		lines = append(lines, encodeItems([]string{item}))
	}
	return "[\n  " + strings.Join(lines, "\n  ") + "\n]"
}

// encodeItems writes items as one line of an array, with a comma after each.
func encodeItems(items []string) string {
	var words []string
	for _, item := range items {
		encoded, _ := encodeValue(item) // A string always encodes.
		words = append(words, encoded+",")
	}
	return strings.Join(words, " ")
}
