package main

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// This part times whole jobs in real apps. Each job has a script for each tool. Gateway's names the controls, and
// agent-browser's has CSS selectors and the waits that it needs, since it waits for nothing by itself.

//go:embed jobs
var jobFiles embed.FS

const (
	// appScripts is the folder of the scripts that install and serve the apps, and print their data.
	appScripts = "tools/e2e/testdata/apps"
	appsFolder = ".tools/apps"
	// appPassword is that of the apps' user "admin".
	appPassword     = "tea-garden-42"
	appStartTimeout = time.Minute
)

// job is the work in one app.
type job struct {
	app string
	// stored is a part of the app's own data once the job is done.
	stored string
}

var jobs = []job{
	{
		"django",
		"fragile, gift | Leave at the side door | 2 Sencha, 1 Teapot\nrush for Tanaka: 5 of 5 shipped, 0 others",
	},
	{"wordpress", "list: Good shoes, A light coat | image: harbour.png | categories: Travel | tags: portugal"},
	{"node-red", `function "Answer" "msg.payload = 42; return msg;" -> [debug], received 1`},
	{"streamlit", `"total": "1620.00 EUR"`},
}

// jobTool is a tool that runs the lines of a script as one batch.
type jobTool interface {
	open(url string) string
	batch(lines []string)
	stop()
}

// apps does each job with Gateway and with agent-browser, each time in a new app and a new browser.
func (b *bench) apps(ctx context.Context) error {
	if err := b.installPeers(ctx); err != nil {
		return err
	}
	install := exec.CommandContext(ctx, "sh", filepath.Join(appScripts, "install.sh"), appsFolder)
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("installing the apps: %w\n%s", err, output)
	}
	tools := map[string]func(*runner) jobTool{
		"gw":            func(r *runner) jobTool { return b.newCLI(r) },
		"agent-browser": func(r *runner) jobTool { return b.startAgentBrowser(r) },
	}
	printHeader("Jobs in real apps", "median, ms", "gw", "agent-browser", "gw ÷ agent-browser", "target")
	for _, j := range jobs {
		times := samples{}
		for round := range b.rounds {
			for name, start := range tools {
				progress("%s, round %d: %s", j.app, round+1, name)
				millis, err := j.time(ctx, name, start)
				if err != nil {
					return fmt.Errorf("%s with %s: %w", j.app, name, err)
				}
				times.add(name, millis)
			}
		}
		own, peer := times.median("gw"), times.median("agent-browser")
		printRow(j.app, figure(own), figure(peer), ratio(own, peer), "1.0")
	}
	return nil
}

// time does the job once, checks the app's data, and returns the milliseconds that the script took.
func (j job) time(ctx context.Context, toolName string, start func(*runner) jobTool) (float64, error) {
	app := newRunner(ctx)
	defer app.finish()
	url, stopApp := serveApp(app, j.app)
	defer stopApp()
	if app.err != nil {
		return 0, app.err
	}

	r := newRunner(ctx)
	writeUploads(r)
	script, err := jobFiles.ReadFile("jobs/" + j.app + "." + toolName + ".txt")
	r.checkError(err)
	filled := strings.NewReplacer("URL", url, "PASSWORD", appPassword, "FOLDER", r.folder).Replace(string(script))
	tool := start(r)
	tool.open("about:blank")
	time.Sleep(warmUpTime)
	millis := timed(func() { tool.batch(strings.Split(strings.TrimSpace(filled), "\n")) })
	tool.stop()

	stored := app.run("sh", absolute(app, appScripts+"/stored.sh"), absolute(app, appsFolder), j.app)
	r.checkError(app.err)
	r.check(strings.Contains(stored, j.stored), "the app has stored:\n%s", stored)
	return millis, r.err
}

func absolute(r *runner, path string) string {
	path, err := filepath.Abs(path)
	r.checkError(err)
	return path
}

// writeUploads puts the files that the jobs upload into a runner's folder.
func writeUploads(r *runner) {
	var picture bytes.Buffer
	r.checkError(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 320, 200))))
	r.checkError(os.WriteFile(filepath.Join(r.folder, "harbour.png"), picture.Bytes(), 0o600))
	sales, err := os.ReadFile(filepath.Join(appScripts, "streamlit", "sales.csv"))
	r.checkError(err)
	r.checkError(os.WriteFile(filepath.Join(r.folder, "sales.csv"), sales, 0o600))
}

// serveApp starts an app with its state in a runner's folder, and waits until it answers.
func serveApp(r *runner, name string) (url string, stop func()) {
	listener, err := new(net.ListenConfig).Listen(r.ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		r.checkError(err)
		return "", func() {}
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String()) // A listener's address is well formed.
	r.checkError(listener.Close())

	ctx, cancel := context.WithCancel(r.ctx)
	server := r.command(ctx, "sh", absolute(r, appScripts+"/serve.sh"), absolute(r, appsFolder), name, port)
	server.Env = append(server.Env, "TOKEN="+appPassword)
	// The script ends its database and its workers only if it gets the chance.
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	r.checkError(server.Start())
	url = "http://127.0.0.1:" + port
	for began := time.Now(); r.err == nil && !answers(ctx, url); time.Sleep(100 * time.Millisecond) {
		r.check(time.Since(began) < appStartTimeout, "%s has not started", name)
	}
	return url, func() {
		cancel()
		_ = server.Wait() // It ends by the signal.
	}
}

func answers(ctx context.Context, url string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	return err == nil && response.Body.Close() == nil
}
