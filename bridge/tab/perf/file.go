package perf

import (
	"bytes"
	"encoding/json"
	"strings"

	"gateway/bridge/security/redact"
)

// TraceFile returns the trace as a file that DevTools' Performance panel opens. Credentials in URLs and headers are
// redacted, and so are the given secrets.
func (r *Recording) TraceFile(secrets redact.Filter) []byte {
	var events [][]byte
	for _, e := range r.events {
		// The list of scripts may have those of other tabs, and DevTools does without it.
		if !strings.HasSuffix(e.Category, "v8-source-rundown") {
			events = append(events, withoutCredentials(e.raw))
		}
	}
	file := []byte(`{"traceEvents":[` + "\n")
	file = append(file, bytes.Join(events, []byte(",\n"))...)
	return secrets.JSON(append(file, "\n]}\n"...))
}

// withoutCredentials redacts the URLs and the headers in an event, and drops the data that a page has attached to its
// own performance marks.
func withoutCredentials(raw json.RawMessage) []byte {
	hasURL := bytes.Contains(raw, []byte(`://`)) || bytes.ContainsAny(raw, "?#")
	if !hasURL && !bytes.Contains(raw, []byte(`"headers"`)) && !bytes.Contains(raw, []byte(`"detail"`)) {
		return raw
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // The event has been parsed before.
	var redacted bytes.Buffer
	encoder := json.NewEncoder(&redacted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(redactValue(value)) // What has been decoded can be encoded.
	return bytes.TrimSpace(redacted.Bytes())
}

func redactValue(value any) any {
	switch typed := value.(type) {
	case string:
		return redact.Credentials(typed)
	case []any:
		for i, item := range typed {
			typed[i] = redactValue(item)
		}
	case map[string]any:
		delete(typed, "detail")
		name, hasName := typed["name"].(string)
		text, hasValue := typed["value"].(string)
		if isHeader := hasName && hasValue; isHeader {
			typed["value"] = redact.Header(name, text)
			return typed
		}
		for key, member := range typed {
			typed[key] = redactValue(member)
		}
	}
	return value
}
