package drive

import (
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// This file has the checks by which the planner refuses, before the first step, a goal that is within the grammar.

// checkUnquoted refuses a text that is not in quotes and may be an instruction, unless the caller's values or an
// option on the page show that it is meant word for word.
func (p *Planner) checkUnquoted() error {
	for _, t := range p.tasks {
		for _, entry := range t.entries {
			if entry.Source != grammar.Unquoted {
				continue
			}
			isValue := slices.ContainsFunc(
				p.values,
				func(v *value) bool { return strings.EqualFold(v.Text, entry.Text) },
			)
			isLabel := func(c choice) bool { return strings.EqualFold(c.Called(), entry.Text) }
			isOption := slices.ContainsFunc(p.choices(), isLabel)
			// A search that comes first ends by itself, and names the box that needs a value.
			isFirstSearch := t.Verb == grammar.Search && t == p.tasks[0]
			if isValue || isOption && t.Verb == grammar.Enter {
				entry.Source = grammar.Literal
			} else if !isFirstSearch {
				return ending(
					catalog.NeedsAgent,
					"the local planner has done nothing: put %s in quotes if it is the text to enter",
					quote(entry.Text),
				)
			}
		}
	}
	return nil
}

// checkFirstPage looks ahead as far as the first press, since the clauses up to there are all about this page.
// It refuses one that the page plainly cannot account for, so that no form is left half filled in.
func (p *Planner) checkFirstPage() error {
	// A choice may bring more fields, and a closed section or an open dialog may hide them.
	mayHaveMore := p.scene.Dialog != nil || slices.ContainsFunc(p.scene.Controls, func(c *match.Control) bool {
		return isClosed(c) || inDialog(c)
	})
	hasBegun := false
	for _, t := range p.tasks {
		switch t.Verb {
		case grammar.Enter:
			for _, entry := range t.entries {
				fields, _ := p.fieldsOf(t, entry)
				if len(fields) == 0 && hasBegun && !mayHaveMore {
					return notFound(t, match.FindField(entry.Field, p.scene.Page))
				}
				hasBegun = true
				mayHaveMore = mayHaveMore || len(where(fields, isTextField)) == 0
			}
		case grammar.Select, grammar.Check, grammar.Uncheck:
			hasBegun, mayHaveMore = true, true
		case grammar.Click, grammar.Achieve:
			if t == p.tasks[0] {
				return nil
			}
			return p.checkPress(t)
		default:
			return nil
		}
	}
	return nil
}

// checkPress refuses a press whose control is on the page, but for something else: the red teapot, where the only
// Add button is the blue one's.
func (p *Planner) checkPress(t *task) error {
	find := p.findTarget
	if t.Verb == grammar.Achieve {
		find = p.findMeans
	}
	answer, err := find(t)
	miss := nearMiss(t, answer)
	if err != nil || miss == nil || miss.InList() {
		return err
	}
	// The earlier clauses may yet bring the words, as "set the colour to red" does.
	earlierText, _, _ := strings.Cut(p.goal, t.Text)
	isUnknown := func(word string) bool { return !match.HasPhrase(earlierText+"\n"+p.scene.Text, word) }
	if slices.ContainsFunc(miss.Lacks, isUnknown) {
		return notFound(t, answer)
	}
	return nil
}
