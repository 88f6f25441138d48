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

// People put several items in one entry of a list, with commas and quotation marks. This file reads the items out.

// closingMarks gives the marks that may close each opening quotation mark.
var closingMarks = map[rune]string{
	'"': `"”“`, '“': `”“"`, '”': `”"`, '„': `“”"`, '\'': `'’`, '‘': `’'`, '‚': `‘’`,
	'«': "»", '»': "«", '「': "」", '`': "`",
}

// A separator reports whether the character at an index ends an item.
type separator func(text []rune, at int) bool

// splitItems cuts text at separators. What stands between quotation marks is one item, whatever is in it.
func splitItems(text string, separates separator) (items []string) {
	runes := []rune(text)
	start := 0
	add := func(item []rune) {
		if trimmed := strings.TrimSpace(string(item)); trimmed != "" {
			items = append(items, trimmed)
		}
	}
	for at := 0; at < len(runes); at++ {
		if end := quotationEnd(runes, at, separates); end > 0 {
			add(runes[start:at])
			add(runes[at+1 : end])
			at = end
			start = end + 1
		} else if separates(runes, at) {
			add(runes[start:at])
			start = at + 1
		}
	}
	add(runes[start:])
	return items
}

// quotationEnd returns the index of the mark that closes a quotation opened at an index, or 0 if none opens there.
// An apostrophe inside a word neither opens nor closes one.
func quotationEnd(text []rune, at int, separates separator) int {
	isBoundary := func(i int) bool { return i < 0 || i == len(text) || unicode.IsSpace(text[i]) || separates(text, i) }
	closing := closingMarks[text[at]]
	if closing == "" || !isBoundary(at-1) {
		return 0
	}
	for end := at + 1; end < len(text); end++ {
		if strings.ContainsRune(closing, text[end]) && isBoundary(end+1) {
			return end
		}
	}
	return 0
}

// separatesPhrases leaves the comma of "1,000" and the slash of "and/or" alone.
func separatesPhrases(text []rune, at int) bool {
	isBetween := func(test func(rune) bool) bool {
		return at > 0 && at+1 < len(text) && test(text[at-1]) && test(text[at+1])
	}
	switch text[at] {
	case ',':
		return !isBetween(unicode.IsDigit)
	case '/':
		return isBetween(unicode.IsSpace)
	}
	return strings.ContainsRune(";|\n\r\t，、；،•", text[at])
}

// separatesNames is for items that have no spaces in them, such as domains and tools.
func separatesNames(text []rune, at int) bool {
	return unicode.IsSpace(text[at]) || text[at] == ',' || separatesPhrases(text, at)
}

var (
	// pastedArray matches a list that was copied from a TOML or JSON file, with or without its key.
	pastedArray = regexp.MustCompile(`(?s)^\s*(?:[\w.]+\s*=\s*)?\[(.*)\]\s*$`)
	bullet      = regexp.MustCompile(`(?m)^\s*(?:[-*–]|\d+[.)])\s+`)
	comment     = regexp.MustCompile(`(?m)(?:^|\s)#\s[^,;\n]*`)
	// conjunction matches the "or" of `pay, or delete` and of `"pay" or "delete"`.
	conjunction = regexp.MustCompile(`(?i)(?:,|(["”’']))\s+(?:or|and)\s+`)
)

// bareList removes what people write around the items of a list.
func bareList(entry string) string {
	isIPv6 := strings.Count(entry, ":") > 1 && !strings.ContainsAny(entry, `"'`)
	if !isIPv6 {
		entry = pastedArray.ReplaceAllString(entry, "$1")
	}
	entry = bullet.ReplaceAllString(comment.ReplaceAllString(entry, ""), "")
	return conjunction.ReplaceAllString(entry, "$1, ")
}

func phrasesIn(entry string) []string { return splitItems(bareList(entry), separatesPhrases) }

func namesIn(entry string) []string { return splitItems(bareList(entry), separatesNames) }

// domainsIn splits at a space only between whole domains, so that a slip such as "ex ample.com" stays an error.
func domainsIn(entry string) (domains []string) {
	isPart := func(word string) bool {
		return word != "localhost" && !strings.ContainsAny(strings.Trim(word, "."), ".:")
	}
	for _, phrase := range phrasesIn(entry) {
		if words := namesIn(phrase); len(words) > 1 && slices.ContainsFunc(words, isPart) {
			domains = append(domains, phrase)
		} else {
			domains = append(domains, words...)
		}
	}
	return domains
}

// foldersIn splits only before another absolute path, since a folder's name may have a comma or a space in it.
func foldersIn(entry string) []string {
	if _, err := os.Stat(entry); err == nil {
		return []string{entry}
	}
	return splitItems(entry, func(text []rune, at int) bool {
		rest := strings.TrimLeft(string(text[at+1:]), ` "'“‘`)
		return strings.ContainsRune(",;\n", text[at]) && (rest == "" || filepath.IsAbs(rest))
	})
}

// commandIn splits a command that was written on one line, such as "claude --continue".
func commandIn(entries []string) []string {
	if len(entries) != 1 || !strings.ContainsAny(entries[0], ` "'`) {
		return entries
	}
	if _, err := exec.LookPath(entries[0]); err == nil {
		return entries
	}
	return splitItems(entries[0], func(text []rune, at int) bool { return unicode.IsSpace(text[at]) })
}

// itemsOf returns the items of all of a list's entries.
func itemsOf(entries []string, itemsIn func(string) []string) (items []string) {
	for _, entry := range entries {
		items = append(items, itemsIn(entry)...)
	}
	return items
}

// domainEntry is one entry of a list of domains, which may name several.
type domainEntry struct{ domains []Domain }

func (e *domainEntry) UnmarshalText(text []byte) error {
	names := domainsIn(string(text))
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

// readLists turns the entries of every list into its items.
func (c *Config) readLists() {
	c.Domains.Allow = domainsOf(c.Domains.AllowEntries)
	c.Domains.Deny = domainsOf(c.Domains.DenyEntries)
	c.Confirm.Domains = domainsOf(c.Confirm.DomainEntries)
	c.Memory.Exclude = domainsOf(c.Memory.ExcludeEntries)
	c.Confirm.Controls = itemsOf(c.Confirm.Controls, phrasesIn)
	c.Confirm.Tools = itemsOf(c.Confirm.Tools, namesIn)
	c.Folders = itemsOf(c.Folders, foldersIn)
	c.Terminal.Command = commandIn(c.Terminal.Command)
}

var notAList = regexp.MustCompile(`^toml: cannot decode TOML \w+ into .* of type \[\]`)

// plainDecodeError words the commonest slip, a list without its brackets, without the decoder's Go types.
func plainDecodeError(err error) string {
	if notAList.MatchString(err.Error()) {
		return `this setting is a list: write it in square brackets, such as ["one", "two"]`
	}
	return strings.TrimPrefix(err.Error(), "toml: ")
}
