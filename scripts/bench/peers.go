package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// The peers run with their own defaults, but headless at 1280x800, with a new profile, and calling no outside host.
var peerPackages = []string{"agent-browser@0.41.2", "@playwright/mcp@0.0.86", "chrome-devtools-mcp@1.13.0"}

func (b *bench) installPeers(ctx context.Context) error {
	words := append(
		[]string{"install", "--prefix", b.peers, "--ignore-scripts", "--no-audit", "--no-fund"},
		peerPackages...)
	if output, err := exec.CommandContext(ctx, "npm", words...).CombinedOutput(); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, output)
	}
	return os.Chmod(b.agentBrowserProgram(), 0o755)
}

// agentBrowserProgram is the native one, so that no start of Node is counted against it.
func (b *bench) agentBrowserProgram() string {
	return filepath.Join(
		b.peers,
		"node_modules/agent-browser/bin/agent-browser-"+runtime.GOOS+"-"+strings.Replace(
			runtime.GOARCH,
			"amd64",
			"x64",
			1,
		),
	)
}

type agentBrowser struct {
	*runner
	program string
}

func (b *bench) agentBrowser(r *runner) tool {
	r.env = append(
		r.env,
		"AGENT_BROWSER_NO_VERSION_CHECK=1",
		"AGENT_BROWSER_EXECUTABLE_PATH="+b.browser,
		"AGENT_BROWSER_SOCKET_DIR="+r.folder,
	)
	r.run(b.agentBrowserProgram(), "set", "viewport", "1280", "800")
	return agentBrowser{r, b.agentBrowserProgram()}
}

func (a agentBrowser) open(url string) string { return a.run(a.program, "open", url) }
func (a agentBrowser) view(bool) string       { return a.run(a.program, "snapshot") }
func (a agentBrowser) tabs() string           { return a.run(a.program, "tab") }
func (a agentBrowser) stop()                  { a.finish(a.program, "close") }

func (a agentBrowser) mark(view, role, name string) string {
	return "@" + a.capture(view, `%s .*ref=(e\d+)`, role, name)
}

func (a agentBrowser) click(mark string) string {
	a.run(a.program, "click", mark)
	return a.view(true)
}

func (a agentBrowser) submit(marks []string, button string) {
	a.run(a.program, append(append([]string{"batch", "--bail"}, formLines(marks)...), "click "+button)...)
}

func (a agentBrowser) pids() (pids []int) {
	files, _ := filepath.Glob(filepath.Join(a.folder, "*.pid")) // The pattern is valid.
	for _, file := range files {
		text, _ := os.ReadFile(file)
		if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			pids = append(pids, pid)
		}
	}
	a.check(len(pids) > 0, "its daemon has left no process id")
	return pids
}

func (f field) asText() string {
	if f.verb == "check" {
		return "true"
	}
	return f.value
}

type playwright struct{ *runner }

func (b *bench) playwright(r *runner) tool {
	r.serve(
		filepath.Join(b.peers, "node_modules/.bin/playwright-mcp"),
		"--headless",
		"--isolated",
		"--viewport-size=1280x800",
		"--executable-path="+b.browser,
	)
	return playwright{r}
}

func (p playwright) open(url string) string { return p.call("browser_navigate", args{"url": url}) }
func (p playwright) view(bool) string       { return p.call("browser_snapshot", args{}) }
func (p playwright) tabs() string           { return p.call("browser_tabs", args{"action": "list"}) }

func (p playwright) mark(view, role, name string) string {
	return p.capture(view, `%s .*\[ref=(\w+)`, role, name)
}

var savedSnapshot = regexp.MustCompile(`\[Snapshot\]\((.+?)\)`)

// click reads the view that the answer points to.
func (p playwright) click(mark string) string {
	if saved := savedSnapshot.FindStringSubmatch(p.call("browser_click", args{"target": mark})); saved != nil {
		if view, err := os.ReadFile(filepath.Join(p.folder, saved[1])); err == nil {
			return string(view)
		}
	}
	return p.view(true)
}

func (p playwright) submit(marks []string, button string) {
	var fields []args
	for i, f := range form {
		fields = append(fields, args{"name": f.label, "target": marks[i], "type": f.role, "value": f.asText()})
	}
	p.call("browser_fill_form", args{"fields": fields})
	p.call("browser_click", args{"target": button})
}

type devTools struct{ *runner }

func (b *bench) devTools(r *runner) tool {
	r.env = append(r.env, "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1", "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1")
	r.serve(
		filepath.Join(b.peers, "node_modules/.bin/chrome-devtools-mcp"),
		"--headless",
		"--isolated",
		"--viewport=1280x800",
		"--executablePath="+b.browser,
		"--no-usage-statistics",
		"--no-performance-crux",
	)
	return devTools{r}
}

func (d devTools) open(url string) string {
	return d.call("navigate_page", args{"pageId": 1, "url": url})
}
func (d devTools) view(bool) string { return d.call("take_snapshot", args{"pageId": 1}) }
func (d devTools) tabs() string     { return d.call("list_pages", args{}) }

func (d devTools) mark(view, role, name string) string {
	return d.capture(view, `uid=(\w+) %s`, role, name)
}

func (d devTools) click(mark string) string {
	return d.call("click", args{"pageId": 1, "uid": mark, "includeSnapshot": true})
}

func (d devTools) submit(marks []string, button string) {
	var elements []args
	for i, f := range form {
		elements = append(elements, args{"uid": marks[i], "value": f.asText()})
	}
	d.call("fill_form", args{"pageId": 1, "elements": elements})
	d.call("click", args{"pageId": 1, "uid": button})
}
