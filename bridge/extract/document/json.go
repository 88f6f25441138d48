package document

import (
	"bytes"
	"encoding/json"
	"strings"
)

func readJSON(text string) *Document {
	text = strings.TrimSpace(text)
	if indentationSize(text) > 2*LargestMiB<<20 && json.Valid([]byte(text)) {
		return &Document{Type: "json", Text: text}
	}
	var indented bytes.Buffer
	// Indent writes as it goes, so the text is checked first.
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if err == nil {
		err = json.Indent(&indented, []byte(text), "", " ")
	}
	if err != nil {
		return &Document{Type: "text", Text: text, Notes: []string{"it is not valid JSON: " + err.Error()}}
	}
	return &Document{Type: "json", Text: indented.String()}
}

// indentationSize returns how many spaces indenting would add. Deep nesting turns 200 kB into a gigabyte.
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
