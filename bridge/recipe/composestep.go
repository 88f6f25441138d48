package recipe

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/recipe/record"
	"gateway/libs/catalog"
)

// This file writes one recorded step as YAML, in the shortest form that means the same.

// addAction adds a recorded action, with the outcome that it had as its "then".
func (c *composer) addAction(step record.Step, isFollowedByWait bool) {
	c.vars.beginAction(step)
	action := step.Act
	args := c.actionArgs(step)
	node := c.addStep(action.Action, args)

	switch {
	case step.Secret:
		name := c.vars.addPassword(cmp.Or(action.Name, action.Near, "password"))
		setKey(args, "text", stringNode(referenceTo(name)))
		const format = "has a password, kept by name only: replay with --var %s=…, " +
			"or store it with gw-browser secret set %[1]s --origin %s"
		c.noteOnLastStep(format, name, urlmatch.Origin(step.URL))
	case action.Action == "upload" && len(action.Files) == 0:
		name := c.vars.addRequired("file").name
		setKey(args, "files", stringNode(referenceTo(name)))
		c.noteOnLastStep("uploads a file whose path the browser does not tell: replay with --var %s=PATH", name)
	case action.X != nil:
		c.noteOnLastStep("aims at a position, so it cannot notice if the page changes")
	}
	if action.Twin && action.Fallback == nil && action.Nth == nil {
		c.noteOnLastStep("has look-alikes that nothing tells it from, so a replay stops there: add nth, or a selector")
	}
	if action.Optional {
		setKey(node, "optional", unquotedNode("true"))
	}
	if action.Then != nil {
		setKey(node, "then", c.thenNode(step, isFollowedByWait))
	}
}

func (c *composer) actionArgs(step record.Step) *yaml.Node {
	action := *step.Act
	// Then and Optional are written beside the arguments.
	action.Then = nil
	action.Optional = false
	action.To = nil // It is written below, as a target of its own.
	action.WaitMs = nil
	if len(action.Options) == 1 && action.Text == nil {
		action.Text = &action.Options[0]
		action.Options = nil
	}
	if step.Secret {
		action.Text = new("") // This reserves the place among the keys for the password's variable.
	}

	toTemplate := c.vars.toTemplate
	if record.IsKeyAction(action.Action) {
		toTemplate = c.vars.toPressTemplate
	}
	args := targetNode(action, toTemplate)
	if step.Act.To != nil {
		setKey(args, "to", targetNode(step.Act.To, c.vars.toTemplate))
	}
	// Parse makes every named target strict, unless the recipe says otherwise. This target was not recorded as one that
	// is matched by meaning (see catalog.TargetContext), so a replay must not match it that way either.
	if action.Name != "" && !action.ByMeaning() {
		setKey(args, "strict", unquotedNode("false"))
	}
	// The arguments stay a mapping if they have a target, or if addAction has yet to insert the password's variable.
	if action.Given() || step.Secret {
		return args
	}
	return shorten(args, actionShorthand(action.Action))
}

// targetKeyOrder is the order in which a person would describe a target. All other keys follow these.
var targetKeyOrder = []string{
	"role", "name", "near", "row", "column", "section", "region", "frame", "selector", "within", "nth", "x", "y",
	"text", "options", "secret_name", "files", "to", "beside",
}

// targetNode converts a target, or an action with its target, to a mapping in targetKeyOrder.
func targetNode(target any, toTemplate func(key, text string) string) *yaml.Node {
	node := flowNodeOf(target, toTemplate)
	deleteKeys(node, "action", "strict")
	rank := func(keyAndValue []*yaml.Node) int {
		if i := slices.Index(targetKeyOrder, keyAndValue[0].Value); i >= 0 {
			return i
		}
		return len(targetKeyOrder)
	}
	members := slices.Collect(slices.Chunk(node.Content, 2))
	slices.SortStableFunc(members, func(a, b []*yaml.Node) int { return rank(a) - rank(b) })
	node.Content = slices.Concat(members...)
	return node
}

// thenNode converts the recorded outcome of an action to the check that a replay makes.
func (c *composer) thenNode(step record.Step, isFollowedByWait bool) *yaml.Node {
	then := *step.Act.Then
	path := then.Path
	then.Path = ""
	// If a wait followed, the action's own message may have been temporary, such as "Loading", so it is not checked.
	if isFollowedByWait {
		then.NoAlert = false
		if then.Says != "" && then.Event != catalog.DialogEvent {
			then.Says = ""
			then.Event = ""
			if path == "" {
				then.Event = catalog.ChangeEvent
			}
		}
	}
	node := flowNodeOf(then, c.vars.toTemplate)
	if path != "" {
		pattern := c.vars.pathPattern(path, strings.HasPrefix(step.URL, "file:"))
		node.Content = slices.Insert(node.Content, 0, stringNode("path"), stringNode(pattern))
	}
	return node
}

// addCall adds a recorded call of any tool but act.
func (c *composer) addCall(step record.Step) {
	args := flowNodeOf(step.Args, c.vars.toTemplate)
	deleteNeedlessArgs(step.Tool, args)
	switch step.Tool {
	case catalog.CloseTab.Entry:
		setKey(args, "tab_id", stringNode(c.registerTab(step.Tab)))
		c.activeTabID = ""
	case catalog.NewTab.Entry:
		c.registerTab(step.Tab)
		c.activeTabID = step.Tab
	case catalog.WaitFor.Entry, catalog.Expect.Entry:
		shortenConditions(args)
	}

	node := c.addStep(stepNameOf(step.Tool), shorten(args, toolShorthand(step.Tool)))
	if step.At != nil {
		setKey(node, "at", targetNode(step.At, c.vars.toTemplate))
	}
	if record.GivesOutput(step.Tool) {
		isTaken := func(name string) bool { return slices.Contains(c.outputNames, name) || c.vars.has(name) }
		name := uniqueName(outputNameOf(step.Tool, args), isTaken)
		c.outputNames = append(c.outputNames, name)
		setKey(node, "as", stringNode(name))
	}
}

// replayDefaults are argument values that a replay uses anyway.
var replayDefaults = map[string]string{"limit": "0", "max": "0", "auto_dismiss_consent": "true"}

// deleteNeedlessArgs removes the arguments that only shaped the recorded call's reply, or that a replay cannot reuse.
func deleteNeedlessArgs(tool *catalog.Entry, args *yaml.Node) {
	deleteKeys(args, "budget", "cursor", "save")
	deleteKeys(args, markParams...)
	for key, defaultValue := range replayDefaults {
		if given := getKey(args, key); given != nil && given.Value == defaultValue {
			deleteKeys(args, key)
		}
	}
	if record.GivesOutput(tool) {
		deleteKeys(args, "format")
	}
	// The next download will have another name. A path stays, since it need not be a download's.
	filename := getKey(args, "filename")
	if tool == catalog.ReadDownload.Entry && filename != nil && !strings.ContainsAny(filename.Value, `/\`) {
		deleteKeys(args, "filename")
	}
}

// shortenConditions removes from a wait's arguments whatever the tool would infer.
func shortenConditions(args *yaml.Node) {
	given := getKey(args, "conditions")
	conditions := given.Content
	if given.Kind != yaml.SequenceNode {
		conditions = []*yaml.Node{given}
		deleteKeys(args, "require") // With one condition, all and any are the same.
	}
	for _, condition := range conditions {
		if hasInferableType(condition) {
			deleteKeys(condition, "type")
		}
	}
}

func hasInferableType(condition *yaml.Node) bool {
	switch getKey(condition, "type").Value {
	case "selector":
		return true
	case "text":
		return getKey(condition, "selector") == nil
	case "url":
		return getKey(condition, "pattern") != nil
	}
	return false
}

// stepNameOf returns a tool's short name if it has one, and otherwise its name.
func stepNameOf(tool *catalog.Entry) string {
	for name, named := range shortNames {
		if named == tool {
			return name
		}
	}
	return tool.Name
}

// outputNameOf suggests a name for the output of a tool that reads, such as "table" or "element".
func outputNameOf(tool *catalog.Entry, args *yaml.Node) string {
	if kind := getKey(args, "kind"); kind != nil {
		return kind.Value
	}
	if tool == catalog.Extract.Entry || tool == catalog.CollectAll.Entry {
		return "list"
	}
	return strings.TrimPrefix(strings.TrimPrefix(tool.Name, "get_"), "read_")
}
