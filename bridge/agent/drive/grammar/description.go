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

// The word lists. words.txt explains each list.
var (
	lists       = words.ParseLists(wordsFile)
	connectives = lists.Set("connectives")
	reasoning   = lists.Set("reasoning")
	positions   = lists.Set("positions")
)

var (
	// category captures the noun in `the file named "a.txt"`. In these patterns, \x00 stands for a quotation (see
	// groups in pattern.go).
	category      = regexp.MustCompile(`(?i)\b(?:the|an?) (\pL+(?: or \pL+)?) (?:named|called|titled|labell?ed) \x00`)
	quotedKind    = regexp.MustCompile(`^(an?) "([a-z]+)" (?:widget|control|element)$`)
	severalFields = pattern(`.+ (?:fields|boxes|inputs)`)
	kindThenName  = pattern(`(?:the )?(\pL+) (?:(?:named|called|titled|labell?ed) )?(\x00+)`)
	pronounForm   = pattern(`(\pL+) (?:it|them)`)
)

// checkDescriptions resolves "it" and simplifies the descriptions in a clause. It refuses a description that needs
// reasoning, such as a condition or a comparison.
func checkDescriptions(clause *Clause) error {
	resolvePronoun(clause)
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

// resolvePronoun replaces an "it" that refers to the clause's record, as in "find the teapot and delete it".
func resolvePronoun(clause *Clause) {
	if clause.Record == "" {
		return
	}
	verb := groups(pronounForm, clause.Target)
	switch {
	case verb != nil && clause.Verb == Achieve:
		clause.Target = verb[0]
	case strings.EqualFold(clause.Target, "it"):
		clause.Target = clause.Record
		clause.Record = ""
	}
}

// QuotedName returns the quotation, with its marks, if a description gives a control's own name, as `the link "Terms"`
// does. `the "Teapot" button` does not count, since it may mean the button in the teapot's row.
func QuotedName(description string) (name string, isGiven bool) {
	parts := groups(kindThenName, description)
	if parts == nil || !match.ParseDescription(parts[0]).NamesKind() {
		return "", false
	}
	return parts[1], true
}

// unquoteKind rewrites a description such as `a "checkbox" widget`, where the quotes are around a kind of control or an
// input type rather than a name.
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

// withoutCategory shortens `the file named "a.txt"` to the name, since a page seldom says what sort of thing it lists.
// A kind of control, such as "button", stays.
func withoutCategory(description string) string {
	at := category.FindStringSubmatchIndex(masked(description))
	if at == nil || match.ParseDescription(description[at[2]:at[3]]).NamesKind() {
		return description
	}
	// The match ends with the first byte of the quotation, which must stay.
	return description[:at[0]] + description[at[1]-1:]
}

// checkWords refuses an unclosed quotation, the words that make a description a condition, a negation or a comparison,
// and stop words that the matcher would ignore, apart from connectives such as "in". A capitalised word is taken as
// part of a name, as in "click Not now", and so is a description's only word.
func checkWords(description string) error {
	unquoted := masked(description)
	if strings.ContainsAny(unquoted, "“”") || strings.Contains(" "+unquoted, ` "`) {
		return errors.New("a quotation is not closed")
	}
	all := strings.Fields(unquoted)
	for i, written := range all {
		word := strings.Trim(strings.ReplaceAll(written, "’", "'"), ",.:;!?()")
		isLast := i == len(all)-1
		needsReasoning := reasoning[word] || strings.HasSuffix(word, "n't") || (positions[word] && !isLast)
		wouldBeIgnored := words.IsStop(word) && !connectives[word]
		isRefused := needsReasoning || wouldBeIgnored
		if isRefused && !isCapitalised(word) && len(all) > 1 {
			return fmt.Errorf(
				"the word %s is outside the grammar: if it is part of a name, quote the name",
				quote(word),
			)
		}
	}
	return nil
}
