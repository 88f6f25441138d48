package match

import (
	_ "embed"
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

//go:embed data/kinds.txt
var kindsFile string

// kind is a sort of control that a description can name, such as a button or a text box.
type kind struct {
	// own are the roles and <tags> of that kind, and similar those that may pass for it.
	own, similar []string
}

// kinds maps each name of a kind, as phraseKey gives it, to the kind.
var kinds = loadKinds()

func loadKinds() map[string]*kind {
	byName := map[string]*kind{}
	for _, line := range words.DataLines(kindsFile) {
		columns := strings.Split(line, "|")
		described := &kind{own: words.Entries(columns[1]), similar: words.Entries(columns[2])}
		for _, name := range words.Entries(columns[0]) {
			byName[phraseKey(strings.Fields(name))] = described
		}
	}
	return byName
}

func (k *kind) includes(c *Control) bool { return isAmong(c, k.own) }

func (k *kind) admits(c *Control) bool { return isAmong(c, k.own) || isAmong(c, k.similar) }

func isAmong(c *Control, sorts []string) bool {
	return slices.Contains(sorts, c.Role) || slices.Contains(sorts, "<"+c.Tag+">")
}
