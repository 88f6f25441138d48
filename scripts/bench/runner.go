package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// callTimeout is the limit for one command or MCP call.
const callTimeout = 20 * time.Minute

// tool drives a browser through Gateway or a peer. Each method uses the fastest way that the product documents.
type tool interface {
	// open navigates to url, and returns the reply.
	open(url string) string
	// view returns the page as text. Unless whole is set, a tool may return its shorter default view.
	view(whole bool) string
	// tabs lists the tabs. It serves as a trivial call.
	tabs() string
	// mark returns the tool's handle for a control in a view.
	mark(view, role, name string) string
	// click clicks a control, and returns a view of the page or of its changes.
	click(mark string) string
	// submit sets each of formFields through its mark, and presses the button.
	submit(marks []string, button string)
	// pids returns the IDs of the processes from which all of the tool's other processes descend.
	pids() []int
	// stop ends the tool's processes, and removes its files.
	stop()
}

// runner runs a tool's programs in a temporary folder. It keeps the first error in err, and from then on run, serve
// and call do nothing, so that a measurement needs to check for an error only at its end.
type runner struct {
	ctx    context.Context
	folder string
	env    []string
	// server and client are set once serve has started an MCP server.
	server *exec.Cmd
	client *sdk.ClientSession
	err    error
}

func newRunner(ctx context.Context) *runner {
	folder, err := os.MkdirTemp("", "bench-")
	return &runner{
		ctx:    ctx,
		folder: folder,
		err:    err,
		env:    []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "TMPDIR=" + folder, "LANG=C.UTF-8"},
	}
}

// check records an error with the given message, unless holds is true or there is an earlier error.
func (r *runner) check(holds bool, format string, args ...any) {
	if !holds && r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// checkError records err, unless there is an earlier error.
func (r *runner) checkError(err error) {
	if r.err == nil {
		r.err = err
	}
}

// decode parses a command's JSON output into target, and records any error.
func (r *runner) decode(output string, target any) {
	r.checkError(json.Unmarshal([]byte(output), target))
}

// command prepares a program to run in the runner's folder and environment.
func (r *runner) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = r.env
	cmd.Dir = r.folder
	return cmd
}

// run runs a program, and returns its standard output and standard error together.
func (r *runner) run(program string, args ...string) string {
	if r.err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(r.ctx, callTimeout)
	defer cancel()
	output, err := r.command(ctx, program, args...).CombinedOutput()
	r.check(err == nil, "%s %.80q: %v: %.300s", program, args, err, output)
	return string(output)
}

// serve starts an MCP server, and connects to it. The server runs until finish.
func (r *runner) serve(program string, args ...string) {
	if r.err != nil {
		return
	}
	r.server = r.command(context.WithoutCancel(r.ctx), program, args...)
	client := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil)
	r.client, r.err = client.Connect(r.ctx, &sdk.CommandTransport{Command: r.server}, nil)
}

// args is a JSON object, such as the arguments of an MCP call.
type args = map[string]any

// call calls a tool of the MCP server, and returns the text of the reply.
func (r *runner) call(name string, arguments args) string {
	if r.err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(r.ctx, callTimeout)
	defer cancel()
	result, err := r.client.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: arguments})
	r.check(err == nil, "%s: %v", name, err)
	if err != nil {
		return ""
	}
	var text strings.Builder
	for _, content := range result.Content {
		if part, ok := content.(*sdk.TextContent); ok {
			text.WriteString(part.Text)
		}
	}
	r.check(!result.IsError, "%s: %.300s", name, text.String())
	return text.String()
}

// findMark returns the first group that pattern matches in view. In pattern, %s stands for the role and quoted name.
func (r *runner) findMark(view, pattern, role, name string) string {
	control := regexp.QuoteMeta(fmt.Sprintf("%s %q", role, name))
	match := regexp.MustCompile(fmt.Sprintf(pattern, control)).FindStringSubmatch(view)
	r.check(match != nil, "the view has no %s %q", role, name)
	if match == nil {
		return ""
	}
	return match[1]
}

// pids returns the ID of the MCP server, if one has started.
func (r *runner) pids() []int {
	if r.server == nil || r.server.Process == nil {
		return nil
	}
	return []int{r.server.Process.Pid}
}

// finish closes the MCP server, runs stopCommand if one is given, and removes the folder, even after an error.
func (r *runner) finish(stopCommand ...string) {
	if r.client != nil {
		_ = r.client.Close() // Some servers exit with a signal's status when their input closes.
	}
	if len(stopCommand) > 0 {
		err := r.command(context.WithoutCancel(r.ctx), stopCommand[0], stopCommand[1:]...).Run()
		r.err = errors.Join(r.err, err)
	}
	_ = os.RemoveAll(r.folder) // A browser that is exiting may still be writing there.
}

func (r *runner) stop() { r.finish() }

// timed runs work, and returns how long it took.
func timed(work func()) (millis float64) {
	began := time.Now()
	work()
	return float64(time.Since(began).Microseconds()) / 1000
}
