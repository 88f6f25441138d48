// Package client calls the host's tools, and starts the host when none is running.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Client calls the host on behalf of one session. It is safe for concurrent use.
type Client struct {
	Home home.Dir
	// Isolated selects the isolated session of that name, which has no sign-ins.
	Isolated bool
	// Typed tells the host that file paths were typed on a command line.
	Typed bool

	session string
	// transport is not the default one, which would send loopback requests through a configured proxy.
	transport http.Transport
	// replaced is set once this client has replaced an older host.
	replaced atomic.Bool
}

// New returns a client for the host of GW_HOME.
func New(session string) (*Client, error) {
	if err := catalog.CheckSessionName(session); err != nil {
		return nil, err
	}
	dir, err := home.Find()
	return &Client{Home: dir, session: session}, err
}

// IsolationWanted reports whether GW_ISOLATED asks for isolation. To be safe, an unknown value counts as yes.
func IsolationWanted() bool {
	return !slices.Contains([]string{"", "0", "false", "no"}, strings.ToLower(os.Getenv("GW_ISOLATED")))
}

// Reply is a tool's answer, successful or not.
type Reply struct {
	// JSON is the answer as the host sent it, with any fields that this client does not know.
	JSON   []byte
	Result catalog.Result
}

// Failure is the reply for an error that arose before any tool ran.
func Failure(err error) Reply {
	status := &catalog.Status{}
	status.SetError(err)
	data, _ := json.Marshal(status) // A struct of strings and booleans always encodes.
	return Reply{JSON: data, Result: status}
}

// Call runs a tool. args is its argument struct, or a json.RawMessage that the host will check.
func (c *Client) Call(ctx context.Context, tool *catalog.Entry, args any) Reply {
	body, err := encodeArgs(args)
	if err != nil {
		return Failure(err)
	}
	data, err := c.send(ctx, tool, body)
	if err != nil {
		return Failure(err)
	}
	result := tool.NewResult()
	if err := json.Unmarshal(data, result); err != nil {
		unreadable := problem.New(problem.NoHost, "the host's answer cannot be read: %v", err)
		return Failure(unreadable.Try("run gw-browser stop and try again"))
	}
	// A failure without evidence has only zero values in its other fields, which must not be printed.
	if status := result.Outcome(); !status.OK && !status.Evidence {
		result = status
	}
	return Reply{JSON: bytes.TrimSpace(data), Result: result}
}

func encodeArgs(args any) ([]byte, error) {
	body, isRaw := args.(json.RawMessage)
	if !isRaw {
		var err error
		body, err = json.Marshal(args)
		if err != nil {
			return nil, problem.New(problem.BadRequest, "the arguments cannot be sent: %v", err).
				Try("check the numbers among them")
		}
	}
	if len(body) > catalog.MaxArgsBytes {
		return nil, catalog.ErrTooLarge
	}
	return body, nil
}

// errLeaving is the answer of a host that is shutting down, and has done nothing for the call.
var errLeaving = errors.New("it is ending")

// wasNeverReceived reports whether a failure proves that no host has read the call, which is then safe to send again.
func wasNeverReceived(err error) bool {
	if errors.Is(err, errLeaving) {
		return true
	}
	if networkErr, ok := errors.AsType[*net.OpError](err); ok && networkErr.Op == "dial" {
		return true
	}
	// Windows also resets a connection whose request has been read.
	wasReset := errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
	return wasReset && runtime.GOOS != "windows"
}

// send posts a call to the host. If the host ends meanwhile, a call that cannot have had an effect is sent once more,
// to a new host.
func (c *Client) send(ctx context.Context, tool *catalog.Entry, body []byte) ([]byte, error) {
	if remote := os.Getenv("GW_REMOTE"); remote != "" {
		host := home.Host{URL: strings.TrimRight(remote, "/"), Token: strings.TrimSpace(os.Getenv("GW_TOKEN"))}
		return c.sendRemote(ctx, host, tool, body)
	}
	for attempt := 1; ; attempt++ {
		host, err := c.upToDateHost(ctx)
		if err != nil {
			return nil, err
		}
		route, endpoint, err := c.routeTo(tool, host)
		if err != nil {
			return nil, err
		}
		data, err := c.post(ctx, endpoint, route, body)
		if err == nil || ctx.Err() != nil {
			return data, err
		}
		mayRetry := attempt == 1 && (tool.ReadOnly || wasNeverReceived(err))
		if !mayRetry || c.awaitExit(ctx, host) != nil {
			const message = "the host ended during the call, so its outcome is unknown: %v"
			return nil, problem.New(problem.NoHost, message, err).
				Try("it is not repeated: the next call brings the tabs back, " +
					"so look at what has happened before you try again")
		}
	}
}

// routeTo returns a call's route, and the host with the token for that route. The person's calls need the person's key.
func (c *Client) routeTo(tool *catalog.Entry, host home.Host) (string, home.Host, error) {
	if !tool.Personal {
		return catalog.ToolsRoute + tool.Name, host, nil
	}
	key, err := os.ReadFile(c.Home.Path(home.PersonKeyFile))
	if err != nil {
		return "", host, problem.New(problem.Unauthorized, "the person's key cannot be read: %v", err).
			Try("run this as the user who owns the state folder")
	}
	host.Token = string(key)
	return catalog.PersonRoute + tool.Name, host, nil
}

// sendRemote calls the host on another machine, with the token that gw-browser pair has issued there.
func (c *Client) sendRemote(ctx context.Context, host home.Host, tool *catalog.Entry, body []byte) ([]byte, error) {
	// An interrupt closes one side of the connection, which does not pass through a tunnel.
	ctx = context.WithValue(ctx, interruptKey{}, nil)
	data, err := c.post(ctx, host, catalog.ToolsRoute+tool.Name, body)
	if err != nil && !problem.Is(err, problem.Unauthorized) {
		const message = "the host at GW_REMOTE has not answered, so the outcome is unknown: %v"
		return nil, problem.New(problem.NoHost, message, err).Try("check the tunnel; the call is not repeated")
	}
	return data, err
}
