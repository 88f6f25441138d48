package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"gateway/bridge/browsertest"
)

// outcome is the output and exit status of a finished command.
type outcome struct {
	stdout, stderr string
	status         int
}

// String returns standard output followed by standard error.
func (o outcome) String() string { return o.stdout + o.stderr }

// command prepares any program to run in the user's folder and environment.
func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = u.env
	cmd.Dir = u.folder
	return cmd
}

// finish runs a prepared command to its end, and logs the command and its output.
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
	words := append([]string{filepath.Base(cmd.Path)}, cmd.Args[1:]...)
	u.Logf("$ %.300s\n%.1500s", shellquote.Join(words...), got)
	return got
}

// run runs one of Gateway's commands. The first word is the command's name without "gw-".
func (u *user) run(stdin string, words ...string) outcome {
	u.Helper()
	return u.finish(u.command(filepath.Join(binaries, "gw-"+words[0]), words[1:]...), stdin)
}

// try runs a command line, given without "gw-", which may succeed or fail. The line is split as a shell would split it,
// and a word @NAME is replaced by the mark with that name in the current view. The words in more are appended
// unchanged.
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

// do is like try, but ends the test if the command fails. It returns standard output.
func (u *user) do(line string, more ...string) string {
	u.Helper()
	got := u.try(line, more...)
	if got.status != 0 {
		u.Fatalf("%s exited with %d", line, got.status)
	}
	return got.stdout
}

// refused is like try, but ends the test unless the command fails with the given error code, the exit status of that
// code, and a hint. It returns all of the output.
func (u *user) refused(code, line string, more ...string) string {
	u.Helper()
	got := u.try(line, more...)
	exitStatuses := map[string]int{"BAD_REQUEST": 2, "UNKNOWN_TOOL": 2, "NO_HOST": 3, "NO_BROWSER": 3}
	wantStatus := max(exitStatuses[code], 1)
	hasCodeAndHint := strings.Contains(got.stderr, code+": ") && strings.Contains(got.stderr, "\nhint: ")
	if got.status != wantStatus || !hasCodeAndHint {
		u.Fatalf("%s exited with %d, want %s", line, got.status, code)
	}
	return got.String()
}

// decode is like try, but adds --json and decodes the output.
func decode[T any](u *user, line string, more ...string) (result T) {
	u.Helper()
	got := u.try(line, append(more, "--json")...)
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil {
		u.Fatal(err)
	}
	return result
}

// repeatUntil repeats a command until its standard output contains want, and returns that output.
func (u *user) repeatUntil(want, line string) (got string) {
	u.Helper()
	browsertest.Eventually(u.T, line+" showing "+want, func() bool {
		got = u.try(line).stdout
		return strings.Contains(got, want)
	})
	return got
}

// runInBackground starts a command as run does, and returns a function that waits for its outcome.
func (u *user) runInBackground(words ...string) func() outcome {
	ended := make(chan outcome, 1)
	go func() { ended <- u.run("", words...) }()
	return func() outcome { return <-ended }
}

// node runs a Node.js script of this repository, with its npm packages, and returns standard output.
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

const nodeModules = "../../node_modules"
