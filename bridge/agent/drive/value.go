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

// value is something to enter in a field: one of the caller's values or secrets, or a text from the goal. For the
// caller's values and secrets, Field is the key.
type value struct {
	grammar.Entry
	// secret is the name of a stored secret to enter instead of Text.
	secret string
	// optional is set for a caller's value that also occurs in the goal. It may be there only to name something, so it
	// is no error if no field takes it.
	optional bool
	// enteredIn are the fields that the value has been entered in.
	enteredIn []*match.Control
}

// valuesOf lists the caller's values and then the secrets, each sorted by key.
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

// pending returns the values that have not been entered yet.
func pending(values []*value) []*value {
	return slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return len(v.enteredIn) > 0 })
}

// boxActions maps each value that a checkbox accepts to the action that sets the checkbox.
var boxActions = map[string]string{
	"true": "check", "yes": "check", "on": "check", "checked": "check",
	"false": "uncheck", "no": "uncheck", "off": "uncheck", "unchecked": "uncheck",
}

// fieldsFor returns the controls that match the value's Field and can take the value.
func (v *value) fieldsFor(scope match.Page) []*match.Control {
	if radios := v.radiosFor(scope); len(radios) > 0 {
		return radios
	}
	scope.Controls = scope.Where(func(c *match.Control) bool {
		return c.IsField() || (c.Can("check") && boxActions[strings.ToLower(v.Text)] != "")
	})
	return preferring(match.FindField(v.Field, scope).Matches, inContent)
}

// radiosFor returns the radio buttons whose label is the value's text, in a group that matches the value's Field.
func (v *value) radiosFor(scope match.Page) []*match.Control {
	return scope.Where(func(c *match.Control) bool {
		if c.Role != "radio" || !strings.EqualFold(c.DisplayName(), v.Text) {
			return false
		}
		group := *c
		if len(c.Sections) > 0 {
			group.Name = c.Sections[0]
		}
		return match.FindField(v.Field, match.Page{Controls: []*match.Control{&group}}).One() != nil
	})
}

// option returns the label of the dropdown's option that equals the value's text, preferably in case too, or "".
func (v *value) option(dropdown *match.Control) string {
	if slices.Contains(dropdown.Options, v.Text) {
		return v.Text
	}
	for _, label := range dropdown.Options {
		if strings.EqualFold(label, v.Text) {
			return label
		}
	}
	return ""
}

// step returns the action that puts the value in a field.
func (v *value) step(field *match.Control, monthFirst bool) catalog.Step {
	switch {
	case v.secret != "":
		return catalog.Step{Action: "fill", SecretName: v.secret}
	case field.Can("check") && strings.EqualFold(field.DisplayName(), v.Text):
		return catalog.Step{Action: "check"}
	case field.Can("check"):
		return catalog.Step{Action: boxActions[strings.ToLower(v.Text)]}
	case !field.Can("fill"):
		return catalog.Step{Action: "select", Text: new(cmp.Or(v.option(field), v.Text))}
	}
	return catalog.Step{Action: "fill", Text: new(inputFormat(v.Text, field.Type, monthFirst))}
}

// inputFormat rewrites a date or a time in the format that an input of that type requires. It returns any other text
// unchanged.
func inputFormat(text, fieldType string, monthFirst bool) string {
	var layouts []string // The first is the input's own format.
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
