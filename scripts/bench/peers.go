package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// peerPackages are the npm packages of the peers, the browser tools that Gateway is compared with. Each runs with its
// defaults, except that it is headless at 1280x800, has a new profile, and contacts no outside host.
var peerPackages = []string{"agent-browser@0.41.2", "@playwright/mcp@0.0.86", "chrome-devtools-mcp@1.13.0"}

// installPeers installs the peers, and the packages of the Ant Design page.
func (b *bench) installPeers(ctx context.Context) error {
	words := []string{"install", "--prefix", b.peers, "--ignore-scripts", "--no-audit", "--no-fund"}
	words = slices.Concat(words, peerPackages, antDesignPackages)
	if output, err := exec.CommandContext(ctx, "npm", words...).CombinedOutput(); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, output)
	}
	return os.Chmod(b.agentBrowserProgram(), 0o755)
}

// agentBrowserProgram returns agent-browser's native binary, so that Node's start-up time does not count against it.
func (b *bench) agentBrowserProgram() string {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return filepath.Join(b.peers, "node_modules/agent-browser/bin/agent-browser-"+runtime.GOOS+"-"+arch)
}

// agentBrowser is the tool that drives the agent-browser command.
type agentBrowser struct {
	*runner
	program string
}

func (b *bench) newAgentBrowser(r *runner) tool { return b.startAgentBrowser(r) }

func (b *bench) startAgentBrowser(r *runner) agentBrowser {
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
	return "@" + a.findMark(view, `%s .*ref=(e\d+)`, role, name)
}

func (a agentBrowser) click(mark string) string {
	a.run(a.program, "click", mark)
	return a.view(true)
}

func (a agentBrowser) submit(marks []string, button string) {
	a.batch(formBatchLines(marks, button))
}

func (a agentBrowser) batch(lines []string) {
	a.run(a.program, append([]string{"batch", "--bail"}, lines...)...)
}

func (a agentBrowser) pids() (pids []int) {
	files, _ := filepath.Glob(filepath.Join(a.folder, "*.pid")) // The pattern is valid.
	for _, file := range files {
		text, _ := os.ReadFile(file)
		if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			pids = append(pids, pid)
		}
	}
	a.check(len(pids) > 0, "the agent-browser daemon has written no .pid file")
	return pids
}

// mcpValue returns the value of a field as the peers' MCP servers take it.
func (f formField) mcpValue() string {
	if f.verb == "check" {
		return "true"
	}
	return f.value
}

// playwright is the tool that drives the Playwright MCP server.
type playwright struct{ *runner }

func (b *bench) newPlaywright(r *runner) tool {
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
	return p.findMark(view, `%s .*\[ref=(\w+)`, role, name)
}

// snapshotLink matches the link in a reply to the file in which Playwright has saved the page's snapshot.
var snapshotLink = regexp.MustCompile(`\[Snapshot\]\((.+?)\)`)

// click returns the snapshot that the reply links to, and takes a new snapshot only if there is no such file.
func (p playwright) click(mark string) string {
	reply := p.call("browser_click", args{"target": mark})
	if link := snapshotLink.FindStringSubmatch(reply); link != nil {
		if view, err := os.ReadFile(filepath.Join(p.folder, link[1])); err == nil {
			return string(view)
		}
	}
	return p.view(true)
}

func (p playwright) submit(marks []string, button string) {
	var fields []args
	for i, f := range formFields {
		fields = append(fields, args{"name": f.label, "target": marks[i], "type": f.role, "value": f.mcpValue()})
	}
	p.call("browser_fill_form", args{"fields": fields})
	p.call("browser_click", args{"target": button})
}

// devTools is the tool that drives the Chrome DevTools MCP server.
type devTools struct{ *runner }

func (b *bench) newDevTools(r *runner) tool {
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
	return d.findMark(view, `uid=(\w+) %s`, role, name)
}

func (d devTools) click(mark string) string {
	return d.call("click", args{"pageId": 1, "uid": mark, "includeSnapshot": true})
}

func (d devTools) submit(marks []string, button string) {
	var elements []args
	for i, f := range formFields {
		elements = append(elements, args{"uid": marks[i], "value": f.mcpValue()})
	}
	d.call("fill_form", args{"pageId": 1, "elements": elements})
	d.call("click", args{"pageId": 1, "uid": button})
}
