package client

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"os"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

type progressKey struct{}

// WithProgress returns a context whose calls pass a line of progress to report, about once a second.
func WithProgress(ctx context.Context, report func(line string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

type rootsKey struct{}

// WithRoots returns a context whose calls may use files in these folders, besides the working directory.
func WithRoots(ctx context.Context, roots []string) context.Context {
	return context.WithValue(ctx, rootsKey{}, roots)
}

type interruptKey struct{}

// WithInterrupt returns a context whose calls are cancelled in the host when interrupt ends. Unlike after an ordinary
// cancellation, the caller still receives the partial result.
func WithInterrupt(ctx, interrupt context.Context) context.Context {
	return context.WithValue(ctx, interruptKey{}, interrupt)
}

// post makes one HTTP request, and returns the response's body.
func (c *Client) post(ctx context.Context, host home.Host, route string, body []byte) ([]byte, error) {
	header := c.callerHeader(ctx)
	header.Set("Authorization", "Bearer "+host.Token)
	header.Set("Content-Type", "application/json")
	ctx = traceProgress(ctx, header)
	ctx = traceInterrupt(ctx, header)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, host.URL+route, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.Header.Get(catalog.LeavingHeader) != "" {
		return nil, errLeaving
	}
	// The listener for remote agents refuses a token without saying anything.
	if response.StatusCode == http.StatusUnauthorized && response.ContentLength == 0 {
		return nil, problem.New(problem.Unauthorized, "GW_TOKEN is wrong, has expired or was revoked").
			Try("ask the person to run gw-browser pair")
	}
	return io.ReadAll(response.Body)
}

// callerHeader returns the headers that name the caller's session and folders.
func (c *Client) callerHeader(ctx context.Context) http.Header {
	header := http.Header{}
	header.Set(catalog.SessionHeader, c.session)
	if c.Isolated {
		header.Set(catalog.IsolatedHeader, "1")
	}
	if c.Typed {
		header.Set(catalog.TypedHeader, "1")
	}
	if folder, err := os.Getwd(); err == nil {
		header.Set(catalog.FolderHeader, url.PathEscape(folder))
	}
	roots, _ := ctx.Value(rootsKey{}).([]string)
	for _, root := range roots {
		header.Add(catalog.RootHeader, url.PathEscape(root))
	}
	return header
}

// traceProgress implements WithProgress: it asks for interim responses, and passes on the line in each.
func traceProgress(ctx context.Context, header http.Header) context.Context {
	report, ok := ctx.Value(progressKey{}).(func(string))
	if !ok {
		return ctx
	}
	header.Set(catalog.ProgressHeader, "1")
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		Got1xxResponse: func(_ int, interim textproto.MIMEHeader) error {
			line, err := url.PathUnescape(interim.Get(catalog.ProgressHeader))
			report(line)
			return err
		},
	})
}

// traceInterrupt implements WithInterrupt: at the interrupt, it closes only the sending side of the connection.
func traceInterrupt(ctx context.Context, header http.Header) context.Context {
	interrupt, ok := ctx.Value(interruptKey{}).(context.Context)
	if !ok {
		return ctx
	}
	header.Set(catalog.ListeningHeader, "1")
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) {
			context.AfterFunc(interrupt, func() {
				_ = info.Conn.(*net.TCPConn).CloseWrite() // It fails only if the call has ended.
			})
		},
	})
}
