package drive

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// choice is a checkbox, a radio button or an option.
type choice struct {
	// Control describes the choice to the matcher. For an option of a native select it is synthetic, and has the
	// select's mark.
	*match.Control
	// list is the native select that has the option, or nil.
	list *match.Control
}

// target returns the control to act on in order to set the choice.
func (c choice) target() *match.Control { return cmp.Or(c.list, c.Control) }

// pick returns the next move for a subgoal that selects options or ticks or unticks checkboxes. It finds all of the
// subgoal's choices before it sets the first, so that a missing one leaves the page untouched.
func (p *LocalPlanner) pick(t *subgoal) (*Move, error) {
	if len(t.Choices) == 0 {
		return nil, nil
	}
	choices := p.choices()
	place := t.Target
	if t.Target != "" {
		fields := p.scope(t, p.usable((*match.Control).IsField))
		list := match.FindField(t.within(t.Target), fields).One()
		if list != nil {
			if len(list.Options) == 0 {
				return p.selectIn(t, list, confidenceMatched)
			}
			choices = slices.DeleteFunc(choices, func(c choice) bool { return c.list != list })
			place = ""
		}
	}
	var chosen []choice
	for _, description := range rejoinLabels(t.Choices, choices) {
		if place != "" {
			description += " in " + place
		}
		answer, err := p.findChoice(t, description, choices)
		switch {
		case err != nil:
			return nil, err
		case len(answer.Matches) == 0:
			return p.pickByOtherMeans(t, answer)
		case len(answer.Matches) > 1 && !match.ParseDescription(description).All:
			return nil, ambiguous(description, answer.Matches)
		}
		for _, c := range choices {
			if slices.Contains(answer.Matches, c.Control) {
				chosen = append(chosen, c)
			}
		}
	}
	return p.setChoices(t, chosen)
}

// choices lists everything on the page that can be chosen.
func (p *LocalPlanner) choices() []choice {
	var all []choice
	for _, list := range p.usable((*match.Control).IsField) {
		for _, label := range list.Options {
			option := *list
			option.Mark = catalog.Mark{ID: list.ID, Role: "option", Name: label, Actions: []string{"click"}}
			option.Options = nil
			option.Hints = nil
			option.Sections = append([]string{list.DisplayName()}, list.Sections...)
			all = append(all, choice{&option, list})
		}
	}
	for _, c := range p.usable(func(c *match.Control) bool { return c.Can("check") || c.Role == "option" }) {
		if c.Tag != "option" {
			all = append(all, choice{Control: c})
		}
	}
	return all
}

// rejoinLabels joins items that the grammar has split but that are one label on the page, like "Trinidad and Tobago".
func rejoinLabels(items []string, choices []choice) []string {
	joined := []string{items[0]}
	for _, item := range items[1:] {
		last := &joined[len(joined)-1]
		at := slices.IndexFunc(choices, func(c choice) bool {
			label := c.DisplayName()
			return match.HasPhrase(label, *last+" and "+item) || strings.HasPrefix(label, *last+", "+item)
		})
		switch {
		case at < 0:
			joined = append(joined, item)
		case strings.HasPrefix(choices[at].DisplayName(), *last+", "):
			*last += ", " + item
		default:
			*last += " and " + item
		}
	}
	return joined
}

// labelSuffix matches what follows the name in a label such as "Express (2 days)" or "Pro - $9".
var labelSuffix = regexp.MustCompile(`(?: [(\p{Pd}\p{Sc}]|:).*`)

// findChoice returns the choices that match a description.
func (p *LocalPlanner) findChoice(t *subgoal, description string, choices []choice) (match.Answer, error) {
	var controls []*match.Control
	for _, c := range choices {
		controls = append(controls, c.Control)
	}
	exact := filter(controls, func(c *match.Control) bool { return c.DisplayName() == unquoted(description) })
	if len(exact) == 1 && t.Record == "" {
		return match.Answer{Matches: exact}, nil
	}
	answer, err := p.find(t, description, controls)
	wanted := match.ParseDescription(description)
	// One of several alternatives must be named in full: "Large" is not "Extra large".
	answer.Matches = filter(answer.Matches, func(c *match.Control) bool {
		isAlternative := c.Role == "option" || c.Role == "radio"
		label := labelSuffix.ReplaceAllString(c.DisplayName(), "")
		unnamed := match.Without(match.CanonicalWords(label), match.CanonicalWords(description))
		return !isAlternative || len(unnamed) == 0 || wanted.PicksFromList()
	})
	return answer, err
}

// setChoices returns the move that sets the first of the chosen that is not set yet, or nil. All chosen options of a
// native select are set in one move.
func (p *LocalPlanner) setChoices(t *subgoal, chosen []choice) (*Move, error) {
	for _, c := range chosen {
		target := c.target()
		if t.used[target.Identity()] {
			continue
		}
		move := &Move{On: target, Confidence: confidenceMatched, Literal: true}
		switch {
		case t.Verb == grammar.Uncheck && !c.Can("check"):
			return nil, newStop(catalog.NeedsAgent, "the drive cannot deselect an option of %s", describe(target))
		case t.Verb == grammar.Uncheck:
			move.Action = "uncheck"
		case c.Can("check"):
			move.Action = "check"
		case c.list == nil:
			move.Action = "click"
		default:
			move.Action = "select"
			for _, other := range chosen {
				if other.list == c.list {
					move.Options = append(move.Options, other.Name)
				}
			}
		}
		isLast := !slices.ContainsFunc(chosen, func(other choice) bool {
			return other.target() != target && !t.used[other.target().Identity()]
		})
		return move.onDone(func() {
			t.used[target.Identity()] = true
			t.finished = isLast
			p.filled = append(p.filled, target)
		}), nil
	}
	return nil, nil
}

// selectIn returns the move that sets a field that does not list its options: a custom dropdown, a slider or a date.
func (p *LocalPlanner) selectIn(t *subgoal, field *match.Control, confidence float64) (*Move, error) {
	if len(t.Choices) > 1 && !field.Can("select") {
		return nil, newStop(catalog.NeedsAgent, "%s takes one value", describe(field))
	}
	move := p.set(t, &value{Entry: grammar.Entry{Text: unquoted(t.Choices[0])}}, field, confidence)
	if field.Can("select") {
		move.Step = catalog.Step{Action: "select"}
		for _, label := range t.Choices {
			move.Options = append(move.Options, unquoted(label))
		}
	}
	return move.onDone(func() { t.finished = true }), nil
}

// pickByOtherMeans handles a choice that matches no checkbox or option. The choice may be a button, like a pricing
// plan's "Select", or be hidden in the page's only custom dropdown.
func (p *LocalPlanner) pickByOtherMeans(t *subgoal, nearest match.Answer) (*Move, error) {
	if t.Verb != grammar.Select || len(t.Choices) > 1 || t.Target != "" {
		return p.explore(t, nearest)
	}
	buttons := p.usable(func(c *match.Control) bool { return isPressable(c) && !c.Can("check") && c.Role != "option" })
	answer, err := p.find(t, "select "+t.Choices[0], buttons)
	if err != nil {
		return nil, err
	}
	if button := answer.One(); button != nil {
		return t.countedGesture(p.press(t, button, confidenceMatched)), nil
	}
	dropdowns := p.usable(func(c *match.Control) bool { return c.Can("select") })
	if len(dropdowns) == 1 && len(dropdowns[0].Options) == 0 {
		return p.selectIn(t, dropdowns[0], confidenceInferred)
	}
	return p.explore(t, nearest)
}
