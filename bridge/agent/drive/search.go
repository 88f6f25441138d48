package drive

import (
	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// search returns the next move for a search: first to enter the query in the page's search box, then to submit it.
func (p *LocalPlanner) search(t *subgoal) (*Move, error) {
	query := t.entries[0]
	if len(query.enteredIn) == 0 {
		return p.enterQuery(t, query)
	}
	// The goal may submit the search itself, as in `search for "tea" and press Enter`.
	if next := p.nextSubgoal(); next != nil {
		clicksSearch := next.Verb == grammar.Click && match.Normalize(unquoted(next.Target)) == "search"
		if clicksSearch || next.Verb == grammar.PressKey {
			return nil, nil
		}
	}
	move := p.key(t, "Enter", confidenceInferred)
	form := query.enteredIn[0].Form
	buttons := p.usable(func(c *match.Control) bool { return c.Role == "button" && c.Form == form })
	answer, err := p.find(t, "search", buttons)
	if button := answer.One(); button != nil {
		move = p.press(t, button, confidenceMatched)
	}
	return move.onDone(func() { t.finished = true }), err
}

// enterQuery enters a query in the page's only search box. A lone text field with no label counts as one.
func (p *LocalPlanner) enterQuery(t *subgoal, query *value) (*Move, error) {
	boxes := preferring(p.usable(isTextField), isSearchBox)
	if len(boxes) == 0 {
		return p.explore(t, match.Answer{})
	}
	box := boxes[0]
	isOtherField := !isSearchBox(box) && box.DisplayName() != ""
	if len(boxes) > 1 || isOtherField {
		return nil, newStop(catalog.NeedsAgent, "the page has no search box, or more than one")
	}
	if query.Source == grammar.Unquoted {
		return nil, needsInput(box)
	}
	return p.set(t, query, box, confidenceMatched), nil
}
