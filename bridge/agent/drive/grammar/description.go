package grammar

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gateway/bridge/match"
	"gateway/bridge/match/words"
)

//go:embed words.txt
var wordsFile string

// The lists are explained in words.txt.
var (
	lists       = words.ParseLists(wordsFile)
	connectives = lists.Set("connectives")
	reasoning   = lists.Set("reasoning")
	positions   = lists.Set("positions")
)

var (
	// category is the noun in `the file named "a.txt"`.
	category      = regexp.MustCompile(`(?i)\b(?:the|an?) (\pL+(?: or \pL+)?) (?:named|called|titled|labell?ed) \x00`)
	quotedKind    = regexp.MustCompile(`^(an?) "([a-z]+)" (?:widget|control|element)$`)
	severalFields = pattern(`.+ (?:fields|boxes|inputs)`)
	kindThenName  = pattern(`(?:the )?(\pL+) (?:(?:named|called|titled|labell?ed) )?(\x00+)`)
	pronounForm   = pattern(`(\pL+) (?:it|them)`)
)

// checkDescriptions refuses a clause whose descriptions are more than names, and simplifies the others.
func checkDescriptions(clause *Clause) error {
	if parts := groups(pronounForm, clause.Target); parts != nil && clause.Verb == Achieve && clause.Record != "" {
		clause.Target = parts[0]
	} else if strings.EqualFold(clause.Target, "it") && clause.Record != "" {
		clause.Target, clause.Record = clause.Record, ""
	}
	descriptions := []*string{&clause.Target, &clause.Record, &clause.Purpose}
	for i := range clause.Choices {
		descriptions = append(descriptions, &clause.Choices[i])
	}
	for i, entry := range clause.Entries {
		if match.ParseDescription(entry.Field).All && !severalFields.MatchString(entry.Field) {
			return fmt.Errorf("%s does not name fields", quote(entry.Field))
		}
		descriptions = append(descriptions, &clause.Entries[i].Field)
	}
	for _, description := range descriptions {
		*description = withoutCategory(unquoteKind(*description))
		if err := checkWords(*description); err != nil {
			return err
		}
	}
	return nil
}

// QuotedName returns the quotation, with its quotes, of a description that only gives a control's name, such as
// `the link "Terms"`. It is not for `the "Teapot" button`, which may be the button of that row.
func QuotedName(description string) (name string, isGiven bool) {
	parts := groups(kindThenName, description)
	if parts == nil || !match.ParseDescription(parts[0]).NamesKind() {
		return "", false
	}
	return parts[1], true
}

// unquoteKind rewrites `a "checkbox" widget`, where the quotes are around a kind of control or the type of a field,
// and not around a name.
func unquoteKind(description string) string {
	parts := quotedKind.FindStringSubmatch(description)
	switch {
	case parts == nil:
		return description
	case match.ParseDescription(parts[2]).NamesKind():
		return parts[1] + " " + parts[2]
	}
	return parts[1] + " " + parts[2] + " field"
}

// withoutCategory shortens `the file named "a.txt"` to the name, since a page seldom says what sort of thing it
// lists. A kind of control, such as "button", stays.
func withoutCategory(description string) string {
	at := category.FindStringSubmatchIndex(masked(description))
	if at == nil || match.ParseDescription(description[at[2]:at[3]]).NamesKind() {
		return description
	}
	return description[:at[0]] + description[at[1]-1:]
}

// checkWords refuses the words that make a description a condition, a negation or a comparison. A word with a
// capital is part of a name, as in "click Not now", and so is a description's only word.
func checkWords(description string) error {
	unquoted := masked(description)
	if strings.ContainsAny(unquoted, "“”") || strings.Contains(" "+unquoted, ` "`) {
		return errors.New("a quotation is not closed")
	}
	all := strings.Fields(unquoted)
	for i, written := range all {
		word := strings.Trim(strings.ReplaceAll(written, "’", "'"), ",.:;!?()")
		isLast := i == len(all)-1
		isRefused := reasoning[word] || strings.HasSuffix(word, "n't") || positions[word] && !isLast ||
			words.IsStop(word) && !connectives[word]
		if isRefused && !isCapitalised(word) && len(all) > 1 {
			return fmt.Errorf(
				"the word %s is outside the grammar: if it is part of a name, quote the name",
				quote(word),
			)
		}
	}
	return nil
}
