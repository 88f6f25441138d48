package drive

import (
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// This file has the checks by which the local planner refuses a grammatical goal before it takes the first step.

// checkUnquoted refuses an unquoted text that may be an instruction, like "next week", unless one of the caller's
// values or an option on the page shows that it is meant word for word.
func (p *LocalPlanner) checkUnquoted() error {
	for _, t := range p.subgoals {
		for _, entry := range t.entries {
			if entry.Source != grammar.Unquoted {
				continue
			}
			hasSameText := func(v *value) bool { return strings.EqualFold(v.Text, entry.Text) }
			hasSameLabel := func(c choice) bool { return strings.EqualFold(c.DisplayName(), entry.Text) }
			isOption := t.Verb == grammar.Enter && slices.ContainsFunc(p.choices(), hasSameLabel)
			switch {
			case isOption || slices.ContainsFunc(p.values, hasSameText):
				entry.Source = grammar.Literal
			case t.Verb == grammar.Search && t == p.subgoals[0]:
				// enterQuery will stop before any step too, and can name the search box that needs a value.
			default:
				return newStop(catalog.NeedsAgent,
					"the local planner has done nothing: put %s in quotes if it is the text to enter",
					quote(entry.Text))
			}
		}
	}
	return nil
}

// checkFirstPage checks the subgoals up to the first press, which are all about the current page. It refuses the goal
// if one of them clearly has no control here, so that no form is left half filled in.
func (p *LocalPlanner) checkFirstPage() error {
	// A missing field proves nothing if a closed section or a dialog may hide it, or an earlier choice may reveal it.
	mayHaveMore := p.page.Dialog != nil || slices.ContainsFunc(p.page.Controls, func(c *match.Control) bool {
		return isClosed(c) || inDialog(c)
	})
	// The first step needs no check here, since nothing has been filled in yet if that step fails.
	hasEarlierStep := false
	for _, t := range p.subgoals {
		switch t.Verb {
		case grammar.Enter:
			for _, entry := range t.entries {
				fields, _ := p.fieldsForEntry(t, entry)
				if len(fields) == 0 && hasEarlierStep && !mayHaveMore {
					return notFound(t, match.FindField(entry.Field, p.page.Page))
				}
				hasEarlierStep = true
				mayHaveMore = mayHaveMore || len(filter(fields, isTextField)) == 0
			}
		case grammar.Select, grammar.Check, grammar.Uncheck:
			hasEarlierStep = true
			mayHaveMore = true
		case grammar.Click, grammar.Achieve:
			if t == p.subgoals[0] {
				return nil
			}
			return p.checkPress(t)
		default:
			return nil
		}
	}
	return nil
}

// checkPress refuses a press whose control is on the page but for something else, such as adding the red teapot when
// the only Add button is the blue one's.
func (p *LocalPlanner) checkPress(t *subgoal) error {
	find := p.findTarget
	if t.Verb == grammar.Achieve {
		find = p.findIntentControls
	}
	answer, err := find(t)
	miss := nearMiss(t, answer)
	// If the near miss is in a list, the right control may still be further down that list.
	if err != nil || miss == nil || miss.InList() {
		return err
	}
	// An earlier clause may still put the missing words on the page, as "set the colour to red" does.
	earlierText, _, _ := strings.Cut(p.goal, t.Text)
	isUnknown := func(word string) bool { return !match.HasPhrase(earlierText+"\n"+p.page.Text, word) }
	if slices.ContainsFunc(miss.Missing, isUnknown) {
		return notFound(t, answer)
	}
	return nil
}
