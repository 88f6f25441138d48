package catalog

import (
	"reflect"
	"slices"
)

// fieldRule says which arguments one variant of a call takes, such as one action of act.
type fieldRule struct {
	// needsOneOf, if not empty, lists arguments of which at least one must be given.
	needsOneOf []string
	optional   []string
}

// all lists every argument that the rule allows.
func (r fieldRule) all() []string { return slices.Concat(r.needsOneOf, r.optional) }

func (r fieldRule) allows(name string) bool {
	return slices.Contains(r.needsOneOf, name) || slices.Contains(r.optional, name)
}

// firstUnexpected returns the first of the given arguments that the rule does not allow, or "".
func (r fieldRule) firstUnexpected(given []string) string {
	for _, name := range given {
		if !r.allows(name) {
			return name
		}
	}
	return ""
}

// lacksNeeded reports whether the rule needs one of several arguments, and none of them is given.
func (r fieldRule) lacksNeeded(given []string) bool {
	isGiven := func(name string) bool { return slices.Contains(given, name) }
	return len(r.needsOneOf) > 0 && !slices.ContainsFunc(r.needsOneOf, isGiven)
}

// givenFields returns the JSON names of the fields that are set in an argument struct, without the excepted names.
func givenFields(args any, except ...string) []string {
	var names []string
	for field, value := range reflect.Indirect(reflect.ValueOf(args)).Fields() {
		name := jsonName(field)
		switch {
		case field.Anonymous:
			names = append(names, givenFields(value.Interface(), except...)...)
		case !value.IsZero() && !slices.Contains(except, name):
			names = append(names, name)
		}
	}
	return names
}

// isOutside reports whether an optional number is given, and is not between low and high inclusive.
func isOutside(number *int, low, high int) bool {
	return number != nil && (*number < low || *number > high)
}
