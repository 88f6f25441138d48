package document

import (
	"bytes"
	"encoding/json"
	"strings"
)

func isJSONObjectOrArray(text string) bool {
	return json.Valid([]byte(text)) && strings.ContainsAny(strings.TrimSpace(text)[:1], "[{")
}

// readJSON returns text as indented JSON, or unindented if that would be too large. Invalid JSON is returned as plain
// text with a note.
func readJSON(text string) *Document {
	text = strings.TrimSpace(text)
	// json.Indent writes as it parses, so it must not run before the text is known to be valid and small enough.
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return &Document{Type: "text", Text: text, Notes: []string{"it is not valid JSON: " + err.Error()}}
	}
	var indented bytes.Buffer
	tooLarge := indentationSize(text) > 2*MaxFileMiB<<20
	if tooLarge || json.Indent(&indented, []byte(text), "", " ") != nil {
		return &Document{Type: "json", Text: text}
	}
	return &Document{Type: "json", Text: indented.String()}
}

// indentationSize estimates how many spaces indenting would add. With deep nesting, 200 kB would grow to a gigabyte.
func indentationSize(text string) (size int) {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch sign := text[i]; {
		case sign == '"':
			inString = !inString
		case sign == '\\':
			i++
		case inString:
		case sign == '[' || sign == '{':
			depth++
			size += depth
		case sign == ']' || sign == '}':
			depth--
			size += depth
		case sign == ',':
			size += depth
		}
	}
	return size
}
