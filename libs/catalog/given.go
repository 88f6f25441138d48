package catalog

import (
	"reflect"
	"slices"
	"strings"
)

// givenFields names the arguments that are set in a struct, apart from the excepted ones.
func givenFields(args any, except ...string) []string {
	var names []string
	for field, value := range reflect.Indirect(reflect.ValueOf(args)).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous:
			names = append(names, givenFields(value.Interface(), except...)...)
		case !value.IsZero() && !slices.Contains(except, name):
			names = append(names, name)
		}
	}
	return names
}

func firstNotIn(names []string, allowed string) string {
	for _, name := range names {
		if !slices.Contains(strings.Fields(allowed), name) {
			return name
		}
	}
	return ""
}

func anyIn(names []string, wanted string) bool {
	return slices.ContainsFunc(strings.Fields(wanted), func(name string) bool { return slices.Contains(names, name) })
}
