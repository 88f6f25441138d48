package drive

import (
	"slices"
	"strings"
	"unicode"

	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// mostRivals limits the controls that an ending lists.
const mostRivals = 5

// page returns the page as the matcher is to see it for a task, with only some of its controls.
func (p *Planner) page(t *task, controls []*match.Control) match.Page {
	page := p.scene.Page
	page.Controls, page.Trail = controls, slices.Clone(t.trail)
	if p.pressed != nil && (p.pressed.LeadsAway() || !match.Commits(p.pressed.Name)) {
		page.Trail = append(page.Trail, p.pressed.Name)
	}
	return page
}

// find asks the matcher which of some controls a description means, within the task's record.
func (p *Planner) find(t *task, description string, controls []*match.Control) (match.Answer, error) {
	return p.findOn(p.page(t, controls), t, description)
}

func (p *Planner) findOn(page match.Page, t *task, description string) (match.Answer, error) {
	wanted := match.ParseDescription(t.within(description))
	if wanted.Ordinal > t.passed {
		wanted.Ordinal -= t.passed
	}
	answer, err := wanted.Find(page, p.embed)
	if len(answer.Matches) > 1 && !match.Commits(answer.Matches[0].Name) && (wanted.Any || areCopies(answer.Matches)) {
		answer.Matches = answer.Matches[:1]
	}
	return answer, err
}

// areCopies reports whether controls are one button that is shown several times, as Save above and below a form is.
// They belong to no row, and nothing in the page's markup tells them apart.
func areCopies(controls []*match.Control) bool {
	first := controls[0]
	return first.Role == "button" && first.Name != "" && !slices.ContainsFunc(controls, func(c *match.Control) bool {
		isAlike := c.Identity() == first.Identity() && c.Context() == first.Context() &&
			slices.Equal(c.Hints, first.Hints)
		return !isAlike || len(c.Rows) > 0 || c.Form != first.Form || c.Area != first.Area
	})
}

// targets lists the controls that a task's target may be. In "the second search result" the ordinal counts what
// the last press has brought, and not the search box, its button or the page numbers.
func (p *Planner) targets(t *task) []*match.Control {
	wanted := match.ParseDescription(t.Target)
	if !wanted.Counts() || wanted.NamesKind() {
		return p.scene.Controls
	}
	pagers := pagerFamilies(p.scene.Controls)
	return p.scene.Where(func(c *match.Control) bool {
		wasPressed := p.pressed != nil && c.ID == p.pressed.ID && !c.InList()
		return !c.IsField() && !wasPressed && !pagers[c.Family]
	})
}

// pagerFamilies returns the families of controls whose names are only page numbers and ways back and on.
func pagerFamilies(controls []*match.Control) map[string]bool {
	pagers := map[string]bool{}
	for _, c := range controls {
		if c.Name == "1" || c.Name == "2" {
			pagers[c.Family] = true
		}
	}
	for _, c := range controls {
		if strings.ContainsFunc(c.Name, unicode.IsLetter) && !turnsPage.MatchString(c.Name) &&
			!sameVerb(c.Name, "back") {
			delete(pagers, c.Family)
		}
	}
	return pagers
}

// within adds the task's record to a description.
func (t *task) within(description string) string {
	if t.Record == "" {
		return description
	}
	return description + " in " + t.Record
}

// nearMiss returns the control that has a task's verb but lacks some of its other words, or nil.
func nearMiss(t *task, answer match.Answer) *match.Near {
	for _, near := range answer.Candidates {
		if sameVerb(near.Name, t.Target) && len(near.Lacks) > 0 {
			return &near
		}
	}
	return nil
}

// notFound is the ending for a task that no control accounts for.
func notFound(t *task, answer match.Answer) *Ending {
	end := ending(catalog.DriveBlocked, "nothing on the page accounts for every word of %s", quote(t.within(t.Text)))
	for _, near := range answer.Candidates {
		reason := located(near.Control)
		if len(near.Lacks) > 0 {
			reason += " lacks " + quote(strings.Join(near.Lacks, ", "))
		} else if len(near.Unasked) > 0 {
			reason += " also says " + quote(strings.Join(near.Unasked, ", "))
		}
		end.Reasons = append(end.Reasons, reason)
	}
	return end
}

// ambiguous is the ending for a description that several controls account for.
func ambiguous(description string, controls []*match.Control) *Ending {
	end := ending(catalog.NeedsAgent, "%s may mean any of %d controls", quote(description), len(controls))
	for _, c := range controls[:min(len(controls), mostRivals)] {
		end.Reasons = append(end.Reasons, located(c))
	}
	return end
}

func located(c *match.Control) string {
	if c.Context() == "" {
		return brief(c)
	}
	return brief(c) + " in " + quote(c.Context())
}

// confidenceOf is for a control that the matcher has given for a description.
func confidenceOf(c *match.Control, description string) float64 {
	if strings.EqualFold(c.Called(), unquoted(description)) {
		return certain
	}
	return accounted
}

// unquoted returns a description without its quotes, if it is all one quotation.
func unquoted(description string) string {
	if texts, spans := match.Quoted(description); len(spans) == 1 && spans[0] == [2]int{0, len(description)} {
		return texts[0]
	}
	return description
}

func where(controls []*match.Control, test func(*match.Control) bool) []*match.Control {
	return match.Page{Controls: controls}.Where(test)
}

// preferring returns the controls that pass a test, or all of them if none does.
func preferring(controls []*match.Control, test func(*match.Control) bool) []*match.Control {
	if passed := where(controls, test); len(passed) > 0 {
		return passed
	}
	return controls
}

func among(controls []*match.Control, c *match.Control) bool {
	return slices.ContainsFunc(controls, func(other *match.Control) bool { return other.ID == c.ID })
}

func isUsable(c *match.Control) bool { return !c.Behind && !c.Plain && !c.Is("disabled") }

func isPressable(c *match.Control) bool { return c.Can("click") && !c.IsField() && !c.Plain }

func isTextField(c *match.Control) bool { return c.Can("fill") && c.Can("type") }
