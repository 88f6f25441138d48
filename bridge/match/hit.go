package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// hit is an occurrence of a description's keyword (keyword.go) in a passage, which is a text in or around a control
// (passage.go).
type hit struct {
	passage
	span
	// loose is set if the passage has another form of the keyword: another spelling, an icon's action, a plural, a
	// synonym or a word with the same stem.
	loose bool
}

// isWhole reports whether the hit covers its whole passage.
func (h hit) isWhole() bool { return h.from == 0 && h.to == len(h.tokens) }

// wordBefore returns the token before the hit, or "".
func (h hit) wordBefore() string {
	if h.from == 0 {
		return ""
	}
	return h.texts[h.from-1]
}

// wordAfter returns the token after the hit, or "".
func (h hit) wordAfter() string {
	if h.to >= len(h.texts) {
		return ""
	}
	return h.texts[h.to]
}

// findHits lists the occurrences of keyword number at in one passage of a control. Loose forms count only if the
// passage lacks the exact form.
func (d Description) findHits(at int, p passage, c *Control) []hit {
	kw := d.keywords[at]
	spans := exactSpans(kw, p)
	loose := len(spans) == 0
	if loose {
		spans = d.looseSpans(at, p, c)
	}
	// "Not paid" does not match "paid", unless the description says "not" too. An identifier cannot be negated, and a
	// negation in the control's name is left to checkName.
	asksForNegation := at > 0 && negations[d.keywords[at-1].text]
	allowsNegation := asksForNegation || kw.isIdentifier() || p.source == fromName
	var hits []hit
	for _, each := range spans {
		h := hit{passage: p, span: each, loose: loose}
		if allowsNegation || !negations[h.wordBefore()] {
			hits = append(hits, h)
		}
	}
	return hits
}

// exactSpans finds a keyword in a passage, token for token. A keyword with no tokens, such as "×", gets an empty span.
func exactSpans(kw keyword, p passage) []span {
	if len(kw.tokens) == 0 {
		if strings.Contains(fold(p.text), fold(kw.text)) {
			return []span{{0, 0}}
		}
		return nil
	}
	// An icon character is not a token, so the ">" of "Next >" is checked separately.
	if kw.class == quotedText && !strings.Contains(fold(p.text), trailingIcon(kw.text)) {
		return nil
	}
	return findRuns(p.texts, textsOf(kw.tokens))
}

// trailingIcon returns the icon character that ends a quotation, such as the ">" of "Next >", or "".
func trailingIcon(text string) string {
	fields := strings.Fields(text)
	if last := fields[len(fields)-1]; iconAction(last) != "" {
		return fold(last)
	}
	return ""
}

// looseSpans finds other forms of keyword number at in a passage.
func (d Description) looseSpans(at int, p passage, c *Control) []span {
	kw := d.keywords[at]
	if spans := d.respelledSpans(at, p); len(spans) > 0 {
		return spans
	}
	// In the control's name or hints, an icon's action stands for the icon: "Delete" matches "the trash icon".
	if p.source <= fromHint && len(p.words) > 0 {
		action := d.actionOfIcon(at)
		if action != "" && (p.words[0].key == action || iconAction(p.text) == action) {
			return []span{p.words[0].span}
		}
	}
	if kw.isSpecific() {
		return nil
	}
	var spans []span
	for _, w := range p.words {
		if isLooseForm(kw, w, p, c) {
			spans = append(spans, w.span)
		}
	}
	return spans
}

// isLooseForm reports whether a word of a passage is another form of a keyword. How much the two may differ depends on
// the passage: a label may be reworded, but a record's data may not.
func isLooseForm(kw keyword, w word, p passage, c *Control) bool {
	token := p.tokens[w.from]
	if token.IsIdentifier() {
		return false
	}
	sameSingular := w.to-w.from == 1 && words.Singular(token.Text) == words.Singular(kw.text)
	switch {
	case p.source == fromRow:
		// A text of one word may be an identifier, and "Williams" is not the plural of William.
		endsName := w.from > 0 && token.Capital
		startsName := w.to < len(p.tokens) && p.tokens[w.to].Capital
		return sameSingular && len(p.tokens) > 1 && !endsName && !startsName
	case p.source == fromName && HasRiskyVerb(p.text):
		// Synonyms count, but "Delete files" is not "Delete file".
		return w.key == kw.key && (!sameSingular || isOnlyVerb(kw.key))
	}
	// "Add user" creates something, and "Add to cart" does not.
	bothCreate := creationVerbs[w.key] && creationVerbs[kw.key] && !slices.Contains(p.texts, "to")
	return w.key == kw.key || sameSingular || bothCreate || sameStem(kw, token.Text, p, c)
}

// respelledSpans finds keyword number at where the passage differs only in spelling: hyphens for spaces or the reverse,
// the punctuation of a quotation, or the ".00" of an amount. An identifier must still match whole.
func (d Description) respelledSpans(at int, p passage) []span {
	kw := d.keywords[at]
	if kw.class == quotedText {
		isWholeName := p.source == fromName && sameNormalized(kw.text, p.text)
		if isWholeName && !slices.ContainsFunc(kw.tokens, words.Token.IsIdentifier) {
			return []span{{0, len(p.tokens)}}
		}
		return nil
	}
	if kw.isNumber() && at > 0 && isCurrency(d.keywords[at-1].text) {
		return findRuns(p.texts, []string{kw.text + ".00"})
	}
	first := kw.tokens[0]
	if first.IsHyphenated() {
		isPartOfRowText := func(s span) bool { return p.source == fromRow && s.to-s.from < len(p.tokens) }
		return slices.DeleteFunc(findRuns(p.texts, first.Parts()), isPartOfRowText)
	}
	var spans []span
	for i, token := range p.tokens {
		if token.IsHyphenated() && slices.Contains(token.Parts(), first.Text) && d.hasRun(token.Parts()) {
			spans = append(spans, span{i, i + 1})
		}
	}
	return spans
}

// hasRun reports whether the description has the given words one after another.
func (d Description) hasRun(parts []string) bool {
	return len(findRuns(textsOf(words.Tokens(d.Text)), parts)) > 0
}

// actionOfIcon returns the action of the icon that keyword number at names, such as "delete" for "the trash icon".
// It returns "" if the keyword names no icon.
func (d Description) actionOfIcon(at int) string {
	kw := d.keywords[at]
	if kw.class == quotedText {
		return iconAction(kw.text)
	}
	if at+1 < len(d.keywords) && slices.Contains([]string{"icon", "button"}, d.keywords[at+1].key) {
		return icons[kw.text]
	}
	return ""
}

// sameStem reports whether a keyword and a word of a passage have the same stem. In a button's name a participle is a
// state, not the action: "Following" is not the button to follow, nor "Deleted" the link to delete.
func sameStem(kw keyword, text string, p passage, c *Control) bool {
	if len(kw.tokens) > 1 || words.Stem(kw.text) != words.Stem(text) {
		return false
	}
	isParticiple := func(word string) bool { return strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed") }
	if p.source != fromName || c.IsField() {
		return true
	}
	if isParticiple(text) {
		return c.Navigates() && !IsVerb(kw.key)
	}
	// Nor does the keyword "deleted" match the button "Delete".
	return !strings.HasSuffix(kw.text, "ed")
}
