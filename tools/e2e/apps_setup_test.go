//go:build unix

package e2e

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"

	"gateway/bridge/browsertest"
)

// visitor is a user of a real app who takes marks only from the replies so far, as an agent would.
type visitor struct {
	*user
	apps, token string
	replies     []string
}

// startApp runs an app of serve.sh until the test ends, and returns its URL and the folder of its state.
func (v *visitor) startApp(name string) (url, state string) {
	// Not TempDir, whose parent is closed to the user that Gitea runs as.
	state, err := os.MkdirTemp("", "gateway-"+name+"-")
	v.must(err)
	v.Cleanup(func() { v.must(os.RemoveAll(state)) })
	script, _ := filepath.Abs("testdata/apps/serve.sh")
	port := v.freePort()
	v.token = rand.Text()
	cmd := exec.CommandContext(v.Context(), "sh", script, v.apps, name, port)
	cmd.Dir = state
	cmd.Env = v.with("TOKEN=" + v.token).env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var log strings.Builder
	cmd.Stdout = &log
	cmd.Stderr = &log
	// Not SIGKILL: Jupyter has to end its kernels, which are in groups of their own.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 20 * time.Second
	v.must(cmd.Start())
	v.Cleanup(func() {
		_ = cmd.Wait()
		v.Logf("%s printed:\n%.3000s", name, &log)
	})
	url = "http://127.0.0.1:" + port
	v.must(browsertest.Await(v.Context(), name, func() bool { return httpBody(url) != "" }))
	return url, state
}

// stored returns what stored.sh finds in the data of an app that startApp has started.
func (v *visitor) stored(name, state string) string {
	v.Helper()
	script, _ := filepath.Abs("testdata/apps/stored.sh")
	cmd := exec.CommandContext(v.Context(), "sh", script, v.apps, name)
	cmd.Dir = state
	output, err := cmd.CombinedOutput()
	if err != nil {
		v.Fatalf("stored.sh: %v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

// writePicture writes a PNG file, and returns its content.
func (v *visitor) writePicture(name string) string {
	var picture bytes.Buffer
	v.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30))))
	v.write(name, picture.String())
	return picture.String()
}

// servePage serves a page of testdata/apps with the npm packages, and an API that keeps what is posted to it.
func (v *visitor) servePage(file, api string) (url string, posted chan string) {
	posted = make(chan string, 10)
	v.site.Mux.Handle("/"+file, http.FileServer(http.Dir("testdata/apps")))
	v.site.Mux.Handle("/npm/",
		http.StripPrefix("/npm/", http.FileServer(http.Dir(filepath.Join(v.apps, "node_modules")))))
	v.site.Mux.HandleFunc("POST "+api, func(w http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		posted <- fmt.Sprintf("%s %s", r.URL, content)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"id":4711}`)
	})
	return v.site.URL + "/" + file, posted
}

// awaitPost waits for a request to the API of servePage, and checks its URL and body.
func (v *visitor) awaitPost(posted chan string, want string) {
	v.Helper()
	browsertest.Eventually(v.T, "a POST", func() bool { return len(posted) > 0 })
	v.equal(<-posted, want)
}

// httpBody returns the body at a URL, or "" if the request fails.
func httpBody(url string) string {
	response, err := http.Get(url)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return string(content)
}

// awaitFileContaining waits until a file contains part, and returns its content. Apps write some files only after they
// have answered.
func (v *visitor) awaitFileContaining(path, part string) (content string) {
	v.Helper()
	browsertest.Eventually(v.T, part+" in "+path, func() bool {
		data, _ := os.ReadFile(path)
		content = string(data)
		return strings.Contains(content, part)
	})
	return content
}

// attempt is like try, but takes the mark for @NAME from the replies so far.
func (v *visitor) attempt(line string, more ...string) outcome {
	v.Helper()
	got := v.try(v.withMarks(line), more...)
	v.replies = append(v.replies, got.String())
	return got
}

// step is like attempt, but ends the test if the command fails. It returns standard output.
func (v *visitor) step(line string, more ...string) string {
	v.Helper()
	got := v.attempt(line, more...)
	if got.status != 0 {
		v.Fatalf("%s exited with %d", line, got.status)
	}
	return got.stdout
}

// batch runs steps with "gw-act batch", and returns standard output.
func (v *visitor) batch(steps ...string) string {
	v.Helper()
	return v.step("act batch", mapStrings(steps, v.withMarks)...)
}

// sendPlan runs the lines of a text as one batch, and returns the reply. The plan must stop with the code stopsWith, or
// run to its end if that is "".
func (v *visitor) sendPlan(steps, stopsWith string) string {
	v.Helper()
	got := v.run(steps, "act", "batch")
	v.replies = append(v.replies, got.String())
	code, _, _ := strings.Cut(got.stderr, ":")
	if (got.status != 0 || stopsWith != "") && code != stopsWith {
		v.Fatalf("the plan exited with %d, want the code %q", got.status, stopsWith)
	}
	return got.String()
}

// withMarks replaces each word @NAME in a command line with the latest mark of that name.
func (v *visitor) withMarks(line string) string {
	v.Helper()
	words, err := shellquote.Split(line)
	v.must(err)
	for i, word := range words {
		if name, isName := strings.CutPrefix(word, "@"); isName {
			words[i] = v.latestMark(name, func(reply string) []string { return marksNamed(reply, name) })
		}
	}
	return shellquote.Join(words...)
}

// markAt finds a mark by a regular expression, for a control whose name is missing or not unique. In the pattern, MARK
// stands for the start of the mark.
func (v *visitor) markAt(pattern string) string {
	v.Helper()
	place := regexp.MustCompile(strings.Replace(pattern, "MARK", `\[#(\d+)`, 1))
	return v.latestMark(pattern, func(reply string) []string {
		match := place.FindStringSubmatch(reply)
		if match != nil {
			return match[1:]
		}
		return nil
	})
}

// removedLines matches the lines of a reply that report removed content.
var removedLines = regexp.MustCompile(`(?m)^- .*$`)

// latestMark returns the first mark that find picks from the replies, newest reply first.
func (v *visitor) latestMark(what string, find func(reply string) []string) string {
	v.Helper()
	for _, reply := range slices.Backward(v.replies) {
		marks := find(removedLines.ReplaceAllString(reply, ""))
		if len(marks) > 0 {
			return marks[0]
		}
	}
	v.Fatalf("no reply has a mark for %q", what)
	return ""
}

// awaitMark waits for a control, unless the last reply already shows it. That keeps the count of commands as low as an
// agent's would be.
func (v *visitor) awaitMark(name string) {
	v.Helper()
	if len(marksNamed(v.replies[len(v.replies)-1], name)) == 0 {
		v.step("observe wait --timeout 1m --name", name)
	}
}
