package drive

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/match"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// PageState is what a drive sees of a tab at one moment. While a JavaScript dialog is open the page cannot be read, so
// only Dialog and At.URL are set.
type PageState struct {
	match.Page
	Situation
	// At has the page's URL and title.
	At catalog.Page
	// Gate is set if the page needs the person, as a CAPTCHA does.
	Gate   *catalog.Gate
	Dialog *catalog.Dialog
	// Text is the view of the page. Of a long page it has only the part around the viewport.
	Text string
	// Refusal describes the page's sign that the last step failed, or is "".
	Refusal string
	// Covered is set if the last step failed because its target was under another element.
	Covered bool
}

// Situation is what the page script (view/situation.ts) reports about the page as a whole.
type Situation struct {
	// Alerts are the texts that the page marks as alerts or errors.
	Alerts []string `json:"alerts"`
	// Errors are those Alerts that the page styles as errors.
	Errors []string `json:"errors"`
	// Statuses are the texts of the page's live regions.
	Statuses []string `json:"statuses"`
	// Busy is set if the page marks a part of itself as loading.
	Busy bool `json:"busy"`
}

// fingerprint returns a string that changes if the URL, the dialog or the view changes, or a control's identity, state,
// value or vertical position.
func (s *PageState) fingerprint() string {
	var all strings.Builder
	fmt.Fprint(&all, s.At.URL, s.Dialog, s.Text)
	for _, c := range s.Controls {
		fmt.Fprint(&all, c.Identity(), c.State, c.Value, int(c.Rect.Y))
	}
	return all.String()
}

// counterpart returns this state's version of a control from another state, or nil. It is the control with the same
// mark or, if the page has rendered it again, with the same identity.
func (s *PageState) counterpart(c *match.Control) *match.Control {
	same := s.Where(func(other *match.Control) bool { return other.ID == c.ID })
	if len(same) == 0 {
		same = s.Where(func(other *match.Control) bool { return other.Identity() == c.Identity() })
	}
	if len(same) == 0 {
		return nil
	}
	return same[0]
}

// has reports whether the page has a control with the same Identity as c: the same family, name, link and row.
func (s *PageState) has(c *match.Control) bool {
	return slices.ContainsFunc(s.Controls, func(other *match.Control) bool { return other.Identity() == c.Identity() })
}

// hasLike reports whether the page has a control with c's mark, or with c's role, type, name and area in any row.
func (s *PageState) hasLike(c *match.Control) bool {
	return slices.ContainsFunc(s.Controls, func(other *match.Control) bool {
		sameKind := other.Role == c.Role && other.Type == c.Type
		isAlike := sameKind && other.DisplayName() == c.DisplayName() && other.Area == c.Area
		return other.ID == c.ID || isAlike
	})
}

// newControls lists the controls that an earlier state did not have.
func (s *PageState) newControls(earlier *PageState) []*match.Control {
	marks := map[int]bool{}
	identities := map[string]bool{}
	for _, c := range earlier.Controls {
		marks[c.ID] = true
		identities[c.Identity()] = true
	}
	return s.Where(func(c *match.Control) bool { return !c.PlainText && !marks[c.ID] && !identities[c.Identity()] })
}

var (
	// markInView matches a control as a view shows it, such as [#12 button "Save"].
	markInView = regexp.MustCompile(`\[#\d+ (?:"(?:[^"\\]|\\.)*"|[^\]"])*\]`)
	listSyntax = regexp.MustCompile(`^(?:#+|[-*]|\d+\.) `)
)

// prose returns the lines of the view without their controls and list markers. Each table cell is a line.
func (s *PageState) prose() []string {
	var lines []string
	isBreak := func(r rune) bool { return r == '\n' || r == '|' }
	for line := range strings.FieldsFuncSeq(markInView.ReplaceAllString(s.Text, "\n"), isBreak) {
		line = listSyntax.ReplaceAllString(strings.TrimSpace(line), "")
		if strings.Trim(line, "- ") != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// texts returns the prose and the names of the controls.
func (s *PageState) texts() []string {
	texts := s.prose()
	for _, c := range s.Controls {
		if c.Name != "" && !c.PlainText {
			texts = append(texts, c.Name)
		}
	}
	return texts
}

// newAlerts returns the alerts that an earlier state did not have. It leaves out the page's title and heading, which
// the routers of single-page apps announce as alerts.
func (s *PageState) newAlerts(earlier *PageState) []string {
	return match.Without(s.Alerts, append([]string{s.At.Title, s.Heading}, earlier.Alerts...))
}

// messagesSince returns what the page says now and did not say in an earlier state: its dialog's message, or else its
// new alerts and statuses, or else any new prose.
func (s *PageState) messagesSince(earlier *PageState) []string {
	if s.Dialog != nil {
		return []string{s.Dialog.Message}
	}
	announced := append(s.newAlerts(earlier), match.Without(s.Statuses, slices.Concat(earlier.Statuses, s.Alerts))...)
	if len(announced) > 0 {
		return announced
	}
	return match.Without(s.prose(), earlier.prose())
}

// subjectOf returns the subject of a control's row, or else the row's first text. It returns "" outside a row.
func subjectOf(c *match.Control) string {
	return cmp.Or(append([]string{c.Subject()}, c.RowTexts()...)...)
}

func inDialog(c *match.Control) bool { return c.Area == "dialog" }

// inContent reports whether a control is in the page's own content or in a dialog, rather than in the page's header,
// navigation, footer or sidebar.
func inContent(c *match.Control) bool { return c.Area == "main" || c.Area == "top" || inDialog(c) }

// isEmpty reports whether a control is a field with no value. A password's value is never read, so a password field has
// the state "filled" instead.
func isEmpty(c *match.Control) bool { return c.IsField() && c.Value == "" && !c.Is("filled") }

// isSearchBox reports whether a control is a search box by its role, its label or its names in the page's code.
func isSearchBox(c *match.Control) bool {
	return isTextField(c) && match.FindField("search", match.Page{Controls: []*match.Control{c}}).One() != nil
}

// describe writes a control as a view does: [#12 button "Save"].
func describe(c *match.Control) string {
	return fmt.Sprintf("[#%d %s %s]", c.ID, c.Role, quote(c.DisplayName()))
}

// quote shortens and quotes a text for a message, and escapes anything in it that looks like a mark.
func quote(text string) string {
	return textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(text, 200)))
}

// mentions counts the page's texts that contain a phrase, apart from alerts and statuses.
func (s *PageState) mentions(phrase string) int {
	others := match.Without(s.texts(), slices.Concat(s.Alerts, s.Statuses))
	return len(slices.DeleteFunc(others, func(text string) bool { return !strings.Contains(text, phrase) }))
}

// isAffirmative reports whether a button's name begins with a word for yes.
func isAffirmative(c *match.Control) bool {
	return slices.Contains([]string{"ok", "yes", "confirm"}, firstWord(c.Name))
}

// sameVerb reports whether two texts begin with the same word or with synonyms.
func sameVerb(a, b string) bool { return firstWord(a) != "" && firstWord(a) == firstWord(b) }

// firstWord returns the canonical form of a text's first word, or "".
func firstWord(text string) string {
	if canonical := match.CanonicalWords(text); len(canonical) > 0 {
		return canonical[0]
	}
	return ""
}
