package maintext

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// This file lists the tokens that the linear models score. A word has another token in each of its roles.

var (
	nearRole     = tokenOf("near")
	innerRole    = tokenOf("inner")
	firstRole    = tokenOf("first")
	shortRole    = tokenOf("short")
	headingRole  = tokenOf("heading")
	pathRole     = tokenOf("path")
	hostRole     = tokenOf("host")
	titleRole    = tokenOf("title")
	declaredRole = tokenOf("declared")
	markupRole   = tokenOf("markup")
)

// Term is a token with the weight that it has in a block or a page.
type Term struct {
	Token  Token
	Weight float32
}

func appendTerms(terms []Term, words []Token, role Token, weight float32) []Term {
	for _, word := range words {
		terms = append(terms, Term{word ^ role, weight})
	}
	return terms
}

// nearLevels is how many of a block's innermost elements count as near.
const nearLevels = 3

// appendOwnTerms appends the terms of an element's markup. An element with many words counts as much as one with few.
func (e *element) appendOwnTerms(terms []Term, role Token) []Term {
	return appendTerms(terms, e.words, role, inverseRoot(len(e.words)))
}

// inheritedWeight says how much an element's markup tells about a block inside it. A wrapper around most of the page
// tells nothing.
func (p *Page) inheritedWeight(el *element) float32 {
	return min(1, 4*(1-ratio(el.counts.length, p.elements[0].counts.length)))
}

// appendNearTerms appends the terms of the markup in and just around a block.
func (b *Block) appendNearTerms(terms []Term) []Term {
	terms = appendTerms(terms, b.innerWords, innerRole, inverseRoot(len(b.innerWords)))
	el := b.element
	for level := 0; el != nil && level < nearLevels; level++ {
		terms = el.appendOwnTerms(terms, nearRole)
		el = el.parent
	}
	return terms
}

// MarkupTerms returns the terms of the markup in and around a block. Score computes their sum without listing them.
func (p *Page) MarkupTerms(block *Block) []Term {
	terms := block.appendNearTerms(nil)
	for el := block.element; el != nil; el = el.parent {
		terms = appendTerms(terms, el.words, 0, p.inheritedWeight(el)*inverseRoot(len(el.words)))
	}
	return terms
}

// maxShortWords is the most words that a label has. All its words together are a term too.
const maxShortWords = 4

// AppendTextTerms appends the terms of a block's words.
func (b *Block) AppendTextTerms(terms []Term) []Term {
	words := b.words[:min(len(b.words), maxComparedWords)]
	if len(words) == 0 {
		return terms
	}
	terms = appendTerms(terms, words, 0, inverseRoot(len(words)))
	terms = append(terms, Term{words[0] ^ firstRole, 1})
	if len(words) > 1 {
		terms = append(terms, Term{words[0].with(words[1]) ^ firstRole, 1})
	}
	if len(words) <= maxShortWords {
		terms = append(terms, Term{tokenOfWords(words) ^ shortRole, 1})
	}
	return terms
}

// HeadingTerms returns the terms of a heading's words, for the blocks under it.
func (b *Block) HeadingTerms() []Term {
	words := b.words[:min(len(b.words), 2*maxShortWords)]
	terms := appendTerms(nil, words, headingRole, inverseRoot(len(words)))
	return append(terms, Term{tokenOfWords(words) ^ headingRole ^ shortRole, 1})
}

// HeadingsAbove returns, for each block, the index of the nearest heading at or above it, or -1.
func (p *Page) HeadingsAbove() []int {
	above := make([]int, len(p.Blocks))
	latest := -1
	for i, block := range p.Blocks {
		if block.element.regions.has(inHeading) {
			latest = i
		}
		above[i] = latest
	}
	return above
}

func tokenOfWords(words []Token) Token {
	token := emptyToken
	for _, word := range words {
		token = token.with(word)
	}
	return token
}

func inverseRoot(count int) float32 { return float32(1 / math.Sqrt(float64(max(count, 1)))) }

// maxPageWords limits the words of a page's text, and of its markup, that decide its type.
const maxPageWords = 6000

// TypeTerms returns the terms from which the page's type is decided.
func (p *Page) TypeTerms() []Term {
	var terms []Term
	addSet := func(words []Token, role Token, weight float32) {
		slices.Sort(words)
		words = slices.Compact(words)
		terms = appendTerms(terms, words, role, weight*inverseRoot(len(words)))
	}
	if address := p.hints.Address; address != nil {
		_, words := scanText(address.Path, nil)
		addSet(words, pathRole, 1.5)
		subdomain, _, _ := strings.Cut(address.Hostname(), ".")
		addSet([]Token{tokenOf(subdomain)}, hostRole, 0.7)
	}
	_, title := scanText(p.hints.Title, nil)
	addSet(title, titleRole, 0.7)
	for _, declaration := range p.hints.Declarations {
		addSet(markupWords(declaration), declaredRole, 0.7)
	}
	var text, markup []Token
	for _, block := range p.Blocks {
		if !block.element.regions.has(inNav|inFooter) && len(text) < maxPageWords {
			text = append(text, block.words[:min(len(block.words), 2*maxShortWords)]...)
		}
	}
	seen := map[Token]bool{}
	for _, el := range p.elements {
		if !el.regions.has(inNav|inFooter) && !seen[el.shape] && len(markup) < maxPageWords {
			seen[el.shape] = true
			markup = append(markup, el.words...)
		}
	}
	addSet(text, 0, 3)
	addSet(markup, markupRole, 3)
	for i, measure := range p.pageMeasures() {
		// Each measure is a term by its order of magnitude.
		magnitude := bits.Len(uint(measure * 16))
		terms = append(terms, Term{tokenOf(strconv.Itoa(i) + " is " + strconv.Itoa(magnitude)), 0.4})
	}
	return terms
}
