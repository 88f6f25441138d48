package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/httpauth"
	"gateway/libs/problem"
)

const (
	tokenFile          = "mcp-token"
	sessionIdleTimeout = 12 * time.Hour
)

// ServeHTTP answers clients over streamable HTTP until ctx ends. address is a port, optionally after 127.0.0.1 or
// localhost. If token is empty, a token stored in the state folder is used. The server's URL is written to out.
func ServeHTTP(ctx context.Context, options Options, address, token string, out io.Writer) error {
	s, err := newServer(options)
	if err != nil {
		return err
	}
	port, err := loopbackPort(address)
	if err != nil {
		return err
	}
	tokenSource := "GW_MCP_TOKEN"
	if token == "" {
		token, tokenSource, err = storedToken()
		if err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	if err != nil {
		return problem.New(problem.BadRequest, "%v", err).Try("give another port, or 0 for any")
	}
	const greeting = "serving http://%s/mcp; send Authorization: Bearer with the token in %s\n"
	fmt.Fprintf(out, greeting, listener.Addr(), tokenSource)
	httpServer := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          log.New(io.Discard, "", 0),
		Handler:           s.httpHandler(listener.Addr().(*net.TCPAddr).Port, token, tokenSource),
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = httpServer.Close() })
	defer stopWatching()
	if err := httpServer.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// loopbackPort returns the port of an address, and refuses any host other than loopback.
func loopbackPort(address string) (string, error) {
	port := address
	for _, host := range []string{"127.0.0.1:", "localhost:", ":"} {
		port = strings.TrimPrefix(port, host)
	}
	if strings.Trim(port, "0123456789") != "" {
		return "", problem.New(problem.BadRequest, "cannot listen on %.60q: only loopback is served", address).
			Try("give a port, such as --http 8931")
	}
	return port, nil
}

// httpHandler puts the guards against web pages, wrong tokens and large bodies in front of the SDK's handler.
func (s *server) httpHandler(port int, token, tokenSource string) http.HandlerFunc {
	protocol := sdk.NewStreamableHTTPHandler(
		func(*http.Request) *sdk.Server { return s.Server },
		&sdk.StreamableHTTPOptions{SessionTimeout: sessionIdleTimeout, PropagateRequestCancellation: true},
	)
	return func(w http.ResponseWriter, r *http.Request) {
		err := httpauth.RejectBrowsers(r, port)
		if err == nil {
			err = httpauth.RequireBearer(w, r, token, tokenSource)
		}
		if err != nil {
			refusal := problem.From(err)
			http.Error(w, refusal.Text(), refusal.Code.HTTPStatus())
			return
		}
		if r.ContentLength > catalog.MaxArgsBytes {
			w.Header().Set("Connection", "close")
			http.Error(w, catalog.ErrTooLarge.Text(), http.StatusRequestEntityTooLarge)
			return
		}
		protocol.ServeHTTP(w, r)
		// A client keeps a GET stream open while it runs, so the end of that stream suggests that it has gone.
		if r.Method == http.MethodGet && r.Context().Err() != nil {
			s.connections.suspend(r.Header.Get("Mcp-Session-Id"))
		}
	}
}

// storedToken returns the token in the state folder and its file's path. It creates the token on first use.
func storedToken() (token, path string, err error) {
	dir, err := home.Find()
	if err == nil {
		_, err = dir.Make()
	}
	if err != nil {
		return "", "", err
	}
	path = dir.Path(tokenFile)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	token = strings.TrimSpace(string(data))
	if token != "" {
		return token, path, nil
	}
	token = rand.Text()
	return token, path, home.WriteFile(path, []byte(token+"\n"))
}
