package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// finding is a place in a passage that has one of a description's needs.
type finding struct {
	passage
	span
	// loose is set if it is there in another form: a plural, a synonym or a word with the same stem.
	loose bool
}

// isWhole reports whether it is all of its passage.
func (f finding) isWhole() bool { return f.from == 0 && f.to == len(f.tokens) }

// wordBefore and wordAfter return the neighbouring tokens, or "".
func (f finding) wordBefore() string {
	if f.from == 0 {
		return ""
	}
	return f.texts[f.from-1]
}

func (f finding) wordAfter() string {
	if f.to >= len(f.texts) {
		return ""
	}
	return f.texts[f.to]
}

// findingsOf lists the places in a passage of a control that have the need at an index.
func (d Description) findingsOf(at int, p passage, c *Control) []finding {
	n := d.needs[at]
	spans := exactSpans(n, p)
	loose := false
	if len(spans) == 0 {
		spans = d.looseSpans(at, p, c)
		loose = true
	}
	isNegated := at > 0 && negations[d.needs[at-1].text] || n.isIdentifier()
	var found []finding
	for _, each := range spans {
		f := finding{passage: p, span: each, loose: loose}
		// "Not paid" does not account for "paid". A name's negation is judged with its other extra words.
		if p.source == fromName || isNegated || !negations[f.wordBefore()] {
			found = append(found, f)
		}
	}
	return found
}

func exactSpans(n need, p passage) []span {
	if len(n.tokens) == 0 {
		if strings.Contains(fold(p.text), fold(n.text)) {
			return []span{{0, 0}}
		}
		return nil
	}
	if n.part == quoted && !strings.Contains(fold(p.text), signsOf(n.text)) {
		return nil
	}
	return runsOf(p.texts, textsOf(n.tokens))
}

// signsOf returns the sign that a quotation ends with, as "Next >" does, or "".
func signsOf(text string) string {
	fields := strings.Fields(text)
	if last := fields[len(fields)-1]; iconAction(last) != "" {
		return fold(last)
	}
	return ""
}

// looseSpans finds the other forms of a need. How far they may stray depends on the passage: a label may be reworded,
// and a record's data may not.
func (d Description) looseSpans(at int, p passage, c *Control) []span {
	n := d.needs[at]
	if spans := d.respeltSpans(at, p); len(spans) > 0 {
		return spans
	}
	if p.source <= fromHint && d.picturedAction(at) != "" && len(p.words) > 0 {
		if p.words[0].key == d.picturedAction(at) || iconAction(p.text) == d.picturedAction(at) {
			return []span{p.words[0].span}
		}
	}
	if n.isSpecific() {
		return nil
	}
	var spans []span
	for _, w := range p.words {
		token := p.tokens[w.from]
		if token.IsIdentifier() {
			continue
		}
		isPlural := w.to-w.from == 1 && words.Singular(token.Text) == words.Singular(n.text)
		var same bool
		switch {
		case p.source == fromRow:
			// A text of one word may be an identifier, and "Williams" is not William.
			inName := w.from > 0 && token.Capital || len(p.tokens) > w.to && p.tokens[w.to].Capital
			same = isPlural && len(p.tokens) > 1 && !inName
		case p.source == fromName && Commits(p.text):
			// "Delete files" is not "Delete file".
			same = w.key == n.key && (!isPlural || IsVerb(n.key) && !alsoNouns[n.key])
		default:
			// "Add user" makes one, and "Add to cart" does not.
			bothMake := making[w.key] && making[n.key] && !slices.Contains(p.texts, "to")
			same = w.key == n.key || isPlural || bothMake || sameStem(n, token.Text, p, c)
		}
		if same {
			spans = append(spans, w.span)
		}
	}
	return spans
}

// respeltSpans finds a need that differs only in spaces for hyphens, or in the zero cents of an amount.
// An identifier must still be covered whole.
func (d Description) respeltSpans(at int, p passage) []span {
	n := d.needs[at]
	if n.part == quoted {
		if p.source == fromName && samePlain(n.text, p.text) &&
			!slices.ContainsFunc(n.tokens, words.Token.IsIdentifier) {
			return []span{{0, len(p.tokens)}}
		}
		return nil
	}
	if n.isNumber() && at > 0 && isCurrency(d.needs[at-1].text) {
		return runsOf(p.texts, []string{n.text + ".00"})
	}
	if n.tokens[0].IsHyphenated() {
		return slices.DeleteFunc(runsOf(p.texts, n.tokens[0].Parts()), func(s span) bool {
			return p.source == fromRow && s.to-s.from < len(p.tokens)
		})
	}
	var spans []span
	for i, token := range p.tokens {
		if token.IsHyphenated() && slices.Contains(token.Parts(), n.tokens[0].Text) && d.spells(token.Parts()) {
			spans = append(spans, span{i, i + 1})
		}
	}
	return spans
}

// spells reports whether the description has some words in a row.
func (d Description) spells(parts []string) bool {
	return len(runsOf(textsOf(words.Tokens(d.Text)), parts)) > 0
}

// picturedAction returns the action that a need stands for as a picture, as "trash" in "the trash icon" does, or "".
func (d Description) picturedAction(at int) string {
	n := d.needs[at]
	beforeKind := at+1 < len(d.needs) && slices.Contains([]string{"icon", "button"}, d.needs[at+1].key)
	if !beforeKind && n.part != quoted {
		return ""
	}
	if n.part == quoted {
		return iconAction(n.text)
	}
	return icons[n.text]
}

// sameStem reports whether a need and a word are forms of one word. A participle is a state and not the action:
// "Following" is not the button to follow, nor "Deleted" the link to delete.
func sameStem(n need, text string, p passage, c *Control) bool {
	if len(n.tokens) > 1 || words.Stem(n.text) != words.Stem(text) {
		return false
	}
	isParticiple := func(word string) bool { return strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed") }
	if p.source != fromName || c.IsField() {
		return true
	}
	if isParticiple(text) {
		return c.LeadsAway() && !IsVerb(n.key)
	}
	return !strings.HasSuffix(n.text, "ed")
}
