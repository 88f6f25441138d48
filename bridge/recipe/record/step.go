package record

import (
	"encoding/json"
	"slices"

	"gateway/libs/catalog"
)

// Step is one entry of a recording. It is an action, a call of another tool, or an omission.
type Step struct {
	// Act is set for an action. A path in its Then is exactly as the browser had it, without wildcards.
	Act *catalog.Step
	// Secret is set if the action has typed a password. Act then has no text.
	Secret bool

	// Tool and Args are set for a call of another tool.
	Tool *catalog.Entry
	Args json.RawMessage
	// At describes by meaning the element whose mark was among Args.
	At *catalog.Target

	// Tab and URL say where the step began, and Opened has the ids of the tabs that it opened.
	Tab, URL string
	Opened   []string

	// LeftOut is the only field of an omission. It says what was done, and why that cannot be a step.
	LeftOut string
}

// Omission returns the entry for something that was done but that a recipe must not repeat. Saving a recipe lists the
// omissions, so that no step is lost silently. Neither what nor why may include typed text.
func Omission(what, why string) *Step {
	return &Step{LeftOut: what + ", since " + why}
}

func (s Step) isOmission() bool { return s.LeftOut != "" }

// Entered returns the texts that the step has typed and the options that it has chosen. A pressed key does not count.
func (s Step) Entered() []string {
	if s.Act == nil || IsKeyAction(s.Act.Action) {
		return nil
	}
	if s.Act.Text != nil && *s.Act.Text != "" {
		return append([]string{*s.Act.Text}, s.Act.Options...)
	}
	return s.Act.Options
}

// Data returns the step's texts that may differ in another run: the entered texts, the texts of the target's row, and
// the name of a chosen option.
func (s Step) Data() []string {
	if s.Act == nil {
		return nil
	}
	data := slices.Concat(s.Entered(), s.Act.Row)
	if slices.Contains([]string{"option", "radio", "checkbox"}, s.Act.Role) {
		data = append(data, s.Act.Name)
	}
	return data
}

// Count returns the number of steps, not counting omissions.
func Count(steps []Step) int {
	count := 0
	for _, step := range steps {
		if !step.isOmission() {
			count++
		}
	}
	return count
}

// Last returns the last count steps, together with the omissions among and after them.
func Last(steps []Step, count int) []Step {
	from := len(steps)
	for from > 0 && count > 0 {
		from--
		if !steps[from].isOmission() {
			count--
		}
	}
	return steps[from:]
}

// GivesOutput reports whether a tool's results are a recipe's output.
func GivesOutput(tool *catalog.Entry) bool { return tool.InRecipes == catalog.RecordedOutput }

// IsKeyAction reports whether an action's text names a key, rather than being data.
func IsKeyAction(action string) bool {
	return action == "press" || action == "keydown" || action == "keyup"
}
