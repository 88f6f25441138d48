package recipe

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
)

// updatedKeys are the keys of a target that Update rewrites.
var updatedKeys = []string{"role", "name", "section", "region", "near", "frame", "fallback", "twin"}

// Update rewrites an action's target after a run has found it changed, for example renamed. It leaves alone any value
// that has a variable in it, and reports whether it has changed the recipe. Text returns the result.
func (r *Recipe) Update(step *Step, moved catalog.Moved) (changed bool) {
	if step.Action == "" {
		return false
	}
	target := step.argsNode
	if moved.Destination {
		target = getKey(target, "to")
	}
	if target == nil {
		return false
	}
	escape := func(_, text string) string { return escapeTemplate(text) }
	before := flowNodeOf(moved.Was, escape)
	after := flowNodeOf(moved.Now, escape)
	for _, key := range updatedKeys {
		newValue := getKey(after, key)
		if !equalNodes(getKey(before, key), newValue) && updateKey(target, key, newValue) {
			changed = true
		}
	}
	return changed
}

// updateKey sets a key of a target, or deletes the key if newValue is nil. It reports whether the target has changed.
func updateKey(target *yaml.Node, key string, newValue *yaml.Node) (changed bool) {
	// A scalar is the shorthand for a name, and has no room for other keys.
	if target.Kind == yaml.ScalarNode {
		if key != "name" || newValue == nil || nodeHasReferences(target) {
			return false
		}
		target.Value = newValue.Value
		target.Style = newValue.Style
		return true
	}
	oldValue := getKey(target, key)
	if oldValue != nil && nodeHasReferences(oldValue) {
		return false
	}
	if newValue == nil {
		deleteKeys(target, key)
	} else {
		setKey(target, key, newValue)
	}
	return !equalNodes(oldValue, newValue)
}

func nodeHasReferences(node *yaml.Node) bool {
	parsed, _ := parseTemplate(node.Value) // Parse has reported any error.
	return parsed.hasReferences() || slices.ContainsFunc(node.Content, nodeHasReferences)
}

// Text returns the recipe as YAML, with its comments and with the changes of Update.
func (r *Recipe) Text() ([]byte, error) { return encodeYAML(r.document) }
