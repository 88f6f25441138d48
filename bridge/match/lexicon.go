package match

import (
	_ "embed"
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

var (
	//go:embed data/words.txt
	wordsFile string
	//go:embed data/synonyms.txt
	synonymsFile string
)

// The word lists. data/words.txt explains each list.
var (
	lists = words.ParseLists(wordsFile)

	padding             = lists.Set("padding")
	joiners             = lists.Set("joiners")
	directions          = lists.Set("directions")
	signs               = lists.Set("signs")
	generic             = lists.Set("generic")
	recordNouns         = lists.Set("records")
	harmlessVerbs       = lists.Set("harmless verbs")
	riskyVerbs          = lists.Set("risky verbs")
	alsoNouns           = lists.Set("also nouns")
	movingVerbs         = lists.Set("moving verbs")
	contrasts           = lists.Set("contrasts")
	scopeWords          = lists.Set("scope")
	commandExtensions   = lists.Set("extend commands")
	failureWords        = lists.Set("failures")
	errorWords          = lists.Set("error words")
	confirmationFraming = lists.Set("confirmation framing")
	negations           = lists.Set("negations")

	vagueNouns       = lists.Set("places", "any control")
	listNouns        = lists.Set("items of lists")
	controlNouns     = lists.Set("any control")
	numberWords      = lists.Set("before numbers")
	linkingPhrases   = lists.Set("links", "comparisons", "on the page")
	comparisons      = lists.Set("comparisons")
	onThePage        = lists.Set("on the page")
	creationVerbs    = lists.Set("creation verbs")
	attributeMarkers = lists.Set("before attributes")
	anyWords         = lists.Set("any")
	allWords         = lists.Set("all")

	gestures = map[string]map[string]bool{
		"any control": lists.Set("gestures of any control"),
		"links":       lists.Set("gestures of links"),
		"fields":      lists.Set("gestures of fields"),
		"boxes":       lists.Set("gestures of boxes"),
	}

	leadIns = map[labelKind]map[string]bool{
		buttonLabel:  lists.Set("lead-ins of buttons"),
		fieldLabel:   lists.Set("lead-ins of fields"),
		headingLabel: lists.Set("lead-ins of headings"),
	}

	synonyms   = loadSynonyms()
	icons      = loadIcons()
	vocabulary = loadVocabulary()
)

// maxPhraseWords is the length of the longest synonym or name of a kind.
const maxPhraseWords = 4

// loadSynonyms maps the phraseKey of each synonym to the canonical word of its group.
func loadSynonyms() map[string]string {
	heads := map[string]string{}
	for _, line := range words.DataLines(synonymsFile) {
		group := words.Entries(line)
		for _, wording := range group {
			heads[phraseKey(slices.DeleteFunc(strings.Fields(wording), isFiller))] = group[0]
		}
	}
	return heads
}

// loadIcons maps the name or character of each icon to the action that it stands for.
func loadIcons() map[string]string {
	actions := map[string]string{}
	for name, pictures := range lists {
		action, isIcon := strings.CutPrefix(name, "icon ")
		if !isIcon {
			continue
		}
		for _, picture := range pictures {
			actions[picture] = keyOf(action)
		}
	}
	return actions
}

// loadVocabulary collects the words of all lists. These words are never taken for proper names.
func loadVocabulary() map[string]bool {
	known := map[string]bool{}
	for wording := range synonyms {
		for word := range strings.FieldsSeq(wording) {
			known[word] = true
		}
	}
	for _, entries := range lists {
		for word := range strings.FieldsSeq(strings.Join(entries, " ")) {
			known[words.Singular(word)] = true
		}
	}
	return known
}

// phraseKey returns the map key for a phrase: its words in the singular, joined by spaces.
func phraseKey(phrase []string) string {
	singulars := make([]string, len(phrase))
	for i, word := range phrase {
		singulars[i] = words.Singular(word)
	}
	return strings.Join(singulars, " ")
}

// keyOf returns a word's canonical form, which it shares with its plural and its synonyms.
func keyOf(word string) string {
	singular := words.Singular(word)
	if head := synonyms[singular]; head != "" {
		return head
	}
	return singular
}

// isFiller reports whether a word can be left out of a label without changing its meaning, like "the" or "please".
func isFiller(word string) bool { return words.IsDeterminer(word) || padding[word] }

// isGesture reports whether a verb says how to use a control, like "click" or "tick", rather than which one to use.
func isGesture(word string) bool {
	for _, verbs := range gestures {
		if verbs[word] {
			return true
		}
	}
	return false
}

// IsVerb reports whether a canonical word is one of the usual actions of interfaces, harmless or risky.
func IsVerb(word string) bool { return harmlessVerbs[word] || riskyVerbs[word] }

// isOnlyVerb is IsVerb without the words that are more often nouns, such as "order".
func isOnlyVerb(word string) bool { return IsVerb(word) && !alsoNouns[word] }

// IsRiskyVerb reports whether a canonical word is an action that may be hard to undo, such as "delete" or "pay".
// Words that are more often nouns, such as "order", do not count.
func IsRiskyVerb(word string) bool { return riskyVerbs[word] && !alsoNouns[word] }

// HasRiskyVerb reports whether a name has a word for an action that may be hard to undo. Unlike IsRiskyVerb, it also
// counts words that are more often nouns, as in "Place order".
func HasRiskyVerb(name string) bool { return containsAny(CanonicalWords(name), riskyVerbs) }
