package match

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// keyword is one unit of a description: a word, a known phrase such as "sign in", or a quotation.
type keyword struct {
	// text is the keyword as it is reported to the caller.
	text string
	// key is the canonical form, which the keyword shares with its plural and its synonyms.
	key    string
	tokens []words.Token
	class  wordClass
	// kind is the kind of control that the keyword may name, such as "button", or nil.
	kind *kind
	// before has the linking words between the previous keyword and this one, such as "in the".
	before []string
	// adjacent is set if no word or punctuation separates this keyword from the previous one. Punctuation before a
	// number, as in "order #12", does not separate.
	adjacent bool
}

// wordClass is the function of a keyword in its description.
type wordClass int

const (
	// A contentWord must be found in or around the control.
	contentWord wordClass = iota
	// A quotedText must be found word for word.
	quotedText
	// A linkingWord, such as "in" or "the", only connects other words.
	linkingWord
	// A framingWord, such as "row" or "section", says what sort of thing is meant, and need not be found.
	framingWord
	// A pickingWord chooses from a list: an ordinal, a superlative or "all".
	pickingWord
)

func (kw keyword) isIdentifier() bool { return len(kw.tokens) == 1 && kw.tokens[0].IsIdentifier() }

func (kw keyword) isProperName() bool { return len(kw.tokens) == 1 && isProperName(kw.tokens[0]) }

// isSpecific reports whether the keyword names one particular thing, so that no plural or synonym can replace it.
func (kw keyword) isSpecific() bool {
	return kw.class == quotedText || kw.isIdentifier() || kw.isProperName()
}

func (kw keyword) isNumber() bool {
	return kw.class != quotedText && strings.Trim(kw.text, "0123456789.,") == ""
}

var currency = regexp.MustCompile(`^\p{Sc}$`)

func isCurrency(word string) bool { return currency.MatchString(word) }

// verbatim matches text that cannot be split into words, and so is treated as a quotation: a symbol by itself, or a
// run of Chinese or Japanese.
var verbatim = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}ー]+|\p{So}+|(?:^|\s)[\p{Sm}‹›«»*?…]+(?:$|\s)`)

// splitKeywords splits a description into keywords, with the linking words still among them.
func splitKeywords(text string) []keyword {
	var all []keyword
	quotations, spans := Quoted(text)
	from := 0
	for i, span := range spans {
		all = append(all, unquotedKeywords(text[from:span[0]])...)
		all = append(all, quotedKeyword(quotations[i]))
		from = span[1]
	}
	return append(all, unquotedKeywords(text[from:])...)
}

func quotedKeyword(text string) keyword {
	return keyword{text: strings.TrimSpace(text), tokens: tokenize(text), class: quotedText}
}

func unquotedKeywords(text string) []keyword {
	var all []keyword
	from := 0
	for _, span := range verbatim.FindAllStringIndex(text, -1) {
		all = append(all, tokenKeywords(tokenize(text[from:span[0]]))...)
		all = append(all, quotedKeyword(text[span[0]:span[1]]))
		from = span[1]
	}
	return append(all, tokenKeywords(tokenize(text[from:]))...)
}

func tokenKeywords(tokens []words.Token) []keyword {
	var all []keyword
	for len(tokens) > 0 {
		next := leadingKeyword(tokens)
		next.text = strings.Join(textsOf(next.tokens), " ")
		all = append(all, next)
		tokens = tokens[len(next.tokens):]
	}
	return all
}

// leadingKeyword returns the longest known phrase at the start of tokens, or else the first word.
func leadingKeyword(tokens []words.Token) keyword {
	for length := min(maxPhraseWords, len(tokens)); length > 1; length-- {
		phrase := phraseKey(textsOf(tokens[:length]))
		switch {
		case linkingPhrases[phrase]:
			return keyword{key: phrase, tokens: tokens[:length], class: linkingWord}
		case kinds[phrase] != nil, superlatives[phrase] != nil:
			return keyword{key: phrase, tokens: tokens[:length], kind: kinds[phrase]}
		}
	}
	first := tokens[0].Text
	next := keyword{key: first, tokens: tokens[:1]}
	if !isFiller(first) {
		// A phrase may have fillers such as "the" between its words, so allow twice as many tokens as words.
		leading := groupWords(tokens[:min(len(tokens), 2*maxPhraseWords)])[0]
		next.key = leading.key
		next.tokens = tokens[:leading.to]
	}
	if len(next.tokens) > 1 {
		return next
	}
	next.kind = kinds[words.Singular(first)]
	switch {
	case words.IsStop(first), padding[first], linkingPhrases[first]:
		next.class = linkingWord
	case next.kind == nil && (vagueNouns[words.Singular(first)] || listNouns[words.Singular(first)]):
		next.class = framingWord
	}
	return next
}

// promoteLinkingWords turns linking words into content words where they carry meaning: the "in" of "zoom in", the "A"
// of "Plan A", and the "Will" of "Will's row".
func promoteLinkingWords(all []keyword) {
	onlyLinks := !slices.ContainsFunc(all, func(kw keyword) bool { return kw.class != linkingWord })
	for i := range all {
		if all[i].class == linkingWord && (onlyLinks || isName(all, i) || linksNothing(all, i)) {
			all[i].class = contentWord
		}
	}
}

// isName reports whether linking word number at is used as a name: it has a possessive "s", is a final single letter,
// or has a capital in mid-sentence. "It's", "that's", "I" and the possessive "s" itself are not names.
func isName(all []keyword, at int) bool {
	token := all[at].tokens[0]
	isLast := at == len(all)-1
	isPossessive := !isLast && all[at+1].text == "s" && token.Text != "it" && token.Text != "that"
	isLetter := isLast && len(token.Text) == 1 && token.Text != "s"
	hasCapital := token.Capital && at > 0 && token.Text != "i" && token.Text != "s"
	return isPossessive || isLetter || hasCapital
}

// linksNothing reports whether linking word number at is followed by nothing that it could link to.
func linksNothing(all []keyword, at int) bool {
	word := all[at].text
	completesGesture := at > 0 && isGesture(all[at-1].key) && at < len(all)-1 // As in "go to pricing".
	if isFiller(word) || completesGesture {
		return false
	}
	// lookAhead limits the keywords that are searched for the next two that are not padding, such as "please".
	const lookAhead = 6
	following := all[at+1 : min(len(all), at+1+lookAhead)]
	rest := filter(following, func(kw keyword) bool { return !padding[kw.text] })
	if len(rest) == 0 {
		return !onThePage[word]
	}
	next := rest[0]
	switch {
	case words.IsPreposition(word):
		precedesBareKind := next.kind != nil && (len(rest) == 1 || rest[1].class == linkingWord) // "The from field".
		// The "in" of "zoom in on the map" links nothing, but the "to" of "the link to about" does.
		precedesPreposition := words.IsPreposition(next.text) && next.text != "about"
		return precedesBareKind || precedesPreposition
	case comparisons[word]:
		// The matcher cannot compare amounts, so "under $50" must fail to match rather than be ignored.
		return next.isNumber() || isCurrency(next.text)
	}
	// The same goes for positions: "the button below Alice" may be in the next row.
	return onThePage[word]
}

// foldLinkingWords removes the linking words, and stores them in the before field of the keyword that they precede.
func foldLinkingWords(all []keyword) []keyword {
	var keywords []keyword
	var before []string
	for i, kw := range all {
		followsKeyword := len(keywords) > 0 && len(before) == 0
		precedesNumber := i+1 < len(all) && hasDigit(all[i+1].text)
		if followsKeyword && numberWords[kw.text] && precedesNumber {
			continue // "Order number 12" is "order 12".
		}
		if kw.class == linkingWord {
			before = append(before, kw.text)
			continue
		}
		if kw.text == "" {
			continue
		}
		isUnbroken := len(kw.tokens) > 0 && (!kw.tokens[0].AfterPunctuation || kw.isNumber())
		kw.before = before
		kw.adjacent = followsKeyword && isUnbroken
		keywords = append(keywords, kw)
		before = nil
	}
	return keywords
}
