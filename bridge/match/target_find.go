package match

import (
	"cmp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// TargetMatch is the result of looking for a recipe's target among some controls.
type TargetMatch struct {
	// Best are the indexes of the controls that fit best. More than one means that the target is ambiguous.
	Best []int
	// Unchanged is set if the one best control is as it was saved, so controls with other names need not be searched.
	Unchanged bool
	// Updated is the target as it would be saved now, if the one best control has changed. Otherwise it is nil.
	Updated *catalog.Target
}

// FindTarget looks for a recipe's target among controls, which must be in reading order.
func FindTarget(target catalog.Target, controls []*Control) TargetMatch {
	var fits []*targetFit
	for i, control := range controls {
		if fit, ok := fitTarget(target, control); ok {
			fit.index = i
			fits = append(fits, fit)
		}
	}
	if len(fits) == 0 {
		return TargetMatch{}
	}
	best, tied := bestFits(target, fits)
	var result TargetMatch
	for _, fit := range best {
		result.Best = append(result.Best, fit.index)
	}
	if len(best) == 1 {
		only := best[0]
		keepsFallback := only.sameFallback || len(target.Fallback) == 0
		result.Unchanged = only.penalties&^outerSection == 0 && keepsFallback
		result.Updated = only.updated(tied)
	}
	return result
}

// bestFits chooses among the controls that fit a target: by the lowest penalties, and then by the target's Nth or
// fallback. tied is set if the texts alone did not single out one control, unless Nth chose the control or the rivals
// are interchangeable.
func bestFits(target catalog.Target, fits []*targetFit) (best []*targetFit, tied bool) {
	lowest := slices.MinFunc(fits, func(a, b *targetFit) int { return cmp.Compare(a.penalties, b.penalties) }).penalties
	best = filter(fits, func(f *targetFit) bool { return f.penalties == lowest })
	tied = len(best) > 1
	bestByFallback := filter(best, func(f *targetFit) bool { return f.sameFallback })
	anyByFallback := filter(fits, func(f *targetFit) bool { return f.sameFallback && !f.control.BehindDialog })
	switch {
	case target.Nth != nil:
		// Nth counts from 1. The result is empty if there are fewer fits.
		return best[min(*target.Nth-1, len(best)):min(*target.Nth, len(best))], false
	case len(bestByFallback) > 0:
		best = bestByFallback
	case len(anyByFallback) > 0:
		// The texts point to one control and the fallback to another, so the target is ambiguous.
		return append(best, anyByFallback...), true
	case lowest&rewordedName != 0:
		// If no control has the saved name, a slightly better position is not enough to choose between them. Keep every
		// fit, but drop those behind a dialog unless all of them are.
		best = filter(fits, func(f *targetFit) bool { return f.penalties < behindDialog || lowest >= behindDialog })
	}
	differs := func(f *targetFit) bool { return !interchangeable(f.control, best[0].control) }
	if len(best) > 1 && !slices.ContainsFunc(best, differs) {
		return best[:1], false
	}
	return best, tied
}

// updated returns the target as it would be saved now, or nil if nothing has changed.
func (f *targetFit) updated(tied bool) *catalog.Target {
	gainedTwin := tied && !f.target.Twin
	if f.current.Phrase() == f.target.Phrase() && f.current.Region == f.target.Region && !gainedTwin {
		return nil
	}
	f.current.Twin = f.current.Twin || tied
	if len(f.target.Fallback) > 0 && !f.sameFallback {
		f.current.Fallback = firstFallback(f.control, nil)
	}
	return &f.current
}

// interchangeable reports whether two controls are the same link twice, like the pagers above and below a list.
func interchangeable(a, b *Control) bool {
	href := a.Fallback["href"]
	samePage := href != "" && !strings.Contains(href, "#") && href == b.Fallback["href"]
	sameRows := slices.EqualFunc(a.Rows, b.Rows, func(x, y Row) bool { return slices.Equal(x.Names, y.Names) })
	return samePage && sameRows && fold(a.Name) == fold(b.Name)
}

// NameCouldMatch is a quick test of whether a control with a given name could be the target. It lets a caller skip
// describing controls that FindTarget would reject.
func NameCouldMatch(target catalog.Target, name string) bool {
	if target.Name == "" && (name == "" || target.Near == "") {
		return true
	}
	wanted := CanonicalWords(cmp.Or(target.Name, target.Near))
	return Normalize(name) == Normalize(target.Name) || len(Shared(wanted, CanonicalWords(name))) > 0
}

// Each family has the roles that a redesign may give to the same control.
var (
	buttonRoles  = []string{"button", "link", "clickable", "menuitem", "tab"}
	roleFamilies = [][]string{
		buttonRoles,
		{"textbox", "searchbox", "combobox", "spinbutton"},
		{"checkbox", "switch", "menuitemcheckbox"},
		{"radio", "menuitemradio"},
	}
)

// CompatibleRoles lists the roles that a control saved with a role may have now. It returns nil, meaning any role,
// if role is "".
func CompatibleRoles(role string) []string {
	if role == "" {
		return nil
	}
	role = strings.ToLower(role)
	for _, family := range roleFamilies {
		if slices.Contains(family, role) {
			return family
		}
	}
	return []string{role}
}

// labelKindOf returns fieldLabel for a role that holds a value, such as textbox or checkbox, and otherwise buttonLabel.
func labelKindOf(role string) labelKind {
	holdsValue := len(CompatibleRoles(role)) > 1 && !slices.Contains(buttonRoles, role)
	if holdsValue || role == "slider" || role == "listbox" {
		return fieldLabel
	}
	return buttonLabel
}
