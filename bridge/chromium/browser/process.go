package browser

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"gateway/libs/chrome"
)

const (
	closeTimeout = 5 * time.Second
	// maxKeptOutput is how much of a browser's first output is kept, to explain a failure to start.
	maxKeptOutput = 64 << 10
)

// process is a browser's main process. It cannot outlive the host.
type process struct {
	cmd    *exec.Cmd
	output *processOutput
	// exited is closed when the process has ended.
	exited chan struct{}
}

// startProcess runs a browser. It closes log when the browser has ended. pipes, if there are any, are the browser's
// ends of the two pipes of the DevTools protocol.
func startProcess(
	browser chrome.Browser,
	args, environment []string,
	log io.WriteCloser,
	pipes ...*os.File,
) (*process, error) {
	p := &process{
		cmd:    exec.Command(browser.Program, args...),
		output: &processOutput{log: log},
		exited: make(chan struct{}),
	}
	p.cmd.Env = append(os.Environ(), environment...)
	p.cmd.Stdout = p.output
	p.cmd.Stderr = p.output
	p.cmd.Dir = browser.Folder
	// The browser's child processes share its output and may outlast it, so Wait must not wait for the output to end.
	p.cmd.WaitDelay = 50 * time.Millisecond
	started := make(chan error)
	go func() {
		// Linux ties the browser's life to the thread that starts it, so this thread must last as long as the browser.
		runtime.LockOSThread()
		defer close(p.exited)
		defer log.Close()
		err := startTiedToHost(p.cmd, pipes)
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // The log says how the browser ended.
			killProcessTree(p.cmd)
		}
	}()
	return p, <-started
}

// awaitExit waits for a browser that has been asked to exit, and kills it after the timeout.
func (p *process) awaitExit(timeout time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(timeout):
		killProcessTree(p.cmd)
		<-p.exited
	}
}

// processOutput passes a browser's output to a log, and keeps its start.
type processOutput struct {
	log io.Writer

	mu    sync.Mutex
	start strings.Builder
}

// Write never fails. A failed write, as on a full disk, would close the browser's output and so end the browser.
func (o *processOutput) Write(data []byte) (int, error) {
	_, _ = o.log.Write(data)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.start.Write(data[:min(len(data), maxKeptOutput-o.start.Len())])
	return len(data), nil
}

func (o *processOutput) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.start.String()
}
