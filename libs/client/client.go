// Package client calls the host's tools, and starts the host when none is running.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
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

// Client is one session's way to the host. It is safe for concurrent use.
type Client struct {
	Home home.Dir
	// Isolated asks for the session's isolated twin, and Typed says that paths come from a command line.
	Isolated, Typed bool
	session         string
	// A transport of our own, because the default one would follow proxy settings.
	transport http.Transport
	replaced  atomic.Bool
}

// New returns a client for the host of GW_HOME.
func New(session string) (*Client, error) {
	if err := catalog.CheckSessionName(session); err != nil {
		return nil, err
	}
	dir, err := home.Find()
	return &Client{Home: dir, session: session}, err
}

// IsolationWanted reads GW_ISOLATED. Any value that does not say no says yes.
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
	status.Conclude(err)
	data, _ := json.Marshal(status) // A struct of strings and booleans always encodes.
	return Reply{JSON: data, Result: status}
}

type progressKey struct{}

// WithProgress has calls made with the context report how they are going, about once a second while they last.
func WithProgress(ctx context.Context, report func(line string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

type rootsKey struct{}

// WithRoots gives calls made with the context more folders than the working directory.
func WithRoots(ctx context.Context, roots []string) context.Context {
	return context.WithValue(ctx, rootsKey{}, roots)
}

type interruptKey struct{}

// WithInterrupt has calls made with the context cancelled in the host once interrupt ends, and still answered with what they have.
func WithInterrupt(ctx, interrupt context.Context) context.Context {
	return context.WithValue(ctx, interruptKey{}, interrupt)
}

// Call runs a tool. args is its argument struct, or a json.RawMessage that the host will check.
func (c *Client) Call(ctx context.Context, tool *catalog.Entry, args any) Reply {
	body, isRaw := args.(json.RawMessage)
	if !isRaw {
		var err error
		body, err = json.Marshal(args)
		if err != nil {
			return Failure(
				problem.New(problem.BadRequest, "the arguments cannot be sent: %v", err).
					Try("check the numbers among them"),
			)
		}
	}
	if len(body) > catalog.LargestArgs {
		return Failure(catalog.ErrTooLarge)
	}
	data, err := c.send(ctx, tool, body)
	if err != nil {
		return Failure(err)
	}
	result := tool.NewResult()
	if err := json.Unmarshal(data, result); err != nil {
		return Failure(
			problem.New(problem.NoHost, "the host's answer cannot be read: %v", err).
				Try("run gw-browser stop and try again"),
		)
	}
	if status := result.Outcome(); !status.OK && !status.Evidence {
		result = status
	}
	return Reply{JSON: bytes.TrimSpace(data), Result: result}
}

var errLeaving = errors.New("it is ending")

// untouched reports whether a failure shows that no host has read the call. Windows resets a connection even if one has.
func untouched(err error) bool {
	failed, isNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, errLeaving) || isNetwork && failed.Op == "dial" ||
		runtime.GOOS != "windows" && (errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE))
}

func (c *Client) send(ctx context.Context, tool *catalog.Entry, body []byte) (data []byte, err error) {
	if remote := os.Getenv("GW_REMOTE"); remote != "" {
		return c.sendRemote(
			ctx,
			home.Host{URL: strings.TrimRight(remote, "/"), Token: strings.TrimSpace(os.Getenv("GW_TOKEN"))},
			tool,
			body,
		)
	}
	for again := true; ; again = false {
		host, err := c.current(ctx)
		if err != nil {
			return nil, err
		}
		route, caller := catalog.ToolsRoute, host
		if tool.Personal {
			key, err := os.ReadFile(c.Home.Path(home.PersonKeyFile))
			route = catalog.PersonRoute
			caller.Token = string(key)
			if err != nil {
				return nil, problem.New(problem.Unauthorized, "the person's key cannot be read: %v", err).
					Try("run this as the user who owns the state folder")
			}
		}
		data, err = c.post(ctx, caller, route+tool.Name, body)
		if err == nil || ctx.Err() != nil {
			return data, err
		}
		// Any other call may have acted.
		if !again || !untouched(err) && !tool.ReadOnly || c.awaitExit(ctx, host) != nil {
			return nil, problem.New(problem.NoHost, "the host ended during the call, so its outcome is unknown: %v", err).
				Try("it is not repeated: the next call brings the tabs back, so look at what has happened before you try again")
		}
	}
}

// sendRemote calls another machine's host, with a token from its person.
func (c *Client) sendRemote(ctx context.Context, host home.Host, tool *catalog.Entry, body []byte) ([]byte, error) {
	// Closing one side of a connection does not pass through a tunnel.
	data, err := c.post(context.WithValue(ctx, interruptKey{}, nil), host, catalog.ToolsRoute+tool.Name, body)
	if err != nil && !problem.Is(err, problem.Unauthorized) {
		return nil, problem.New(problem.NoHost, "the host at GW_REMOTE has not answered, so the outcome is unknown: %v", err).
			Try("check the tunnel; the call is not repeated")
	}
	return data, err
}

func (c *Client) post(ctx context.Context, host home.Host, route string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, host.URL+route, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+host.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(catalog.SessionHeader, c.session)
	for header, wanted := range map[string]bool{catalog.IsolatedHeader: c.Isolated, catalog.TypedHeader: c.Typed} {
		if wanted {
			request.Header.Set(header, "1")
		}
	}
	roots, _ := ctx.Value(rootsKey{}).([]string)
	for _, root := range roots {
		request.Header.Add(catalog.RootHeader, url.PathEscape(root))
	}
	if folder, err := os.Getwd(); err == nil {
		request.Header.Set(catalog.FolderHeader, url.PathEscape(folder))
	}
	if report, wanted := ctx.Value(progressKey{}).(func(string)); wanted {
		request.Header.Set(catalog.ProgressHeader, "1")
		request = request.WithContext(
			httptrace.WithClientTrace(
				ctx,
				&httptrace.ClientTrace{Got1xxResponse: func(_ int, header textproto.MIMEHeader) error {
					line, err := url.PathUnescape(header.Get(catalog.ProgressHeader))
					report(line)
					return err
				}},
			),
		)
	}
	if interrupt, wanted := ctx.Value(interruptKey{}).(context.Context); wanted {
		request.Header.Set(catalog.ListeningHeader, "1")
		request = request.WithContext(
			httptrace.WithClientTrace(
				request.Context(),
				&httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
					context.AfterFunc(
						interrupt,
						func() { _ = got.Conn.(*net.TCPConn).CloseWrite() },
					) // It fails only if the call has ended.
				}},
			),
		)
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.Header.Get(catalog.LeavingHeader) != "" {
		return nil, errLeaving
	} else if response.StatusCode == http.StatusUnauthorized && response.ContentLength == 0 {
		return nil, problem.New(problem.Unauthorized, "GW_TOKEN is wrong, has expired or was revoked").
			Try("ask the person to run gw-browser pair")
	}
	return io.ReadAll(response.Body)
}
