package match

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/match/words"
)

// LongestDescription is the most characters that are worth reading as a description.
const LongestDescription = 1000

// Description is what some plain words say of a control.
type Description struct {
	Text string
	// Ordinal is the place in a list that it asks for. It counts from 1, -1 is the last, and 0 is none.
	Ordinal int
	// Any is set if it is content with one of several controls, and All if it means each.
	// Find returns all of them either way.
	Any, All bool

	needs       []need
	superlative *superlative
}

// need is a word of a description, a known phrase such as "sign in", or a quotation.
type need struct {
	// text is as it is shown to the caller, and key is the same for its plural and its synonyms.
	text, key string
	tokens    []words.Token
	part      partOfSpeech
	// kind is set if it may name a kind of control.
	kind *kind
	// before has the linking words between it and the need before it, such as "in the".
	before []string
	// adjacent is set if nothing at all stands between the two.
	adjacent bool
}

// partOfSpeech is what a need does in its description.
type partOfSpeech int

const (
	// content must be found in or around the control.
	content partOfSpeech = iota
	// quoted must be found word for word.
	quoted
	// linking words only tie the others together.
	linking
	// framing words, such as "row", say what sort of thing is meant.
	framing
	// picking words choose from a list: ordinals, superlatives and "all".
	picking
)

// ParseDescription reads a description.
func ParseDescription(text string) Description {
	d := Description{Text: text}
	all := splitNeeds(text)
	keepTellingLinks(all)
	if len(all) > 1 && (isGesture(all[0].key) || IsVerb(all[0].key)) {
		// "Select Alice" begins with a verb, and "the country select" ends with a kind.
		all[0].kind = nil
	}
	d.Any = len(all) > 1 && all[0].part == linking && anyWords[all[0].text]
	d.needs = withoutLinks(all)
	for i := range d.needs {
		d.notePicking(i)
	}
	return d
}

// verbatim matches what has no words to compare: a sign by itself, or a run of a script without spaces.
var verbatim = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}ー]+|\p{So}+|(?:^|\s)[\p{Sm}‹›«»*?…]+(?:$|\s)`)

func splitNeeds(text string) []need {
	var all []need
	quotations, spans := Quoted(text)
	from := 0
	for i, span := range spans {
		all = append(all, unquotedNeeds(text[from:span[0]])...)
		all = append(all, quotedNeed(quotations[i]))
		from = span[1]
	}
	return append(all, unquotedNeeds(text[from:])...)
}

func quotedNeed(text string) need {
	return need{text: strings.TrimSpace(text), tokens: tokenize(text), part: quoted}
}

func unquotedNeeds(text string) []need {
	var all []need
	from := 0
	for _, span := range verbatim.FindAllStringIndex(text, -1) {
		all = append(all, wordNeeds(tokenize(text[from:span[0]]))...)
		all = append(all, quotedNeed(text[span[0]:span[1]]))
		from = span[1]
	}
	return append(all, wordNeeds(tokenize(text[from:]))...)
}

func wordNeeds(tokens []words.Token) []need {
	var all []need
	for len(tokens) > 0 {
		next := leadingNeed(tokens)
		next.text = strings.Join(textsOf(next.tokens), " ")
		all = append(all, next)
		tokens = tokens[len(next.tokens):]
	}
	return all
}

// leadingNeed returns the longest known phrase that some tokens begin with, or else their first word.
func leadingNeed(tokens []words.Token) need {
	for length := min(longestPhrase, len(tokens)); length > 1; length-- {
		phrase := phraseKey(textsOf(tokens[:length]))
		switch {
		case links[phrase]:
			return need{key: phrase, tokens: tokens[:length], part: linking}
		case kinds[phrase] != nil, superlatives[phrase] != nil:
			return need{key: phrase, tokens: tokens[:length], kind: kinds[phrase]}
		}
	}
	first := tokens[0].Text
	next := need{key: first, tokens: tokens[:1]}
	if !isFiller(first) {
		leading := groupWords(tokens[:min(len(tokens), 2*longestPhrase)])[0]
		next.key = leading.key
		next.tokens = tokens[:leading.to]
	}
	if len(next.tokens) > 1 {
		return next
	}
	next.kind = kinds[words.Singular(first)]
	switch {
	case words.IsStop(first), padding[first], links[first]:
		next.part = linking
	case next.kind == nil && (vague[words.Singular(first)] || listNouns[words.Singular(first)]):
		next.part = framing
	}
	return next
}

// keepTellingLinks makes content of the linking words that link nothing: the "in" of "zoom in", the "A" of
// "Plan A", and the "Will" of "Will's row".
func keepTellingLinks(all []need) {
	onlyLinks := !slices.ContainsFunc(all, func(n need) bool { return n.part != linking })
	for i := range all {
		if all[i].part == linking && (onlyLinks || isName(all, i) || linksNothing(all, i)) {
			all[i].part = content
		}
	}
}

func isName(all []need, at int) bool {
	token := all[at].tokens[0]
	isLast := at == len(all)-1
	owns := !isLast && all[at+1].text == "s" && token.Text != "it" && token.Text != "that"
	isLetter := isLast && len(token.Text) == 1 && token.Text != "s"
	hasCapital := token.Capital && at > 0 && token.Text != "i" && token.Text != "s"
	return owns || isLetter || hasCapital
}

func linksNothing(all []need, at int) bool {
	word := all[at].text
	if words.IsDeterminer(word) || padding[word] || at > 0 && isGesture(all[at-1].key) && at < len(all)-1 {
		return false
	}
	const lookAhead = 6
	rest := slices.Clone(all[at+1 : min(len(all), at+1+lookAhead)])
	rest = slices.DeleteFunc(rest, func(n need) bool { return padding[n.text] })
	if len(rest) == 0 {
		return !onThePage[word]
	}
	next := rest[0]
	switch {
	case words.IsPreposition(word):
		return next.kind != nil && len(rest) == 1 || next.kind != nil && rest[1].part == linking ||
			words.IsPreposition(next.text) && next.text != "about"
	case comparisons[word]:
		// "Under $50" compares, which no control accounts for.
		return next.isNumber() || isCurrency(next.text)
	}
	// "The button below Alice" may be in the next row.
	return onThePage[word]
}

func withoutLinks(all []need) []need {
	var kept []need
	var before []string
	for i, each := range all {
		// "Order number 12" is "order 12".
		if len(kept) > 0 && len(before) == 0 && numberWords[each.text] && i+1 < len(all) && hasDigit(all[i+1].text) {
			continue
		}
		if each.part == linking {
			before = append(before, each.text)
			continue
		}
		if each.text == "" {
			continue
		}
		isUnbroken := len(each.tokens) > 0 && (!each.tokens[0].AfterPunctuation || each.isNumber())
		each.before, each.adjacent = before, len(kept) > 0 && len(before) == 0 && isUnbroken
		kept = append(kept, each)
		before = nil
	}
	return kept
}

var numberedOrdinal = regexp.MustCompile(`^([1-9]\d{0,3})(?:st|nd|rd|th)$`)

// ordinalOf returns the place that a word stands for, or 0.
func ordinalOf(word string) int {
	if digits := numberedOrdinal.FindStringSubmatch(word); digits != nil {
		place, _ := strconv.Atoi(digits[1]) // The pattern has made sure of it.
		return place
	}
	if word == "last" {
		return -1
	}
	return slices.Index(lists.Get("ordinals"), word) + 1
}

// notePicking notes the first word that picks from a list. Any further one stays content, which nothing may account for.
func (d *Description) notePicking(at int) {
	n := &d.needs[at]
	if n.part != content || d.Counts() || d.All {
		return
	}
	isFollowed := at < len(d.needs)-1
	ranks := isFollowed && d.needs[at+1].part == framing && n.text == "top"
	switch {
	case superlatives[n.key] != nil:
		d.superlative = superlatives[n.key]
	case ordinalOf(n.text) != 0:
		d.Ordinal = ordinalOf(n.text)
	case ranks:
		d.Ordinal = 1
	case allWords[n.text] && isFollowed && !slices.Contains(n.before, "the"):
		d.All = true
	default:
		return
	}
	n.part = picking
}

// Counts reports whether it picks from a list by an ordinal or a superlative, for which Find needs the whole list.
func (d Description) Counts() bool { return d.Ordinal != 0 || d.superlative != nil }

// NamesKind reports whether it has a word for a kind of control.
func (d Description) NamesKind() bool {
	return slices.ContainsFunc(d.needs, func(n need) bool { return n.kind != nil })
}

// Clues returns the words by which the page script can tell which of very many controls matter.
func (d Description) Clues() []string {
	clues := []string{}
	for _, n := range d.needs {
		if n.part == quoted || n.part == content && n.kind == nil {
			clues = append(clues, strings.TrimSuffix(words.Singular(fold(n.text)), "y"))
		}
	}
	return clues
}

// Quotations returns the texts that may be meant although they are no controls.
func (d Description) Quotations() []string {
	texts, _ := Quoted(d.Text)
	return append([]string{}, slices.DeleteFunc(texts, func(text string) bool { return fold(text) == "" })...)
}

// literally returns the description with its picking word as content, as "First class" and "Select all" have it.
func (d Description) literally() Description {
	plain := Description{Text: d.Text, needs: slices.Clone(d.needs)}
	for i, n := range plain.needs {
		if n.part == picking {
			plain.needs[i].part = content
		}
	}
	return plain
}

func (n need) isIdentifier() bool { return len(n.tokens) == 1 && n.tokens[0].IsIdentifier() }

func (n need) isProperName() bool { return len(n.tokens) == 1 && isProperName(n.tokens[0]) }

// isSpecific reports whether it names one thing, so that no other form of it will do.
func (n need) isSpecific() bool { return n.part == quoted || n.isIdentifier() || n.isProperName() }

func (n need) isNumber() bool { return n.part != quoted && strings.Trim(n.text, "0123456789.,") == "" }

var currency = regexp.MustCompile(`^\p{Sc}$`)

func isCurrency(word string) bool { return currency.MatchString(word) }
