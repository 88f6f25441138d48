package match

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// NameFit says how a name on a page compares with the name that a caller gave. A lower value is a better fit.
type NameFit int

const (
	// SameName differs at most in case, in its kind of quotes, and in what PlainName removes.
	SameName NameFit = iota
	// AnnotatedName also has a count, an icon or a word for its dialog, or spells a common phrase in another way, as
	// "E-mail" does "Email".
	AnnotatedName
	// LongerName has the caller's words, and more. A field's name in the singular or the plural counts as that too.
	LongerName
	// OtherName does not match.
	OtherName
)

const (
	requiredNote = `[(\[](?:required|optional)[)\]]`
	chord        = `(?:(?:ctrl|control|alt|option|cmd|command|meta|shift) ?[+-] ?|[⌘⌥⇧⌃] ?\+? ?)+[^\s)\]]+`
	shortcutHint = `[(\[]` + chord + `[)\]]| ` + chord
	icon         = `[\p{So}\p{Sm}\p{Sk}«»‹›\x{fe0f}]+`
)

var (
	// labelMarks matches what forms and menus put around a name: a star, a colon, an ellipsis, a note or a shortcut.
	labelMarks = regexp.MustCompile(`^\* ?|(?: ?(?:[*:]|\.\.\.|` + requiredNote + `)|` + shortcutHint + `| \.|\.)+$`)
	// labelExtras matches an icon at either end of a name, and a count or an access key in brackets at its end.
	labelExtras = regexp.MustCompile(`^` + icon + ` | ` + icon + `$| ?[(\[]\d[\d,.]*[k+]?[)\]]$| \[\pL\]$`)

	straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`)
)

// PlainName returns a name in lower case, with straight quotes, and without the marks that labels carry: "Name *",
// "Name:", "Name (required)", "Name…" and "Name Ctrl+N" all give "name". A name that is only such marks keeps them.
func PlainName(name string) string {
	folded := straightQuotes.Replace(fold(name))
	if plain := strings.TrimSpace(labelMarks.ReplaceAllString(folded, "")); plain != "" {
		return plain
	}
	return folded
}

// FitOfName compares a name on a page with the name that a caller wants.
func FitOfName(name, wanted string) NameFit {
	plain := PlainName(name)
	wanted = PlainName(wanted)
	bare := PlainName(labelExtras.ReplaceAllString(plain, ""))
	switch {
	case plain == wanted:
		return SameName
	case bare == wanted, isRespelling(bare, wanted), namesItsDialog(bare, wanted):
		return AnnotatedName
	case HasPhrase(straightQuotes.Replace(name), wanted):
		return LongerName
	}
	return OtherName
}

// isRespelling reports whether two names differ only in the spaces and hyphens of a common phrase, as "Log in" and
// "Login" do. An identifier such as "shop-db" has no other spelling.
func isRespelling(a, b string) bool {
	joined := strings.NewReplacer(" ", "", "-", "")
	return joined.Replace(a) == joined.Replace(b) && AreSynonyms(a, b)
}

// namesItsDialog reports whether a name is the wanted command followed only by a word for a dialog. Screen readers
// need "Close dialog" where others see a cross.
func namesItsDialog(name, wanted string) bool {
	object, hasCommand := strings.CutPrefix(name, wanted+" ")
	return hasCommand && IsCommand(wanted) && slices.Contains(lists["area dialog"], strings.TrimPrefix(object, "this "))
}

// DiffersInNumber reports whether one name is the other's regular plural. Identifiers have no plurals.
func DiffersInNumber(a, b string) bool {
	a, b = PlainName(a), PlainName(b)
	isPlural := a == b+"s" || b == a+"s"
	return isPlural && len(wholeIdentifiers(a)) == 0 && AreSynonyms(a, b)
}

// AreSynonyms reports whether two names have the same words, apart from plurals, synonyms and fillers.
func AreSynonyms(a, b string) bool {
	first := CanonicalWords(a)
	return len(first) > 0 && slices.Equal(first, CanonicalWords(b))
}

// IsCommand reports whether a name begins with one of the usual verbs of interfaces, as "Create account" does.
func IsCommand(name string) bool {
	canonical := CanonicalWords(name)
	return len(canonical) > 0 && isOnlyVerb(canonical[0])
}

// wordsAround returns the words of a name that come before and after the wanted ones.
func wordsAround(name, wanted string) (before, after []string) {
	tokens := textsOf(tokenize(name))
	runs := findRuns(tokens, textsOf(tokenize(PlainName(wanted))))
	if len(runs) == 0 {
		return nil, nil
	}
	return tokens[:runs[0].from], tokens[runs[0].to:]
}

// negatesName reports whether a name has a negation right before the wanted words, as "Don't save" has for "Save".
func negatesName(name, wanted string) bool {
	before, _ := wordsAround(name, wanted)
	return len(before) > 0 && negations[before[len(before)-1]]
}

// changesCommand reports whether the other words of a control's name make it do something else than the wanted words
// say. They may extend a verb, as in "Delete all" and "Save and close", or put a risky verb before a noun, as "Cancel
// order" does for "Order".
func changesCommand(name, wanted string) bool {
	before, after := wordsAround(name, wanted)
	before = slices.DeleteFunc(before, words.IsDeterminer)
	if len(before) > 0 && IsRiskyVerb(keyOf(before[0])) {
		return true
	}
	if !IsCommand(wanted) {
		return false
	}
	followsOtherVerb := len(before) > 1 && slices.Contains([]string{"and", "then"}, before[len(before)-1])
	return followsOtherVerb || (len(after) > 0 && commandExtensions[after[0]])
}
