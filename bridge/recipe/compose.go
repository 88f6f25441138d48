package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/recipe/record"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// Wishes say how steps are to be saved.
type Wishes struct {
	// Vars has the values that are to be variables, by name. With AllVars, every typed value is.
	Vars    map[string]string
	AllVars bool
	// Clean takes secrets out of a text.
	Clean func(string) string
	// WasSecret, if set, reports whether a value is known as a password.
	WasSecret func(string) bool
}

type composer struct {
	*variables
	steps   *yaml.Node
	notes   []string
	outputs []string
	// tabs are the session's in the order of their coming, and active is the one that a run would be in, if that is known.
	tabs   []string
	active string
}

// Compose writes steps as a recipe, with notes on what its reader must see to.
func Compose(steps []record.Step, wishes Wishes) (text []byte, notes []string, err error) {
	steps, omissions := splitOmissions(steps)
	steps = withoutTypedSecrets(beginInRunsTab(steps), wishes.Clean)
	vars, err := newVariables(steps, wishes)
	if err != nil {
		return nil, nil, err
	}
	first := steps[0]
	c := &composer{
		variables: vars,
		steps:     &yaml.Node{Kind: yaml.SequenceNode},
		tabs:      []string{first.Tab},
		active:    first.Tab,
	}
	if !slices.Contains([]*catalog.Entry{catalog.NavigateTo.Entry, catalog.NewTab.Entry}, first.Tool) &&
		first.URL != "" &&
		first.URL != "about:blank" {
		c.add("open", scalar(c.write("url", first.URL)))
	}
	for i, step := range steps {
		c.noteOmissions(omissions[i])
		c.reach(step)
		if step.Act != nil {
			c.action(step, i+1 < len(steps) && steps[i+1].Tool == catalog.WaitFor.Entry)
		} else {
			c.call(step)
		}
		for _, id := range step.Opened {
			c.tabName(id)
		}
	}
	c.noteOmissions(omissions[len(steps)])
	root := mapping(0)
	set(root, "version", &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(Version)})
	declared, err := c.declared()
	if err != nil {
		return nil, nil, err
	}
	set(root, "vars", declared)
	set(root, "steps", c.steps)
	text, err = encode(root)
	return text, c.notes, err
}

// splitOmissions sets the omissions apart, under the index of the step that follows them.
func splitOmissions(all []record.Step) (steps []record.Step, omissions map[int][]string) {
	omissions = map[int][]string{}
	for _, step := range all {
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
	if written := len(c.steps.Content); written > 0 {
		place = "after step " + strconv.Itoa(written)
	}
	for _, omission := range omissions {
		c.notes = append(c.notes, "left out "+place+": "+omission)
	}
}

// beginInRunsTab turns a first step that opens a new tab into one that opens its page where the run begins.
// A recipe's tab_1 is the tab that the run begins in, so its steps would otherwise go to a page of the caller's.
func beginInRunsTab(steps []record.Step) []record.Step {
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

func (c *composer) add(key string, args *yaml.Node) *yaml.Node {
	step := mapping(0)
	set(step, key, args)
	c.steps.Content = append(c.steps.Content, step)
	for _, name := range c.withheld {
		c.note("has a credential, kept by name only: replay with --var %s=…", name)
	}
	if c.isMasked {
		c.note("had a secret where it now has %s: edit it before a replay", redact.Mask)
	}
	c.withheld, c.isMasked = nil, false
	return step
}

func (c *composer) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf("step %d ", len(c.steps.Content))+fmt.Sprintf(format, args...))
}

// tabName counts the tabs as a run does: from the one that it begins in.
func (c *composer) tabName(id string) string {
	if c.tabs[0] == "" {
		c.tabs[0] = id
	} else if !slices.Contains(c.tabs, id) {
		c.tabs = append(c.tabs, id)
	}
	return "tab_" + strconv.Itoa(slices.Index(c.tabs, id)+1)
}

// reach adds the step that gets a run into the tab of the next.
func (c *composer) reach(step record.Step) {
	if step.Tab == "" || step.Tab == c.active || step.Tool == catalog.CloseTab.Entry ||
		step.Tool == catalog.NewTab.Entry {
		return
	}
	last := c.steps.Content[max(0, len(c.steps.Content)-1):]
	opens := len(last) > 0 && get(last[0], "then") != nil &&
		sameNode(get(get(last[0], "then"), "event"), scalar(catalog.TabEvent))
	switch {
	case c.tabs[0] == "":
	case slices.Contains(c.tabs, step.Tab) || opens:
		c.add(catalog.SwitchTab.Name, scalar(c.tabName(step.Tab)))
	case step.Tool == catalog.NavigateTo.Entry:
		c.add(catalog.NewTab.Name, mapping(yaml.FlowStyle))
	default:
		c.add(catalog.NewTab.Name, scalar(c.write("url", step.URL)))
	}
	c.tabName(step.Tab)
	c.active = step.Tab
}

// target writes the keys in the order in which a person would say them.
func (c *composer) target(args any) *yaml.Node {
	node := nodeOf(args, c.write)
	order := strings.Fields(
		"role name near row column section region frame selector within nth x y text options secret_name files to beside",
	)
	set(node, "action", nil)
	set(node, "strict", nil)
	pairs := slices.Collect(slices.Chunk(slices.Clone(node.Content), 2))
	rank := func(pair []*yaml.Node) uint { return uint(slices.Index(order, pair[0].Value)) }
	slices.SortStableFunc(pairs, func(a, b []*yaml.Node) int { return cmp.Compare(rank(a), rank(b)) })
	node.Content = slices.Concat(pairs...)
	return node
}

func (c *composer) action(step record.Step, awaited bool) {
	act := *step.Act
	c.reached(step)
	then, to := act.Then, act.To
	act.Then = nil
	act.To = nil
	act.WaitMs = nil
	if len(act.Options) == 1 && act.Text == nil {
		act.Text, act.Options = &act.Options[0], nil
	}
	if step.Secret {
		// It holds the place of its variable.
		act.Text = new("")
	}
	c.pressing = act.Action == "press"
	args := c.target(act)
	c.pressing = false
	if to != nil {
		set(args, "to", c.target(to))
	}
	if act.Name != "" && !act.ByMeaning() {
		set(args, "strict", &yaml.Node{Kind: yaml.ScalarNode, Value: "false"})
	}
	if len(args.Content) == 2 && !act.Given() && args.Content[0].Value == soleParam(&Step{Action: act.Action}, nil) &&
		!step.Secret {
		args = args.Content[1]
	}
	written := c.add(act.Action, args)
	switch label := cmp.Or(act.Name, act.Near); {
	case step.Secret:
		name := c.require(cmp.Or(label, "password"), true)
		set(args, "text", scalar("${"+name+"}"))
		c.note(
			"has a password, kept by name only: replay with --var %s=…, or store it with gw-browser secret set %s --origin %s",
			name,
			name,
			urlmatch.Origin(step.URL),
		)
	case act.Action == "upload" && len(act.Files) == 0:
		name := c.require("file", false)
		set(args, "files", scalar("${"+name+"}"))
		c.note("uploads a file whose path the browser does not tell: replay with --var %s=PATH", name)
	case act.X != nil:
		c.note("aims at a position, so it cannot notice if the page changes")
	}
	if act.Twin && act.Fallback == nil && act.Nth == nil {
		c.note("has look-alikes that nothing tells it from, so a replay stops there: add nth, or a selector")
	}
	if then != nil {
		check := catalog.Then{Event: then.Event, Says: then.Says, State: then.State, NoAlert: then.NoAlert && !awaited}
		// What a wait follows may only say that the page is at work.
		if awaited && check.Says != "" && check.Event != catalog.DialogEvent {
			check.Says = ""
			check.Event = map[bool]string{true: catalog.ChangeEvent}[then.Path == ""]
		}
		node := nodeOf(check, c.write)
		if then.Path != "" {
			node.Content = append(
				[]*yaml.Node{scalar("path"), scalar(c.pattern(then.Path, strings.HasPrefix(step.URL, "file:")))},
				node.Content...)
		}
		set(written, "then", node)
	}
}

func (c *composer) call(step record.Step) {
	args := nodeOf(step.Args, c.write)
	key := step.Tool.Name
	reads := record.Reads(step.Tool)
	for name, tool := range shortNames {
		if tool == step.Tool {
			key = name
		}
	}
	// These are about the reply, and not about the step.
	for _, name := range append([]string{"budget", "cursor", "save"}, marks...) {
		set(args, name, nil)
	}
	for name, usual := range map[string]string{"limit": "0", "max": "0", "auto_dismiss_consent": "true"} {
		if given := get(args, name); given != nil && given.Value == usual {
			set(args, name, nil)
		}
	}
	if reads {
		set(args, "format", nil)
	}
	switch step.Tool {
	case catalog.CloseTab.Entry:
		set(args, "tab_id", scalar(c.tabName(step.Tab)))
		c.active = ""
	case catalog.NewTab.Entry:
		c.tabName(step.Tab)
		c.active = step.Tab
	case catalog.ReadDownload.Entry:
		// The next download will have another name.
		if name := get(args, "filename"); name != nil && !strings.ContainsAny(name.Value, `/\`) {
			set(args, "filename", nil)
		}
	case catalog.WaitFor.Entry, catalog.Expect.Entry:
		shortenConditions(args)
	}
	name := strings.TrimPrefix(strings.TrimPrefix(step.Tool.Name, "get_"), "read_")
	if kind := get(args, "kind"); kind != nil {
		name = kind.Value
	} else if step.Tool == catalog.Extract.Entry || step.Tool == catalog.CollectAll.Entry {
		name = "list"
	}
	if len(args.Content) == 2 && args.Content[0].Value == soleParam(&Step{Tool: step.Tool}, step.Tool.Params()) {
		args = args.Content[1]
	}
	written := c.add(key, args)
	if step.At != nil {
		set(written, "at", c.target(step.At))
	}
	if reads {
		name = unique(name, func(name string) bool { return slices.Contains(c.outputs, name) || c.find(name) != nil })
		c.outputs = append(c.outputs, name)
		set(written, "as", scalar(name))
	}
}

func shortenConditions(args *yaml.Node) {
	conditions := []*yaml.Node{get(args, "conditions")}
	if conditions[0].Kind == yaml.SequenceNode {
		conditions = conditions[0].Content
	} else {
		set(args, "require", nil)
	}
	for _, condition := range conditions {
		if kind := get(
			condition,
			"type",
		).Value; kind == "text" && get(condition, "selector") == nil || kind == "selector" ||
			kind == "url" && get(condition, "pattern") != nil {
			set(condition, "type", nil)
		}
	}
}
