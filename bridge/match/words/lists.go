package words

import (
	_ "embed"
	"strings"
)

// Lists are the named word lists of a data file. In the file, "[name]" begins a list, commas and line breaks
// separate its entries, and a line that begins with "#" is a comment.
type Lists map[string][]string

// ParseLists parses the contents of a data file.
func ParseLists(data string) Lists {
	lists := Lists{}
	name := ""
	for _, line := range DataLines(data) {
		if strings.HasPrefix(line, "[") {
			name = strings.Trim(line, "[]")
			continue
		}
		lists[name] = append(lists[name], Entries(line)...)
	}
	return lists
}

// DataLines returns the lines of a data file, without comments and empty lines.
func DataLines(data string) []string {
	var lines []string
	for line := range strings.Lines(data) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

// Entries splits a line of a data file at its commas.
func Entries(line string) []string {
	var entries []string
	for entry := range strings.SplitSeq(line, ",") {
		entry = strings.TrimSpace(entry)
		if entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Get returns a named list. It panics if the list is missing, since the data files are compiled into the program.
func (l Lists) Get(name string) []string {
	if len(l[name]) == 0 {
		panic("there is no word list " + name)
	}
	return l[name]
}

// Set returns the entries of some lists as one set.
func (l Lists) Set(names ...string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		for _, entry := range l.Get(name) {
			set[entry] = true
		}
	}
	return set
}

//go:embed stopwords.txt
var stopFile string

var (
	stopLists    = ParseLists(stopFile)
	stopWords    = stopLists.Set("determiners", "prepositions", "others")
	determiners  = stopLists.Set("determiners")
	prepositions = stopLists.Set("prepositions")
)

// IsStop reports whether a lower-case word is on the stop list.
func IsStop(word string) bool { return stopWords[word] }

// IsDeterminer reports whether a lower-case word is a stop word such as "the" or "my".
func IsDeterminer(word string) bool { return determiners[word] }

// IsPreposition reports whether a lower-case word is a stop word such as "of" or "by".
func IsPreposition(word string) bool { return prepositions[word] }
