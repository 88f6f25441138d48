package match

import (
	"regexp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// Snapshot is what the page script reports about a control that is being recorded for a recipe.
type Snapshot struct {
	// Own is the control itself.
	Own *Control `json:"own"`
	// Twins are the other controls that look like it, such as the same button in other rows.
	Twins []*Control `json:"twins"`
	// Others are the names of its neighbours.
	Others []string `json:"others"`
}

// maxNeighbours limits the neighbours that a target lists.
const maxNeighbours = 2

var (
	// generatedID matches the ids that frameworks generate afresh for each page load.
	generatedID = regexp.MustCompile(`\d{2}|[:«]|[-_]\d+$|^[a-z]{0,2}\d`)
	// rowNumber matches a text that may be only a row's number, which changes when rows are added.
	rowNumber = regexp.MustCompile(`^#?\d{1,2}\.?$`)
)

// ToTarget describes the control for a recipe. It starts with the few words that say what the control is for, and adds
// more until every twin is ruled out, so that no twin is taken for the control even after the control has gone. frame
// is the label of the control's iframe, or "". If the texts cannot rule out every twin, the target has Twin set.
func (s Snapshot) ToTarget(frame string) catalog.Target {
	b := &targetBuilder{Snapshot: s, target: catalog.Target{Role: s.Own.Role, Name: s.Own.Name}}
	b.ambiguous = filter(s.Twins, func(twin *Control) bool { return !interchangeable(s.Own, twin) })
	b.add(func(*catalog.Target) {}) // The role and the name alone may rule out some twins.
	b.addSubject()
	b.addPlace()
	b.ruleOutTwins()
	b.addFallback()
	b.addSimilarNeighbours()
	b.target.Frame = frame
	b.target.Strict = true
	return b.target
}

// targetBuilder builds a recipe's target one detail at a time.
type targetBuilder struct {
	Snapshot
	target catalog.Target
	// ambiguous are the twins that would still match the target.
	ambiguous []*Control
}

// add applies a change to the target, unless the control itself would no longer match.
func (b *targetBuilder) add(change func(*catalog.Target)) { b.try(change, true) }

// addIfDistinguishing is like add, but applies the change only if it rules out a twin.
func (b *targetBuilder) addIfDistinguishing(change func(*catalog.Target)) { b.try(change, false) }

// try tests a change on a copy of the target. It keeps the change if the control still matches and a twin is ruled out.
// If the parameter always is true, no twin need be ruled out.
func (b *targetBuilder) try(change func(*catalog.Target), always bool) {
	changed := b.target
	changed.Row = slices.Clone(changed.Row)
	changed.Section = slices.Clone(changed.Section)
	changed.Unlike = slices.Clone(changed.Unlike)
	change(&changed)
	isRuledOut := func(control *Control) bool {
		_, fits := fitTarget(changed, control)
		return !fits
	}
	left := slices.DeleteFunc(slices.Clone(b.ambiguous), isRuledOut)
	if !isRuledOut(b.Own) && (always || len(left) < len(b.ambiguous)) {
		b.target = changed
		b.ambiguous = left
	}
}

// withRow returns the change that adds a row text to a target.
func withRow(text string) func(*catalog.Target) {
	return func(t *catalog.Target) {
		if !slices.Contains(t.Row, text) {
			t.Row = append(t.Row, text)
		}
	}
}

// addSubject adds the caption of an unlabelled field, or else the subject of the control's row.
func (b *targetBuilder) addSubject() {
	own := b.Own
	standsAlone := len(own.Rows) == 0 || len(own.Rows[0].Texts) == 1
	if own.Name == "" && labelKindOf(own.Role) == fieldLabel && standsAlone {
		b.add(func(t *catalog.Target) { t.Near = own.Near })
	}
	at := slices.IndexFunc(own.Rows, func(row Row) bool { return len(row.Names) > 0 })
	if at < 0 || b.target.Near != "" || !b.needsRow(own.Rows[at]) {
		return
	}
	row := own.Rows[at]
	b.add(withRow(row.Names[0]))
	// If several cells could be the subject, save the header of the subject's column too.
	if len(row.Columns) > 0 && len(row.Names) > 1 && len(b.target.Row) > 0 {
		b.add(func(t *catalog.Target) { t.Column = row.Columns[max(0, slices.Index(row.Texts, row.Names[0]))] })
	}
	// The same name may come up in another group of a nested list.
	for _, outer := range own.Rows[at+1:] {
		if outer.Nests && len(outer.Names) > 0 && !slices.Contains(own.Sections, outer.Names[0]) {
			b.add(withRow(outer.Names[0]))
		}
	}
}

// needsRow reports whether a row's subject must be saved as a row text, which has to match exactly. A subject that is
// also a heading is saved as a section instead, which may be reworded, unless it names one card of several.
func (b *targetBuilder) needsRow(row Row) bool {
	if slices.Contains(b.Own.Sections, row.Names[0]) {
		return row.Identifying && row.Item
	}
	return row.Identifying || (len(b.ambiguous) > 0 && slices.ContainsFunc(b.Twins, b.sharesSection))
}

// sharesSection reports whether a twin is in the same area as the control and under its nearest heading, if any.
func (b *targetBuilder) sharesSection(twin *Control) bool {
	own := b.Own
	return twin.Area == own.Area && (len(own.Sections) == 0 || slices.Contains(twin.Sections, own.Sections[0]))
}

// addPlace adds the nearest heading that is not the row's subject. It adds the area if the target has no row or
// heading, or if the area rules out a twin. It adds the neighbours only if the target has no row, heading or caption,
// and the control has no fallback.
func (b *targetBuilder) addPlace() {
	own := b.Own
	for _, section := range own.Sections {
		if len(b.target.Row) == 0 || Normalize(section) != Normalize(b.target.Row[0]) {
			b.add(func(t *catalog.Target) { t.Section = []string{section} })
			break
		}
	}
	hasNoPlace := len(b.target.Row)+len(b.target.Section) == 0
	b.try(func(t *catalog.Target) { t.Region = own.Area }, hasNoPlace)
	if hasNoPlace && b.target.Near == "" && own.Group != nil && firstFallback(own, nil) == nil {
		neighbours := own.Group.Controls
		b.add(func(t *catalog.Target) { t.Beside = neighbours[:min(len(neighbours), maxNeighbours)] })
	}
}

// ruleOutTwins adds any other detail that tells the control from a twin, trying the most stable details first.
func (b *targetBuilder) ruleOutTwins() {
	own := b.Own
	for _, section := range own.Sections {
		b.addIfDistinguishing(func(t *catalog.Target) { t.Section = append(t.Section, section) })
	}
	for _, twin := range b.ambiguous {
		for _, section := range twin.Sections {
			b.addIfDistinguishing(func(t *catalog.Target) { t.Unlike = append(t.Unlike, section) })
		}
	}
	var names, texts []string
	for _, row := range own.Rows {
		names = append(names, row.Names...)
		texts = append(texts, row.Texts...)
	}
	for _, text := range slices.Concat(names, texts) {
		if len(b.ambiguous) > 0 && !rowNumber.MatchString(text) {
			b.addIfDistinguishing(withRow(text))
		}
	}
	b.addIfDistinguishing(func(t *catalog.Target) { t.Near = own.Near })
}

// addFallback adds a fallback: an attribute, such as a test id, that can identify the control when its texts do not. It
// also sets Twin if some twins have not been ruled out. Otherwise it saves the icon as a second fallback.
func (b *targetBuilder) addFallback() {
	b.target.Fallback = firstFallback(b.Own, b.ambiguous)
	b.target.Twin = len(b.ambiguous) > 0
	icon := b.Own.Fallback["icon"]
	if icon != "" && b.target.Fallback != nil && !b.target.Twin {
		b.target.Fallback["icon"] = icon
	}
}

// firstFallback returns the control's most stable fallback that none of the ambiguous twins shares, or nil.
func firstFallback(own *Control, ambiguous []*Control) map[string]string {
	for _, kind := range catalog.FallbackKinds {
		value := own.Fallback[kind]
		isStable := value != "" && (kind != "id" || !generatedID.MatchString(value))
		isShared := slices.ContainsFunc(ambiguous, func(twin *Control) bool { return twin.Fallback[kind] == value })
		if isStable && !isShared {
			return map[string]string{kind: value}
		}
	}
	return nil
}

// addSimilarNeighbours lists in Unlike the neighbours whose names could be mistaken for a rewording of the control's.
func (b *targetBuilder) addSimilarNeighbours() {
	own := b.Own
	nearestSection := strings.Join(own.Sections[:min(1, len(own.Sections))], "")
	lenient := labelComparer{
		kind:         labelKindOf(own.Role),
		sameFallback: true,
		row:          CanonicalWords(own.Near),
		section:      CanonicalWords(nearestSection),
	}
	for _, other := range b.Others {
		if own.Name != "" && !sameFolded(other, own.Name) && lenient.same(own.Name, other) {
			b.target.Unlike = append(b.target.Unlike, other)
		}
	}
}
