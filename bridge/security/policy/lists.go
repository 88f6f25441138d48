package policy

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// People often put several items into one entry of a list, as in deny = ["a.example, b.example"]. Taken literally, such
// an entry would match nothing, and the limit would have no effect. This file splits entries into their items.

// closingQuotes maps each opening quotation mark to the marks that may close it.
var closingQuotes = map[rune]string{
	'"': `"”“`, '“': `”“"`, '”': `”"`, '„': `“”"`, '\'': `'’`, '‘': `’'`, '‚': `‘’`,
	'«': "»", '»': "«", '「': "」", '`': "`",
}

// separator reports whether text[index] separates two items.
type separator func(text []rune, index int) bool

// splitItems splits text at separators, and drops empty items. Quoted text is one item, even if it has separators.
func splitItems(text string, separates separator) (items []string) {
	runes := []rune(text)
	start := 0
	add := func(item []rune) {
		if trimmed := strings.TrimSpace(string(item)); trimmed != "" {
			items = append(items, trimmed)
		}
	}
	for index := 0; index < len(runes); index++ {
		if end := quotationEnd(runes, index, separates); end > 0 {
			add(runes[start:index])
			add(runes[index+1 : end])
			index = end
			start = end + 1
		} else if separates(runes, index) {
			add(runes[start:index])
			start = index + 1
		}
	}
	add(runes[start:])
	return items
}

// quotationEnd returns the index of the mark that closes the quotation that opens at text[index], or 0 if no
// quotation opens there. An apostrophe inside a word is not a quotation mark.
func quotationEnd(text []rune, index int, separates separator) int {
	isBoundary := func(i int) bool { return i < 0 || i == len(text) || unicode.IsSpace(text[i]) || separates(text, i) }
	closing := closingQuotes[text[index]]
	if closing == "" || !isBoundary(index-1) {
		return 0
	}
	for end := index + 1; end < len(text); end++ {
		if strings.ContainsRune(closing, text[end]) && isBoundary(end+1) {
			return end
		}
	}
	return 0
}

// separatesPhrases is the separator for items that may have spaces. The comma of "1,000" and the slash of "and/or"
// do not separate.
func separatesPhrases(text []rune, index int) bool {
	isBetween := func(test func(rune) bool) bool {
		return index > 0 && index+1 < len(text) && test(text[index-1]) && test(text[index+1])
	}
	switch text[index] {
	case ',':
		return !isBetween(unicode.IsDigit)
	case '/':
		return isBetween(unicode.IsSpace)
	}
	return strings.ContainsRune(";|\n\r\t，、；،•", text[index])
}

// separatesNames is the separator for items without spaces, such as domains and tools.
func separatesNames(text []rune, index int) bool {
	return unicode.IsSpace(text[index]) || text[index] == ',' || separatesPhrases(text, index)
}

var (
	// pastedArray matches a list that was copied from a TOML or JSON file, with or without its key.
	pastedArray = regexp.MustCompile(`(?s)^\s*(?:[\w.]+\s*=\s*)?\[(.*)\]\s*$`)
	bullet      = regexp.MustCompile(`(?m)^\s*(?:[-*–]|\d+[.)])\s+`)
	comment     = regexp.MustCompile(`(?m)(?:^|\s)#\s[^,;\n]*`)
	// conjunction matches the "or" of `pay, or delete` and of `"pay" or "delete"`.
	conjunction = regexp.MustCompile(`(?i)(?:,|(["”’']))\s+(?:or|and)\s+`)
)

// stripListSyntax removes the brackets, bullets, comments and conjunctions that people write around items.
func stripListSyntax(entry string) string {
	isIPv6 := strings.Count(entry, ":") > 1 && !strings.ContainsAny(entry, `"'`)
	if !isIPv6 {
		entry = pastedArray.ReplaceAllString(entry, "$1")
	}
	entry = comment.ReplaceAllString(entry, "")
	entry = bullet.ReplaceAllString(entry, "")
	return conjunction.ReplaceAllString(entry, "$1, ")
}

func splitPhrases(entry string) []string { return splitItems(stripListSyntax(entry), separatesPhrases) }

func splitNames(entry string) []string { return splitItems(stripListSyntax(entry), separatesNames) }

// splitDomains splits at a space only between whole domains, so that a typo such as "ex ample.com" stays an error.
func splitDomains(entry string) (domains []string) {
	isFragment := func(word string) bool {
		return word != "localhost" && !strings.ContainsAny(strings.Trim(word, "."), ".:")
	}
	for _, phrase := range splitPhrases(entry) {
		words := splitNames(phrase)
		if len(words) > 1 && slices.ContainsFunc(words, isFragment) {
			domains = append(domains, phrase)
		} else {
			domains = append(domains, words...)
		}
	}
	return domains
}

// splitFolders splits only before another absolute path, since a folder's name may have a comma or a space in it.
func splitFolders(entry string) []string {
	if _, err := os.Stat(entry); err == nil {
		return []string{entry}
	}
	return splitItems(entry, func(text []rune, index int) bool {
		rest := strings.TrimLeft(string(text[index+1:]), ` "'“‘`)
		return strings.ContainsRune(",;\n", text[index]) && (rest == "" || filepath.IsAbs(rest))
	})
}

// splitCommand splits a command that was written as one entry, such as "claude --continue", into its words. An entry
// that names a program as it stands is not split, since a program's path may have spaces.
func splitCommand(entries []string) []string {
	if len(entries) != 1 || !strings.ContainsAny(entries[0], ` "'`) {
		return entries
	}
	if _, err := exec.LookPath(entries[0]); err == nil {
		return entries
	}
	return splitItems(entries[0], func(text []rune, index int) bool { return unicode.IsSpace(text[index]) })
}

// splitAll splits each entry of a list, and returns all the items.
func splitAll(entries []string, split func(string) []string) (items []string) {
	for _, entry := range entries {
		items = append(items, split(entry)...)
	}
	return items
}

// domainEntry is one entry of a list of domains in the file. It may name several domains.
type domainEntry struct{ domains []Domain }

func (e *domainEntry) UnmarshalText(text []byte) error {
	names := splitDomains(string(text))
	if len(names) == 0 {
		// An empty entry is an error: an allow list that came out empty would allow everything.
		names = []string{string(text)}
	}
	e.domains = make([]Domain, len(names))
	for i, name := range names {
		if err := e.domains[i].UnmarshalText([]byte(name)); err != nil {
			return err
		}
	}
	return nil
}

func domainsOf(entries []domainEntry) (domains []Domain) {
	for _, entry := range entries {
		domains = append(domains, entry.domains...)
	}
	return domains
}

// splitLists replaces the entries of every list with their items.
func (c *Config) splitLists() {
	c.Domains.Allow = domainsOf(c.Domains.AllowEntries)
	c.Domains.Deny = domainsOf(c.Domains.DenyEntries)
	c.Confirm.Domains = domainsOf(c.Confirm.DomainEntries)
	c.Memory.Exclude = domainsOf(c.Memory.ExcludeEntries)
	c.Confirm.Controls = splitAll(c.Confirm.Controls, splitPhrases)
	c.Confirm.Tools = splitAll(c.Confirm.Tools, splitNames)
	c.Folders = splitAll(c.Folders, splitFolders)
	c.Terminal.Command = splitCommand(c.Terminal.Command)
}
