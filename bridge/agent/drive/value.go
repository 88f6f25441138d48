package drive

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// value is something to enter: one of the caller's values or secrets, whose key is its Field, or a text of the goal.
type value struct {
	grammar.Entry
	// secret names a stored secret, in place of Text.
	secret string
	// optional is set for a value that the goal itself has, and that may only be naming something.
	optional bool
	// into are the fields that have been given it.
	into []*match.Control
}

// valuesOf lists the caller's values and secrets.
func valuesOf(args catalog.DriveArgs) []*value {
	var all []*value
	for _, key := range slices.Sorted(maps.Keys(args.Values)) {
		text := args.Values[key]
		inGoal := text != "" && match.HasPhrase(args.Goal, text)
		all = append(all, &value{Entry: grammar.Entry{Field: key, Text: text}, optional: inGoal})
	}
	for _, key := range slices.Sorted(maps.Keys(args.Secrets)) {
		all = append(all, &value{Entry: grammar.Entry{Field: key}, secret: args.Secrets[key]})
	}
	return all
}

func pending(values []*value) []*value {
	return slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return len(v.into) > 0 })
}

// boxActions maps the values that a box can be given to the actions that set it so.
var boxActions = map[string]string{
	"true": "check", "yes": "check", "on": "check", "checked": "check",
	"false": "uncheck", "no": "uncheck", "off": "uncheck", "unchecked": "uncheck",
}

// fieldsFor returns those of a page's controls that the value's Field names and that can take the value.
func (v *value) fieldsFor(page match.Page) []*match.Control {
	if radios := v.radiosFor(page); len(radios) > 0 {
		return radios
	}
	page.Controls = page.Where(func(c *match.Control) bool {
		return c.IsField() || c.Can("check") && boxActions[strings.ToLower(v.Text)] != ""
	})
	return preferring(match.FindField(v.Field, page).Matches, inContent)
}

// radiosFor returns the radio buttons that are labelled with the value's text, in a group that its Field names.
func (v *value) radiosFor(page match.Page) []*match.Control {
	return page.Where(func(c *match.Control) bool {
		if c.Role != "radio" || !strings.EqualFold(c.Called(), v.Text) {
			return false
		}
		group := *c
		if len(c.Sections) > 0 {
			group.Name = c.Sections[0]
		}
		return match.FindField(v.Field, match.Page{Controls: []*match.Control{&group}}).One() != nil
	})
}

// option returns the label of a list's option that the value's text is, or "".
func (v *value) option(list *match.Control) string {
	if slices.Contains(list.Options, v.Text) {
		return v.Text
	}
	if at := slices.IndexFunc(
		list.Options,
		func(label string) bool { return strings.EqualFold(label, v.Text) },
	); at >= 0 {
		return list.Options[at]
	}
	return ""
}

// step returns the action that gives the value to a field.
func (v *value) step(field *match.Control, monthFirst bool) catalog.Step {
	switch {
	case v.secret != "":
		return catalog.Step{Action: "fill", SecretName: v.secret}
	case field.Can("check") && strings.EqualFold(field.Called(), v.Text):
		return catalog.Step{Action: "check"}
	case field.Can("check"):
		return catalog.Step{Action: boxActions[strings.ToLower(v.Text)]}
	case !field.Can("fill"):
		return catalog.Step{Action: "select", Text: new(cmp.Or(v.option(field), v.Text))}
	}
	return catalog.Step{Action: "fill", Text: new(standardForm(v.Text, field.Type, monthFirst))}
}

// standardForm rewrites a date or a time as a field of that type takes it. It returns any other text as it is.
func standardForm(text, fieldType string, monthFirst bool) string {
	var layouts []string
	switch fieldType {
	case "date":
		local := "2/1/2006"
		if monthFirst {
			local = "1/2/2006"
		}
		layouts = []string{
			time.DateOnly,
			local,
			"2.1.2006",
			"January 2, 2006",
			"Jan 2, 2006",
			"2 January 2006",
			"2 Jan 2006",
		}
	case "time":
		layouts = []string{"15:04", "3:04 PM", "3:04PM", "3 PM", "3PM"}
	}
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			return parsed.Format(layouts[0])
		}
	}
	return text
}
