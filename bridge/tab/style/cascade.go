package style

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/css"
)

// declaration is one property and value in a block, as it is written.
type declaration struct {
	block       *block
	name, value string
	isImportant bool
	isInvalid   bool
	// place is nil if the declaration is not in the text of a style sheet.
	place *css.SourceRange
	// longhands are the physical longhands that it sets.
	longhands []string
	// depth is 0 for the element itself, 1 for its parent, and so on.
	depth int
}

// level is the element or one of its ancestors.
type level struct {
	flow
	Label string `json:"label"`
	// declarations has the strongest first.
	declarations []*declaration
}

// cascade finds the declarations that give an element its values.
type cascade struct {
	// levels has the element and then its ancestors.
	levels []level
	// registered tells for each registered custom property whether it is inherited.
	registered map[string]bool
}

var importantSuffix = regexp.MustCompile(`(?i)\s*!\s*important\s*$`)

func canonicalName(name string) string {
	if isCustom(name) {
		return name
	}
	return strings.ToLower(name)
}

// declarationsOf returns a block's declarations in their order. longhands gives those of each property name.
//
// The browser lists the declarations in the sheet's text, which have a range, and then all the longhands in effect.
// The latter are used where the text does not account for them, as in a rule that a script has inserted.
func declarationsOf(b *block, longhands map[string][]string, f flow) (list []*declaration) {
	isWritten := map[string]bool{}
	hasAll := false
	for _, property := range b.style.Properties {
		d := &declaration{
			block:       b,
			name:        canonicalName(property.Name),
			value:       importantSuffix.ReplaceAllString(property.Value, ""),
			isImportant: property.Important,
			isInvalid:   property.ParsedOK != nil && !*property.ParsedOK,
			place:       property.Range,
		}
		isAccountedFor := d.place == nil && (isWritten[d.name] || (hasAll && !isCustom(d.name)))
		if property.Disabled || isAccountedFor {
			continue
		}
		own, isKnown := longhands[d.name]
		if !isKnown || isCustom(d.name) {
			own = []string{d.name}
		}
		for _, longhand := range own {
			d.longhands = append(d.longhands, f.physical(longhand))
			isWritten[longhand] = isWritten[longhand] || !d.isInvalid
		}
		hasAll = hasAll || (d.name == "all" && d.place != nil && !d.isInvalid)
		if d.place == nil {
			d.takeShorthand(longhands)
		}
		list = append(list, d)
	}
	return list
}

// takeShorthand names a longhand that is in no text after the block's shorthand for it, if there is one.
func (d *declaration) takeShorthand(longhands map[string][]string) {
	for _, shorthand := range d.block.style.Shorthands {
		if shorthand.Value != "" && slices.Contains(longhands[shorthand.Name], d.name) {
			d.name, d.value = shorthand.Name, importantSuffix.ReplaceAllString(shorthand.Value, "")
			return
		}
	}
	if d.value == "" && !isCustom(d.name) {
		// The browser has no text for a part of a system font, or of a partly overridden shorthand with var().
		d.value = "…"
	}
}

// isSameAs reports whether two declarations read the same and are in the same place.
func (d *declaration) isSameAs(other *declaration) bool {
	if d == nil || other == nil {
		return d == other
	}
	return d.block == other.block && d.name == other.name && d.place == other.place
}

func (d *declaration) sets(longhand string) bool {
	if d.name == "all" {
		return !isCustom(longhand) && longhand != "direction" && longhand != "unicode-bidi"
	}
	return slices.Contains(d.longhands, longhand)
}

// rank orders declarations as CSS Cascade 5 does, except for specificity and order, which the browser has applied.
// Importance reverses the order of origins, trees and layers, but the style attribute stays above its tree's rules.
func (d *declaration) rank() []int {
	b := d.block
	switch {
	case b.origin == transition:
		return []int{2}
	case !d.isImportant:
		return []int{0, int(b.origin)}
	case b.rule == nil:
		return []int{1, -int(b.origin), -b.tree, 1}
	}
	return []int{1, -int(b.origin), -b.tree, -b.layer}
}

// add appends a level with the declarations of its blocks.
func (c *cascade) add(l level, blocks []*block, longhands map[string][]string) {
	for _, b := range blocks {
		l.declarations = append(l.declarations, declarationsOf(b, longhands, l.flow)...)
	}
	for _, d := range l.declarations {
		d.depth = len(c.levels)
	}
	slices.SortStableFunc(l.declarations, func(a, b *declaration) int { return slices.Compare(a.rank(), b.rank()) })
	slices.Reverse(l.declarations)
	c.levels = append(c.levels, l)
}

// candidates returns the valid declarations of a physical longhand on one level, strongest first.
func (c *cascade) candidates(longhand string, depth int) (list []*declaration) {
	for _, d := range c.levels[depth].declarations {
		if !d.isInvalid && d.sets(longhand) {
			list = append(list, d)
		}
	}
	return list
}

func (c *cascade) isInherited(longhand string) bool {
	if !isCustom(longhand) {
		return inheritedProperty.MatchString(longhand)
	}
	inherits, isRegistered := c.registered[longhand]
	return inherits || !isRegistered
}

// winner returns the declaration that gives a level its value, or nil if the value is the initial one.
func (c *cascade) winner(longhand string, depth int) *declaration {
	for ; depth < len(c.levels); depth++ {
		if list := c.candidates(longhand, depth); len(list) > 0 {
			return list[0]
		}
		if !c.isInherited(longhand) {
			break
		}
	}
	return nil
}

// deferredTo returns the declaration that a keyword such as inherit or revert leaves the value to, if there is one.
func (c *cascade) deferredTo(d *declaration, longhand string) *declaration {
	keyword := strings.ToLower(d.value)
	switch keyword {
	case "inherit":
		return c.winner(longhand, d.depth+1)
	case "revert", "revert-layer":
		list := c.candidates(longhand, d.depth)
		for _, weaker := range list[slices.Index(list, d)+1:] {
			a, b := weaker.block, d.block
			isInEarlierLayer := a.origin < b.origin || a.tree < b.tree || (a.tree == b.tree && a.layer < b.layer)
			if a.origin == browserDefault || (keyword == "revert-layer" && isInEarlierLayer) {
				return weaker
			}
		}
	case "unset":
	default:
		return nil
	}
	if !c.isInherited(longhand) {
		return nil
	}
	return c.winner(longhand, d.depth+1)
}

// variableUse matches var(--name, and then a comma if the variable has a fallback.
var variableUse = regexp.MustCompile(`(?i)var\(\s*(--[^\s,)]+)\s*(,?)`)

// trace is the way from a declaration to its value.
type trace struct {
	via []*declaration
	// missing are the variables that are used without a fallback, and that nothing sets.
	missing []string
}

// follow adds the declarations that d takes its value for a longhand from.
func (c *cascade) follow(d *declaration, longhand string, t *trace) {
	visit := func(next *declaration, longhand string) {
		if next != nil && !slices.Contains(t.via, next) {
			t.via = append(t.via, next)
			c.follow(next, longhand, t)
		}
	}
	visit(c.deferredTo(d, longhand), longhand)
	// What follows a variable that is set may be its unused fallback, so an unset variable there is no fault.
	mayBeUnused := false
	for _, use := range variableUse.FindAllStringSubmatch(d.value, -1) {
		name, hasFallback := use[1], use[2] != ""
		definition := c.winner(name, d.depth)
		_, isRegistered := c.registered[name]
		isMissing := definition == nil && !hasFallback && !isRegistered && !mayBeUnused
		if isMissing && !isCustom(d.name) && !slices.Contains(t.missing, name) {
			t.missing = append(t.missing, name)
		}
		mayBeUnused = mayBeUnused || (definition != nil && hasFallback)
		visit(definition, name)
	}
}
