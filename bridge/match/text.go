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
	// annotations matches the counts, keyboard shortcuts and "(required)" notes that labels carry in brackets.
	annotations = regexp.MustCompile(`(?i)\((?:\d{1,3}|required|optional|(?:ctrl|alt|cmd|shift)\+\S+)\)`)
	// numberSign matches the "no." that ends a label such as "Order no.", where it means "number".
	numberSign = regexp.MustCompile(`(?i)(\pL) no\.\s*$`)
	camelCase  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// fold returns a text in lower case and Unicode form NFKC, with single spaces.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
}

// tokenize is words.Tokens with "&", "cannot" and "n't" spelled out, and with known phrases such as "sign-in" split at
// their hyphens.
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
				token = words.Token{} // Only the first part keeps the capital and the punctuation before it.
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

// withoutAnnotations removes the notes that annotations matches, such as the count in "Cart (2)". Other text in
// brackets stays.
func withoutAnnotations(label string) string {
	if !strings.ContainsAny(label, "(（") {
		return label
	}
	return annotations.ReplaceAllString(norm.NFKC.String(label), " ")
}

func labelTokens(label string) []words.Token { return tokenize(withoutAnnotations(label)) }

func textsOf(tokens []words.Token) []string {
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return texts
}

// isProperName reports whether a token is capitalised and is in none of the word lists, like "Ann" or "Oslo".
func isProperName(token words.Token) bool {
	return token.Capital && !words.IsStop(token.Text) && !vocabulary[words.Singular(token.Text)]
}

// Normalize returns a text without its case, spacing and punctuation, and without notes such as "(2)" and "(required)".
// Numbers keep their punctuation and stay apart, so "1.5" and "1 5" differ from "15".
func Normalize(text string) string {
	var normalized []rune
	for _, token := range labelTokens(text) {
		runes := []rune(token.Text)
		followsDigit := len(normalized) > 0 && unicode.IsDigit(normalized[len(normalized)-1])
		if followsDigit && unicode.IsDigit(runes[0]) {
			normalized = append(normalized, ' ')
		}
		for i, r := range runes {
			isInner := i > 0 && i < len(runes)-1
			inNumber := isInner && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
			if !isInner || inNumber || !unicode.IsPunct(r) {
				normalized = append(normalized, r)
			}
		}
	}
	if len(normalized) == 0 {
		return fold(text)
	}
	return string(normalized)
}

// sameNormalized reports whether two texts differ only in case, spacing and the punctuation between words.
// Punctuation inside an email address or a file name must be the same.
func sameNormalized(a, b string) bool {
	return Normalize(a) == Normalize(b) && slices.Equal(punctuatedNames(a), punctuatedNames(b))
}

// punctuatedNames lists the tokens that look like email addresses or file names.
func punctuatedNames(text string) []string {
	return filter(textsOf(labelTokens(text)), func(token string) bool { return strings.ContainsAny(token, "._@") })
}

// sameData is a stricter sameNormalized for the texts of a record. A text of one word is treated as an identifier, and
// may differ only in case and surrounding punctuation.
func sameData(a, b string) bool {
	bare := func(text string) string { return strings.Trim(fold(text), `.,:;!?"'“”()[]`) }
	if !strings.Contains(bare(a), " ") || !strings.Contains(bare(b), " ") {
		return bare(a) == bare(b)
	}
	first := wholeIdentifiers(a)
	second := wholeIdentifiers(b)
	swapsIdentifier := len(Without(first, second)) > 0 && len(Without(second, first)) > 0
	return sameNormalized(a, b) && !swapsIdentifier
}

// word is one token of a text, or several tokens that make a known phrase such as "sign in".
type word struct {
	// key is the canonical form, which the word shares with its plural and its synonyms.
	key string
	span
}

// span is the range [from, to) of a text's tokens.
type span struct{ from, to int }

// groupWords groups tokens into words, and leaves out fillers such as "the" and "please".
func groupWords(tokens []words.Token) []word {
	var indexes []int
	for i, token := range tokens {
		// The letter of "Plan A" is not an article.
		isLastLetter := i == len(tokens)-1 && len(token.Text) == 1 && token.Text != "s"
		if !isFiller(token.Text) || len(tokens) == 1 || isLastLetter {
			indexes = append(indexes, i)
		}
	}
	var grouped []word
	for len(indexes) > 0 {
		key, length := leadingWord(tokens, indexes)
		grouped = append(grouped, word{key, span{indexes[0], indexes[length-1] + 1}})
		indexes = indexes[length:]
	}
	return grouped
}

// leadingWord returns the canonical form and the length of the longest known phrase that starts at indexes[0], or else
// of that one token. indexes selects the tokens that are not fillers.
func leadingWord(tokens []words.Token, indexes []int) (key string, length int) {
	first := tokens[indexes[0]]
	if first.IsIdentifier() {
		return first.Text, 1
	}
	key = keyOf(first.Text)
	length = 1
	phrase := words.Singular(first.Text)
	for count := 2; count <= min(maxPhraseWords, len(indexes)) && phraseStarts[phrase]; count++ {
		phrase += " " + words.Singular(tokens[indexes[count-1]].Text)
		if head := synonyms[phrase]; head != "" {
			key = head
			length = count
		}
	}
	return key, length
}

// phraseStarts has every leading part of the synonyms of several words, so that leadingWord can stop early.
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

// CanonicalWords lists the words of a label, each in the form that it shares with its plural and its synonyms. Other
// endings stay, since "Follow" and "Following" are different buttons, and identifiers stay whole. Fillers such as
// "the", notes such as "(2)" and immediate repeats are left out.
func CanonicalWords(label string) []string {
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

// Terms lists the stems of a text's words, once each and without stop words. It splits identifiers into parts, so use
// it to rank controls and never to identify one. A stop word that is the only word stays, and an icon character such as
// "×" gives the stem of its action.
func Terms(text string) []string {
	if action := iconAction(text); action != "" {
		return []string{words.Stem(action)}
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune("-_/@", r) }
	var tokens []words.Token
	for _, token := range labelTokens(text) {
		for part := range strings.FieldsFuncSeq(token.Text, isSeparator) {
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

// iconAction returns the action that a single character stands for, such as "close" for "×", or "".
func iconAction(text string) string {
	if utf8.RuneCountInString(text) != 1 {
		return ""
	}
	return icons[strings.ToLower(text)]
}

// SplitCode turns a name from code, such as "billingCity" or "first_name", into lower-case words with spaces.
func SplitCode(name string) string {
	return strings.Join(words.All(camelCase.ReplaceAllString(name, "$1 $2")), " ")
}

// SearchWords lists words that occur in any text with the same Normalize form, unless that text is spaced differently.
// The page script uses them to skip elements that cannot match.
func SearchWords(text string) []string {
	// These words may be written in other ways that have the same Normalize form: "&", "n't" and "cannot".
	return Without(words.All(withoutAnnotations(text)), []string{"not", "and", "can", "cannot"})
}

// SearchWord returns the one substring that a rewording of a text is likeliest to contain: its longest word.
func SearchWord(text string) string {
	longest := ""
	for _, word := range SearchWords(text) {
		prefix := commonPrefixOfForms(word)
		if len(prefix) > len(longest) {
			longest = prefix
		}
	}
	return longest
}

// commonPrefixOfForms returns the part that a word's singular and plural share: "cit" for "city" and "cities".
func commonPrefixOfForms(word string) string { return strings.TrimSuffix(words.Singular(word), "y") }

// NameSimilarity measures how alike two names are, from 0 to 1, by their shared pairs of letters (Dice's coefficient).
func NameSimilarity(a, b string) float64 {
	x := letterPairs(a)
	y := letterPairs(b)
	return 1 - float64(len(Without(x, y))+len(Without(y, x)))/float64(len(x)+len(y))
}

func isIdentifier(word string) bool { return words.Token{Text: word}.IsIdentifier() }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func letterPairs(text string) []string {
	runes := []rune(" " + strings.Join(CanonicalWords(text), " ") + " ")
	pairs := make([]string, len(runes)-1)
	for i := range pairs {
		pairs[i] = string(runes[i : i+2])
	}
	return pairs
}
