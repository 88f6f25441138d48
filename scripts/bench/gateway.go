package main

import (
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"gateway/libs/catalog"
	"gateway/libs/home"
)

// gatewayCLI is the tool that drives Gateway through its commands, with a host of its own.
type gatewayCLI struct {
	*runner
	binaries string
}

func (b *bench) newCLI(r *runner) *gatewayCLI {
	r.env = append(r.env, "GW_HOME="+r.home(), "GW_CHROME="+b.browser, "GW_HEADLESS=1")
	return &gatewayCLI{runner: r, binaries: b.binaries}
}

// program returns the path of the command gw-name.
func (g *gatewayCLI) program(name string) string {
	return filepath.Join(g.binaries, "gw-"+name)
}

// gw runs the command gw-name, and returns its output.
func (g *gatewayCLI) gw(name string, words ...string) string {
	return g.run(g.program(name), words...)
}

func (g *gatewayCLI) open(url string) string   { return g.gw("browser", "open", url) }
func (g *gatewayCLI) tabs() string             { return g.gw("browser", "tabs") }
func (g *gatewayCLI) click(mark string) string { return g.gw("act", "click", mark) }
func (g *gatewayCLI) stop()                    { g.finish(g.program("browser"), "stop") }

func (g *gatewayCLI) view(whole bool) string {
	if whole {
		return g.gw("observe", "--budget", "0")
	}
	return g.gw("observe")
}

func (g *gatewayCLI) mark(view, role, name string) string {
	return g.findMark(view, `\[#(\d+) %s`, role, name)
}

func (g *gatewayCLI) submit(marks []string, button string) {
	g.batch(formBatchLines(marks, button))
}

// batch runs several actions in one command.
func (g *gatewayCLI) batch(lines []string) {
	g.gw("act", append([]string{"batch"}, lines...)...)
}

// formBatchLines returns the steps that fill in and submit the form, in the batch syntax that gw-act and
// agent-browser share.
func formBatchLines(marks []string, button string) []string {
	var lines []string
	for i, field := range formFields {
		words := []string{field.verb, marks[i]}
		if field.verb != "check" {
			words = append(words, field.value)
		}
		lines = append(lines, shellquote.Join(words...))
	}
	return append(lines, "click "+button)
}

// pids returns the ID of gw-mcp, if that is running, and then the host's.
func (g *gatewayCLI) pids() []int {
	var host home.Host
	err := home.Dir(g.home()).ReadJSON(home.HostFile, &host)
	g.checkError(err)
	return append(g.runner.pids(), host.PID)
}

func (g *gatewayCLI) health() (health catalog.Health) {
	g.decode(g.gw("browser", "status", "--json"), &health)
	return health
}

// gatewayMCP is the tool that drives Gateway through gw-mcp.
type gatewayMCP struct{ *gatewayCLI }

func (b *bench) newMCP(r *runner) gatewayMCP {
	g := b.newCLI(r)
	r.serve(g.program("mcp"))
	return gatewayMCP{g}
}

func (m gatewayMCP) open(url string) string   { return m.call("navigate_to", args{"url": url}) }
func (m gatewayMCP) tabs() string             { return m.call("list_tabs", args{}) }
func (m gatewayMCP) click(mark string) string { return m.call("act", args{"mark_id": mark}) }

func (m gatewayMCP) view(whole bool) string {
	if whole {
		return m.call("observe", args{"budget": 0})
	}
	return m.call("observe", args{})
}

func (m gatewayMCP) submit(marks []string, button string) {
	var steps []args
	for i, field := range formFields {
		step := args{"action": field.verb, "mark_id": marks[i]}
		if field.verb != "check" {
			step["text"] = field.value
		}
		steps = append(steps, step)
	}
	steps = append(steps, args{"mark_id": button})
	m.call("act", args{"steps": steps})
}

// home returns Gateway's state folder. It differs from the working folder, since tools may not read files in it.
func (r *runner) home() string { return filepath.Join(r.folder, "state") }
