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
	tokenFile = "mcp-token"
	idleLimit = 12 * time.Hour
)

// ServeHTTP answers clients over streamable HTTP until ctx ends. address is a port, or 127.0.0.1 or localhost with one.
// With no token given it uses a lasting one in the state folder. It writes its URL to out.
func ServeHTTP(ctx context.Context, options Options, address, token string, out io.Writer) error {
	s, err := newServer(options)
	if err != nil {
		return err
	}
	port := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(address, "127.0.0.1:"), "localhost:"), ":")
	if strings.Trim(port, "0123456789") != "" {
		return problem.New(problem.BadRequest, "cannot listen on %.60q: only loopback is served", address).
			Try("give a port, such as --http 8931")
	}
	source := "GW_MCP_TOKEN"
	if token == "" {
		token, source, err = lastingToken()
		if err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	if err != nil {
		return problem.New(problem.BadRequest, "%v", err).Try("give another port, or 0 for any")
	}
	fmt.Fprintf(
		out,
		"serving http://%s/mcp; send Authorization: Bearer with the token in %s\n",
		listener.Addr(),
		source,
	)
	protocol := sdk.NewStreamableHTTPHandler(
		func(*http.Request) *sdk.Server { return s.Server },
		&sdk.StreamableHTTPOptions{SessionTimeout: idleLimit, PropagateRequestCancellation: true},
	)
	httpServer := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          log.New(io.Discard, "", 0),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			err := httpauth.Program(r, listener.Addr().(*net.TCPAddr).Port)
			if err == nil {
				err = httpauth.Bearer(w, r, token, source)
			}
			if err != nil {
				http.Error(w, problem.From(err).Text(), problem.From(err).Code.HTTPStatus())
				return
			}
			if r.ContentLength > catalog.LargestArgs {
				w.Header().Set("Connection", "close")
				http.Error(w, catalog.ErrTooLarge.Text(), http.StatusRequestEntityTooLarge)
				return
			}
			protocol.ServeHTTP(w, r)
			// A client keeps a stream open for as long as it lives.
			if r.Method == http.MethodGet && r.Context().Err() != nil {
				s.links.suspend(r.Header.Get("Mcp-Session-Id"))
			}
		}),
	}
	defer context.AfterFunc(ctx, func() { _ = httpServer.Close() })()
	if err := httpServer.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func lastingToken() (token, path string, err error) {
	dir, err := home.Find()
	if err == nil {
		_, err = dir.Make()
	}
	if err != nil {
		return "", "", err
	}
	path = dir.Path(tokenFile)
	kept, err := os.ReadFile(path)
	token = strings.TrimSpace(string(kept))
	if errors.Is(err, fs.ErrNotExist) || err == nil && token == "" {
		token = rand.Text()
		err = home.WriteFile(path, []byte(token+"\n"))
	}
	return token, path, err
}
