package match

import (
	"regexp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// The flaws that keep a control from being the best for a recipe's target. Each outweighs all before it.
const (
	outerSection = 1 << iota
	otherRole
	otherArea
	respelt
	rewordedContext
	rewordedName
	behindDialog
)

// sameNeighbour is the Nearness from which a neighbouring control counts as the one that was there before.
const sameNeighbour = 0.6

// fit is how a control suits a recipe's target.
type fit struct {
	target  catalog.Target
	control *Control
	index   int
	flaws   int
	// sameFallback is set if the control has one of the target's fallbacks.
	sameFallback bool
	// now is the target in the control's present words.
	now catalog.Target
}

// judge reports whether a control can be the target, and how well it fits.
func judge(target catalog.Target, control *Control) (*fit, bool) {
	f := &fit{target: target, control: control, now: target}
	f.now.Section = slices.Clone(target.Section)
	for kind, value := range target.Fallback {
		f.sameFallback = f.sameFallback || control.Fallback[kind] == value
	}
	needsFallback := target.Twin && target.Nth == nil && target.Selector == ""
	if needsFallback && !f.sameFallback {
		return f, false
	}
	f.flawIf(control.Behind, behindDialog)
	inPlace := f.fitsRole() && f.fitsFrame() && f.fitsRows() && f.fitsSections() && f.fitsArea() && f.fitsCompany()
	return f, inPlace && f.fitsName()
}

func (f *fit) flawIf(has bool, flaw int) {
	if has {
		f.flaws |= flaw
	}
}

// accept reports whether the control's text says the same as the saved one. If the wording differs, it updates
// the saved text and notes the flaw.
func (f *fit) accept(judge wording, saved *string, now string, flaw int) bool {
	if fold(*saved) == fold(now) {
		return true
	}
	wasNeighbours := slices.ContainsFunc(f.target.Unlike, func(other string) bool { return fold(other) == fold(now) })
	if wasNeighbours || !judge.same(*saved, now) {
		return false
	}
	if samePlain(*saved, now) {
		flaw = respelt
	}
	f.flaws |= flaw
	*saved = now
	return true
}

func (f *fit) fitsRole() bool {
	if f.target.Role == "" || strings.EqualFold(f.target.Role, f.control.Role) {
		return true
	}
	f.flaws |= otherRole
	f.now.Role = f.control.Role
	return slices.Contains(Kin(f.target.Role), f.control.Role)
}

func (f *fit) fitsFrame() bool {
	if f.target.Frame == "" {
		return len(f.control.Frames) == 0
	}
	return slices.ContainsFunc(f.control.Frames, func(label string) bool {
		return f.accept(wording{kind: headingLabel}, &f.now.Frame, label, rewordedContext)
	})
}

func (f *fit) fitsRows() bool {
	control := f.control
	// Where no row was made out, the text beside the control or its heading may be the subject.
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
		f.flawIf(!slices.ContainsFunc(rows, func(row Row) bool { return row.has(text, sameFolded) }), respelt)
	}
	return true
}

func sameFolded(a, b string) bool { return fold(a) == fold(b) }

func (r Row) has(text string, same func(a, b string) bool) bool {
	return slices.ContainsFunc(slices.Concat(r.Names, r.Texts), func(own string) bool { return same(own, text) })
}

// isAbout reports whether one of the row's texts is its subject, and not someone that it only mentions,
// such as its manager. column is the header that the text stood under, or "".
func (r Row) isAbout(text, column string) bool {
	isText := func(own string) bool { return sameData(own, text) }
	if len(r.Names) > 0 && isText(r.Names[0]) {
		return true
	}
	if column == "" || len(r.Columns) == 0 {
		return !slices.ContainsFunc(r.Remarks, isText)
	}
	at := slices.IndexFunc(
		r.Columns,
		func(header string) bool { return wording{kind: fieldLabel}.same(column, header) },
	)
	for i, header := range r.Columns {
		if at >= 0 && header == r.Columns[at] && isText(r.Texts[i]) {
			return true
		}
	}
	return false
}

func (f *fit) fitsSections() bool {
	for i, text := range f.target.Section {
		at := slices.IndexFunc(f.control.Sections, func(own string) bool { return sameFolded(own, text) })
		if at < 0 {
			at = slices.IndexFunc(f.control.Sections, func(own string) bool {
				return f.accept(wording{kind: headingLabel}, &f.now.Section[i], own, rewordedContext)
			})
		}
		if at < 0 {
			return false
		}
		f.flawIf(i == 0 && at > 0, outerSection)
	}
	return true
}

func (f *fit) fitsArea() bool {
	was, now := f.target.Region, f.control.Area
	if was == "" || was == now {
		return true
	}
	f.flaws |= otherArea
	f.now.Region = now
	return f.sameFallback || isContent(was) && isContent(now)
}

// isContent reports whether an area is the page's own content, rather than its frame or a dialog.
func isContent(area string) bool { return area == "main" || area == "top" }

// fitsCompany is for a target with no row or heading to go by. It rejects a same-named control whose neighbours
// differ, since that may belong to a banner.
func (f *fit) fitsCompany() bool {
	target, company := f.target, f.control.Company
	if target.Region == "" || len(target.Section)+len(target.Row) > 0 {
		return true
	}
	f.flawIf(len(f.control.Sections) > 0, outerSection)
	if company == nil || f.sameFallback || target.Near != "" {
		return true
	}
	hasMoved := f.flaws&(outerSection|otherArea) != 0
	mayBeBanner := len(target.Beside) > 0 && company.Speaks
	keepsNeighbour := slices.ContainsFunc(target.Beside, func(was string) bool {
		return slices.ContainsFunc(
			company.Controls,
			func(now string) bool { return Nearness(was, now) > sameNeighbour },
		)
	})
	return keepsNeighbour || !hasMoved && !mayBeBanner
}

var trailingCount = regexp.MustCompile(` \d[\d.,]*k?$`)

func (f *fit) fitsName() bool {
	target, control := f.target, f.control
	label := wording{
		kind:         labelKindOf(control.Role),
		sameFallback: f.sameFallback,
		row:          Gist(strings.Join(target.Row, " ")),
		section:      Gist(strings.Join(control.Sections, " ")),
	}
	if target.Name == "" && target.Near != "" && control.Name != "" {
		// The control has been given the label that it lacked.
		f.now.Name, f.now.Near = target.Near, ""
		f.flaws |= rewordedName
		return f.accept(label, &f.now.Name, control.Name, rewordedName)
	}
	caption := wording{kind: fieldLabel, sameFallback: f.sameFallback}
	if target.Near != "" && !f.accept(caption, &f.now.Near, control.Near, rewordedContext) {
		return false
	}
	sameHref := target.Fallback["href"] != "" && target.Fallback["href"] == control.Fallback["href"]
	if sameHref && trailingCount.ReplaceAllString(target.Name, "") == trailingCount.ReplaceAllString(control.Name, "") {
		return true
	}
	if target.Name != "" {
		return f.accept(label, &f.now.Name, control.Name, rewordedName)
	}
	f.flawIf(control.Name != "", rewordedName)
	stillNameless := control.Name == "" && target.Fallback["icon"] == ""
	anyNameWillDo := len(target.Fallback)+len(target.Section)+len(target.Row) == 0 && target.Region == ""
	return stillNameless || f.sameFallback || anyNameWillDo
}
