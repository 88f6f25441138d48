package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// prelude starts every page that open serves. It defines two functions: $(id) finds an element, and log(...) adds an
// entry to the log that logged checks.
const prelude = `<script>const $ = (id) => document.getElementById(id), logs = [], log = (...parts) => {
	logs.push(parts.join(" ")); };</script>`

// open serves a page, opens it in the active tab, and returns its view without the header line.
func (u *user) open(html string) string {
	u.Helper()
	return viewBody(u.do("browser open", u.site.Page(prelude+html)))
}

// viewBody returns a view without its header line and its last line break.
func viewBody(view string) string {
	_, rest, _ := strings.Cut(view, "\n")
	return strings.TrimSuffix(rest, "\n")
}

// view returns the whole view of the active tab, without the header line.
func (u *user) view() string {
	u.Helper()
	return viewBody(u.do("observe --budget 0"))
}

// eval runs a script in the page. It returns a string value as plain text, and any other value as JSON.
func (u *user) eval(script string) string {
	u.Helper()
	value := strings.TrimSpace(u.do("browser eval --budget 0 --timeout 2m", script))
	var text string
	if json.Unmarshal([]byte(value), &text) == nil && value != "null" {
		return text
	}
	return value
}

// logged checks the entries that the page has passed to log, joined by "; ".
func (u *user) logged(want string) {
	u.Helper()
	u.equal(u.eval(`logs.join("; ")`), want)
}

// markPattern matches a mark in a view, and captures its number, its role and its quoted name.
var markPattern = regexp.MustCompile(`(?:^|[^\\])\[#(\d+)(?: ([a-z-]+))? ("(?:[^"\\]|\\.)*")`)

// marksNamed returns the numbers of the marks in a view that match a name. Controls with exactly that name come first,
// then regions with that name, then marks whose name contains it.
func marksNamed(view, name string) []string {
	var exact, regions, partial []string
	for _, mark := range markPattern.FindAllStringSubmatch(strings.ReplaceAll(view, "][#", "] [#"), -1) {
		var markName string
		_ = json.Unmarshal([]byte(mark[3]), &markName)
		switch {
		case markName == name && mark[2] == "region":
			regions = append(regions, mark[1])
		case markName == name:
			exact = append(exact, mark[1])
		case strings.Contains(markName, name):
			partial = append(partial, mark[1])
		}
	}
	return slices.Concat(exact, regions, partial)
}

// mark returns the number of the mark in the current view that best matches a name.
func (u *user) mark(name string) string {
	u.Helper()
	marks := marksNamed(u.view(), name)
	if len(marks) == 0 {
		u.Fatalf("no mark is named %q", name)
	}
	return marks[0]
}

// markBySelector returns the number of the first mark that a CSS selector finds.
func (u *user) markBySelector(selector string) string {
	u.Helper()
	return markPattern.FindStringSubmatch(u.do("observe find --selector", selector))[1]
}
