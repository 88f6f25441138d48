// Package e2e tests Gateway as its users meet it: the real binaries, driving the real browser.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kballard/go-shellquote"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// Most tests share one host, each in a session of its own.
var (
	binaries, browserPath, sharedHome string
	sessions                          atomic.Int64
)

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		fmt.Println("skipped with -short: these tests build the commands and start a browser")
		return
	}
	status, err := withBinaries(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func withBinaries(m *testing.M) (int, error) {
	folder, err := os.MkdirTemp("", "gateway-test-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder)
	binaries, sharedHome = filepath.Join(folder, "bin"), filepath.Join(folder, "home")
	browserPath, err = browsertest.LoopbackBrowser(folder)
	if err != nil {
		return 0, err
	}
	output, err := exec.Command("go", "build", "-o", binaries+"/", "gateway/tools/...").CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%w\n%s", err, output)
	}
	status := m.Run()
	noteCalls(sharedHome)
	stop := exec.Command(filepath.Join(binaries, "gw-browser"), "stop")
	stop.Env = []string{"GW_HOME=" + sharedHome}
	log, _ := os.ReadFile(filepath.Join(sharedHome, "host.log"))
	if len(log) > 0 {
		err = fmt.Errorf("the host logged:\n%s", log)
	}
	return status, errors.Join(err, stop.Run(), checkAllCalled())
}

// user is someone at a shell, with a site to visit.
type user struct {
	*testing.T
	site         *browsertest.Site
	home, folder string
	env          []string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	u := userAt(t, sharedHome)
	t.Cleanup(u.closeTabs)
	return u
}

func long(t *testing.T) {
	if os.Getenv("GW_TEST_LONG") == "" {
		t.Skip("make long runs it")
	}
}

// newOwner is a user with a host and a browser of their own.
func newOwner(t *testing.T) *user {
	t.Parallel()
	u := userAt(t, filepath.Join(t.TempDir(), "home"))
	t.Cleanup(func() {
		noteCalls(u.home)
		u.do("browser stop")
		log, _ := os.ReadFile(filepath.Join(u.home, "host.log"))
		if bytes.Contains(log, []byte("DATA RACE")) || bytes.Contains(log, []byte("goroutine ")) {
			t.Errorf("the host logged:\n%s", log)
		}
	})
	return u
}

func userAt(t *testing.T, home string) *user {
	return &user{T: t, site: browsertest.NewSite(t), home: home, folder: t.TempDir(), env: environment(home)}
}

// environment returns the variables of a shell that uses the built commands, the given state folder and a new session.
func environment(home string) []string {
	return []string{
		"PATH=" + binaries + ":" + os.Getenv("PATH"),
		"HOME=" + filepath.Dir(home),
		"LANG=C.UTF-8",
		"GORACE=atexit_sleep_ms=0",
		"GW_HOME=" + home,
		"GW_CHROME=" + browserPath,
		"GW_HEADLESS=1",
		fmt.Sprintf("GW_SESSION=test-%d", sessions.Add(1)),
	}
}

// with returns the same user with some variables changed.
func (u *user) with(variables ...string) *user {
	other := *u
	other.env = slices.Concat(u.env, variables)
	return &other
}

func (u *user) closeTabs() {
	for _, tab := range decode[catalog.Tabs](u, "browser tabs").Tabs {
		u.run("", "browser", "close", tab.ID)
	}
}

type outcome struct {
	stdout, stderr string
	status         int
}

func (o outcome) String() string { return o.stdout + o.stderr }

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = u.env, u.folder
	return cmd
}

func (u *user) finish(cmd *exec.Cmd, stdin string) outcome {
	u.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		u.Error(err)
	}
	got := outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	u.Logf("$ %.300s\n%.1500s", shellquote.Join(append([]string{filepath.Base(cmd.Path)}, cmd.Args[1:]...)...), got)
	return got
}

// run runs gw-TOOL with the words that follow.
func (u *user) run(stdin string, words ...string) outcome {
	u.Helper()
	return u.finish(u.command(filepath.Join(binaries, "gw-"+words[0]), words[1:]...), stdin)
}

// try runs a command line without its "gw-". A word @NAME stands for the mark with that name in the present view.
func (u *user) try(line string, more ...string) outcome {
	u.Helper()
	words, err := shellquote.Split(line)
	if err != nil {
		u.Fatal(err)
	}
	for i, word := range words {
		if name, isName := strings.CutPrefix(word, "@"); isName {
			words[i] = u.mark(name)
		}
	}
	return u.run("", append(words, more...)...)
}

// do is try for a command that must succeed. It returns standard output.
func (u *user) do(line string, more ...string) string {
	u.Helper()
	got := u.try(line, more...)
	if got.status != 0 {
		u.Fatalf("%s exited with %d", line, got.status)
	}
	return got.stdout
}

// refused is try for a command that must fail with a code and a hint. It returns all that was printed.
func (u *user) refused(code, line string, more ...string) string {
	u.Helper()
	got := u.try(line, more...)
	want := map[string]int{"BAD_REQUEST": 2, "UNKNOWN_TOOL": 2, "NO_HOST": 3, "NO_BROWSER": 3}[code]
	if got.status != max(want, 1) || !strings.Contains(got.stderr, code+": ") || !strings.Contains(got.stderr,
		"\nhint: ") {
		u.Fatalf("%s exited with %d, want %s", line, got.status, code)
	}
	return got.String()
}

func decode[T any](u *user, line string, more ...string) (result T) {
	u.Helper()
	if err := json.Unmarshal([]byte(u.try(line, append(more, "--json")...).stdout), &result); err != nil {
		u.Fatal(err)
	}
	return result
}

// Pages may call $(id), and log(...) for the test to read with logged.
const prelude = `<script>const $ = (id) => document.getElementById(id), logs = [], log = (...parts) => {
	logs.push(parts.join(" ")); };</script>`

// open shows a page, and returns its view without the header.
func (u *user) open(html string) string {
	u.Helper()
	return body(u.do("browser open", u.site.Page(prelude+html)))
}

func body(view string) string {
	_, rest, _ := strings.Cut(view, "\n")
	return strings.TrimSuffix(rest, "\n")
}

func (u *user) view() string {
	u.Helper()
	return body(u.do("observe --budget 0"))
}

// eval returns a script's value, as text if it is a string and else as JSON.
func (u *user) eval(script string) string {
	u.Helper()
	value := strings.TrimSpace(u.do("browser eval --budget 0 --timeout 2m", script))
	var text string
	if json.Unmarshal([]byte(value), &text) == nil && value != "null" {
		return text
	}
	return value
}

func (u *user) logged(want string) {
	u.Helper()
	u.equal(u.eval(`logs.join("; ")`), want)
}

var markPattern = regexp.MustCompile(`(?:^|[^\\])\[#(\d+)(?: ([a-z-]+))? ("(?:[^"\\]|\\.)*")`)

// marksNamed finds the marks in a view that have a name, or else part of one, with holders last.
func marksNamed(view, name string) []string {
	var exact, holders, partial []string
	for _, mark := range markPattern.FindAllStringSubmatch(strings.ReplaceAll(view, "][#", "] [#"), -1) {
		var own string
		_ = json.Unmarshal([]byte(mark[3]), &own)
		switch {
		case own == name && mark[2] == "region":
			holders = append(holders, mark[1])
		case own == name:
			exact = append(exact, mark[1])
		case strings.Contains(own, name):
			partial = append(partial, mark[1])
		}
	}
	return slices.Concat(exact, holders, partial)
}

func (u *user) mark(name string) string {
	u.Helper()
	marks := marksNamed(u.view(), name)
	if len(marks) == 0 {
		u.Fatalf("no mark is named %q", name)
	}
	return marks[0]
}

func (u *user) write(name, content string) string {
	u.Helper()
	path := filepath.Join(u.folder, name)
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		u.Fatal(err)
	}
	return path
}

func (u *user) read(path string) string {
	u.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(u.folder, path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

// node runs a script of the repository's, with its npm packages, and returns what it printed.
func (u *user) node(script string, args ...string) string {
	u.Helper()
	path, _ := filepath.Abs(script)
	_, err := os.Stat(nodeModules)
	browsertest.Need(u.T, "npm ci", err)
	got := u.finish(u.command("node", append([]string{path}, args...)...), "")
	if got.status != 0 {
		u.Fatalf("%s exited with %d", script, got.status)
	}
	return got.stdout
}

func (u *user) equal(got, want string) {
	u.Helper()
	if strings.TrimSuffix(got, "\n") != want {
		u.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (u *user) has(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func (u *user) lacks(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		at := strings.Index(text, part)
		if at >= 0 {
			u.Errorf("%q is in:\n%.3000s", part, text[max(0, at-100):])
		}
	}
}

func number(text string) int {
	value, _ := strconv.Atoi(text)
	return value
}

// each runs a subtest, with a user of its own, for every entry of a table.
func each[C any](t *testing.T, table map[string]C, test func(u *user, c C)) {
	t.Parallel()
	for name, c := range table {
		t.Run(name, func(t *testing.T) { test(newUser(t), c) })
	}
}
