package playwright

import (
	"regexp"
	"strconv"
	"strings"
)

// reservedNames are JavaScript's reserved words, and the names that the statements of a test use.
const reservedNames = `arguments await break case catch class const continue debugger default delete do else enum eval
	export extends false finally for function if implements import in instanceof interface let new null package private
	protected public return static super switch this throw true try typeof undefined var void while with yield
	changes count devices downloads encodeURIComponent expect page process require tabs test`

// maxNameWords limits the words of an identifier that is made from a control's name.
const maxNameWords = 4

var nameWord = regexp.MustCompile(`[A-Z]*[a-z0-9]+|[A-Z]+`)

// names hands out the identifiers of a test, each once.
type names struct {
	taken map[string]bool
	// byRecipeName has the identifiers of the recipe's variables, outputs and rows.
	byRecipeName map[string]string
}

func newNames() *names {
	n := &names{taken: map[string]bool{}, byRecipeName: map[string]string{}}
	for _, word := range strings.Fields(reservedNames) {
		n.taken[word] = true
	}
	for _, each := range helpers() {
		n.taken[each.name] = true
	}
	return n
}

// of returns the identifier for a name that the recipe defines.
func (n *names) of(name string) string {
	if n.byRecipeName[name] == "" {
		n.byRecipeName[name] = n.fresh(name, "")
	}
	return n.byRecipeName[name]
}

// fresh returns an unused identifier in camel case, from the first words of a text and from a noun, which may be "".
func (n *names) fresh(text, noun string) string {
	words := append(nameWord.FindAllString(text, maxNameWords), nameWord.FindAllString(noun, 1)...)
	base := ""
	for _, word := range words {
		word = strings.ToLower(word)
		if base == "" {
			base = strings.TrimLeft(word, "0123456789")
		} else {
			base += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	if base == "" {
		base = "value"
	}
	name := base
	for number := 2; n.taken[name]; number++ {
		name = base + strconv.Itoa(number)
	}
	n.taken[name] = true
	return name
}
