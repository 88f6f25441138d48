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

// The lists are explained in data/words.txt.
var (
	lists = words.ParseLists(wordsFile)

	padding     = lists.Set("padding")
	joiners     = lists.Set("joiners")
	directions  = lists.Set("directions")
	signs       = lists.Set("signs")
	generic     = lists.Set("generic")
	recordNouns = lists.Set("records")
	harmless    = lists.Set("harmless verbs")
	grave       = lists.Set("grave verbs")
	alsoNouns   = lists.Set("also nouns")
	movingVerbs = lists.Set("moving verbs")
	contrasts   = lists.Set("contrasts")
	scopeWords  = lists.Set("scope")
	failures    = lists.Set("failures")
	complaints  = lists.Set("complaints")
	courtesies  = lists.Set("courtesies")
	negations   = lists.Set("negations")

	vague        = lists.Set("places", "any control")
	listNouns    = lists.Set("items of lists")
	controlNouns = lists.Set("any control")
	numberWords  = lists.Set("before numbers")
	links        = lists.Set("links", "comparisons", "on the page")
	comparisons  = lists.Set("comparisons")
	onThePage    = lists.Set("on the page")
	making       = lists.Set("making")
	qualifiers   = lists.Set("before qualities")
	anyWords     = lists.Set("any")
	allWords     = lists.Set("all")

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

// longestPhrase is the most words that a synonym or the name of a kind has.
const longestPhrase = 4

// loadSynonyms maps each wording, as phraseKey gives it, to the word that stands for its group.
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

// loadIcons maps the name or sign of each picture to the action that it stands for.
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

// loadVocabulary gathers the words of all lists. Such a word is an ordinary one even when it has a capital.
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

// phraseKey is the form in which a phrase is looked up.
func phraseKey(phrase []string) string {
	singulars := make([]string, len(phrase))
	for i, word := range phrase {
		singulars[i] = words.Singular(word)
	}
	return strings.Join(singulars, " ")
}

// keyOf returns the form that a word shares with its plural and its synonyms.
func keyOf(word string) string {
	singular := words.Singular(word)
	if head := synonyms[singular]; head != "" {
		return head
	}
	return singular
}

func isFiller(word string) bool { return words.IsDeterminer(word) || padding[word] }

func isGesture(word string) bool {
	for _, verbs := range gestures {
		if verbs[word] {
			return true
		}
	}
	return false
}

// IsVerb reports whether a word of a Gist is one of the usual actions of interfaces.
func IsVerb(word string) bool { return harmless[word] || grave[word] }

// IsGrave reports whether a word of a Gist makes a control something that the caller must have asked for.
func IsGrave(word string) bool { return grave[word] && !alsoNouns[word] }

// Commits reports whether a name has a verb whose effect may be hard to undo.
func Commits(name string) bool { return anyOf(Gist(name), grave) }

func anyOf(keys []string, set map[string]bool) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return set[key] })
}

// Shared returns the words of a that are also in b.
func Shared(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) })
}

// Without returns the words of a that are not in b.
func Without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}

func withoutSet(keys []string, set map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return set[key] })
}
