package match

import (
	"regexp"
	"slices"
	"strconv"
)

// MaxDescriptionLength is the number of characters to which callers should limit a description.
const MaxDescriptionLength = 1000

// Description is a parsed plain-words description of a control, such as "the delete button in Alice's row".
type Description struct {
	Text string
	// Ordinal is the position in a list that the description asks for: 1 for the first, -1 for the last, 0 for none.
	Ordinal int
	// Any is set if any one of several matches will do ("a link"), and All if every match is meant ("all links").
	// Find returns every match in both cases.
	Any, All bool

	keywords    []keyword
	superlative *superlative
}

// ParseDescription splits a description into keywords. Any text can be parsed.
func ParseDescription(text string) Description {
	d := Description{Text: text}
	all := splitKeywords(text)
	promoteLinkingWords(all)
	if len(all) > 1 && (isGesture(all[0].key) || IsVerb(all[0].key)) {
		// The first word is a verb here ("select Alice"), and not a kind of control ("the country select").
		all[0].kind = nil
	}
	d.Any = len(all) > 1 && all[0].class == linkingWord && anyWords[all[0].text]
	d.keywords = foldLinkingWords(all)
	for i := range d.keywords {
		d.markPickingWord(i)
	}
	return d
}

var numberedOrdinal = regexp.MustCompile(`^([1-9]\d{0,3})(?:st|nd|rd|th)$`)

// ordinalOf returns the position that a word stands for: 2 for "second" or "2nd", -1 for "last", 0 for other words.
func ordinalOf(word string) int {
	if digits := numberedOrdinal.FindStringSubmatch(word); digits != nil {
		place, _ := strconv.Atoi(digits[1]) // The pattern matches only digits.
		return place
	}
	if word == "last" {
		return -1
	}
	return slices.Index(lists.Get("ordinals"), word) + 1
}

// markPickingWord makes keyword number at the picking word, which chooses from a list, if the keyword is the
// description's first ordinal, superlative or "all". A second such word stays a content word, so "the second cheapest"
// fails to match rather than being half understood. keyword.go defines the classes of words.
func (d *Description) markPickingWord(at int) {
	kw := &d.keywords[at]
	if kw.class != contentWord || d.PicksFromList() || d.All {
		return
	}
	isFollowed := at < len(d.keywords)-1
	isTopItem := isFollowed && d.keywords[at+1].class == framingWord && kw.text == "top"
	switch {
	case superlatives[kw.key] != nil:
		d.superlative = superlatives[kw.key]
	case ordinalOf(kw.text) != 0:
		d.Ordinal = ordinalOf(kw.text)
	// "The top result" is the first result.
	case isTopItem:
		d.Ordinal = 1
	// "All links" means every link, but in "the All tab" and "select all" the word is part of a name.
	case allWords[kw.text] && isFollowed && !slices.Contains(kw.before, "the"):
		d.All = true
	default:
		return
	}
	kw.class = pickingWord
}

// pickingIndex returns the index of the description's picking word, or -1.
func (d Description) pickingIndex() int {
	return slices.IndexFunc(d.keywords, func(kw keyword) bool { return kw.class == pickingWord })
}

// PicksFromList reports whether the description has an ordinal or a superlative. Find then needs the whole list.
func (d Description) PicksFromList() bool { return d.Ordinal != 0 || d.superlative != nil }

// NamesKind reports whether the description has a word for a kind of control, such as "button".
func (d Description) NamesKind() bool {
	return slices.ContainsFunc(d.keywords, func(kw keyword) bool { return kw.kind != nil })
}

// SearchWords returns the substrings by which the page script shortlists controls on a page that has too many.
func (d Description) SearchWords() []string {
	searchWords := []string{}
	for _, kw := range d.keywords {
		if kw.class == quotedText || (kw.class == contentWord && kw.kind == nil) {
			searchWords = append(searchWords, commonPrefixOfForms(fold(kw.text)))
		}
	}
	return searchWords
}

// Quotations returns the description's quoted texts. The page script also looks for these in plain text.
func (d Description) Quotations() []string {
	texts, _ := Quoted(d.Text)
	return append([]string{}, slices.DeleteFunc(texts, func(text string) bool { return fold(text) == "" })...)
}

// withoutPicking returns a copy in which the picking word is a content word, to match labels such as "First class" and
// "Select all".
func (d Description) withoutPicking() Description {
	plain := Description{Text: d.Text, keywords: slices.Clone(d.keywords)}
	for i, kw := range plain.keywords {
		if kw.class == pickingWord {
			plain.keywords[i].class = contentWord
		}
	}
	return plain
}
