package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/textfmt"
)

// This file expands logged objects. With a console call the browser sends only a preview, which has an object's first
// five properties and nothing of what is nested. The rest is read when it is asked for, without running any getter.

const (
	maxObjectDepth = 3
	maxProperties  = 30
	// maxObjectsRead limits the objects that are read for one message.
	maxObjectsRead     = 40
	maxPropertyLength  = 200
	expandingTimeLimit = 2 * time.Second
)

// isExpandable reports whether a value is plain data, rather than a node, a function, a date or the like.
func isExpandable(object *runtime.RemoteObject) bool {
	isPlain := object.Subtype == "" || object.Subtype == "array"
	return object.Type == "object" && isPlain && object.ObjectID != "" && object.ClassName != "Window"
}

// hasMoreThanPreview reports whether a logged value has parts that its preview leaves out.
func hasMoreThanPreview(object *runtime.RemoteObject) bool {
	if !isExpandable(object) || object.Preview == nil {
		return false
	}
	isNested := func(property *runtime.PropertyPreview) bool {
		return property.Type == "object" && (property.Subtype == "" || property.Subtype == "array")
	}
	return object.Preview.Overflow || slices.ContainsFunc(object.Preview.Properties, isNested)
}

// Expand writes out the objects in the messages. A message keeps its previews if its page has gone, or does not answer.
func (l *Log) Expand(ctx context.Context, messages []ConsoleMessage) {
	ctx, cancel := context.WithTimeout(ctx, expandingTimeLimit)
	defer cancel()
	for i := range slices.Backward(messages) {
		message := &messages[i]
		if message.args == nil || ctx.Err() != nil {
			continue
		}
		reader := objectReader{session: message.session, objectsLeft: maxObjectsRead}
		text := formatArguments(message.args, func(object *runtime.RemoteObject) string {
			if !hasMoreThanPreview(object) {
				return describe(object)
			}
			return reader.write(ctx, object, maxObjectDepth)
		})
		text, _ = cutStack(nil, text, nil)
		message.Message = textfmt.Truncate(text, maxConsoleMessageLength)
		message.args = nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, secret := range l.secretEntries() {
		secret.redactConsole(messages)
	}
}

// objectReader reads the objects of one message.
type objectReader struct {
	session     *cdp.Session
	objectsLeft int
}

// write returns the text of an object, down to the given depth.
func (r *objectReader) write(ctx context.Context, object *runtime.RemoteObject, depth int) string {
	if depth == 0 || r.objectsLeft == 0 || !isExpandable(object) {
		return describeProperty(object)
	}
	r.objectsLeft--
	params := runtime.GetPropertiesParams{ObjectID: object.ObjectID, OwnProperties: new(true)}
	// Listing a long array would cost the page much time, and its preview has the first hundred items.
	if object.Preview != nil && object.Subtype == "array" && object.Preview.Overflow {
		return describe(object)
	}
	listed, err := cdp.Call(ctx, r.session, runtime.GetProperties, params)
	if err != nil {
		return describe(object)
	}
	var parts []string
	for _, property := range listed.Result {
		if !property.Enumerable {
			continue
		}
		if len(parts) == maxProperties {
			parts = append(parts, "…")
			break
		}
		part := r.writeProperty(ctx, object, property, depth)
		if object.Subtype != "array" {
			part = property.Name + ": " + part
		}
		parts = append(parts, part)
	}
	return enclose(parts, object.Subtype == "array")
}

func (r *objectReader) writeProperty(
	ctx context.Context,
	owner *runtime.RemoteObject,
	property *runtime.PropertyDescriptor,
	depth int,
) string {
	// The preview has the value from the time of the call, which the page may have changed since.
	if owner.Preview != nil {
		for _, previewed := range owner.Preview.Properties {
			if previewed.Name == property.Name && previewed.Type != "object" && previewed.Type != "accessor" {
				return previewValue(previewed)
			}
		}
	}
	if property.Value == nil {
		return "(getter)"
	}
	return r.write(ctx, property.Value, depth-1)
}

// describeProperty is describe for a value inside an object, where a string is quoted and nothing may be long.
func describeProperty(object *runtime.RemoteObject) string {
	switch object.Type {
	case "string":
		return textfmt.Quote(textfmt.Truncate(describe(object), maxPropertyLength))
	case "function":
		return "function"
	}
	firstLine, _, _ := strings.Cut(describe(object), "\n")
	return textfmt.Truncate(firstLine, maxPropertyLength)
}

// describe returns the text that a console shows for a JavaScript value.
func describe(object *runtime.RemoteObject) string {
	if object.Type == "string" {
		var text string
		if err := cdp.Unmarshal(object.Value, &text); err == nil {
			return text
		}
	}
	isContainer := slices.Contains([]string{"", "array", "map", "set"}, string(object.Subtype))
	if object.Preview != nil && isContainer {
		return formatPreview(object.Preview)
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}

// formatPreview writes what the browser has sent of an object, an array, a map or a set.
func formatPreview(object *runtime.ObjectPreview) string {
	if object.Type == "string" {
		return textfmt.Quote(object.Description)
	}
	isArray := object.Subtype == "array"
	var parts []string
	prefix := ""
	switch {
	case object.Subtype == "map" || object.Subtype == "set":
		prefix = object.Description + " "
		for _, entry := range object.Entries {
			parts = append(parts, formatEntry(entry))
		}
	case (object.Type != "object" && object.Type != "") || (object.Subtype != "" && !isArray):
		return object.Description
	default:
		for _, property := range object.Properties {
			part := previewValue(property)
			if !isArray {
				part = property.Name + ": " + part
			}
			parts = append(parts, part)
		}
	}
	if object.Overflow {
		parts = append(parts, "…")
	}
	return prefix + enclose(parts, isArray)
}

func formatEntry(entry *runtime.EntryPreview) string {
	if entry.Key == nil {
		return formatPreview(entry.Value)
	}
	return formatPreview(entry.Key) + " => " + formatPreview(entry.Value)
}

func previewValue(property *runtime.PropertyPreview) string {
	switch property.Type {
	case "string":
		return textfmt.Quote(property.Value)
	case "function":
		return "function"
	}
	return property.Value
}

func enclose(parts []string, isArray bool) string {
	if isArray {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
