package drive

import (
	"slices"
	"strings"
	"unicode"

	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// maxListedMatches limits the controls that a Stop lists for an ambiguous description.
const maxListedMatches = 5

// scope returns the page as the matcher should see it for a subgoal: with only the given controls, and with the
// controls that led here as breadcrumbs.
func (p *LocalPlanner) scope(t *subgoal, controls []*match.Control) match.Page {
	scope := p.page.Page
	scope.Controls = controls
	scope.Breadcrumbs = slices.Clone(t.breadcrumbs)
	if p.pressed != nil && (p.pressed.Navigates() || !match.HasRiskyVerb(p.pressed.Name)) {
		scope.Breadcrumbs = append(scope.Breadcrumbs, p.pressed.Name)
	}
	return scope
}

// find returns the controls among those given that match a description, within the subgoal's record.
func (p *LocalPlanner) find(t *subgoal, description string, controls []*match.Control) (match.Answer, error) {
	return p.findOn(p.scope(t, controls), t, description)
}

// findOn is find for a scope that the caller has prepared. It keeps only the first of several matches if the
// description accepts any ("a link") or the matches are copies, unless the first has a risky verb.
func (p *LocalPlanner) findOn(scope match.Page, t *subgoal, description string) (match.Answer, error) {
	wanted := match.ParseDescription(t.within(description))
	// On a later page of a list, the ordinal must not count the items of the earlier pages again.
	if wanted.Ordinal > t.skippedItems {
		wanted.Ordinal -= t.skippedItems
	}
	answer, err := wanted.Find(scope, p.embed)
	hasSeveralHarmless := len(answer.Matches) > 1 && !match.HasRiskyVerb(answer.Matches[0].Name)
	if hasSeveralHarmless && (wanted.Any || areCopies(answer.Matches)) {
		answer.Matches = answer.Matches[:1]
	}
	return answer, err
}

// withOnlyMatch calls use if an answer has exactly one match and the match can be reached. With no match it explores
// the page, with several it stops, and if a dialog covers the match it closes the dialog.
func (p *LocalPlanner) withOnlyMatch(
	t *subgoal, answer match.Answer, use func(*subgoal, *match.Control) (*Move, error),
) (*Move, error) {
	switch {
	case len(answer.Matches) == 0:
		return p.explore(t, answer)
	case len(answer.Matches) > 1:
		return nil, ambiguous(t.Target, answer.Matches)
	case answer.One().BehindDialog:
		return p.dismissOverlay()
	}
	return use(t, answer.One())
}

// areCopies reports whether controls are one button shown several times, like Save above and below a form. Copies
// belong to no row, and nothing in the page's markup tells them apart.
func areCopies(controls []*match.Control) bool {
	first := controls[0]
	if first.Role != "button" || first.Name == "" {
		return false
	}
	for _, c := range controls {
		sameButton := c.Identity() == first.Identity() && slices.Equal(c.Hints, first.Hints)
		samePlace := c.Context() == first.Context() && c.Form == first.Form && c.Area == first.Area
		if !sameButton || !samePlace || len(c.Rows) > 0 {
			return false
		}
	}
	return true
}

// targets lists the controls that a subgoal's target may be. In "the second search result", the ordinal must not count
// the search box, its button or the page numbers.
func (p *LocalPlanner) targets(t *subgoal) []*match.Control {
	wanted := match.ParseDescription(t.Target)
	if !wanted.PicksFromList() || wanted.NamesKind() {
		return p.page.Controls
	}
	pagers := pagerFamilies(p.page.Controls)
	return p.page.Where(func(c *match.Control) bool {
		wasPressed := p.pressed != nil && c.ID == p.pressed.ID && !c.InList()
		return !c.IsField() && !wasPressed && !pagers[c.Family]
	})
}

// pagerFamilies returns the families of controls that are only page numbers and "previous" or "next" links.
func pagerFamilies(controls []*match.Control) map[string]bool {
	pagers := map[string]bool{}
	for _, c := range controls {
		// A family may be a pager if it has a control for page 1 or 2. The next loop drops those that have other words.
		if c.Name == "1" || c.Name == "2" {
			pagers[c.Family] = true
		}
	}
	for _, c := range controls {
		hasWords := strings.ContainsFunc(c.Name, unicode.IsLetter)
		if hasWords && !turnsPage.MatchString(c.Name) && !sameVerb(c.Name, "back") {
			delete(pagers, c.Family)
		}
	}
	return pagers
}

// within narrows a description to the subgoal's record, if it has one.
func (t *subgoal) within(description string) string {
	if t.Record == "" {
		return description
	}
	return description + " in " + t.Record
}

// nearMiss returns the first near miss whose name begins with the same word as the subgoal's target, usually its verb,
// but that lacks some of the other words. It returns nil if there is none.
func nearMiss(t *subgoal, answer match.Answer) *match.NearMiss {
	for _, near := range answer.Candidates {
		if sameVerb(near.Name, t.Target) && len(near.Missing) > 0 {
			return &near
		}
	}
	return nil
}

// notFound returns the Stop for a subgoal that no control matches. It lists the near misses.
func notFound(t *subgoal, answer match.Answer) *Stop {
	end := newStop(catalog.DriveBlocked, "nothing on the page accounts for every word of %s", quote(t.within(t.Text)))
	for _, near := range answer.Candidates {
		reason := describeWithContext(near.Control)
		if len(near.Missing) > 0 {
			reason += " lacks " + quote(strings.Join(near.Missing, ", "))
		} else if len(near.Unwanted) > 0 {
			reason += " also says " + quote(strings.Join(near.Unwanted, ", "))
		}
		end.Reasons = append(end.Reasons, reason)
	}
	return end
}

// ambiguous returns the Stop for a description that several controls match.
func ambiguous(description string, controls []*match.Control) *Stop {
	end := newStop(catalog.NeedsAgent, "%s may mean any of %d controls", quote(description), len(controls))
	for _, c := range controls[:min(len(controls), maxListedMatches)] {
		end.Reasons = append(end.Reasons, describeWithContext(c))
	}
	return end
}

// describeWithContext is describe with the control's row and headings.
func describeWithContext(c *match.Control) string {
	if c.Context() == "" {
		return describe(c)
	}
	return describe(c) + " in " + quote(c.Context())
}

// confidenceOf returns the confidence for a control that has matched a description.
func confidenceOf(c *match.Control, description string) float64 {
	if strings.EqualFold(c.DisplayName(), unquoted(description)) {
		return confidenceExact
	}
	return confidenceMatched
}

// unquoted removes the quotation marks from a description that is one whole quotation.
func unquoted(description string) string {
	if texts, spans := match.Quoted(description); len(spans) == 1 && spans[0] == [2]int{0, len(description)} {
		return texts[0]
	}
	return description
}

func filter(controls []*match.Control, test func(*match.Control) bool) []*match.Control {
	return match.Page{Controls: controls}.Where(test)
}

// preferring returns the controls that pass a test, or all of them if none does.
func preferring(controls []*match.Control, test func(*match.Control) bool) []*match.Control {
	if passed := filter(controls, test); len(passed) > 0 {
		return passed
	}
	return controls
}

// containsMark reports whether any of controls has the same mark as c. The controls may come from an earlier look.
func containsMark(controls []*match.Control, c *match.Control) bool {
	return slices.ContainsFunc(controls, func(other *match.Control) bool { return other.ID == c.ID })
}

func isUsable(c *match.Control) bool { return !c.BehindDialog && !c.PlainText && !c.Is("disabled") }

func isPressable(c *match.Control) bool { return c.Can("click") && !c.IsField() && !c.PlainText }

func isTextField(c *match.Control) bool { return c.Can("fill") && c.Can("type") }
