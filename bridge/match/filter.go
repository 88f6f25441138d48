package match

import (
	_ "embed"
	"slices"
)

// filter returns the items that pass a test, in a new slice.
func filter[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

// preferring returns the items that pass a test, or all of the items if none passes.
func preferring[T any](items []T, test func(T) bool) []T {
	if passed := filter(items, test); len(passed) > 0 {
		return passed
	}
	return items
}

// Shared returns the words of a that are also in b.
func Shared(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) })
}

// Without returns the words of a that are not in b.
func Without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}

// withoutSet returns the keys that are not in set.
func withoutSet(keys []string, set map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return set[key] })
}

// containsAny reports whether any of keys is in set.
func containsAny(keys []string, set map[string]bool) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return set[key] })
}
