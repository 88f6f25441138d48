package maintext

import "unicode"

// Token is the FNV-1a hash of a word. The model knows words only by their hashes.
type Token uint32

const emptyToken Token = 2166136261

func (t Token) append(char rune) Token { return (t ^ Token(char)) * 16777619 }

// with returns the token of a pair.
func (t Token) with(other Token) Token {
	return t.append(' ').append(rune(other)).append(rune(other >> 16))
}

func tokenOf(text string) Token {
	token := emptyToken
	for _, char := range text {
		token = token.append(char)
	}
	return token
}

// textCounts measures a text. All lengths are in characters other than white space.
type textCounts struct {
	length, words int
	// These count characters of one kind.
	digits, capitals, commas, sentenceEnds, currencies, symbols int
	// These are the lengths of the text in links and in bold.
	linked, bold int
	// prose is the length of the text outside links that comes in long runs.
	prose int
	// pieces counts text nodes, and links those among them that are in links.
	pieces, links int
	last          rune
}

func (c *textCounts) add(other textCounts) {
	c.length += other.length
	c.words += other.words
	c.digits += other.digits
	c.capitals += other.capitals
	c.commas += other.commas
	c.sentenceEnds += other.sentenceEnds
	c.currencies += other.currencies
	c.symbols += other.symbols
	c.linked += other.linked
	c.bold += other.bold
	c.prose += other.prose
	c.pieces += other.pieces
	c.links += other.links
	c.last = other.last
}

// minProseLength is the length from which a run of text counts as prose.
const minProseLength = 50

// noteRegions completes the counts of one text node, given where it is.
func (c *textCounts) noteRegions(regions regionSet) {
	c.pieces = 1
	if regions.has(inBold) {
		c.bold = c.length
	}
	if regions.has(inLink) {
		c.linked = c.length
		c.links = 1
	} else if c.length >= minProseLength {
		c.prose = c.length
	}
}

// scanText measures a text, and appends its words in lower case to words. Every digit is taken as 0, and a currency
// sign and each Chinese, Japanese or Korean character as a word.
func scanText(text string, words []Token) (textCounts, []Token) {
	var counts textCounts
	before := len(words)
	word := emptyToken
	for _, char := range text {
		inWord := wordChar(char)
		if inWord == 0 && word != emptyToken {
			words = append(words, word)
			word = emptyToken
		}
		if char <= ' ' || (char > unicode.MaxASCII && unicode.IsSpace(char)) {
			continue
		}
		counts.length++
		counts.last = char
		switch {
		case inWord == '0':
			counts.digits++
			word = word.append(inWord)
		case inWord != 0:
			if inWord != char {
				counts.capitals++
			}
			word = word.append(inWord)
		case isSentenceEnd(char):
			counts.sentenceEnds++
		case char == ',' || char == '，' || char == '、':
			counts.commas++
		case isCJK(char):
			// It carries about as much as three letters.
			counts.length += 2
			words = append(words, emptyToken.append(char))
		case unicode.Is(unicode.Sc, char):
			counts.currencies++
			words = append(words, emptyToken.append('$'))
		default:
			counts.symbols++
		}
	}
	if word != emptyToken {
		words = append(words, word)
	}
	counts.words = len(words) - before
	return counts, words
}

// wordChar returns a letter in lower case, '0' for a digit, and 0 for a character that does not join a word.
func wordChar(char rune) rune {
	switch {
	case char >= 'a' && char <= 'z':
		return char
	case char >= 'A' && char <= 'Z':
		return char + 'a' - 'A'
	case char >= '0' && char <= '9':
		return '0'
	case char > unicode.MaxASCII && !isCJK(char) && (unicode.IsLetter(char) || unicode.IsMark(char)):
		return unicode.ToLower(char)
	}
	return 0
}

func isCJK(char rune) bool { return char >= 0x2E80 && char <= 0xD7FF }

func isSentenceEnd(char rune) bool {
	switch char {
	case '.', '!', '?', '。', '！', '？', '।', '؟':
		return true
	}
	return false
}

// wordSet is a set of words, or of pairs of words.
type wordSet map[Token]struct{}

func wordSetOf(text string) wordSet {
	_, words := scanText(text, nil)
	set := make(wordSet, len(words))
	for _, word := range words {
		set[word] = struct{}{}
	}
	return set
}

// pairSetOf returns the pairs of neighbouring words in a text.
func pairSetOf(text string) wordSet {
	_, words := scanText(text, nil)
	set := make(wordSet, len(words))
	for i := 1; i < len(words); i++ {
		set[words[i-1].with(words[i])] = struct{}{}
	}
	return set
}

// maxComparedWords is how many of a block's words are enough to compare it with a text.
const maxComparedWords = 40

// shareOf returns which share of the words are in the set.
func (s wordSet) shareOf(words []Token) float32 {
	words = words[:min(len(words), maxComparedWords)]
	found := 0
	for _, word := range words {
		if _, has := s[word]; has {
			found++
		}
	}
	return ratio(found, len(words))
}

// shareOfPairs returns which share of the pairs of neighbouring words are in the set.
func (s wordSet) shareOfPairs(words []Token) float32 {
	words = words[:min(len(words), maxComparedWords)]
	found := 0
	for i := 1; i < len(words) && len(s) > 0; i++ {
		if _, has := s[words[i-1].with(words[i])]; has {
			found++
		}
	}
	return ratio(found, len(words)-1)
}

func ratio(part, whole int) float32 { return float32(part) / float32(max(whole, 1)) }
