package recipe

import (
	"fmt"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"gateway/bridge/recipe/record"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// ComposeOptions says how recorded steps are saved as a recipe.
type ComposeOptions struct {
	// Vars maps the name of each variable to create to the value that the steps have for it.
	Vars map[string]string
	// AllVars makes a variable of every value that was typed.
	AllVars bool
	// Redact removes the known secrets from a text.
	Redact func(string) string
	// WasSecret reports whether a value is known to be a password. It may be nil.
	WasSecret func(string) bool
}

// composer builds the steps of a recipe from recorded steps.
type composer struct {
	vars *variables
	// steps are the YAML nodes of the steps so far.
	steps []*yaml.Node
	// notes are the notes that Compose returns.
	notes       []string
	outputNames []string
	// tabIDs are the recorded session's tabs, in the order in which they appeared. The first is "" while it is unknown.
	tabIDs []string
	// activeTabID is the tab in which a replay would be after the steps so far, or "" if that is not known.
	activeTabID string
}

// Compose writes recorded steps as the text of a recipe. The notes tell its author what needs attention before a
// replay. At least one of the steps must not be an omission.
func Compose(recorded []record.Step, options ComposeOptions) (text []byte, notes []string, err error) {
	steps, omissions := splitOmissions(recorded)
	steps = withoutInitialNewTab(steps)
	steps = withoutTypedSecrets(steps, options.Redact)
	vars, err := newVariables(steps, options)
	if err != nil {
		return nil, nil, err
	}
	c := &composer{vars: vars, tabIDs: []string{steps[0].Tab}, activeTabID: steps[0].Tab}
	c.addInitialOpen(steps[0])
	for i, step := range steps {
		c.noteOmissions(omissions[i])
		c.addTabSwitch(step)
		if step.Act != nil {
			isFollowedByWait := i+1 < len(steps) && steps[i+1].Tool == catalog.WaitFor.Entry
			c.addAction(step, isFollowedByWait)
		} else {
			c.addCall(step)
		}
		for _, id := range step.Opened {
			c.registerTab(id)
		}
	}
	c.noteOmissions(omissions[len(steps)])

	text, err = c.encode()
	if err != nil {
		return nil, nil, err
	}
	return text, c.notes, nil
}

func (c *composer) encode() ([]byte, error) {
	declarations, err := c.vars.declarations()
	if err != nil {
		return nil, err
	}
	root := blockMapping()
	setKey(root, "version", unquotedNode(strconv.Itoa(Version)))
	if len(declarations.Content) > 0 {
		setKey(root, "vars", declarations)
	}
	setKey(root, "steps", &yaml.Node{Kind: yaml.SequenceNode, Content: c.steps})
	return encodeYAML(root)
}

// splitOmissions separates the omissions from the steps. Each omission is filed under the index of the next step.
func splitOmissions(recorded []record.Step) (steps []record.Step, omissions map[int][]string) {
	omissions = map[int][]string{}
	for _, step := range recorded {
		if step.LeftOut == "" {
			steps = append(steps, step)
		} else {
			omissions[len(steps)] = append(omissions[len(steps)], step.LeftOut)
		}
	}
	return steps, omissions
}

func (c *composer) noteOmissions(omissions []string) {
	place := "at the start"
	if len(c.steps) > 0 {
		place = "after step " + strconv.Itoa(len(c.steps))
	}
	for _, omission := range omissions {
		c.notes = append(c.notes, "left out "+place+": "+omission)
	}
}

// withoutInitialNewTab turns a first step that opens a new tab into a navigation. In a recipe, tab_1 is the tab in
// which the replay begins, so the steps for the new tab would otherwise go to a page of the caller's.
func withoutInitialNewTab(steps []record.Step) []record.Step {
	if steps[0].Tool != catalog.NewTab.Entry {
		return steps
	}
	first := steps[0]
	first.Tool = catalog.NavigateTo.Entry
	if _, err := catalog.NavigateTo.Decode(first.Args); err != nil {
		first.Args = []byte(`{"url": "about:blank"}`)
	}
	return append([]record.Step{first}, steps[1:]...)
}

// addInitialOpen opens the page on which the recording began, unless the first step opens a page itself.
func (c *composer) addInitialOpen(first record.Step) {
	opensPage := first.Tool == catalog.NavigateTo.Entry || first.Tool == catalog.NewTab.Entry
	if !opensPage && first.URL != "" && first.URL != "about:blank" {
		c.addStep("open", stringNode(c.vars.toTemplate("url", first.URL)))
	}
}

// addStep appends the step "name: args", and returns its node so that the caller can add options. It also adds the
// notes on secrets that were found while args was built.
func (c *composer) addStep(name string, args *yaml.Node) *yaml.Node {
	step := blockMapping()
	setKey(step, name, args)
	c.steps = append(c.steps, step)

	credentials, hasMask := c.vars.takeFindings()
	for _, variable := range credentials {
		c.noteOnLastStep("has a credential, kept by name only: replay with --var %s=…", variable)
	}
	if hasMask {
		c.noteOnLastStep("had a secret where it now has %s: edit it before a replay", redact.Mask)
	}
	return step
}

func (c *composer) noteOnLastStep(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf("step %d ", len(c.steps))+fmt.Sprintf(format, args...))
}

// registerTab returns the name that a recorded tab has in the recipe, and assigns one if the tab is new. Like a replay,
// it numbers the tabs in the order in which they appear.
func (c *composer) registerTab(id string) string {
	if c.tabIDs[0] == "" {
		c.tabIDs[0] = id
	} else if !slices.Contains(c.tabIDs, id) {
		c.tabIDs = append(c.tabIDs, id)
	}
	return "tab_" + strconv.Itoa(slices.Index(c.tabIDs, id)+1)
}

// addTabSwitch adds the step that takes a replay to the tab of the next recorded step, if it would not be there yet.
func (c *composer) addTabSwitch(next record.Step) {
	choosesOwnTab := next.Tool == catalog.CloseTab.Entry || next.Tool == catalog.NewTab.Entry
	if next.Tab == "" || next.Tab == c.activeTabID || choosesOwnTab {
		return
	}
	switch {
	case c.tabIDs[0] == "":
		// This is the first step that has a tab, so its tab is the one in which a replay begins.
	case slices.Contains(c.tabIDs, next.Tab) || c.lastStepOpensTab():
		c.addStep(catalog.SwitchTab.Name, stringNode(c.registerTab(next.Tab)))
	case next.Tool == catalog.NavigateTo.Entry:
		c.addStep(catalog.NewTab.Name, flowMapping())
	default:
		c.addStep(catalog.NewTab.Name, stringNode(c.vars.toTemplate("url", next.URL)))
	}
	c.registerTab(next.Tab)
	c.activeTabID = next.Tab
}

func (c *composer) lastStepOpensTab() bool {
	if len(c.steps) == 0 {
		return false
	}
	then := getKey(c.steps[len(c.steps)-1], "then")
	return then != nil && equalNodes(getKey(then, "event"), stringNode(catalog.TabEvent))
}
