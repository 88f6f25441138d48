package drive

import (
	"context"
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// The confidences of the local planner's moves. The matcher gives no scores, so these are fixed for each kind of move.
const (
	// confidenceExact is for a move that needs no control, or whose control has exactly the name in the goal.
	confidenceExact = 1.0
	// confidenceMatched is for a control that matches every word of its description.
	confidenceMatched = 0.9
	// confidenceInferred is for the only control that can be meant, such as a form's one submit button.
	confidenceInferred = 0.7
	// confidenceProbe is for a move that only explores. It still passes the default threshold.
	confidenceProbe = 0.5
)

// LocalPlanner is the Planner that needs no hosted model. It parses the goal into subgoals, and has the matcher find
// the control for each.
//
// Its methods that return (*Move, error) share a convention: nil, nil means that the method has nothing to do.
type LocalPlanner struct {
	goal  string
	embed match.Embedder
	// values are the caller's values and secrets, and the texts of intents.
	values []*value
	// subgoals are those that remain, the current one first. It is nil until the goal has been parsed.
	subgoals []*subgoal

	// page is the current state of the page.
	page *PageState
	// previous is the state before the last move. Answering a JavaScript dialog does not count as a move here.
	previous *PageState
	// filled are the fields that have been set since the last press.
	filled []*match.Control
	// typed is the text that the last move typed, or "".
	typed string
	// pressed is the control that was last pressed for a subgoal, or nil.
	pressed *match.Control
}

// subgoal is one clause of the goal, and the progress made on it.
type subgoal struct {
	grammar.Clause
	// entries are the Clause's Entries as values, which also track whether they have been entered.
	entries []*value
	// presses counts the clicks and key presses made for the subgoal, apart from probes.
	presses int
	// used has the Identity of each control that has been acted on for the subgoal.
	used map[string]bool
	// finished is set once the subgoal needs no more moves.
	finished bool
	exploration
}

// NewLocalPlanner returns a LocalPlanner for a goal. embed may be nil.
func NewLocalPlanner(args catalog.DriveArgs, embed match.Embedder) *LocalPlanner {
	return &LocalPlanner{goal: args.Goal, embed: embed, values: valuesOf(args)}
}

// Next implements Planner. The goal is parsed on the first call, since the page's buttons extend the grammar's verbs.
func (p *LocalPlanner) Next(_ context.Context, page *PageState) (Move, error) {
	p.page = page
	if p.subgoals == nil {
		if err := p.parseGoal(); err != nil {
			return Move{}, err
		}
	}
	move, err := p.choose()
	if err != nil {
		return Move{}, err
	}
	if page.Dialog == nil {
		move.onDone(func() {
			p.previous = page
			p.typed = ""
			if move.Action == "fill" && move.Text != nil {
				p.typed = *move.Text
			}
		})
	}
	return *move, nil
}

// onDone appends a function to the move's OnDone, and returns the move.
func (m *Move) onDone(then func()) *Move {
	earlier := m.OnDone
	m.OnDone = func(acted *catalog.Acted) {
		if earlier != nil {
			earlier(acted)
		}
		then()
	}
	return m
}

// parseGoal splits the goal into subgoals. It refuses a goal if the planner would have to guess at any part of it.
func (p *LocalPlanner) parseGoal() error {
	clauses, err := grammar.Parse(p.goal, p.isVerb)
	if err != nil {
		return newStop(catalog.NeedsAgent, "the local planner cannot read the goal, and has done nothing: %s", err)
	}
	p.previous = p.page
	for _, clause := range clauses {
		t := &subgoal{Clause: clause, used: map[string]bool{}}
		for _, entry := range clause.Entries {
			t.entries = append(t.entries, &value{Entry: entry})
		}
		p.subgoals = append(p.subgoals, t)
	}
	if err := p.checkUnquoted(); err != nil {
		return err
	}
	return p.checkFirstPage()
}

// isVerb reports whether a text begins with a usual verb of interfaces, or with the first word of a button on the page.
// Links and checkboxes do not count, since their names are mostly nouns: in "tick news and offers", the word "offers"
// does not begin a clause.
func (p *LocalPlanner) isVerb(text string) bool {
	beginsAlike := func(c *match.Control) bool {
		return (c.Role == "button" || c.Role == "menuitem") && sameVerb(c.Name, text)
	}
	return match.IsVerb(firstWord(text)) || slices.ContainsFunc(p.page.Controls, beginsAlike)
}

// choose returns the next move. Dialogs and overlays come first, and then the subgoals in order.
func (p *LocalPlanner) choose() (*Move, error) {
	switch {
	case p.page.Dialog != nil:
		return p.answerDialog()
	case p.page.Covered:
		return p.dismissOverlay()
	// Later subgoals must not build on a refused step. With only one left, the final verdict reports the refusal.
	case p.page.Refusal != "" && len(p.subgoals) > 1:
		return nil, newStop(catalog.DriveFailed, "%s", p.page.Refusal)
	}
	if move := p.clickTypedSuggestion(); move != nil {
		return move, nil
	}
	for len(p.subgoals) > 0 {
		if t := p.subgoals[0]; !t.finished {
			if move, err := p.nextMoveFor(t); move != nil || err != nil {
				return move, err
			}
		}
		p.subgoals = p.subgoals[1:]
	}
	if unused := p.unusedValue(); unused != nil {
		return nil, newStop(catalog.NeedsAgent, "the goal's steps are taken, but no field was found for the value %s",
			quote(unused.Field))
	}
	return nil, errFinished
}

// nextMoveFor returns a subgoal's next move, or nil if the subgoal is complete.
func (p *LocalPlanner) nextMoveFor(t *subgoal) (*Move, error) {
	p.rejoinSplitName(t)
	switch t.Verb {
	case grammar.Enter:
		return p.enter(t)
	case grammar.Search:
		return p.search(t)
	case grammar.Select, grammar.Check, grammar.Uncheck:
		return p.pick(t)
	case grammar.Scroll:
		return p.scroll(t)
	case grammar.PressKey:
		return p.pressKey(t)
	case grammar.Achieve:
		return p.achieve(t)
	}
	return p.point(t)
}

// nextSubgoal returns the subgoal after the current one, or nil.
func (p *LocalPlanner) nextSubgoal() *subgoal {
	if len(p.subgoals) < 2 {
		return nil
	}
	return p.subgoals[1]
}

// rejoinSplitName merges a subgoal with the next one if the grammar has split a control's name, such as
// "Save and close", into two clauses.
func (p *LocalPlanner) rejoinSplitName(t *subgoal) {
	next := p.nextSubgoal()
	if next == nil || t.presses > 0 {
		return
	}
	// In "tick news and order updates", what looks like a clause is the label of another checkbox.
	isLabel := func(c choice) bool { return strings.EqualFold(c.DisplayName(), next.Text) }
	if len(t.Choices) > 0 && next.Verb == grammar.Achieve && slices.ContainsFunc(p.choices(), isLabel) {
		t.Choices = append(t.Choices, next.Text)
		p.subgoals = slices.Delete(p.subgoals, 1, 2)
	}
	if t.Target == "" || len(t.Choices) > 0 {
		return
	}
	joined := t.Target + " and " + next.Text
	// The split has cut a control's name if the joined text has the name and neither clause alone does.
	isCut := func(c *match.Control) bool {
		return match.HasPhrase(joined, c.Name) && !match.HasPhrase(t.Target, c.Name) &&
			!match.HasPhrase(next.Text, c.Name)
	}
	if slices.ContainsFunc(p.usable(func(c *match.Control) bool { return c.Name != "" }), isCut) {
		t.Target = joined
		p.subgoals = slices.Delete(p.subgoals, 1, 2)
	}
}

// usable lists the controls that can be acted on now and that pass a test.
func (p *LocalPlanner) usable(test func(*match.Control) bool) []*match.Control {
	return p.page.Where(func(c *match.Control) bool { return isUsable(c) && test(c) })
}

// newControls lists the usable controls that appeared with the last move.
func (p *LocalPlanner) newControls() []*match.Control {
	return filter(p.page.newControls(p.previous), isUsable)
}
