package grammar

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// clauseSeparator has three groups: the end of a sentence, a "then", and an "and" or a comma.
	clauseSeparator = regexp.MustCompile(`(?i)([.!;](?: +|$)| *\n\s*)|(,? (?:and )?then,? )|(,? and |, )`)
	listSeparator   = regexp.MustCompile(`,? and |, `)
	blanks          = regexp.MustCompile(`[ \t\r]+`)
	// politeWrapper captures a clause without words such as "please" and "then", and without list numbering.
	politeWrapper = pattern(`(?:(?:please|first|then|finally|and|\d+[.)]|-),? +)*(.*?)(?:,? please)?`)
	// suggestionEnding matches the second half of `enter a city that starts with "A" and ends with "B"`.
	suggestionEnding = pattern(`ends with \x00+`)
	// recordOnly matches a phrase such as "for Ann", which belongs to the clause after its comma.
	recordOnly = pattern(`(?:in|for|under) [^,]+`)
)

// split cuts a goal into the texts of its clauses.
func (p *parser) split(goal string) []string {
	goal = strings.Join(splitAt(blanks, strings.TrimSpace(goal)), " ")
	var texts []string
	add := func(text string) {
		text = bareClause(text)
		if text != "" {
			texts = append(texts, text)
		}
	}
	from := 0
	for _, at := range clauseSeparator.FindAllStringSubmatchIndex(masked(goal), -1) {
		before := goal[from:at[0]]
		after := goal[at[1]:]
		isSentenceEnd := at[2] >= 0
		isThen := at[4] >= 0
		isListNumber := isSentenceEnd && before != "" && strings.Trim(before, "0123456789") == ""
		switch {
		case isListNumber:
			// Drop the "1." of a numbered list.
		case isThen,
			isSentenceEnd && p.fullStopEndsClause(before, after),
			!isSentenceEnd && p.andEndsClause(before, after):
			add(before)
		default:
			continue
		}
		from = at[1]
	}
	add(goal[from:])
	return texts
}

// fullStopEndsClause reports whether the full stop between two texts ends a clause, unlike the one in "Dr. Who".
func (p *parser) fullStopEndsClause(before, after string) bool {
	return after == "" || p.beginsClause(after) || !endsInTitle(before)
}

// andEndsClause reports whether the "and" or comma between two texts ends a clause, rather than an item of a list. A
// capital after it always begins another item. A phrase such as "for Ann" before it is not a clause of its own.
func (p *parser) andEndsClause(before, after string) bool {
	return !isCapitalised(after) && p.beginsClause(after) && groups(recordOnly, bareClause(before)) == nil
}

func bareClause(text string) string { return groups(politeWrapper, strings.TrimSpace(text))[0] }

// beginsClause reports whether the rest of a goal begins with a verb.
func (p *parser) beginsClause(rest string) bool {
	next := bareClause(splitAt(clauseSeparator, rest)[0])
	if groups(suggestionEnding, next) != nil {
		return false
	}
	isForm := slices.ContainsFunc(forms, func(f form) bool { return groups(f.pattern, next) != nil })
	isFinding := groups(lookingOnly, next) != nil || groups(recordClause, next) != nil
	return isForm || isFinding || groups(repetition, next) != nil || (next != "" && p.isVerb(next))
}

// endsInTitle reports whether a text's last word may be an abbreviated title, such as "Dr".
func endsInTitle(text string) bool {
	const maxTitleLength = 3
	last := text[strings.LastIndex(text, " ")+1:]
	return len(last) <= maxTitleLength && isCapitalised(last)
}

func isCapitalised(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// splitAt splits a text at each match of a separator that is outside quotes.
func splitAt(separator *regexp.Regexp, text string) []string {
	var parts []string
	from := 0
	for _, at := range separator.FindAllStringIndex(masked(text), -1) {
		parts = append(parts, text[from:at[0]])
		from = at[1]
	}
	return append(parts, text[from:])
}
