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

// Scene is a tab as it is now. While a dialog is open, it has only Dialog and the URL.
type Scene struct {
	match.Page
	Situation
	At     catalog.Page
	Gate   *catalog.Gate
	Dialog *catalog.Dialog
	// Text is the view, or as much of a long one as is around the viewport.
	Text string
	// Refusal is the page's sign that the last step has failed, or "".
	Refusal string
	// Covered is set if the last step's target was under something.
	Covered bool
}

// Situation is what script/view/situation.ts says of the page as a whole.
type Situation struct {
	// Alerts are the texts that the page marks as alerts or errors, and Errors those that it styles as errors.
	Alerts []string `json:"alerts"`
	Errors []string `json:"errors"`
	// Statuses are the texts of its live regions.
	Statuses []string `json:"statuses"`
	// Busy is set if the page marks a part of itself as loading.
	Busy bool `json:"busy"`
}

// fingerprint differs between two scenes if anything that a pilot sees does.
func (s *Scene) fingerprint() string {
	var all strings.Builder
	fmt.Fprint(&all, s.At.URL, s.Dialog, s.Text)
	for _, c := range s.Controls {
		fmt.Fprint(&all, c.Identity(), c.State, c.Value, int(c.Rect.Y))
	}
	return all.String()
}

// counterpart returns the scene's control that is, or has been drawn in place of, one of another scene, or nil.
func (s *Scene) counterpart(c *match.Control) *match.Control {
	same := s.Where(func(other *match.Control) bool { return other.ID == c.ID })
	if len(same) == 0 {
		same = s.Where(func(other *match.Control) bool { return other.Identity() == c.Identity() })
	}
	if len(same) == 0 {
		return nil
	}
	return same[0]
}

// has reports whether the scene has a control of the same name in the same row.
func (s *Scene) has(c *match.Control) bool {
	return slices.ContainsFunc(s.Controls, func(other *match.Control) bool { return other.Identity() == c.Identity() })
}

// hasLike reports whether the scene has a control of the same kind and name in the same area, whatever its row.
func (s *Scene) hasLike(c *match.Control) bool {
	return slices.ContainsFunc(s.Controls, func(other *match.Control) bool {
		isAlike := other.Role == c.Role && other.Type == c.Type && other.Called() == c.Called() && other.Area == c.Area
		return other.ID == c.ID || isAlike
	})
}

// arrivals lists the controls that an earlier scene did not have.
func (s *Scene) arrivals(earlier *Scene) []*match.Control {
	marks := map[int]bool{}
	identities := map[string]bool{}
	for _, c := range earlier.Controls {
		marks[c.ID], identities[c.Identity()] = true, true
	}
	return s.Where(func(c *match.Control) bool { return !c.Plain && !marks[c.ID] && !identities[c.Identity()] })
}

var (
	markInView = regexp.MustCompile(`\[#\d+ (?:"(?:[^"\\]|\\.)*"|[^\]"])*\]`)
	listSyntax = regexp.MustCompile(`^(?:#+|[-*]|\d+\.) `)
)

// prose returns the view's lines without their controls, and each table cell as a line.
func (s *Scene) prose() []string {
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
func (s *Scene) texts() []string {
	texts := s.prose()
	for _, c := range s.Controls {
		if c.Name != "" && !c.Plain {
			texts = append(texts, c.Name)
		}
	}
	return texts
}

// newAlerts returns the alerts that an earlier scene did not have. A router that announces the new page's title
// raises no alert by that.
func (s *Scene) newAlerts(earlier *Scene) []string {
	return match.Without(s.Alerts, append([]string{s.At.Title, s.Heading}, earlier.Alerts...))
}

// saidSince returns what the page says and did not say in an earlier scene: its dialog or its live regions, or
// failing those any new prose.
func (s *Scene) saidSince(earlier *Scene) []string {
	if s.Dialog != nil {
		return []string{s.Dialog.Message}
	}
	announced := append(s.newAlerts(earlier), match.Without(s.Statuses, slices.Concat(earlier.Statuses, s.Alerts))...)
	if len(announced) > 0 {
		return announced
	}
	return match.Without(s.prose(), earlier.prose())
}

// recordOf returns what a control's row is about, or failing that its first text. It is "" outside a row.
func recordOf(c *match.Control) string {
	return cmp.Or(append([]string{c.Subject()}, c.RowTexts()...)...)
}

func inDialog(c *match.Control) bool { return c.Area == "dialog" }

// inContent reports whether a control is in the page's own content, rather than its header, footer or sidebar.
func inContent(c *match.Control) bool { return c.Area == "main" || c.Area == "top" || inDialog(c) }

func isEmpty(c *match.Control) bool { return c.IsField() && c.Value == "" && !c.Is("filled") }

// isSearchBox goes by the field's role, or by what its label or its author calls it.
func isSearchBox(c *match.Control) bool {
	return isTextField(c) && match.FindField("search", match.Page{Controls: []*match.Control{c}}).One() != nil
}

func brief(c *match.Control) string {
	return fmt.Sprintf("[#%d %s %s]", c.ID, c.Role, quote(c.Called()))
}

// quote makes a page's or a caller's text fit for a message.
func quote(text string) string {
	return textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(text, 200)))
}
