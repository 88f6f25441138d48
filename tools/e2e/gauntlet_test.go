package e2e

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

// driver performs one step of a gauntlet case through the commands or through MCP. It returns the reply, and whether
// the step succeeded.
type driver func(step browsertest.Step, mark, value string) (string, bool)

func shellDriver(u *user) driver {
	return func(step browsertest.Step, mark, value string) (string, bool) {
		var words []string
		switch step.Do {
		case "open":
			words = []string{"browser", "open", value}
		case "view":
			words = []string{"observe"}
		case "tabs", "back":
			words = []string{"browser", step.Do}
		case "switch_tab":
			words = []string{"browser", "switch", value}
		case "wait_text":
			words = []string{"observe", "wait", "--text", value}
		case "press":
			words = []string{"act", "press", value}
		case "dialog":
			answer := "dismiss"
			if step.Accept {
				answer = "accept"
			}
			words = []string{"act", "dialog", answer, value}
		default:
			words = []string{"act", step.Do, mark, value}
		}
		got := u.run("", slices.DeleteFunc(words, func(word string) bool { return word == "" })...)
		return got.String(), got.status == 0
	}
}

func mcpDriver(u *user) driver {
	client := u.connectMCP()
	return func(step browsertest.Step, mark, value string) (string, bool) {
		switch step.Do {
		case "open":
			return client.call("navigate_to", args{"url": value})
		case "view":
			return client.call("observe", nil)
		case "tabs":
			return client.call("list_tabs", nil)
		case "back":
			return client.call("navigate_history", args{"direction": "back"})
		case "switch_tab":
			return client.call("switch_tab", args{"tab_id": value})
		case "wait_text":
			return client.call("wait_for", args{"conditions": []args{{"type": "text", "text": value}}})
		case "press":
			return client.call("press_key", args{"key": value})
		case "dialog":
			return client.call("handle_dialog", args{"accept": step.Accept, "text": value})
		case "upload":
			return client.call("act", args{"action": step.Do, "mark_id": parseInt(mark), "files": []string{value}})
		case "drag":
			return client.call("act", args{"action": step.Do, "mark_id": parseInt(mark), "to_mark_id": parseInt(value)})
		}
		return client.call("act", args{"action": step.Do, "mark_id": parseInt(mark), "text": value})
	}
}

// TestGauntlet runs the deliberately difficult pages of browsertest.Cases through the commands.
func TestGauntlet(t *testing.T) { runCases(t, browsertest.Cases(t), shellDriver) }

// MCP reaches the same host as the commands do, so one case for each kind of step covers what is particular to it.
func TestEachKindOfStepThroughMCP(t *testing.T) {
	covered := map[string]bool{}
	var cases []browsertest.Case
	for _, c := range browsertest.Cases(t) {
		kindsBefore := len(covered)
		for _, step := range c.Steps {
			covered[step.Do+" "+step.Expect] = true
		}
		if len(covered) > kindsBefore {
			cases = append(cases, c)
		}
	}
	runCases(t, cases, mcpDriver)
}

func TestGauntletThroughMCP(t *testing.T) {
	skipUnlessLong(t)
	runCases(t, browsertest.Cases(t), mcpDriver)
}

func runCases(t *testing.T, cases []browsertest.Case, connect func(*user) driver) {
	t.Parallel()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			u := newUser(t)
			(&agent{user: u, drive: connect(u), Case: c}).runCase()
		})
	}
}

// agent performs the steps of a gauntlet case, knowing only what the tools print.
type agent struct {
	*user
	browsertest.Case
	drive    driver
	lastView string
}

// runCase runs a case of the gauntlet.
func (a *agent) runCase() { a.runCaseAt(a.Path()) }

// runCaseAt opens a path of the site and performs every step, then checks which events the page has reported.
func (a *agent) runCaseAt(path string) {
	a.drive(browsertest.Step{Do: "open"}, "", a.site.URL+path)
	for i, step := range a.Steps {
		ok := a.takeStep(step)
		if step.Expect != "any" && ok != (step.Expect == "") {
			a.Fatalf("step %d, %+v: succeeded is %v", i+1, step, ok)
		}
	}
	browsertest.Eventually(a.T, "the reports "+strings.Join(a.Reports, ", "), func() bool {
		return !slices.ContainsFunc(a.Reports, func(event string) bool {
			return !slices.Contains(a.site.Events(), event)
		})
	})
	// An action waits for the requests that it starts, so a forbidden one would have arrived.
	a.lacks("\n"+strings.Join(a.site.Events(), "\n")+"\n",
		mapStrings(a.Never, func(event string) string { return "\n" + event + "\n" })...)
}

func (a *agent) read() string {
	a.lastView, _ = a.drive(browsertest.Step{Do: "view"}, "", "")
	return a.lastView
}

// takeStep performs a step, and reports whether it succeeded.
func (a *agent) takeStep(step browsertest.Step) bool {
	mark := ""
	value := step.Text
	switch step.Do {
	case "sleep":
		// The cases sleep for tools that reply before an action's effect. Gateway must not need that.
		return true
	case "see", "not_see":
		return strings.Contains(a.read(), step.Text) == (step.Do == "see")
	case "switch_tab":
		tabs, _ := a.drive(browsertest.Step{Do: "tabs"}, "", "")
		tabLine := regexp.MustCompile(`tab_\d+ .*` + regexp.QuoteMeta(step.Text)).FindString(tabs)
		value = strings.Fields(cmp.Or(tabLine, "none"))[0]
	case "upload":
		value = a.write(step.File, string(a.File(a.T, step.File)))
	}
	if step.Name != "" {
		if !step.Stale {
			a.read()
		}
		marks := marksFor(a.lastView, step)
		if len(marks) < max(step.Nth, 1) {
			a.Fatalf("no mark is named %q", step.Name)
		}
		mark = marks[max(step.Nth, 1)-1]
	}
	if step.To != "" {
		value = marksNamed(a.lastView, step.To)[0]
	}
	_, ok := a.drive(step, mark, value)
	return ok
}

// rolesFor lists the roles that an agent would look for first, for the steps that need a certain kind of control.
var rolesFor = map[string][]string{
	"fill":    {"textbox", "searchbox", "combobox", "spinbutton", "slider"},
	"select":  {"combobox", "listbox"},
	"check":   {"checkbox", "radio", "switch"},
	"uncheck": {"checkbox", "radio", "switch"},
}

// marksFor returns the marks that a step's name may mean, best first. A control that shows the name only as its value
// or its placeholder comes last.
func marksFor(view string, step browsertest.Step) []string {
	marks := marksNamed(view, step.Name)
	isUnsuited := func(mark string) bool {
		hasRole := func(role string) bool { return strings.Contains(view, "[#"+mark+" "+role+" ") }
		return !slices.ContainsFunc(rolesFor[step.Do], hasRole)
	}
	if suited := slices.DeleteFunc(slices.Clone(marks), isUnsuited); len(suited) > 0 {
		return suited
	}
	showsName := regexp.MustCompile(`\[#(\d+) [^]]*(?:value|placeholder)="` + regexp.QuoteMeta(step.Name))
	for _, match := range showsName.FindAllStringSubmatch(view, -1) {
		marks = append(marks, match[1])
	}
	return marks
}
