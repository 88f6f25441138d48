package match

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gateway/bridge/match/words"
)

var (
	// asides are counts, shortcuts and notes on whether a field must be filled.
	asides     = regexp.MustCompile(`(?i)\((?:\d{1,3}|required|optional|(?:ctrl|alt|cmd|shift)\+\S+)\)`)
	numberSign = regexp.MustCompile(`(?i)(\pL) no\.\s*$`)
	camelCase  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// fold returns a text in lower case and with single spaces.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
}

// tokenize is words.Tokens with abbreviations spelled out, and with the hyphens taken out of known phrases
// such as "sign-in".
func tokenize(text string) []words.Token {
	var tokens []words.Token
	for _, token := range words.Tokens(text) {
		switch {
		case token.Text == "&":
			token.Text = "and"
			tokens = append(tokens, token)
		case token.Text == "cannot" || strings.HasSuffix(token.Text, "n't"):
			token.Text = strings.TrimSuffix(strings.TrimSuffix(token.Text, "n't"), "not")
			tokens = append(tokens, token, words.Token{Text: "not"})
		case token.IsHyphenated() && isKnownPhrase(token.Parts()):
			for _, part := range token.Parts() {
				token.Text = part
				tokens = append(tokens, token)
				token = words.Token{}
			}
		default:
			tokens = append(tokens, token)
		}
	}
	return tokens
}

func isKnownPhrase(parts []string) bool {
	key := phraseKey(parts)
	return synonyms[key] != "" || kinds[key] != nil || superlatives[key] != nil
}

// withoutAsides removes what a label has besides its name, such as the count in "Cart (2)".
func withoutAsides(label string) string {
	if !strings.ContainsAny(label, "(（") {
		return label
	}
	return asides.ReplaceAllString(norm.NFKC.String(label), " ")
}

func labelTokens(label string) []words.Token { return tokenize(withoutAsides(label)) }

func textsOf(tokens []words.Token) []string {
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return texts
}

// isProperName reports whether a token has a capital and is no word of interfaces, as "Ann" and "Oslo".
func isProperName(token words.Token) bool {
	return token.Capital && !words.IsStop(token.Text) && !vocabulary[words.Singular(token.Text)]
}

// Plain returns a text without its case, spacing, punctuation and asides. Numbers keep their form.
func Plain(text string) string {
	var plain []rune
	for _, token := range labelTokens(text) {
		runes := []rune(token.Text)
		if len(plain) > 0 && unicode.IsDigit(plain[len(plain)-1]) && unicode.IsDigit(runes[0]) {
			plain = append(plain, ' ')
		}
		for i, r := range runes {
			isInner := i > 0 && i < len(runes)-1
			inNumber := isInner && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
			if !isInner || inNumber || !unicode.IsPunct(r) {
				plain = append(plain, r)
			}
		}
	}
	if len(plain) == 0 {
		return fold(text)
	}
	return string(plain)
}

// samePlain reports whether two texts differ only in case, spacing and the punctuation between words.
// Within an address or a file's name the punctuation counts.
func samePlain(a, b string) bool {
	return Plain(a) == Plain(b) && slices.Equal(punctuatedNames(a), punctuatedNames(b))
}

func punctuatedNames(text string) []string {
	return slices.DeleteFunc(textsOf(labelTokens(text)), func(token string) bool {
		return !strings.ContainsAny(token, "._@")
	})
}

// sameData is samePlain for the texts of a record. A text of one word is an identifier, and must be the same.
func sameData(a, b string) bool {
	bare := func(text string) string { return strings.Trim(fold(text), `.,:;!?"'“”()[]`) }
	if !strings.Contains(bare(a), " ") || !strings.Contains(bare(b), " ") {
		return bare(a) == bare(b)
	}
	first := wholeIdentifiers(a)
	second := wholeIdentifiers(b)
	swapsIdentifier := len(Without(first, second)) > 0 && len(Without(second, first)) > 0
	return samePlain(a, b) && !swapsIdentifier
}

// word is one token of a text, or several that make a known phrase such as "sign in".
type word struct {
	// key is the same for a word, its plural and its synonyms.
	key string
	span
}

// span is a run of a text's tokens, from its first to just before to.
type span struct{ from, to int }

// groupWords finds the words of some tokens, and leaves out the fillers.
func groupWords(tokens []words.Token) []word {
	var telling []int
	for i, token := range tokens {
		// The letter of "Plan A" is no article.
		isLastLetter := i == len(tokens)-1 && len(token.Text) == 1 && token.Text != "s"
		if !isFiller(token.Text) || len(tokens) == 1 || isLastLetter {
			telling = append(telling, i)
		}
	}
	var grouped []word
	for len(telling) > 0 {
		key, length := leadingWord(tokens, telling)
		grouped = append(grouped, word{key, span{telling[0], telling[length-1] + 1}})
		telling = telling[length:]
	}
	return grouped
}

// leadingWord returns the key of the longest known phrase that the tokens at some indexes begin with, and its length.
func leadingWord(tokens []words.Token, indexes []int) (key string, length int) {
	first := tokens[indexes[0]]
	if first.IsIdentifier() {
		return first.Text, 1
	}
	key = keyOf(first.Text)
	length = 1
	phrase := words.Singular(first.Text)
	for count := 2; count <= min(longestPhrase, len(indexes)) && phraseStarts[phrase]; count++ {
		phrase += " " + words.Singular(tokens[indexes[count-1]].Text)
		if head := synonyms[phrase]; head != "" {
			key, length = head, count
		}
	}
	return key, length
}

// phraseStarts has the beginnings of the synonyms that are longer than a word.
var phraseStarts = func() map[string]bool {
	starts := map[string]bool{}
	for phrase := range synonyms {
		for at, r := range phrase {
			if r == ' ' {
				starts[phrase[:at]] = true
			}
		}
	}
	return starts
}()

// Gist lists the words of a label, each in the form that it shares with its plural and its synonyms.
// Other endings stay, since "Follow" and "Following" are different buttons, and identifiers stay whole.
func Gist(label string) []string {
	var keys []string
	for _, word := range groupWords(labelTokens(numberSign.ReplaceAllString(label, "$1 number"))) {
		last := len(keys) - 1
		switch {
		case last > 0 && keys[last] == "or" && keys[last-1] == word.key:
			// "City or town" says one thing twice.
			keys = keys[:last]
		case last < 0 || keys[last] != word.key:
			keys = append(keys, word.key)
		}
	}
	return keys
}

// Terms lists the stems of a text's words, once each and without stop words. It splits identifiers, so it serves
// to rank and never to identify.
func Terms(text string) []string {
	if action := iconAction(text); action != "" {
		return []string{words.Stem(action)}
	}
	var tokens []words.Token
	for _, token := range labelTokens(text) {
		for part := range strings.FieldsFuncSeq(token.Text, func(r rune) bool { return strings.ContainsRune("-_/@", r) }) {
			tokens = append(tokens, words.Token{Text: part})
		}
	}
	var terms []string
	grouped := groupWords(tokens)
	for _, word := range grouped {
		term := words.Stem(word.key)
		if (!words.IsStop(word.key) || len(grouped) == 1) && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

// iconAction returns the action that a text of one sign, such as "×", stands for, or "".
func iconAction(text string) string {
	if utf8.RuneCountInString(text) != 1 {
		return ""
	}
	return icons[strings.ToLower(text)]
}

// SplitCode spaces out a name from a program, such as "billingCity" or "first_name".
func SplitCode(name string) string {
	return strings.Join(words.All(camelCase.ReplaceAllString(name, "$1 $2")), " ")
}

// Clues lists words that any text with the same Plain form has, unless it is spaced otherwise.
// The page script uses them to pass over what cannot match.
func Clues(text string) []string {
	return Without(words.All(withoutAsides(text)), []string{"not", "and", "can", "cannot"})
}

// Clue returns the part of a text that is surest to be in any text that says the same.
func Clue(text string) string {
	longest := ""
	for _, clue := range Clues(text) {
		clue = strings.TrimSuffix(words.Singular(clue), "y")
		if len(clue) > len(longest) {
			longest = clue
		}
	}
	return longest
}

// Nearness says how alike two names are, from 0 to 1. It orders the controls that were not alike enough.
func Nearness(a, b string) float64 {
	x := letterPairs(a)
	y := letterPairs(b)
	return 1 - float64(len(Without(x, y))+len(Without(y, x)))/float64(len(x)+len(y))
}

func letterPairs(text string) []string {
	runes := []rune(" " + strings.Join(Gist(text), " ") + " ")
	pairs := make([]string, len(runes)-1)
	for i := range pairs {
		pairs[i] = string(runes[i : i+2])
	}
	return pairs
}
