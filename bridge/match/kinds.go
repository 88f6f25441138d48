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
	// own are the roles and <tags> of this kind.
	own []string
	// similar are the roles and <tags> that people also call by this kind's name, as a link may be called a button.
	similar []string
}

// kinds maps the phraseKey of each name of a kind to the kind.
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

// includes reports whether a control is of this kind.
func (k *kind) includes(c *Control) bool { return hasRoleOrTag(c, k.own) }

// admits reports whether a control is of this kind or a similar one.
func (k *kind) admits(c *Control) bool { return hasRoleOrTag(c, k.own) || hasRoleOrTag(c, k.similar) }

func hasRoleOrTag(c *Control, rolesAndTags []string) bool {
	return slices.Contains(rolesAndTags, c.Role) || slices.Contains(rolesAndTags, "<"+c.Tag+">")
}
