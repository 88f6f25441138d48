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

const answerLimit = 30 * time.Second

// Runner starts gw-model when it is needed, starts it again if it dies, and ends it when it is idle.
type Runner struct {
	Folder Folder
	// Command is ServeCommand or ClassifyCommand.
	Command string
	// Idle says how long it stays without work, or 0 for ever.
	Idle func() time.Duration

	mu    sync.Mutex
	child *child
	timer *time.Timer
}

type child struct {
	*exec.Cmd
	id      string
	in      io.Writer
	answers *json.Decoder
	stderr  bytes.Buffer
}

// Embed returns a text's vector, of length 1.
func (r *Runner) Embed(id, text string) ([]float32, error) {
	vectors, err := r.Infer(id, []string{text})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// Infer runs a model on some texts.
func (r *Runner) Infer(id string, texts []string) ([][]float32, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.timer != nil {
		r.timer.Stop()
	}
	if idle := r.Idle(); idle > 0 {
		defer func() { r.timer = time.AfterFunc(idle, r.Stop) }()
	}
	if r.child != nil && r.child.id != id {
		r.stop()
	}
	for {
		fresh := r.child == nil
		if fresh {
			if err := r.start(id); err != nil {
				return nil, err
			}
		}
		running := r.child
		got, err := running.ask(texts)
		if err == nil && got.Error == nil {
			return got.Vectors, nil
		}
		r.stop()
		if got.Error != nil {
			return nil, got.Error
		} else if fresh {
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
	c.in, err = c.StdinPipe()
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
	c.answers, r.child = json.NewDecoder(out), c
	return nil
}

func (c *child) ask(texts []string) (got answer, err error) {
	defer time.AfterFunc(answerLimit, func() { _ = c.Process.Kill() }).Stop() // It may have just ended.
	err = json.NewEncoder(c.in).Encode(request{texts})
	if err == nil {
		err = c.answers.Decode(&got)
	}
	return got, err
}

// Stop ends the process until it is needed again.
func (r *Runner) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
}

func (r *Runner) stop() {
	if r.child != nil {
		_, _ = r.child.Process.Kill(), r.child.Wait() // It holds nothing to lose, and may be dead already.
		r.child = nil
	}
}
