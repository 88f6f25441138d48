package e2e

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

// driver is one way to reach the tools. It returns what was printed, and whether that was a success.
type driver func(step browsertest.Step, mark, value string) (string, bool)

func byShell(u *user) driver {
	return func(step browsertest.Step, mark, value string) (string, bool) {
		words := map[string][]string{
			"open":       {"browser", "open", value},
			"view":       {"observe"},
			"tabs":       {"browser", "tabs"},
			"back":       {"browser", "back"},
			"switch_tab": {"browser", "switch", value},
			"wait_text":  {"observe", "wait", "--text", value},
			"press":      {"act", "press", value},
			"dialog":     {"act", "dialog", map[bool]string{true: "accept", false: "dismiss"}[step.Accept], value},
		}[step.Do]
		if words == nil {
			words = []string{"act", step.Do, mark, value}
		}
		got := u.run("", slices.DeleteFunc(words, func(word string) bool { return word == "" })...)
		return got.String(), got.status == 0
	}
}

func byMCP(u *user) driver {
	client := u.connect()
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
			return client.call("act", args{"action": step.Do, "mark_id": number(mark), "files": []string{value}})
		case "drag":
			return client.call("act", args{"action": step.Do, "mark_id": number(mark), "to_mark_id": number(value)})
		}
		return client.call("act", args{"action": step.Do, "mark_id": number(mark), "text": value})
	}
}

func TestGauntlet(t *testing.T) {
	t.Parallel()
	for way, connect := range map[string]func(*user) driver{"shell": byShell, "mcp": byMCP} {
		for _, c := range browsertest.Cases(t) {
			t.Run(way+"/"+c.Name, func(t *testing.T) {
				u := newUser(t)
				(&agent{user: u, drive: connect(u), Case: c}).runCase()
			})
		}
	}
}

// agent takes a case's steps, knowing only what the tools print.
type agent struct {
	*user
	browsertest.Case
	drive    driver
	lastView string
}

func (a *agent) runCase() {
	a.drive(browsertest.Step{Do: "open"}, "", a.site.URL+a.Path())
	for i, step := range a.Steps {
		ok := a.take(step)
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
		mapped(a.Never, func(event string) string { return "\n" + event + "\n" })...)
}

func mapped(items []string, change func(string) string) (out []string) {
	for _, item := range items {
		out = append(out, change(item))
	}
	return out
}

func (a *agent) read() string {
	a.lastView, _ = a.drive(browsertest.Step{Do: "view"}, "", "")
	return a.lastView
}

func (a *agent) take(step browsertest.Step) bool {
	mark, value := "", step.Text
	switch step.Do {
	case "sleep":
		// The cases allow for tools that answer before the effect; ours must not need it.
		return true
	case "see", "not_see":
		return strings.Contains(a.read(), step.Text) == (step.Do == "see")
	case "switch_tab":
		tabs, _ := a.drive(browsertest.Step{Do: "tabs"}, "", "")
		value = strings.Fields(cmp.Or(regexp.MustCompile(`tab_\d+ .*`+regexp.QuoteMeta(step.Text)).FindString(tabs),
			"none"))[0]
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
