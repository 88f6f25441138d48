package match

import (
	"regexp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// Sight is a control, its look-alikes, and what its neighbours are called.
type Sight struct {
	Own    *Control   `json:"own"`
	Twins  []*Control `json:"twins"`
	Others []string   `json:"others"`
}

// mostBeside is how many neighbours a target names.
const mostBeside = 2

var (
	// generatedID matches the ids that frameworks make up anew for each page.
	generatedID = regexp.MustCompile(`\d{2}|[:«]|[-_]\d+$|^[a-z]{0,2}\d`)
	// rowNumber matches what may only number the rows.
	rowNumber = regexp.MustCompile(`^#?\d{1,2}\.?$`)
)

// Keep describes the control for a recipe: in as few words as say what it is about, and then in as many more as
// rule out each look-alike, even once the control itself has gone. frame is the label of its frame, or "".
func (s Sight) Keep(frame string) catalog.Target {
	d := &draft{Sight: s, target: catalog.Target{Role: s.Own.Role, Name: s.Own.Name}}
	d.rivals = slices.DeleteFunc(
		slices.Clone(s.Twins),
		func(twin *Control) bool { return interchangeable(s.Own, twin) },
	)
	// The role and the name alone may rule out some.
	d.add(func(*catalog.Target) {})
	d.addSubject()
	d.addPlace()
	d.ruleOutRivals()
	d.addFallback()
	d.addSimilarNeighbours()
	d.target.Frame, d.target.Strict = frame, true
	return d.target
}

// draft is a target that is being put together.
type draft struct {
	Sight
	target catalog.Target
	// rivals are the look-alikes that would still pass for it.
	rivals []*Control
}

// add makes a change to the target, provided that the control itself still fits.
func (d *draft) add(change func(*catalog.Target)) { d.try(change, true) }

// addIfTelling is add for a change that is worth making only if it rules out a rival.
func (d *draft) addIfTelling(change func(*catalog.Target)) { d.try(change, false) }

func (d *draft) try(change func(*catalog.Target), always bool) {
	changed := d.target
	changed.Row = slices.Clone(changed.Row)
	changed.Section = slices.Clone(changed.Section)
	changed.Unlike = slices.Clone(changed.Unlike)
	change(&changed)
	isRuledOut := func(control *Control) bool {
		_, can := judge(changed, control)
		return !can
	}
	left := slices.DeleteFunc(slices.Clone(d.rivals), isRuledOut)
	if !isRuledOut(d.Own) && (always || len(left) < len(d.rivals)) {
		d.target, d.rivals = changed, left
	}
}

func withRow(text string) func(*catalog.Target) {
	return func(t *catalog.Target) {
		if !slices.Contains(t.Row, text) {
			t.Row = append(t.Row, text)
		}
	}
}

// addSubject adds what the control is about: the caption of an unlabelled field, or the subject of its row.
func (d *draft) addSubject() {
	own := d.Own
	standsAlone := len(own.Rows) == 0 || len(own.Rows[0].Texts) == 1
	if own.Name == "" && labelKindOf(own.Role) == fieldLabel && standsAlone {
		d.add(func(t *catalog.Target) { t.Near = own.Near })
	}
	at := slices.IndexFunc(own.Rows, func(row Row) bool { return len(row.Names) > 0 })
	if at < 0 || d.target.Near != "" || !d.needsRow(own.Rows[at]) {
		return
	}
	row := own.Rows[at]
	d.add(withRow(row.Names[0]))
	if len(row.Columns) > 0 && len(row.Names) > 1 && len(d.target.Row) > 0 {
		d.add(func(t *catalog.Target) { t.Column = row.Columns[max(0, slices.Index(row.Texts, row.Names[0]))] })
	}
	// The same name may come up in another group of a nested list.
	for _, outer := range own.Rows[at+1:] {
		if outer.Nests && len(outer.Names) > 0 && !slices.Contains(own.Sections, outer.Names[0]) {
			d.add(withRow(outer.Names[0]))
		}
	}
}

// needsRow reports whether a row's subject is to be kept as data. A heading is kept as a section instead,
// which may be reworded, unless it names one card of several.
func (d *draft) needsRow(row Row) bool {
	if slices.Contains(d.Own.Sections, row.Names[0]) {
		return row.Telling && row.Item
	}
	return row.Telling || len(d.rivals) > 0 && slices.ContainsFunc(d.Twins, d.sharesSection)
}

// sharesSection reports whether a look-alike stands under the control's own heading, or in its part of the page.
func (d *draft) sharesSection(twin *Control) bool {
	own := d.Own
	return twin.Area == own.Area && (len(own.Sections) == 0 || slices.Contains(twin.Sections, own.Sections[0]))
}

// addPlace adds the nearest heading, or else the part of the page and the neighbours.
func (d *draft) addPlace() {
	own := d.Own
	for _, section := range own.Sections {
		if len(d.target.Row) == 0 || Plain(section) != Plain(d.target.Row[0]) {
			d.add(func(t *catalog.Target) { t.Section = []string{section} })
			break
		}
	}
	hasNoPlace := len(d.target.Row)+len(d.target.Section) == 0
	d.try(func(t *catalog.Target) { t.Region = own.Area }, hasNoPlace)
	if hasNoPlace && d.target.Near == "" && own.Company != nil && firstFallback(own, nil) == nil {
		neighbours := own.Company.Controls
		d.add(func(t *catalog.Target) { t.Beside = neighbours[:min(len(neighbours), mostBeside)] })
	}
}

// ruleOutRivals adds whatever else tells the control from a look-alike, the most lasting first.
func (d *draft) ruleOutRivals() {
	own := d.Own
	for _, section := range own.Sections {
		d.addIfTelling(func(t *catalog.Target) { t.Section = append(t.Section, section) })
	}
	for _, rival := range d.rivals {
		for _, section := range rival.Sections {
			d.addIfTelling(func(t *catalog.Target) { t.Unlike = append(t.Unlike, section) })
		}
	}
	var names, texts []string
	for _, row := range own.Rows {
		names = append(names, row.Names...)
		texts = append(texts, row.Texts...)
	}
	for _, text := range slices.Concat(names, texts) {
		if len(d.rivals) > 0 && !rowNumber.MatchString(text) {
			d.addIfTelling(withRow(text))
		}
	}
	d.addIfTelling(func(t *catalog.Target) { t.Near = own.Near })
}

func (d *draft) addFallback() {
	d.target.Fallback = firstFallback(d.Own, d.rivals)
	d.target.Twin = len(d.rivals) > 0
	icon := d.Own.Fallback["icon"]
	if icon != "" && d.target.Fallback != nil && !d.target.Twin {
		d.target.Fallback["icon"] = icon
	}
}

// firstFallback returns the control's most lasting fallback that none of its rivals has too.
func firstFallback(own *Control, rivals []*Control) map[string]string {
	for _, kind := range catalog.FallbackKinds {
		value := own.Fallback[kind]
		lasts := value != "" && (kind != "id" || !generatedID.MatchString(value))
		isShared := slices.ContainsFunc(rivals, func(rival *Control) bool { return rival.Fallback[kind] == value })
		if lasts && !isShared {
			return map[string]string{kind: value}
		}
	}
	return nil
}

// addSimilarNeighbours names the neighbours that could otherwise pass for a rewording of the control.
func (d *draft) addSimilarNeighbours() {
	own := d.Own
	nearestSection := strings.Join(own.Sections[:min(1, len(own.Sections))], "")
	lenient := wording{
		kind:         labelKindOf(own.Role),
		sameFallback: true,
		row:          Gist(own.Near),
		section:      Gist(nearestSection),
	}
	for _, other := range d.Others {
		if own.Name != "" && !sameFolded(other, own.Name) && lenient.same(own.Name, other) {
			d.target.Unlike = append(d.target.Unlike, other)
		}
	}
}
