package act

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file decides whether what a field holds means the text that it was given.

const (
	// separators are the marks that a mask puts between the groups of a code, or in the places that are still empty.
	separators = `-–()./,:+_`
	// A shorter run of digits means something else without its separators: 1/2 is not 12, and 10-20 is not 1020.
	shortestCode = 6
)

var dialPrefix = regexp.MustCompile(`^\+ ?\d{1,3}`)

// holds reports whether a field of some kind that shows value has taken the text.
func holds(kind, text, value string, decimalMark rune) bool {
	switch kind {
	case "code":
		return strings.TrimRight(unixLines(value), "\n") == strings.TrimRight(text, "\n")
	case "rich":
		return collapseSpace(text) == collapseSpace(value)
	}
	return reformats(text, value, decimalMark)
}

// holdsAddition reports whether a field that kept some text, and now shows value, has taken more text.
func holdsAddition(kind, kept, added, value string, decimalMark rune) bool {
	phrase := collapseSpace(added)
	if phrase == "" {
		return added == "" || value != kept
	}
	if strings.Count(collapseSpace(value), phrase) > strings.Count(collapseSpace(kept), phrase) {
		return true
	}
	if kind != "text" {
		return false
	}
	// A mask's empty places are not part of the text.
	_, isNumber := parseNumber(value, decimalMark)
	if !isNumber {
		kept = groupsOf(kept).characters
	}
	return reformats(kept+added, value, decimalMark)
}

// reformats reports whether value is the text, apart from what a mask does without changing its sense.
func reformats(text, value string, decimalMark rune) bool {
	if strings.EqualFold(collapseSpace(text), collapseSpace(value)) || addsDialPrefix(text, value) {
		return true
	}
	given, givenIsNumber := parseNumber(text, decimalMark)
	held, heldIsNumber := parseNumber(value, decimalMark)
	switch {
	case givenIsNumber && heldIsNumber:
		return given.isKeptBy(held)
	case givenIsNumber && !given.isWhole(), heldIsNumber && !held.isWhole():
		return false
	}
	return regroups(groupsOf(text), groupsOf(value))
}

// addsDialPrefix reports whether value is a telephone number that the field has given a country code.
func addsDialPrefix(text, value string) bool {
	given := groupsOf(text).characters
	held := groupsOf(value).characters
	added, isKept := strings.CutSuffix(held, given)
	if !isKept || added == "" || len(given) < shortestCode || strings.HasPrefix(text, "+") {
		return false
	}
	return strings.HasPrefix(groupsOf(dialPrefix.FindString(value)).characters, added)
}

// groups is a text without its separators and spaces.
type groups struct {
	characters string
	// cuts are the positions in characters at which a separator stood, and gaps those at which only space did.
	cuts, gaps []int
	// edges are the separators before the first character and after the last one.
	edges string
}

func groupsOf(text string) groups {
	var result groups
	var characters []rune
	var between string
	for _, r := range text {
		if unicode.IsSpace(r) || strings.ContainsRune(separators, r) {
			between += string(r)
			continue
		}
		switch {
		case len(characters) == 0:
			result.edges = strings.TrimSpace(between)
		case strings.TrimSpace(between) != "":
			result.cuts = append(result.cuts, len(characters))
		case between != "":
			result.gaps = append(result.gaps, len(characters))
		}
		characters = append(characters, r)
		between = ""
	}
	result.characters = string(characters)
	result.edges += strings.TrimSpace(between)
	return result
}

// regroups reports whether held has the same characters as given, in groups that mean the same.
func regroups(given, held groups) bool {
	if !strings.EqualFold(given.characters, held.characters) {
		return false
	}
	// Only a code has separators that do not matter. In a name, a sentence or an address they do.
	isCode := length(held.characters) > 1 && !strings.ContainsFunc(held.characters, isNotInCode)
	if !isCode {
		return len(given.cuts) == 0 && given.edges == ""
	}
	givenBreaks := slices.Sorted(slices.Values(slices.Concat(given.cuts, given.gaps)))
	heldBreaks := slices.Concat(held.cuts, held.gaps)
	isLost := func(position int) bool { return !slices.Contains(heldBreaks, position) }
	if !slices.ContainsFunc(givenBreaks, isLost) {
		return true
	}
	// Separators in other places make other groups: 2031-03-14 is not 20/31/0314.
	return len(held.cuts) == 0 && isClearWithoutBreaks(given.characters, givenBreaks)
}

func isNotInCode(r rune) bool {
	return !unicode.IsDigit(r) && !unicode.IsUpper(r)
}

// isClearWithoutBreaks reports whether a code can lose the breaks between its groups. A date such as 3/4/2031 cannot.
func isClearWithoutBreaks(characters string, breaks []int) bool {
	if strings.ContainsFunc(characters, unicode.IsLetter) {
		return true
	}
	ends := append(slices.Clone(breaks), length(characters))
	isTelephoneNumber := length(characters) > len("31122031")
	for i := 1; i < len(ends); i++ {
		// A long number may begin with one digit, which is its country code.
		if ends[i]-ends[i-1] == 1 && (!isTelephoneNumber || i > 1) {
			return false
		}
	}
	return length(characters) >= shortestCode && (ends[0] > 1 || isTelephoneNumber)
}

func collapseSpace(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

func unixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

func length(text string) int { return utf8.RuneCountInString(text) }
