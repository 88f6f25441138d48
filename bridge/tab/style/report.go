package style

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

const (
	maxOverridden = 3
	maxVia        = 5
)

// report chooses the values to show, and describes their declarations.
type report struct {
	*cascade
	facts  *facts
	sheets *sheets
}

// entry is a property whose longhands all have the same winner, which is nil for initial values.
type entry struct {
	property string
	// longhands are physical.
	longhands []string
	winner    *declaration
}

// build returns the values of the named properties, or a summary if there are none.
func (r *report) build(ctx context.Context, names []string) *catalog.Styles {
	styles := &catalog.Styles{Element: r.levels[0].Label, IsSummary: len(names) == 0}
	var entries []entry
	for _, name := range names {
		entries = append(entries, r.entriesOf(name)...)
	}
	if styles.IsSummary {
		entries, styles.Others = r.summary()
	}
	for _, e := range entries {
		styles.Values = append(styles.Values, r.valueOf(ctx, e))
	}
	return styles
}

// entriesOf returns one entry for a property, or one for each part of a shorthand whose parts have different winners.
func (r *report) entriesOf(property string) (entries []entry) {
	whole := entry{property: property}
	for _, longhand := range r.facts.Longhands[property] {
		physical := r.levels[0].physical(longhand)
		whole.longhands = append(whole.longhands, physical)
		entries = append(entries, entry{longhand, []string{physical}, r.winner(physical, 0)})
	}
	if len(entries) == 0 {
		return nil
	}
	whole.winner = entries[0].winner
	isMixed := slices.ContainsFunc(entries, func(e entry) bool { return !e.winner.isSameAs(whole.winner) })
	// The browser has no text for a shorthand whose parts cannot be written as one.
	if !isMixed && (len(entries) == 1 || r.facts.Values[property] != "") {
		return []entry{whole}
	}
	if property != "border" {
		return entries
	}
	entries = nil
	for _, part := range borderParts {
		entries = append(entries, r.entriesOf(part)...)
	}
	return entries
}

// summary returns the main properties that matter for this element, and the names of the others that the page sets.
func (r *report) summary() (entries []entry, others []string) {
	var covered []string
	for _, property := range mainProperties {
		for _, e := range r.entriesOf(property) {
			covered = append(covered, e.longhands...)
			if r.matters(e) {
				entries = append(entries, e)
			}
		}
	}
	for _, d := range r.levels[0].declarations {
		winsUncovered := slices.ContainsFunc(d.longhands, func(longhand string) bool {
			isResetByBorder := strings.HasPrefix(longhand, "border-image") && d.name == "border"
			return !slices.Contains(covered, longhand) && !isResetByBorder && r.winner(longhand, 0) == d
		})
		if winsUncovered && d.block.origin != browserDefault && !isCustom(d.name) && !slices.Contains(others, d.name) {
			others = append(others, d.name)
		}
	}
	return entries, others
}

// matters reports whether a summary shows an entry. It leaves out what a reset or the browser sets to nothing.
func (r *report) matters(e entry) bool {
	if slices.Contains(alwaysShown, e.property) || len(r.invalid(e)) > 0 {
		return true
	}
	if e.winner == nil {
		return false
	}
	value := r.facts.Values[e.property]
	isNothing := slices.Contains([]string{"0px", "none", "normal", "auto", "rgba(0, 0, 0, 0)"}, value)
	isBorderLook := strings.HasPrefix(e.property, "border") &&
		(strings.HasSuffix(e.property, "-style") || strings.HasSuffix(e.property, "-color"))
	switch {
	case isBorderLook && r.facts.Values["border-width"] == "0px":
		return false
	case e.winner.block.origin == browserDefault:
		isSpacing := strings.HasPrefix(e.property, "margin") || strings.HasPrefix(e.property, "padding")
		return isSpacing && !isNothing
	case !isNothing || variableUse.MatchString(e.winner.value) && len(r.traceOf(e).missing) > 0:
		return true
	}
	isSideEffect := len(e.winner.longhands) > len(e.longhands) || e.winner.name == "all"
	return e.winner.block.selector != "*" && e.winner.depth == 0 && !isSideEffect
}

func (r *report) traceOf(e entry) (t trace) {
	for _, longhand := range e.longhands {
		r.follow(r.winner(longhand, 0), longhand, &t)
	}
	return t
}

// invalid returns the element's declarations for an entry that the browser ignores. One that is followed or preceded by
// a valid one in its block is a deliberate fallback for other browsers.
func (r *report) invalid(e entry) (list []*declaration) {
	for _, d := range r.levels[0].declarations {
		if !d.isInvalid || !slices.ContainsFunc(e.longhands, d.sets) {
			continue
		}
		hasFallback := slices.ContainsFunc(r.candidates(e.longhands[0], 0), func(valid *declaration) bool {
			return valid.block == d.block
		})
		if !hasFallback {
			list = append(list, d)
		}
	}
	return list
}

// overridden returns the page's declarations that lose to an entry's winner on the same element.
func (r *report) overridden(e entry) (list []*declaration) {
	for _, d := range r.levels[e.winner.depth].declarations {
		loses := !d.isInvalid && !d.isSameAs(e.winner) && slices.ContainsFunc(e.longhands, d.sets)
		if loses && d.block.origin != browserDefault && !slices.ContainsFunc(list, d.isSameAs) {
			list = append(list, d)
		}
	}
	return list
}

func (r *report) valueOf(ctx context.Context, e entry) catalog.StyleValue {
	describe := func(list []*declaration, limit int) (described []catalog.Declaration) {
		for _, d := range list[:min(len(list), limit)] {
			described = append(described, r.describe(ctx, d))
		}
		return described
	}
	value := catalog.StyleValue{
		Property: e.property,
		Value:    r.facts.Values[e.property],
		Invalid:  describe(r.invalid(e), maxOverridden),
	}
	if e.winner == nil {
		return value
	}
	t := r.traceOf(e)
	value.SetBy = new(r.describe(ctx, e.winner))
	value.Via = describe(t.via, maxVia)
	value.Overridden = describe(r.overridden(e), maxOverridden)
	for _, name := range t.missing {
		value.Notes = append(value.Notes, fmt.Sprintf("%.100s is not set, so the declaration acts as unset", name))
	}
	if note := r.sizeNote(e); note != "" {
		value.Notes = append(value.Notes, note)
	}
	return value
}

// sizeNote explains a width or a height that is not the one that its declaration asks for.
func (r *report) sizeNote(e entry) string {
	size := e.longhands[0]
	if size != "width" && size != "height" {
		return ""
	}
	asked, isAskedInPixels := pixels(e.winner.value)
	actual, isActualInPixels := pixels(r.facts.Values[size])
	if !isAskedInPixels || !isActualInPixels || math.Abs(asked-actual) < 1 {
		return ""
	}
	return fmt.Sprintf("min-%[1]s, max-%[1]s, or a flex or table layout changes it", size)
}

func (r *report) describe(ctx context.Context, d *declaration) catalog.Declaration {
	described := catalog.Declaration{
		Property:  d.name,
		Value:     d.value,
		Important: d.isImportant,
		Selector:  d.block.selector,
		Origin:    d.block.name,
	}
	if d.depth > 0 {
		described.InheritedFrom = r.levels[d.depth].Label
	}
	if d.block.rule != nil && d.block.origin == author {
		described.Within = d.block.rule.within()
		described.Source, described.Origin = r.sheets.locate(ctx, d)
	}
	return described
}
