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
	startTimeout = 30 * time.Second
	exitTimeout  = 15 * time.Second
	pollInterval = 2 * time.Millisecond
)

// running returns the host that is up, if there is one.
func (c *Client) running() (host home.Host, ok bool) {
	// The lock is checked first, because a new host deletes the previous host's file as soon as it holds the lock.
	ok = c.Home.HostAlive() && c.Home.ReadJSON(home.HostFile, &host) == nil
	return host, ok
}

// upToDateHost returns the running host, after replacing it if it is an older version and idle.
func (c *Client) upToDateHost(ctx context.Context) (home.Host, error) {
	host, err := c.findOrStart(ctx)
	if err != nil || !version.IsOlder(host.Version) || c.replaced.Load() {
		return host, err
	}
	if !c.retire(ctx, host) {
		return host, nil
	}
	// If the installed gw-host is itself the older version, replacing it at every call would gain nothing.
	c.replaced.Store(true)
	return c.findOrStart(ctx)
}

// retire asks a host to save its state and end, which it does only if it is idle. It reports whether the host has gone.
func (c *Client) retire(ctx context.Context, host home.Host) bool {
	// A host that does not answer may be ending already.
	if data, err := c.post(ctx, host, catalog.RetireRoute, nil); err == nil {
		var answer catalog.Retired
		if json.Unmarshal(data, &answer) != nil || !answer.Retired {
			return false
		}
	}
	return c.awaitExit(ctx, host) == nil
}

// Retire ends the running host if it is idle. The next one brings its sessions back.
func (c *Client) Retire(ctx context.Context) {
	if host, ok := c.running(); ok {
		c.retire(ctx, host)
	}
}

// findOrStart returns the running host, starting one under a lock so that simultaneous commands share it.
func (c *Client) findOrStart(ctx context.Context) (home.Host, error) {
	if host, ok := c.running(); ok {
		return host, nil
	}
	if _, err := c.Home.Make(); err != nil {
		return home.Host{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := flock.New(c.Home.Path("start.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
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
		case <-time.After(pollInterval):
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

// spawn starts gw-host, and returns a channel that reports its exit. The host inherits none of this command's
// streams, so that a pipeline ends when the command does.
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

// Program finds one of Gateway's commands, beside the running program or else on the PATH.
func Program(name string) (string, error) {
	if self, err := os.Executable(); err == nil {
		if beside, err := programBeside(self, name); err == nil {
			return beside, nil
		}
	}
	return exec.LookPath(name)
}

// programBeside finds a command in the folder of another. Package managers put links to the commands on the PATH, and
// macOS reports the link as the running program, so a link is followed first.
func programBeside(other, name string) (string, error) {
	if target, err := filepath.EvalSymlinks(other); err == nil {
		other = target
	}
	return exec.LookPath(filepath.Join(filepath.Dir(other), name))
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
		// Wait for a host that is shutting down, which would write its state again after it has been deleted.
		if c.awaitExit(ctx, host) == nil && !c.Home.HostAlive() {
			c.Home.ForgetSessions()
		}
		return false, nil
	}
	_, postErr := c.post(ctx, host, catalog.StopRoute, nil)
	if err := c.awaitExit(ctx, host); err != nil {
		return true, problem.New(problem.NoHost, "the host did not stop: %v", errors.Join(postErr, err)).
			Try("end process %d", host.PID)
	}
	return true, nil
}

// awaitExit waits until a host that is shutting down has exited or been replaced.
func (c *Client) awaitExit(ctx context.Context, leaving home.Host) error {
	ctx, cancel := context.WithTimeout(ctx, exitTimeout)
	defer cancel()
	for c.Home.HostAlive() {
		if host, ok := c.running(); ok && host != leaving {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return nil
}
