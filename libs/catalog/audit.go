package catalog

import (
	"fmt"
	"strings"

	"gateway/libs/textfmt"
)

// Audit checks the page's accessibility and layout.
var Audit = declare[AuditArgs, Audited](Entry{
	Name:   "audit",
	Topic:  inspection,
	Help:   "Find accessibility (axe-core) and layout faults: overflow, clipped text, overlaps, broken images.",
	Traits: Traits{ReadOnly: true, OnTab: true},
})

// AuditArgs are the arguments of audit.
type AuditArgs struct {
	Only   []string `json:"only,omitempty" also:"rules" help:"rule ids, layout or accessibility" doc:", or axe-core's tags such as wcag22aa"`
	Skip   []string `json:"skip,omitempty" is:"unlisted" doc:"leave out these rules or groups"`
	FailOn []string `json:"fail_on,omitempty" is:"unlisted" doc:"fail on a fault of this impact or worse (minor, moderate, serious, critical), or of these rules or groups"`
}

// Impacts lists how much a fault can matter, from least to most.
var Impacts = []string{"minor", "moderate", "serious", "critical"}

const (
	// auditTextBudget is the size in bytes above which an audit's text lists fewer elements for each rule.
	auditTextBudget = 1700
	// maxElementsShown is the most elements that the text lists for one rule, unless all fit.
	maxElementsShown = 10
)

// Audited is the result of audit.
type Audited struct {
	Status
	// Width is the viewport's, in CSS pixels.
	Width        int `json:"width"`
	RulesChecked int `json:"rules_checked"`
	// Broken has the rules that the page breaks, the worst first.
	Broken []BrokenRule `json:"broken"`
	// Undecided has the rules for which axe-core could not judge some elements, such as text over a picture.
	Undecided []UndecidedRule `json:"undecided,omitempty"`
	// Unaudited has the frames and images that could not be checked.
	Unaudited []Unaudited `json:"unaudited,omitempty"`
	// FilePath is the file with the whole report. It is set if the text leaves something out.
	FilePath string `json:"file_path,omitempty"`
}

// BrokenRule is a rule with the elements that break it.
type BrokenRule struct {
	ID       string       `json:"id"`
	Impact   string       `json:"impact"`
	Help     string       `json:"help"`
	HelpURL  string       `json:"help_url,omitempty"`
	Elements []AuditFault `json:"elements"`
}

// AuditElement says where an element is.
type AuditElement struct {
	// Mark is 0 for a hidden element, for the page as a whole, and far down a long list.
	Mark int `json:"mark,omitempty"`
	// Line is the mark as a view shows it.
	Line     string `json:"line,omitempty"`
	Selector string `json:"selector"`
	// Inside has the selectors of the shadow hosts and frames around the element, the innermost first.
	Inside []string `json:"inside,omitempty"`
}

// AuditFault is an element that breaks a rule.
type AuditFault struct {
	AuditElement
	Detail string `json:"detail,omitempty"`
	// Other is the element with which Detail ends: the control that is overlapped, or the box that clips.
	Other *AuditElement `json:"other,omitempty"`
	// Checks has the messages of axe-core's checks that have failed.
	Checks []string `json:"checks,omitempty"`
}

// UndecidedRule is a rule that axe-core could not decide for Count elements.
type UndecidedRule struct {
	ID    string `json:"id"`
	Count int    `json:"count"`
	// Failed is set if the rule itself has run into an error.
	Failed bool `json:"failed,omitempty"`
}

// Unaudited is a frame or an image that could not be checked.
type Unaudited struct {
	AuditElement
	Reason string `json:"reason"`
	// Denied is set if the reason is one of the person's limits.
	Denied bool `json:"denied,omitempty"`
}

func (e *AuditElement) text() string {
	path := strings.Join(append([]string{e.Selector}, e.Inside...), " in ")
	return joinNonEmpty(" ", e.Line, textfmt.EscapeMarks(textfmt.Truncate(path, 200)))
}

func (f *AuditFault) text() string {
	detail := textfmt.EscapeMarks(textfmt.Truncate(f.Detail, 240))
	if f.Other != nil {
		detail += " " + f.Other.text()
	}
	return joinNonEmpty(": ", f.AuditElement.text(), detail)
}

// Text implements Result.
func (a *Audited) Text() string {
	text, _ := a.shortText()
	if a.FilePath != "" {
		text += "\nall of it: " + a.FilePath
	}
	return text
}

// IsCut reports whether Text leaves out elements.
func (a *Audited) IsCut() bool {
	_, isCut := a.shortText()
	return isCut
}

// WholeText is the report with every element.
func (a *Audited) WholeText() string { return a.textWith(a.longestList()) }

func (a *Audited) longestList() int {
	longest := len(a.Unaudited)
	for _, rule := range a.Broken {
		longest = max(longest, len(rule.Elements))
	}
	return longest
}

// shortText lists as many elements for each rule as the budget allows, and at least one.
func (a *Audited) shortText() (text string, isCut bool) {
	if whole := a.WholeText(); len(whole) <= auditTextBudget {
		return whole, false
	}
	shown := maxElementsShown
	for shown > 1 && len(a.textWith(shown)) > auditTextBudget {
		shown--
	}
	return a.textWith(shown), shown < a.longestList()
}

func (a *Audited) textWith(shown int) string {
	parts := []string{
		fmt.Sprintf(
			"%d of %s broken, at a width of %d px",
			len(a.Broken),
			textfmt.Count(a.RulesChecked, "rule"),
			a.Width,
		),
	}
	for _, rule := range a.Broken {
		parts = append(parts, fmt.Sprintf("%s (%s): %s", rule.ID, rule.Impact, rule.Help))
		parts = append(parts, firstLines(rule.Elements, shown, (*AuditFault).text)...)
	}
	if len(a.Unaudited) > 0 {
		parts = append(parts, "not audited:")
		describe := func(u *Unaudited) string { return u.text() + ": " + u.Reason }
		parts = append(parts, firstLines(a.Unaudited, shown, describe)...)
	}
	return lines(append(parts, a.undecidedText())...)
}

func (a *Audited) undecidedText() string {
	var rules []string
	for _, rule := range a.Undecided {
		if rule.Failed {
			rules = append(rules, rule.ID+" (the rule ran into an error)")
		} else {
			rules = append(rules, fmt.Sprintf("%s (%s)", rule.ID, textfmt.Count(rule.Count, "element")))
		}
	}
	if len(rules) == 0 {
		return ""
	}
	return "undecided: " + strings.Join(rules, ", ")
}

// firstLines returns an indented line for each of the first items, and one that counts the rest.
func firstLines[T any](items []T, limit int, text func(*T) string) []string {
	var out []string
	for i := range min(limit, len(items)) {
		out = append(out, "  "+text(&items[i]))
	}
	if len(items) > limit {
		out = append(out, fmt.Sprintf("  and %d more", len(items)-limit))
	}
	return out
}
