package recipe

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/bridge/recipe/record"
	"gateway/libs/catalog"
)

// maxNameWords is how many words of a field's label go into the name of its variable.
const maxNameWords = 3

// variable is a variable of a recipe that is being composed.
type variable struct {
	name string
	// value is the value that the variable had in the recording.
	value string
	// field is the action that typed the value, if the variable was created for that field. Otherwise it is nil.
	field *catalog.Step
	// isRequired is true if the recipe gives the variable no default.
	isRequired bool
	isSecret   bool
	// isUsed is true once a step refers to the variable.
	isUsed bool
	// isTypedLater is true until the step that types the value. Before that step, the value's text on a page is a
	// coincidence, and not a copy.
	isTypedLater bool
}

// variables holds the variables of a recipe that is being composed. It follows the recorded steps in order, and
// replaces the values in their arguments with references; see toTemplate.
type variables struct {
	list   []*variable
	redact func(string) string
	// dataSoFar has the texts that the steps so far have entered or picked.
	dataSoFar []string
	// latestAction is the action that is being written, or the last one that was.
	latestAction *catalog.Step

	// newCredentials names the variables that have been created for credentials in URLs, and hasMask is true if a
	// secret had to be masked where no variable can stand. takeFindings resets both.
	newCredentials []string
	hasMask        bool
}

// newVariables creates the variables that options ask for.
func newVariables(steps []record.Step, options ComposeOptions) (*variables, error) {
	v := &variables{redact: options.Redact}
	for _, name := range slices.Sorted(maps.Keys(options.Vars)) {
		value := options.Vars[name]
		if !validName.MatchString(name) || v.has(name) {
			return nil, badRequest("%.60q cannot be a variable's name", name).
				Try("use letters from a to z, digits and _, and each name once")
		}
		if value == "" || v.withValue(value) != nil {
			return nil, badRequest("the value of %s is empty, or another variable has it too", name).
				Try("give what was typed, as in email=ada@example.com")
		}
		isSecret := isSecretValue(value, steps, options)
		v.list = append(v.list, &variable{name: name, value: value, isSecret: isSecret, isRequired: isSecret})
	}
	for _, step := range steps {
		for _, value := range step.Entered() {
			if options.AllVars && !v.covers(step.Act, value) && v.redact(value) == value {
				v.list = append(v.list, &variable{name: v.newName(labelOf(step.Act)), value: value, field: step.Act})
			}
			for _, candidate := range v.list {
				if candidate.value == value {
					candidate.isTypedLater = true
				}
			}
		}
	}
	return v, nil
}

// isSecretValue reports whether a value that the caller wants a variable for is a password. A recording leaves
// passwords out, so a value that a step has entered visibly is a password only if it would be redacted.
func isSecretValue(value string, steps []record.Step, options ComposeOptions) bool {
	if options.Redact(value) != value {
		return true
	}
	wasEntered := slices.ContainsFunc(steps, func(step record.Step) bool {
		return slices.Contains(step.Entered(), value)
	})
	return !wasEntered && options.WasSecret != nil && options.WasSecret(value)
}

func labelOf(action *catalog.Step) string { return cmp.Or(action.Name, action.Near) }

// asksToRepeat matches the label of a field such as "Confirm email".
var asksToRepeat = regexp.MustCompile(`(?i)confirm|repeat|again|re-?(?:type|enter)|verify`)

// covers reports whether an existing variable stands for a value that an action enters. Two fields may have the same
// value by chance, so they share a variable only if the caller has named it, or the second field asks for a repetition.
func (v *variables) covers(action *catalog.Step, value string) bool {
	return slices.ContainsFunc(v.list, func(existing *variable) bool {
		if existing.value != value {
			return false
		}
		return existing.field == nil || existing.isForFieldOf(action) || asksToRepeat.MatchString(labelOf(action))
	})
}

// isForFieldOf reports whether the variable was created for the field that an action types into.
func (v *variable) isForFieldOf(action *catalog.Step) bool {
	return v.field != nil && action != nil && v.field.Phrase() == action.Phrase()
}

func (v *variables) has(name string) bool {
	return slices.ContainsFunc(v.list, func(existing *variable) bool { return NameKey(existing.name) == NameKey(name) })
}

// withValue returns the first variable that has a value, or nil.
func (v *variables) withValue(value string) *variable {
	for _, existing := range v.list {
		if existing.value == value {
			return existing
		}
	}
	return nil
}

var notLetterOrDigit = regexp.MustCompile(`[^a-z0-9]+`)

// newName derives an unused name from a label: "First name" gives first_name, and then first_name_2.
func (v *variables) newName(label string) string {
	words := strings.Fields(notLetterOrDigit.ReplaceAllString(strings.ToLower(label), " "))
	name := strings.Join(words[:min(len(words), maxNameWords)], "_")
	if !validName.MatchString(name) {
		name = "value"
	}
	return uniqueName(name, v.has)
}

// uniqueName returns base, with a number after it if base is taken.
func uniqueName(base string, isTaken func(string) bool) string {
	name := base
	for number := 2; isTaken(name); number++ {
		name = base + "_" + strconv.Itoa(number)
	}
	return name
}

// beginAction must be called before an action's arguments are converted.
func (v *variables) beginAction(step record.Step) {
	v.dataSoFar = append(v.dataSoFar, step.Data()...)
	v.latestAction = step.Act
	for _, candidate := range v.list {
		if slices.Contains(step.Entered(), candidate.value) {
			candidate.isTypedLater = false
		}
	}
}

// addRequired adds a variable without a default, for a value that the recording does not have.
func (v *variables) addRequired(label string) *variable {
	added := &variable{name: v.newName(label), isRequired: true, isUsed: true}
	v.list = append(v.list, added)
	return added
}

// addPassword returns the name of the secret variable for a password field. It prefers a secret variable that the
// caller has named and that is still unused.
func (v *variables) addPassword(label string) string {
	for _, named := range v.list {
		if named.isSecret && !named.isUsed {
			named.isUsed = true
			return named.name
		}
	}
	added := v.addRequired(label)
	added.isSecret = true
	return added.name
}

// takeFindings returns and resets newCredentials and hasMask.
func (v *variables) takeFindings() (newCredentials []string, hasMask bool) {
	newCredentials, hasMask = v.newCredentials, v.hasMask
	v.newCredentials = nil
	v.hasMask = false
	return newCredentials, hasMask
}

// declarations returns the recipe's "vars" mapping. It fails if no step uses one of the variables.
func (v *variables) declarations() (*yaml.Node, error) {
	vars := blockMapping()
	for _, declared := range v.list {
		if !declared.isUsed {
			return nil, badRequest("no step has the value of %s", declared.name).
				Try("give it as it was typed; a password needs no --var, since only its name is saved")
		}
		setKey(vars, declared.name, declared.declaration())
	}
	return vars, nil
}

func (v *variable) declaration() *yaml.Node {
	switch {
	case v.isSecret:
		options := flowMapping()
		setKey(options, "secret", unquotedNode("true"))
		return options
	case v.isRequired:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag}
	}
	return stringNode(v.value)
}
