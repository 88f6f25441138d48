package policy

import (
	"errors"
	"slices"
	"strings"
)

// setSplitters has the settings that are sets, each with the function that splits one of its entries into items.
var setSplitters = map[string]func(entry string) []string{
	"domains.allow":    splitDomains,
	"domains.deny":     splitDomains,
	"confirm.controls": splitPhrasesForSaving,
	"confirm.domains":  splitDomains,
	"confirm.tools":    splitNames,
	"memory.exclude":   splitDomains,
	"folders":          splitFolders,
}

// mergeEdit returns the value to save for a setting that the person has changed from shown to edited, while the file
// now has current. For a set, only the person's additions and removals are applied, so that changes that were made
// elsewhere in the meantime survive.
func mergeEdit(key string, shown, edited, current any) (any, error) {
	if key == "terminal.command" {
		return append([]string{}, splitCommand(stringsOf(edited))...), nil
	}
	split, isSet := setSplitters[key]
	if !isSet {
		return edited, nil
	}
	lines := stringsOf(edited)
	isPastedArray := len(lines) > 1 && strings.HasSuffix(lines[0], "[")
	if isPastedArray {
		lines = []string{strings.Join(lines, "\n")}
	}
	before := splitAll(stringsOf(shown), split)
	after := splitAll(lines, split)
	removed := without(before, after)
	added := without(after, before)
	remaining := without(splitAll(stringsOf(current), split), removed)

	items := []string{}
	for _, item := range slices.Concat(remaining, added) {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	if key == "domains.allow" && len(items) == 0 && len(lines) > 0 {
		return nil, errors.New("no allowed domain would be left, which would allow every site: " +
			"reload the page to see the list as it is now")
	}
	return items, nil
}

// splitPhrasesForSaving is like splitPhrases, but quotes any phrase that would be split when the file is read again.
func splitPhrasesForSaving(entry string) []string {
	phrases := splitPhrases(entry)
	for i, phrase := range phrases {
		if !slices.Equal(splitPhrases(phrase), []string{phrase}) {
			phrases[i] = `"` + phrase + `"`
		}
	}
	return phrases
}

// stringsOf returns the strings in a decoded list. A single string counts as a list of one.
func stringsOf(value any) (texts []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// without returns the items of a that are not in b.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(item string) bool { return slices.Contains(b, item) })
}
