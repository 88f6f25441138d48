package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const callLimit = 20 * time.Minute

// tool is one way to drive a browser, each step done as quickly as its own docs allow.
type tool interface {
	open(url string) string
	// view is the whole page, for tools that give no less.
	view(whole bool) string
	tabs() string
	// mark finds the handle of a control in a view.
	mark(view, role, name string) string
	// click returns a view of the page afterwards, or of what changed.
	click(mark string) string
	// submit gives each field of the form its value, and presses the button.
	submit(marks []string, button string)
	pids() []int
	stop()
}

// runner starts a tool's programs in a folder of their own. After its first failure it does nothing, and keeps the
// error.
type runner struct {
	ctx    context.Context
	folder string
	env    []string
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

func (r *runner) check(holds bool, format string, args ...any) {
	if !holds && r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *runner) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir = r.env, r.folder
	return cmd
}

func (r *runner) run(program string, args ...string) string {
	if r.err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(r.ctx, callLimit)
	defer cancel()
	output, err := r.command(ctx, program, args...).CombinedOutput()
	r.check(err == nil, "%s %.80q: %v: %.300s", program, args, err, output)
	return string(output)
}

// serve starts an MCP server.
func (r *runner) serve(program string, args ...string) {
	if r.err == nil {
		r.server = r.command(context.WithoutCancel(r.ctx), program, args...)
		r.client, r.err = sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil).
			Connect(r.ctx, &sdk.CommandTransport{Command: r.server}, nil)
	}
}

type args = map[string]any

func (r *runner) call(name string, arguments args) string {
	if r.err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(r.ctx, callLimit)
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

// capture finds a mark by a pattern in which %s stands for a role and a name.
func (r *runner) capture(view, pattern, role, name string) string {
	match := regexp.MustCompile(fmt.Sprintf(pattern, regexp.QuoteMeta(fmt.Sprintf("%s %q", role, name)))).
		FindStringSubmatch(view)
	r.check(match != nil, "the view has no %s %q", role, name)
	if match == nil {
		return ""
	}
	return match[1]
}

func (r *runner) pids() []int {
	if r.server == nil || r.server.Process == nil {
		return nil
	}
	return []int{r.server.Process.Pid}
}

// finish runs a last command, if one is given, whatever has failed before, and clears up.
func (r *runner) finish(last ...string) {
	if r.client != nil {
		_ = r.client.Close() // Some servers exit with a signal's status when their input closes.
	}
	if len(last) > 0 {
		r.err = errors.Join(r.err, r.command(context.WithoutCancel(r.ctx), last[0], last[1:]...).Run())
	}
	_ = os.RemoveAll(r.folder) // A browser on its way out may still be writing there.
}

func (r *runner) stop() { r.finish() }

func timed(work func()) (millis float64) {
	began := time.Now()
	work()
	return float64(time.Since(began).Microseconds()) / 1000
}
