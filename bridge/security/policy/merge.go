package policy

import (
	"errors"
	"slices"
	"strings"
)

// mergedLists are the settings that are sets, each with the reader of its entries.
var mergedLists = map[string]func(string) []string{
	"domains.allow":    domainsIn,
	"domains.deny":     domainsIn,
	"confirm.controls": phraseEntriesIn,
	"confirm.domains":  domainsIn,
	"confirm.tools":    namesIn,
	"memory.exclude":   domainsIn,
	"folders":          foldersIn,
}

// phraseEntriesIn returns an entry for each phrase. A phrase that would be split when it is read again is quoted.
func phraseEntriesIn(entry string) []string {
	phrases := phrasesIn(entry)
	for i, phrase := range phrases {
		if !slices.Equal(phrasesIn(phrase), []string{phrase}) {
			phrases[i] = `"` + phrase + `"`
		}
	}
	return phrases
}

// entriesOf returns the strings of a decoded list. A lone string counts as a list of one.
func entriesOf(value any) (entries []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, entry := range list {
		if text, isText := entry.(string); isText {
			entries = append(entries, text)
		}
	}
	return entries
}

// merged returns the value to store for a setting that the person has edited from shown to edited, while the file now
// has current. A list gets only their additions and removals, so that changes made elsewhere are kept.
func merged(key string, shown, edited, current any) (any, error) {
	itemsIn, isMerged := mergedLists[key]
	if key == "terminal.command" {
		return append([]string{}, commandIn(entriesOf(edited))...), nil
	} else if !isMerged {
		return edited, nil
	}
	lines := entriesOf(edited)
	if whole := strings.Join(lines, "\n"); len(lines) > 1 && strings.HasSuffix(lines[0], "[") {
		// An array was pasted with an item on each line.
		lines = []string{whole}
	}
	before := itemsOf(entriesOf(shown), itemsIn)
	after := itemsOf(lines, itemsIn)
	items := []string{}
	for _, item := range itemsOf(entriesOf(current), itemsIn) {
		wasRemoved := slices.Contains(before, item) && !slices.Contains(after, item)
		if !wasRemoved && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	for _, item := range after {
		if !slices.Contains(before, item) && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	if key == "domains.allow" && len(items) == 0 && len(lines) > 0 {
		return nil, errors.New("no allowed domain would be left, which would allow every site: " +
			"reload the page to see the list as it is now")
	}
	return items, nil
}
