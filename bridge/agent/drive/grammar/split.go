package grammar

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// clauseJoint has three groups: the end of a sentence, a "then", and an "and" or a comma.
	clauseJoint = regexp.MustCompile(`(?i)([.!;](?: +|$)| *\n\s*)|(,? (?:and )?then,? )|(,? and |, )`)
	listJoint   = regexp.MustCompile(`,? and |, `)
	blanks      = regexp.MustCompile(`[ \t\r]+`)
	courtesy    = pattern(`(?:(?:please|first|then|finally|and|\d+[.)]|-),? +)*(.*?)(?:,? please)?`)
	// suggestionEnding is the second half of `enter a city that starts with "A" and ends with "B"`.
	suggestionEnding = pattern(`ends with \x00+`)
	recordOnly       = pattern(`(?:in|for|under) [^,]+`)
)

// split cuts a goal into the texts of its clauses.
func (p *parser) split(goal string) []string {
	goal = strings.Join(splitAt(blanks, strings.TrimSpace(goal)), " ")
	var texts []string
	add := func(text string) {
		text = withoutCourtesy(text)
		if text != "" {
			texts = append(texts, text)
		}
	}
	from := 0
	for _, at := range clauseJoint.FindAllStringSubmatchIndex(masked(goal), -1) {
		before, after := goal[from:at[0]], goal[at[1]:]
		isStop := at[2] >= 0
		isThen := at[4] >= 0
		isNumbering := isStop && before != "" && strings.Trim(before, "0123456789") == ""
		switch {
		case isNumbering:
		case isStop && (after == "" || p.beginsClause(after) || !endsInTitle(before)):
			add(before)
		case isThen:
			add(before)
		// After "and", a capital begins the next item of a list.
		case !isStop && !isCapitalised(after) && p.beginsClause(after) && groups(recordOnly, withoutCourtesy(before)) == nil:
			add(before)
		default:
			continue
		}
		from = at[1]
	}
	add(goal[from:])
	return texts
}

func withoutCourtesy(text string) string { return groups(courtesy, strings.TrimSpace(text))[0] }

// beginsClause reports whether the rest of a goal begins with a verb.
func (p *parser) beginsClause(rest string) bool {
	next := withoutCourtesy(splitAt(clauseJoint, rest)[0])
	if groups(suggestionEnding, next) != nil {
		return false
	}
	isForm := slices.ContainsFunc(forms, func(f form) bool { return groups(f.pattern, next) != nil })
	isFinding := groups(lookingOnly, next) != nil || groups(recordClause, next) != nil
	return isForm || isFinding || groups(repetition, next) != nil || next != "" && p.isVerb(next)
}

// endsInTitle reports whether a text's last word is short enough for the full stop after it to be that of "Dr.".
func endsInTitle(text string) bool {
	const longestTitle = 3
	last := text[strings.LastIndex(text, " ")+1:]
	return len(last) <= longestTitle && isCapitalised(last)
}

func isCapitalised(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// splitAt splits a text at the joints that are outside quotes.
func splitAt(joint *regexp.Regexp, text string) []string {
	var parts []string
	from := 0
	for _, at := range joint.FindAllStringIndex(masked(text), -1) {
		parts = append(parts, text[from:at[0]])
		from = at[1]
	}
	return append(parts, text[from:])
}
