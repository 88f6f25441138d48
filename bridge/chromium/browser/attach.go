package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// attachTimeout is long because Chrome may ask the person whether to allow the connection.
	attachTimeout = time.Minute
	// requestTimeout bounds one quick request to a browser or a Grid.
	requestTimeout = 5 * time.Second
)

// directClient ignores the proxy settings, because the browser is on this machine or this network.
var directClient = &http.Client{Transport: &http.Transport{}}

// Relay waits for the extension to connect, and returns that connection.
type Relay func(context.Context) (*cdp.Socket, error)

// Attach connects to a browser that the host has not launched. relay is used only for the extension.
func Attach(ctx context.Context, attachment catalog.Attachment, relay Relay, observer Observer) (Browser, error) {
	ctx, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	var socket *cdp.Socket
	var err error
	traits := Traits{Via: attachment.Via}
	switch attachment.Via {
	case catalog.ViaGrid:
		return attachGrid(ctx, attachment, observer)
	case catalog.ViaExtension:
		socket, err = relay(ctx)
	default:
		socket, traits.Remote, err = dialDebugger(ctx, attachment.Address)
	}
	if err != nil {
		return nil, err
	}
	b, err := attachOver(ctx, socket, traits, observer)
	if err != nil {
		return nil, unreachableError(attachment.Address, fmt.Errorf("it is not a browser's own address: %w", err))
	}
	return b, nil
}

// unreachableError returns the error for a browser that cannot be reached. The address may contain credentials, so
// only its redacted form is shown.
func unreachableError(address string, cause error) error {
	if urlErr, ok := errors.AsType[*url.Error](cause); ok {
		cause = urlErr.Err
	}
	redacted := catalog.Attachment{Address: address}.RedactedAddress()
	return problem.New(problem.NoBrowser, "the browser at %s cannot be reached: %.300v", redacted, cause).
		Try("start it and try again; gw-browser detach goes back to Gateway's own browser")
}

// parseAddress reads a port, a host with a port, or a URL with one of the given schemes. The defaults are 127.0.0.1
// and http.
func parseAddress(address string, schemes ...string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	isPortOnly := strings.Trim(address, ":0123456789") == ""
	if isPortOnly {
		address = "127.0.0.1:" + strings.TrimPrefix(address, ":")
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || !slices.Contains(schemes, parsed.Scheme) {
		allowed := strings.Join(schemes, " or ")
		return nil, problem.New(problem.BadRequest, "that is not an address of the form %s://HOST:PORT", allowed).
			Try("give one such as http://127.0.0.1:9222")
	}
	return parsed, nil
}

// dialDebugger connects to a browser's remote debugging address, or to a browser that it discovers if address is "".
// remote reports whether the browser is on another machine.
func dialDebugger(ctx context.Context, address string) (socket *cdp.Socket, remote bool, err error) {
	if address == "" {
		socket, err = discover(ctx)
		return socket, false, err
	}
	endpoint, err := parseAddress(address, "http", "https", "ws", "wss")
	if err != nil {
		return nil, false, err
	}
	if strings.HasPrefix(endpoint.Scheme, "http") {
		endpoint.Path, err = fetchSocketPath(ctx, endpoint)
		if err != nil {
			return nil, false, unreachableError(address, err)
		}
	}
	socket, err = cdp.Dial(ctx, endpoint.String(), directClient, nil)
	if err != nil {
		return nil, false, unreachableError(address, err)
	}
	host := endpoint.Hostname()
	isLocal := host == "localhost" || net.ParseIP(host).IsLoopback()
	return socket, !isLocal, nil
}

// fetchSocketPath asks a browser for the path of its WebSocket. The host in the browser's answer is ignored, because
// that host is wrong when the browser is behind a tunnel.
func fetchSocketPath(ctx context.Context, endpoint *url.URL) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	response, err := directClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	// A browser whose debugging was switched on in chrome://inspect has no such page, and uses a fixed path.
	if response.StatusCode == http.StatusNotFound {
		return "/devtools/browser", nil
	}
	var version struct{ WebSocketDebuggerURL string }
	err = json.NewDecoder(response.Body).Decode(&version)
	if err != nil || version.WebSocketDebuggerURL == "" {
		return "", errors.New("the server there is not a browser with remote debugging")
	}
	socketURL, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return "", err
	}
	return socketURL.Path, nil
}
