package main

import (
	"encoding/json"
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"gateway/libs/catalog"
	"gateway/libs/home"
)

// shell is Gateway through its commands.
type shell struct {
	*runner
	binaries string
}

func (b *bench) shell(r *runner) *shell {
	r.env = append(r.env, "GW_HOME="+r.home(), "GW_CHROME="+b.browser, "GW_HEADLESS=1")
	return &shell{r, b.binaries}
}

func (s *shell) gw(name string, words ...string) string {
	return s.run(filepath.Join(s.binaries, "gw-"+name), words...)
}

func (s *shell) open(url string) string   { return s.gw("browser", "open", url) }
func (s *shell) tabs() string             { return s.gw("browser", "tabs") }
func (s *shell) click(mark string) string { return s.gw("act", "click", mark) }
func (s *shell) stop()                    { s.finish(filepath.Join(s.binaries, "gw-browser"), "stop") }

func (s *shell) view(whole bool) string {
	if whole {
		return s.gw("observe", "--budget", "0")
	}
	return s.gw("observe")
}

func (s *shell) mark(view, role, name string) string {
	return s.capture(view, `\[#(\d+) %s`, role, name)
}

func (s *shell) submit(marks []string, button string) {
	s.gw("act", append(append([]string{"batch"}, formLines(marks)...), "click "+button)...)
}

// formLines are the form's steps in the words that both command-line tools take.
func formLines(marks []string) (lines []string) {
	for i, f := range form {
		words := []string{f.verb, marks[i], f.value}
		if f.verb == "check" {
			words = words[:2]
		}
		lines = append(lines, shellquote.Join(words...))
	}
	return lines
}

func (s *shell) pids() []int {
	var host home.Host
	err := home.Dir(s.home()).ReadJSON(home.HostFile, &host)
	s.check(err == nil, "%v", err)
	return append(s.runner.pids(), host.PID)
}

func (s *shell) health() (health catalog.Health) {
	err := json.Unmarshal([]byte(s.gw("browser", "status", "--json")), &health)
	s.check(err == nil, "%v", err)
	return health
}

// overMCP is Gateway through gw-mcp.
type overMCP struct{ *shell }

func (b *bench) overMCP(r *runner) overMCP {
	s := b.shell(r)
	r.serve(filepath.Join(b.binaries, "gw-mcp"))
	return overMCP{s}
}

func (m overMCP) open(url string) string   { return m.call("navigate_to", args{"url": url}) }
func (m overMCP) tabs() string             { return m.call("list_tabs", args{}) }
func (m overMCP) click(mark string) string { return m.call("act", args{"mark_id": mark}) }

func (m overMCP) view(whole bool) string {
	if whole {
		return m.call("observe", args{"budget": 0})
	}
	return m.call("observe", args{})
}

func (m overMCP) submit(marks []string, button string) {
	var steps []args
	for i, f := range form {
		steps = append(steps, args{"action": f.verb, "mark_id": marks[i]})
		if f.verb != "check" {
			steps[i]["text"] = f.value
		}
	}
	m.call("act", args{"steps": append(steps, args{"mark_id": button})})
}

// home is Gateway's state folder. It is not the working folder, because tools may read no file in it.
func (r *runner) home() string { return filepath.Join(r.folder, "state") }
