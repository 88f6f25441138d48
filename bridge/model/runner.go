package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"time"

	"gateway/libs/client"
	"gateway/libs/problem"
)

// responseTimeout is how long gw-model may take over one request before it is killed.
const responseTimeout = 30 * time.Second

// Runner runs a model in a gw-model process. It starts the process on demand, restarts it if it has died, and stops it
// when it is idle. A Runner is safe for concurrent use, and serves one request at a time.
type Runner struct {
	Folder Folder
	// Command is ServeCommand or ClassifyCommand.
	Command string
	// Idle returns how long the process may stay idle before it is stopped, or 0 for no limit.
	Idle func() time.Duration

	mu        sync.Mutex
	child     *child
	idleTimer *time.Timer
}

// child is a running gw-model process.
type child struct {
	*exec.Cmd
	// id identifies the model that the process has loaded.
	id        string
	stdin     io.Writer
	responses *json.Decoder
	stderr    bytes.Buffer
}

// Embed returns the unit vector of one text. id is the embedding model's Installed.ID.
func (r *Runner) Embed(id, text string) ([]float32, error) {
	vectors, err := r.Infer(id, []string{text})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// Infer runs a model on some texts. id is an embedding model's ID or a classifier's folder, depending on Command.
func (r *Runner) Infer(id string, texts []string) ([][]float32, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.idleTimer != nil {
		r.idleTimer.Stop()
	}
	if idle := r.Idle(); idle > 0 {
		defer func() { r.idleTimer = time.AfterFunc(idle, r.Stop) }()
	}
	if r.child != nil && r.child.id != id {
		r.stop()
	}
	// A process from an earlier call may have died since, so it gets one retry with a new process.
	for {
		fresh := r.child == nil
		if fresh {
			if err := r.start(id); err != nil {
				return nil, err
			}
		}
		running := r.child
		reply, err := running.ask(texts)
		if err == nil && reply.Error == nil {
			return reply.Vectors, nil
		}
		r.stop()
		if reply.Error != nil {
			return nil, reply.Error
		}
		if fresh {
			return nil, fmt.Errorf("gw-model failed: %v: %.300s", running.ProcessState, running.stderr.String())
		}
	}
}

func (r *Runner) start(id string) error {
	program, err := client.Program("gw-model")
	if err != nil {
		return problem.New(problem.NotConfigured, "gw-model cannot be found").Try("install it beside gw-host")
	}
	c := &child{Cmd: exec.Command(program, r.Command, r.Folder.Path(), id), id: id}
	c.Stderr = &c.stderr
	c.stdin, err = c.StdinPipe()
	if err != nil {
		return err
	}
	out, err := c.StdoutPipe()
	if err != nil {
		return err
	}
	if err := c.Start(); err != nil {
		return err
	}
	c.responses = json.NewDecoder(out)
	r.child = c
	return nil
}

// ask sends one request to the process, and waits for the response.
func (c *child) ask(texts []string) (reply response, err error) {
	// Killing the process ends the read below. Kill fails only if the process has already exited.
	watchdog := time.AfterFunc(responseTimeout, func() { _ = c.Process.Kill() })
	defer watchdog.Stop()
	if err := json.NewEncoder(c.stdin).Encode(request{texts}); err != nil {
		return reply, err
	}
	err = c.responses.Decode(&reply)
	return reply, err
}

// Stop ends the process. The next request starts a new one.
func (r *Runner) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
}

// stop is Stop for a caller that holds r.mu.
func (r *Runner) stop() {
	if r.child == nil {
		return
	}
	// The process has no state to lose, and may be dead already, so errors do not matter.
	_ = r.child.Process.Kill()
	_ = r.child.Wait()
	r.child = nil
}
