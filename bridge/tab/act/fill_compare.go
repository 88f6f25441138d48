package act

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file decides whether a field's value means the same as the text that the field was given. An input mask may turn
// 2025550134 into (202) 555-0134, but a field that turns 1,99 into 199 has not taken the text.

const (
	// separators are the characters that a mask puts between the groups of a code, or in places that are still empty.
	separators = `-–()./,:+_`
	// minCodeLength is the shortest run of digits that can lose its separators. A shorter one changes its meaning:
	// 1/2 is not 12, and 10-20 is not 1020.
	minCodeLength = 6
	// dateLength is the number of digits in a full date. A longer run of digits may be a telephone number.
	dateLength = len("31122031")
)

// dialPrefix matches the country code of a telephone number.
var dialPrefix = regexp.MustCompile(`^\+ ?\d{1,3}`)

// holds reports whether a field of some kind, which now shows value, has taken the text in place of its old text. A
// code editor must keep the text exactly, apart from the style of line breaks and those at the end, and a rich text
// editor may change only white space. Any other field may reformat the text as a mask does.
func holds(kind, text, value string, decimalMark rune) bool {
	switch kind {
	case "code":
		return strings.TrimRight(unixLines(value), "\n") == strings.TrimRight(text, "\n")
	case "rich":
		return collapseSpace(text) == collapseSpace(value)
	}
	return isReformatting(text, value, decimalMark)
}

// holdsAddition reports whether a field that had the text kept, and now shows value, has taken the text added.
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
	if _, isNumber := parseNumber(value, decimalMark); !isNumber {
		// A mask's empty places are not part of the text.
		kept = groupsOf(kept).characters
	}
	return isReformatting(kept+added, value, decimalMark)
}

// isReformatting reports whether value is the text, apart from case, white space, and other changes that a mask makes
// without altering its meaning.
func isReformatting(text, value string, decimalMark rune) bool {
	if strings.EqualFold(collapseSpace(text), collapseSpace(value)) || addsDialPrefix(text, value) {
		return true
	}
	given, givenIsNumber := parseNumber(text, decimalMark)
	held, heldIsNumber := parseNumber(value, decimalMark)
	switch {
	case givenIsNumber && heldIsNumber:
		return given.isKeptBy(held)
	case givenIsNumber && !given.isWhole(), heldIsNumber && !held.isWhole():
		// A sign or a decimal mark is no mere separator.
		return false
	}
	return isRegrouping(groupsOf(text), groupsOf(value))
}

// addsDialPrefix reports whether the text is a telephone number, and value is that number with a country code added.
func addsDialPrefix(text, value string) bool {
	given := groupsOf(text).characters
	held := groupsOf(value).characters
	added, isKept := strings.CutSuffix(held, given)
	if !isKept || added == "" || len(given) < minCodeLength || strings.HasPrefix(text, "+") {
		return false
	}
	countryCode := groupsOf(dialPrefix.FindString(value)).characters
	return strings.HasPrefix(countryCode, added)
}

// groups is a text taken apart into its characters and the breaks between them.
type groups struct {
	// characters is the text without separators and spaces.
	characters string
	// separatorsAt has the positions in characters at which a separator stood, and spacesAt those with only space.
	separatorsAt, spacesAt []int
	// edges has the separators before the first character and after the last one.
	edges string
}

func groupsOf(text string) groups {
	var result groups
	var characters []rune
	var between string
	for _, char := range text {
		if unicode.IsSpace(char) || strings.ContainsRune(separators, char) {
			between += string(char)
			continue
		}
		switch {
		case len(characters) == 0:
			result.edges = strings.TrimSpace(between)
		case strings.TrimSpace(between) != "":
			result.separatorsAt = append(result.separatorsAt, len(characters))
		case between != "":
			result.spacesAt = append(result.spacesAt, len(characters))
		}
		characters = append(characters, char)
		between = ""
	}
	result.characters = string(characters)
	result.edges += strings.TrimSpace(between)
	return result
}

// breaks returns the positions of the separators and the spaces, in order.
func (g groups) breaks() []int {
	breaks := slices.Concat(g.separatorsAt, g.spacesAt)
	slices.Sort(breaks)
	return breaks
}

// isRegrouping reports whether held has the same characters as given, in groups that mean the same.
func isRegrouping(given, held groups) bool {
	if !strings.EqualFold(given.characters, held.characters) {
		return false
	}
	// Only a code has separators that do not matter. In a name, a sentence or an address they do.
	if !isCode(held.characters) {
		return len(given.separatorsAt) == 0 && given.edges == ""
	}
	givenBreaks := given.breaks()
	heldBreaks := held.breaks()
	isLost := func(position int) bool { return !slices.Contains(heldBreaks, position) }
	if !slices.ContainsFunc(givenBreaks, isLost) {
		return true
	}
	// Separators in other places make other groups: 2031-03-14 is not 20/31/0314.
	return len(held.separatorsAt) == 0 && isClearWithoutBreaks(given.characters, givenBreaks)
}

// isCode reports whether there are several characters, all of them digits or capital letters.
func isCode(characters string) bool {
	isOther := func(char rune) bool { return !unicode.IsDigit(char) && !unicode.IsUpper(char) }
	return runeCount(characters) > 1 && !strings.ContainsFunc(characters, isOther)
}

// isClearWithoutBreaks reports whether a code can lose the breaks between its groups. A date such as 3/4/2031 cannot,
// because a group of one digit makes it ambiguous.
func isClearWithoutBreaks(characters string, breaks []int) bool {
	if strings.ContainsFunc(characters, unicode.IsLetter) {
		return true
	}
	length := runeCount(characters)
	isTelephoneNumber := length > dateLength
	start := 0
	for group, end := range append(slices.Clone(breaks), length) {
		// A telephone number may have one digit as its country code, or as the group after that code.
		mayBeOneDigit := isTelephoneNumber && group <= 1
		if end-start == 1 && !mayBeOneDigit {
			return false
		}
		start = end
	}
	return length >= minCodeLength
}

func collapseSpace(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// unixLines turns every kind of line break into "\n".
func unixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

func runeCount(text string) int { return utf8.RuneCountInString(text) }
