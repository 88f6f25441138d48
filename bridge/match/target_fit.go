package match

import (
	"regexp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// The penalties of a control that could be a recipe's target. Each outweighs all of the earlier ones together, so sums
// of them can be compared as numbers.
const (
	outerSection    = 1 << iota // The control's nearest heading is not the saved one, or none was saved.
	otherRole                   // The role is a compatible one, such as link for button.
	otherArea                   // The control is in another part of the page.
	respelled                   // A text differs in spacing or punctuation.
	rewordedContext             // A heading, caption or frame label is reworded.
	rewordedName                // The name is reworded.
	behindDialog                // A dialog covers the control.
)

// minNeighbourSimilarity is the NameSimilarity above which a neighbouring control counts as the saved neighbour.
const minNeighbourSimilarity = 0.6

// targetFit is the result of comparing one control with a recipe's target.
type targetFit struct {
	target  catalog.Target
	control *Control
	// index is the control's position in the list that was searched.
	index     int
	penalties int
	// sameFallback is set if the control has one of the target's fallbacks, such as its test id.
	sameFallback bool
	// current is the target with its texts replaced by those that the control has now.
	current catalog.Target
}

// fitTarget compares a control with a target. ok is false if the control cannot be the target.
func fitTarget(target catalog.Target, control *Control) (f *targetFit, ok bool) {
	if control.AccessibleName != nil && fold(*control.AccessibleName) == fold(target.Name) {
		// The target goes by the control's other name.
		renamed := *control
		renamed.Name = *control.AccessibleName
		control = &renamed
	}
	f = &targetFit{target: target, control: control, current: target}
	f.current.Section = slices.Clone(target.Section)
	for kind, value := range target.Fallback {
		f.sameFallback = f.sameFallback || control.Fallback[kind] == value
	}
	// Twin means that an identical control existed when the target was saved. Unless Nth or a selector chooses between
	// the two, only the fallback can.
	needsFallback := target.Twin && target.Nth == nil && target.Selector == ""
	if needsFallback && !f.sameFallback {
		return f, false
	}
	f.penalizeIf(control.BehindDialog, behindDialog)
	inPlace := f.fitsRole() && f.fitsFrame() && f.fitsRows() && f.fitsSections() && f.fitsArea() && f.fitsGroup()
	return f, inPlace && f.fitsName()
}

func (f *targetFit) penalizeIf(has bool, penalty int) {
	if has {
		f.penalties |= penalty
	}
}

// accept reports whether a text of the control means the same as the saved text. If only the wording differs, accept
// overwrites *saved and adds the penalty.
func (f *targetFit) accept(comparer labelComparer, saved *string, now string, penalty int) bool {
	if sameFolded(*saved, now) {
		return true
	}
	// Unlike has the texts that belonged to other controls when the target was saved.
	belongsToOther := slices.ContainsFunc(f.target.Unlike, func(other string) bool { return sameFolded(other, now) })
	if belongsToOther || !comparer.same(*saved, now) {
		return false
	}
	if sameNormalized(*saved, now) {
		penalty = respelled
	}
	f.penalties |= penalty
	*saved = now
	return true
}

func (f *targetFit) fitsRole() bool {
	if f.target.Role == "" || strings.EqualFold(f.target.Role, f.control.Role) {
		return true
	}
	f.penalties |= otherRole
	f.current.Role = f.control.Role
	return slices.Contains(CompatibleRoles(f.target.Role), f.control.Role)
}

func (f *targetFit) fitsFrame() bool {
	if f.target.Frame == "" {
		return len(f.control.Frames) == 0
	}
	return slices.ContainsFunc(f.control.Frames, func(label string) bool {
		return f.accept(labelComparer{kind: headingLabel}, &f.current.Frame, label, rewordedContext)
	})
}

// fitsRows reports whether the control's rows have each saved row text. Row texts are data, and may not be reworded.
func (f *targetFit) fitsRows() bool {
	control := f.control
	// If the page script found no row, the text beside the control or its heading may be the subject.
	beside := Row{Texts: append([]string{control.Near}, control.Sections[:min(1, len(control.Sections))]...)}
	ownRow := slices.IndexFunc(control.Rows, func(row Row) bool { return len(row.Names) > 0 })
	for i, text := range f.target.Row {
		// The first text is the subject of the control's own row.
		isSubject := i == 0
		rows := append(slices.Clip(control.Rows), beside)
		if isSubject && ownRow >= 0 {
			rows = rows[:ownRow+1]
		}
		hasText := func(row Row) bool {
			return row.has(text, sameData) && (!isSubject || row.isAbout(text, f.target.Column))
		}
		if !slices.ContainsFunc(rows, hasText) {
			return false
		}
		f.penalizeIf(!slices.ContainsFunc(rows, func(row Row) bool { return row.has(text, sameFolded) }), respelled)
	}
	return true
}

func sameFolded(a, b string) bool { return fold(a) == fold(b) }

func (r Row) has(text string, same func(a, b string) bool) bool {
	return slices.ContainsFunc(slices.Concat(r.Names, r.Texts), func(own string) bool { return same(own, text) })
}

// isAbout reports whether text is the row's subject, rather than something that the row only mentions, such as a
// manager. column is the header that the text was under when it was saved, or "".
func (r Row) isAbout(text, column string) bool {
	isText := func(own string) bool { return sameData(own, text) }
	if len(r.Names) > 0 && isText(r.Names[0]) {
		return true
	}
	if column == "" || len(r.Columns) == 0 {
		return !slices.ContainsFunc(r.Remarks, isText)
	}
	isSavedColumn := func(header string) bool { return labelComparer{kind: fieldLabel}.same(column, header) }
	at := slices.IndexFunc(r.Columns, isSavedColumn)
	for i, header := range r.Columns {
		if at >= 0 && header == r.Columns[at] && isText(r.Texts[i]) {
			return true
		}
	}
	return false
}

// fitsSections reports whether the control is under each saved heading, or under a rewording of it.
func (f *targetFit) fitsSections() bool {
	for i, text := range f.target.Section {
		at := slices.IndexFunc(f.control.Sections, func(own string) bool { return sameFolded(own, text) })
		if at < 0 {
			at = slices.IndexFunc(f.control.Sections, func(own string) bool {
				return f.accept(labelComparer{kind: headingLabel}, &f.current.Section[i], own, rewordedContext)
			})
		}
		if at < 0 {
			return false
		}
		f.penalizeIf(i == 0 && at > 0, outerSection)
	}
	return true
}

// fitsArea allows a control to move within the page's content, and anywhere else only if a fallback identifies it.
func (f *targetFit) fitsArea() bool {
	was := f.target.Region
	now := f.control.Area
	if was == "" || was == now {
		return true
	}
	f.penalties |= otherArea
	f.current.Region = now
	return f.sameFallback || (isContent(was) && isContent(now))
}

// isContent reports whether an area is the page's own content, rather than the site's banner, a sidebar, a footer
// or a dialog. "top" is the part of the content above the page's title.
func isContent(area string) bool { return area == "main" || area == "top" }

// fitsGroup checks a target that has an area but no row, heading or caption, so that a same-named control in a banner
// is not taken for it. A control with the saved fallback or a saved neighbour passes. Any other control in a group is
// rejected if it has moved, or if neighbours were saved and its group has text besides its controls.
func (f *targetFit) fitsGroup() bool {
	target := f.target
	group := f.control.Group
	if target.Region == "" || len(target.Section)+len(target.Row) > 0 {
		return true
	}
	f.penalizeIf(len(f.control.Sections) > 0, outerSection)
	if group == nil || f.sameFallback || target.Near != "" {
		return true
	}
	for _, was := range target.Beside {
		for _, now := range group.Controls {
			if NameSimilarity(was, now) > minNeighbourSimilarity {
				return true
			}
		}
	}
	hasMoved := f.penalties&(outerSection|otherArea) != 0
	mayBeBanner := len(target.Beside) > 0 && group.HasText
	return !hasMoved && !mayBeBanner
}

// trailingCount matches the number at the end of a link's name, as in "Issues 12" or "Stars 1.2k".
var trailingCount = regexp.MustCompile(` \d[\d.,]*k?$`)

// fitsName reports whether the control's name, and its caption if one was saved, still mean the same.
func (f *targetFit) fitsName() bool {
	target := f.target
	control := f.control
	label := labelComparer{
		kind:         labelKindOf(control.Role),
		sameFallback: f.sameFallback,
		row:          CanonicalWords(strings.Join(target.Row, " ")),
		section:      CanonicalWords(strings.Join(control.Sections, " ")),
	}
	if target.Name == "" && target.Near != "" && control.Name != "" {
		// The control had only a caption when it was saved, and now has a name.
		f.current.Name = target.Near
		f.current.Near = ""
		f.penalties |= rewordedName
		return f.accept(label, &f.current.Name, control.Name, rewordedName)
	}
	caption := labelComparer{kind: fieldLabel, sameFallback: f.sameFallback}
	if target.Near != "" && !f.accept(caption, &f.current.Near, control.Near, rewordedContext) {
		return false
	}
	sameHref := target.Fallback["href"] != "" && target.Fallback["href"] == control.Fallback["href"]
	if sameHref && trailingCount.ReplaceAllString(target.Name, "") == trailingCount.ReplaceAllString(control.Name, "") {
		return true
	}
	if target.Name != "" {
		return f.accept(label, &f.current.Name, control.Name, rewordedName)
	}
	f.penalizeIf(control.Name != "", rewordedName)
	// The target was saved without a name. If it had an icon, only a fallback can show that the control is the same.
	stillNameless := control.Name == "" && target.Fallback["icon"] == ""
	anyNameWillDo := len(target.Fallback)+len(target.Section)+len(target.Row) == 0 && target.Region == ""
	return stillNameless || f.sameFallback || anyNameWillDo
}
