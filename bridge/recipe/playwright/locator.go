package playwright

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// targetArguments are the arguments of a target that a locator accounts for. Those that only keep a replay from
// following a rewording, beside and unlike, need no code, since a locator follows none.
const targetArguments = `selector name role within nth strict row column section region near beside frame fallback
	unlike twin`

// landmarkRegions are the regions that are roles too.
var landmarkRegions = []string{"banner", "navigation", "complementary", "contentinfo"}

// locator returns the expression for a target's element.
func (e *exporter) locator(target catalog.Target) (string, error) {
	if !target.Searches() {
		return "", errors.New("its target is a position")
	}
	root := "page"
	if target.Frame != "" {
		root = fmt.Sprintf("(await frameNamed(page, %s))", e.texts.string(target.Frame))
	}
	scope := root
	if slices.Contains(landmarkRegions, target.Region) {
		scope += fmt.Sprintf(".getByRole(%s)", quote(target.Region))
	}

	code := e.byRoleAndName(scope, target)
	var selectors []string
	if target.Selector != "" {
		selectors = append(selectors, e.texts.string(target.Selector))
	}
	// A fallback never stands in for a name, so that a control with another meaning is not taken for the target.
	if fallback := e.fallbackSelector(target.Fallback); fallback != "" && (target.Twin || target.Name == "") {
		selectors = append(selectors, fallback)
	}
	for _, selector := range selectors {
		if code == scope {
			code += ".locator(" + selector + ")"
		} else {
			code += ".and(" + root + ".locator(" + selector + "))"
		}
	}
	if code == scope {
		return "", errors.New("its target has no name, and no role or attribute that Playwright knows")
	}
	if target.Twin && len(selectors) == 0 && target.Nth == nil {
		return "", errors.New("nothing tells its target from an identical one; add nth or a selector")
	}

	if place := e.place(target); place != "" {
		code = fmt.Sprintf("within(%s, %s)", code, place)
	}
	if target.Nth != nil {
		code += ".nth(" + e.texts.index(*target.Nth) + ")"
	}
	return code, nil
}

// byRoleAndName returns the locator that finds a target in scope by those two, or scope if the target has neither.
func (e *exporter) byRoleAndName(scope string, target catalog.Target) string {
	// Gateway gives the role clickable to an element that has none.
	hasRole := target.Role != "" && target.Role != "clickable"
	role := e.texts.string(target.Role)
	name := e.texts.string(target.Name)
	switch {
	case hasRole && target.Name == "":
		return fmt.Sprintf("%s.getByRole(%s)", scope, role)
	case hasRole && wasRecorded(target):
		return fmt.Sprintf("controls(%s).getByRole(%s, { name: %s })", scope, role, name)
	case hasRole:
		return fmt.Sprintf("%s.getByRole(%s, { name: %s, exact: true })", scope, role, name)
	case target.Name != "":
		return fmt.Sprintf("controlNamed(%s, %s)", scope, name)
	}
	return scope
}

// wasRecorded reports whether a target has a detail that the recorder adds. Its role and name are then Gateway's, which
// infers them where the page's markup has none.
func wasRecorded(target catalog.Target) bool {
	return target.Region != "" || len(target.Section)+len(target.Fallback)+len(target.Beside) > 0
}

// place returns the second argument of the helper within, or "" if a target may be anywhere.
func (e *exporter) place(target catalog.Target) string {
	var members []string
	if len(target.Row) > 0 {
		members = append(members, "row: "+e.texts.list(target.Row))
	}
	if target.Column != "" {
		members = append(members, "column: "+e.texts.string(target.Column))
	}
	if len(target.Section) > 0 {
		members = append(members, "section: "+e.texts.list(target.Section))
	}
	if target.Near != "" {
		members = append(members, "near: "+e.texts.string(target.Near))
	}
	if target.Within != "" {
		members = append(members, "around: "+e.texts.string(target.Within))
	}
	if target.Region == "dialog" {
		members = append(members, "dialog: true")
	}
	return object(members...)
}

// fallbackSelector returns the expression for a CSS selector that matches a fallback, or "" if there is none.
func (e *exporter) fallbackSelector(fallback map[string]string) string {
	attribute := func(name, value string) string {
		return "[" + name + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\a `).Replace(value) + "']"
	}
	selector := ""
	switch field, value, hasValue := strings.Cut(fallback["field"], "="); {
	case fallback["test"] != "":
		var all []string
		for _, name := range []string{"data-testid", "data-test-id", "data-test", "data-cy", "data-qa"} {
			all = append(all, attribute(name, fallback["test"]))
		}
		selector = strings.Join(all, ", ")
	case hasValue:
		selector = attribute("name", field) + attribute("value", value)
	case field != "":
		selector = attribute("name", field)
	case fallback["id"] != "":
		selector = attribute("id", fallback["id"])
	case fallback["href"] != "":
		// The recipe has the whole path, and the page may have only its end.
		href := fallback["href"]
		selector = attribute("href$", href[strings.LastIndex(strings.TrimSuffix(href, "/"), "/")+1:])
	}
	// A variable's value would be read as part of the selector.
	if selector == "" || e.texts.hasMarker(selector) {
		return ""
	}
	return quote(selector)
}

// isPresent returns the condition that a target appears soon.
func (e *exporter) isPresent(target catalog.Target, locator string) string {
	condition := "await appears(" + locator + ")"
	if target.Frame != "" {
		return fmt.Sprintf("(await hasFrame(page, %s)) && (%s)", e.texts.string(target.Frame), condition)
	}
	return condition
}
