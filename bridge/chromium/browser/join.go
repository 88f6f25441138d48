package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// Chrome may ask the person whether to allow the connection.
	joinLimit = time.Minute
	askLimit  = 5 * time.Second
)

// direct follows no proxy, since the browser is on this machine or this network.
var direct = &http.Client{Transport: &http.Transport{}}

// Relay waits for the extension's connection.
type Relay func(context.Context) (*cdp.Socket, error)

// Attach connects to a browser that we have not launched.
func Attach(ctx context.Context, to catalog.Attachment, relay Relay, observer Observer) (Browser, error) {
	ctx, cancel := context.WithTimeout(ctx, joinLimit)
	defer cancel()
	var socket *cdp.Socket
	var err error
	traits := Traits{Via: to.Via}
	switch to.Via {
	case catalog.ViaGrid:
		return joinGrid(ctx, to, observer)
	case catalog.ViaExtension:
		socket, err = relay(ctx)
	default:
		socket, traits.Remote, err = dialDebugger(ctx, to.Address)
	}
	if err != nil {
		return nil, err
	}
	joined, err := join(ctx, socket, traits, observer)
	if err != nil {
		return nil, unreachable(to.Address, fmt.Errorf("it is not a browser's own address: %w", err))
	}
	return joined, nil
}

func unreachable(address string, cause error) error {
	if failed, ok := errors.AsType[*url.Error](cause); ok {
		cause = failed.Err
	}
	return problem.New(problem.NoBrowser, "the browser at %s cannot be reached: %.300v", catalog.Attachment{Address: address}.Place(), cause).
		Try("start it and try again; gw-browser detach goes back to Gateway's own browser")
}

// parseAddress reads a port, a host and a port, or a URL.
func parseAddress(address string, schemes ...string) (*url.URL, error) {
	whole := strings.TrimSpace(address)
	if strings.Trim(whole, ":0123456789") == "" {
		whole = "127.0.0.1:" + strings.TrimPrefix(whole, ":")
	}
	if !strings.Contains(whole, "://") {
		whole = "http://" + whole
	}
	parsed, err := url.Parse(whole)
	if err != nil || parsed.Host == "" || !strings.Contains(" "+strings.Join(schemes, " ")+" ", " "+parsed.Scheme+" ") {
		return nil, problem.New(problem.BadRequest, "that is not an address of the form %s://HOST:PORT", strings.Join(schemes, " or ")).
			Try("give one such as http://127.0.0.1:9222")
	}
	return parsed, nil
}

func dialDebugger(ctx context.Context, address string) (socket *cdp.Socket, remote bool, err error) {
	if address == "" {
		socket, err = discover(ctx)
		return socket, false, err
	}
	at, err := parseAddress(address, "http", "https", "ws", "wss")
	if err != nil {
		return nil, false, err
	}
	if strings.HasPrefix(at.Scheme, "http") {
		at.Path, err = socketPath(ctx, at)
		if err != nil {
			return nil, false, unreachable(address, err)
		}
	}
	socket, err = cdp.Dial(ctx, at.String(), direct, nil)
	if err != nil {
		return nil, false, unreachable(address, err)
	}
	return socket, at.Hostname() != "localhost" && !net.ParseIP(at.Hostname()).IsLoopback(), nil
}

// socketPath asks for it. The host that a browser names is its own view of itself, which a tunnel makes wrong.
func socketPath(ctx context.Context, at *url.URL) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	response, err := direct.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	// Debugging that was switched on in chrome://inspect has no such page.
	if response.StatusCode == http.StatusNotFound {
		return "/devtools/browser", nil
	}
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(response.Body).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", errors.New("what answers there is no browser with remote debugging")
	}
	named, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return "", err
	}
	return named.Path, nil
}

// profileFolders are where the usual browsers keep their data.
func profileFolders() (folders []string) {
	base, _ := os.UserConfigDir() // With none, no file is found.
	names := []string{
		"google-chrome",
		"google-chrome-beta",
		"google-chrome-unstable",
		"chromium",
		"microsoft-edge",
		"BraveSoftware/Brave-Browser",
		"../snap/chromium/common/chromium",
	}
	switch runtime.GOOS {
	case "darwin":
		names = []string{
			"Google/Chrome",
			"Google/Chrome Beta",
			"Google/Chrome Canary",
			"Chromium",
			"Microsoft Edge",
			"BraveSoftware/Brave-Browser",
		}
	case "windows":
		base = os.Getenv("LocalAppData")
		names = []string{
			"Google/Chrome/User Data",
			"Chromium/User Data",
			"Microsoft/Edge/User Data",
			"BraveSoftware/Brave-Browser/User Data",
		}
	}
	for _, name := range names {
		folders = append(folders, filepath.Join(base, name))
	}
	return folders
}

// discover tries the port that each browser has written down. One that has ended leaves its file behind.
func discover(ctx context.Context) (*cdp.Socket, error) {
	for _, folder := range profileFolders() {
		written, _ := os.ReadFile(filepath.Join(folder, "DevToolsActivePort")) // Most have none.
		if words := strings.Fields(string(written)); len(words) == 2 {
			if socket, err := cdp.Dial(ctx, "ws://127.0.0.1:"+words[0]+words[1], direct, nil); err == nil {
				return socket, nil
			}
		}
	}
	return nil, problem.New(problem.NoBrowser, "no browser of yours has remote debugging switched on").
		Try("switch it on in chrome://inspect/#remote-debugging, give its address, or use --extension; gw-browser detach goes back to Gateway's own browser")
}
