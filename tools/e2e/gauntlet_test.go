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

// TestGauntlet runs the deliberately difficult pages of browsertest.Cases, through the commands and through MCP.
func TestGauntlet(t *testing.T) {
	t.Parallel()
	for way, connect := range map[string]func(*user) driver{"shell": shellDriver, "mcp": mcpDriver} {
		for _, c := range browsertest.Cases(t) {
			t.Run(way+"/"+c.Name, func(t *testing.T) {
				u := newUser(t)
				(&agent{user: u, drive: connect(u), Case: c}).runCase()
			})
		}
	}
}

// agent performs the steps of a gauntlet case, knowing only what the tools print.
type agent struct {
	*user
	browsertest.Case
	drive    driver
	lastView string
}

// runCase performs every step, then checks which events the page has reported.
func (a *agent) runCase() {
	a.drive(browsertest.Step{Do: "open"}, "", a.site.URL+a.Path())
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
		marks := marksNamed(a.lastView, step.Name)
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
