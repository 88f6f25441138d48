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

// choice is a box, a radio button or an option.
type choice struct {
	// Control describes it to the matcher. For an option of a native list it is made up, and has no mark of its own.
	*match.Control
	// list is that native list, or nil.
	list *match.Control
}

// pick selects options, and ticks or unticks boxes. It finds all of a clause's choices before it sets the first.
func (p *Planner) pick(t *task) (*Move, error) {
	if len(t.Choices) == 0 {
		return nil, nil
	}
	choices := p.choices()
	place := t.Target
	if t.Target != "" {
		if list := match.FindField(t.within(t.Target), p.page(t, p.usable((*match.Control).IsField))).
			One(); list != nil {
			if len(list.Options) == 0 {
				return p.selectIn(t, list, accounted)
			}
			choices, place = slices.DeleteFunc(choices, func(c choice) bool { return c.list != list }), ""
		}
	}
	var chosen []choice
	for _, description := range rejoined(t.Choices, choices) {
		if place != "" {
			description += " in " + place
		}
		answer, err := p.findChoice(t, description, choices)
		switch {
		case err != nil:
			return nil, err
		case len(answer.Matches) == 0:
			return p.pickOtherwise(t, answer)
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
func (p *Planner) choices() []choice {
	var all []choice
	for _, list := range p.usable((*match.Control).IsField) {
		for _, label := range list.Options {
			option := *list
			option.Mark = catalog.Mark{ID: list.ID, Role: "option", Name: label, Actions: []string{"click"}}
			option.Options, option.Hints = nil, nil
			option.Sections = append([]string{list.Called()}, list.Sections...)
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

// rejoined puts together the items of a list that are one label, as "Trinidad and Tobago" is.
func rejoined(items []string, choices []choice) []string {
	joined := []string{items[0]}
	for _, item := range items[1:] {
		last := &joined[len(joined)-1]
		at := slices.IndexFunc(choices, func(c choice) bool {
			label := c.Called()
			return match.HasPhrase(label, *last+" and "+item) || strings.HasPrefix(label, *last+", "+item)
		})
		switch {
		case at < 0:
			joined = append(joined, item)
		case strings.HasPrefix(choices[at].Called(), *last+", "):
			*last += ", " + item
		default:
			*last += " and " + item
		}
	}
	return joined
}

// remark is what follows the name in a label such as "Express (2 days)" or "Pro - $9".
var remark = regexp.MustCompile(`(?: [(\p{Pd}\p{Sc}]|:).*`)

func (p *Planner) findChoice(t *task, description string, choices []choice) (match.Answer, error) {
	var controls []*match.Control
	for _, c := range choices {
		controls = append(controls, c.Control)
	}
	exact := where(controls, func(c *match.Control) bool { return c.Called() == unquoted(description) })
	if len(exact) == 1 && t.Record == "" {
		return match.Answer{Matches: exact}, nil
	}
	answer, err := p.find(t, description, controls)
	wanted := match.ParseDescription(description)
	// One of several alternatives must be named in full: "Large" is not "Extra large".
	answer.Matches = where(answer.Matches, func(c *match.Control) bool {
		isAlternative := c.Role == "option" || c.Role == "radio"
		unnamed := match.Without(match.Gist(remark.ReplaceAllString(c.Called(), "")), match.Gist(description))
		return !isAlternative || len(unnamed) == 0 || wanted.Counts()
	})
	return answer, err
}

// setChoices returns the move for the first of some choices that has not been set, or nil.
func (p *Planner) setChoices(t *task, chosen []choice) (*Move, error) {
	for _, c := range chosen {
		target := cmp.Or(c.list, c.Control)
		if t.used[target.Identity()] {
			continue
		}
		move := &Move{On: target, Confidence: accounted, Literal: true}
		switch {
		case t.Verb == grammar.Uncheck && !c.Can("check"):
			return nil, ending(catalog.NeedsAgent, "it cannot take an option out of %s", brief(target))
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
			control := cmp.Or(other.list, other.Control)
			return control != target && !t.used[control.Identity()]
		})
		return move.also(func() {
			t.used[target.Identity()], t.finished = true, isLast
			p.filled = append(p.filled, target)
		}), nil
	}
	return nil, nil
}

// selectIn is for a field that does not list its options: a custom dropdown, a slider or a date.
func (p *Planner) selectIn(t *task, field *match.Control, confidence float64) (*Move, error) {
	if len(t.Choices) > 1 && !field.Can("select") {
		return nil, ending(catalog.NeedsAgent, "%s takes one value", brief(field))
	}
	move := p.set(t, &value{Entry: grammar.Entry{Text: unquoted(t.Choices[0])}}, field, confidence)
	if field.Can("select") {
		move.Step = catalog.Step{Action: "select"}
		for _, label := range t.Choices {
			move.Options = append(move.Options, unquoted(label))
		}
	}
	return move.also(func() { t.finished = true }), nil
}

// pickOtherwise is for a choice that is no box or option on the page. It may be a button, as a plan's "Select" is.
func (p *Planner) pickOtherwise(t *task, nearest match.Answer) (*Move, error) {
	if t.Verb != grammar.Select || len(t.Choices) > 1 || t.Target != "" {
		return p.explore(t, nearest)
	}
	buttons := p.usable(func(c *match.Control) bool { return isPressable(c) && !c.Can("check") && c.Role != "option" })
	answer, err := p.find(t, "select "+t.Choices[0], buttons)
	if err != nil {
		return nil, err
	}
	if button := answer.One(); button != nil {
		return t.repeatable(p.press(t, button, accounted)), nil
	}
	dropdowns := p.usable(func(c *match.Control) bool { return c.Can("select") })
	if len(dropdowns) == 1 && len(dropdowns[0].Options) == 0 {
		return p.selectIn(t, dropdowns[0], inferred)
	}
	return p.explore(t, nearest)
}
