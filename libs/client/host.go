package client

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/version"
)

const (
	startLimit = 30 * time.Second
	exitLimit  = 15 * time.Second
	retryDelay = 2 * time.Millisecond
)

// running returns the host that is up, if there is one.
func (c *Client) running() (host home.Host, ok bool) {
	// In this order: a new host removes its predecessor's file as soon as it has the lock.
	ok = c.Home.HostAlive() && c.Home.ReadJSON(home.HostFile, &host) == nil
	return host, ok
}

// current returns a host of this version or a newer one, or else an older one that is too busy to be replaced.
func (c *Client) current(ctx context.Context) (home.Host, error) {
	host, err := c.host(ctx)
	if err != nil || !version.IsOlder(host.Version) || c.replaced.Load() {
		return host, err
	}
	if !c.retire(ctx, host) {
		return host, nil
	}
	// If the host's program is itself the older one, once is enough.
	c.replaced.Store(true)
	return c.host(ctx)
}

// retire ends a host if it is idle, with its state kept, and reports whether it has.
func (c *Client) retire(ctx context.Context, host home.Host) bool {
	var answer catalog.Retired
	data, err := c.post(ctx, host, catalog.RetireRoute, nil)
	return (err != nil || json.Unmarshal(data, &answer) == nil && answer.Retired) && c.awaitExit(ctx, host) == nil
}

// Retire ends the running host if it is idle. The next one brings its sessions back.
func (c *Client) Retire(ctx context.Context) {
	if host, ok := c.running(); ok {
		c.retire(ctx, host)
	}
}

// host returns the running host, starting one under a lock so that simultaneous commands share it.
func (c *Client) host(ctx context.Context) (home.Host, error) {
	if host, ok := c.running(); ok {
		return host, nil
	}
	if _, err := c.Home.Make(); err != nil {
		return home.Host{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	lock := flock.New(c.Home.Path("start.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, retryDelay); err != nil {
		return home.Host{}, c.notStarted(err)
	}
	var exited <-chan error
	for {
		if host, ok := c.running(); ok {
			return host, nil
		}
		if exited == nil && !c.Home.HostAlive() {
			var err error
			exited, err = c.spawn()
			if err != nil {
				return home.Host{}, c.notStarted(err)
			}
		}
		select {
		case err := <-exited:
			return home.Host{}, c.notStarted(errors.Join(errors.New("it exited"), err))
		case <-ctx.Done():
			return home.Host{}, c.notStarted(ctx.Err())
		case <-time.After(retryDelay):
		}
	}
}

func (c *Client) notStarted(cause error) error {
	if full := problem.From(cause); full.Code == problem.DiskFull {
		return full
	}
	return problem.New(problem.NoHost, "the host did not start: %v", cause).
		Try("gw-browser doctor names the cause; see also %s", c.Home.Path("host.log"))
}

// spawn starts gw-host with none of this command's streams, so that pipelines end when the command does.
func (c *Client) spawn() (<-chan error, error) {
	program, err := Program("gw-host")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(c.Home.Path(home.HostFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	log, err := os.OpenFile(c.Home.Path("host.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(program)
	cmd.Env = append(os.Environ(), "GW_HOME="+string(c.Home.Base()))
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return exited, nil
}

// Program finds one of Gateway's commands, beside this one or else on the PATH.
func Program(name string) (string, error) {
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return beside, nil
		}
	}
	return exec.LookPath(name)
}

// Running reports whether a host is up, without starting one.
func (c *Client) Running() bool {
	_, ok := c.running()
	return ok
}

// Stop ends the host and its browser, and returns once both are gone. It reports whether one was running.
func (c *Client) Stop(ctx context.Context) (bool, error) {
	host, ok := c.running()
	if !ok {
		// One that is on its way out would still write its state.
		if c.awaitExit(ctx, host) == nil && !c.Home.HostAlive() {
			c.Home.ForgetSessions()
		}
		return false, nil
	}
	_, refused := c.post(ctx, host, catalog.StopRoute, nil)
	if err := c.awaitExit(ctx, host); err != nil {
		return true, problem.New(problem.NoHost, "the host did not stop: %v", errors.Join(refused, err)).
			Try("end process %d", host.PID)
	}
	return true, nil
}

// awaitExit waits until the host that is on its way out has gone or been replaced.
func (c *Client) awaitExit(ctx context.Context, leaving home.Host) error {
	ctx, cancel := context.WithTimeout(ctx, exitLimit)
	defer cancel()
	for c.Home.HostAlive() {
		if host, ok := c.running(); ok && host != leaving {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryDelay):
		}
	}
	return nil
}
