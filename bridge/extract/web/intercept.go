package web

import (
	"cmp"
	"context"
	"encoding/base64"
	"mime"
	"net/http"
	"net/url"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	iodomain "github.com/chromedp/cdproto/io"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/extract/document"
	"gateway/bridge/extract/dom"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/problem"
)

const (
	chunkSize    = 1 << 20
	maxBodyBytes = document.MaxFileMiB << 20
)

// interceptor decides what happens to each main-frame response during one Visit. It lets the tab follow the redirects
// that Request.Allow permits, and render an HTML page unless the request is Raw. It aborts any other response, so that
// no visit starts a download. If no page has been rendered yet, it reads that response's body first.
type interceptor struct {
	Request
	session *cdp.Session

	mu sync.Mutex
	// latest is the response that the visit will return.
	latest Response
	// rendering is true once a response has been allowed to become the tab's page.
	rendering bool
	// aborted is true if latest was kept from the tab. err is set if that was a failure, such as a refused redirect.
	aborted bool
	err     error
}

// result returns the visit's response so far, whether its navigation was aborted, and the failure behind the abort.
func (i *interceptor) result() (response Response, aborted bool, err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.latest, i.aborted, i.err
}

// handle continues or aborts a response that the browser has paused after its headers.
func (i *interceptor) handle(ctx context.Context, paused fetch.EventRequestPaused) {
	response := pausedResponse(paused)
	disposition, _, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	isPage := !i.Raw && response.IsHTML() && disposition != "attachment"
	location := response.Header.Get("Location")

	i.mu.Lock()
	defer i.mu.Unlock()
	var abort bool
	var err error
	switch {
	case response.Status/100 == 3 && location != "":
		err = i.checkRedirect(resolve(response.URL, location))
		abort = err != nil
	case isPage && i.rendering && i.Allow != nil && !sameURL(response.URL, i.latest.URL):
		// The page has navigated by a script or a meta refresh, which counts as a redirect.
		err = i.checkRedirect(response.URL)
		abort = err != nil
	case isPage:
		i.latest = response
		i.rendering = true
	case i.rendering:
		// The page has started a download of its own, which is not what the caller asked for.
		abort = true
	default:
		response.Body, err = i.readBody(ctx, paused, response)
		abort = true
	}
	if !i.rendering {
		i.latest = response
		i.aborted = abort
		i.err = err
	}
	if abort {
		params := fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"}
		cdp.Post(i.session, fetch.FailRequest, params)
	} else {
		cdp.Post(i.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
	}
}

// checkRedirect asks Allow about a redirect. After a refusal, the visit returns that error rather than any page so far.
func (i *interceptor) checkRedirect(target string) error {
	if i.Allow == nil {
		return nil
	}
	err := i.Allow(target)
	if err != nil {
		i.rendering = false
	}
	return err
}

func sameURL(a, b string) bool { return urlmatch.Canonical(a) == urlmatch.Canonical(b) }

// pausedResponse returns the URL, status and headers of a paused response.
func pausedResponse(paused fetch.EventRequestPaused) Response {
	response := Response{URL: paused.Request.URL, Status: int(paused.ResponseStatusCode), Header: http.Header{}}
	for _, header := range paused.ResponseHeaders {
		response.Header.Add(header.Name, header.Value)
	}
	// Without a valid Content-Type, the type is detected later from the body.
	response.Type, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	return response
}

// readBody streams the body of a paused response from the browser. head holds that response's headers.
func (i *interceptor) readBody(ctx context.Context, paused fetch.EventRequestPaused, head Response) ([]byte, error) {
	tooLarge := problem.New(problem.BadRequest, "%.300s is over the limit of %d MiB", head.URL, document.MaxFileMiB).
		Try("open it in a tab to download it")
	if i.MaxBytes == 0 && head.Size() > maxBodyBytes {
		return nil, tooLarge
	}
	params := fetch.TakeResponseBodyAsStreamParams{RequestID: paused.RequestID}
	stream, err := cdp.Call(ctx, i.session, fetch.TakeResponseBodyAsStream, params)
	if err != nil {
		return nil, interrupted(ctx, head.URL)
	}
	defer cdp.Post(i.session, iodomain.Close, iodomain.CloseParams{Handle: stream.Stream})

	readParams := map[string]any{"handle": stream.Stream, "size": cmp.Or(i.MaxBytes, chunkSize)}
	// The Content-Length of a compressed body says nothing about its decoded size.
	isCompressed := head.Header.Get("Content-Encoding") != ""
	var body []byte
	for i.MaxBytes == 0 || len(body) < i.MaxBytes {
		var chunk streamChunk
		if err := i.session.Start(iodomain.Read.Method, readParams).Wait(ctx, &chunk); err != nil {
			return nil, interrupted(ctx, head.URL)
		}
		body, err = chunk.appendTo(body)
		switch {
		case err != nil:
			return nil, err
		case len(body) > maxBodyBytes:
			return nil, tooLarge
		case chunk.EOF && !isCompressed && len(body) < head.Size():
			return nil, interrupted(ctx, head.URL)
		case chunk.EOF:
			return body, nil
		}
	}
	return body, nil
}

// streamChunk is the browser's reply to IO.read.
type streamChunk struct {
	Data     string `json:"data"`
	IsBase64 bool   `json:"base64Encoded"`
	EOF      bool   `json:"eof"`
}

func (c streamChunk) appendTo(body []byte) ([]byte, error) {
	if c.IsBase64 {
		return base64.StdEncoding.AppendDecode(body, []byte(c.Data))
	}
	return append(body, c.Data...), nil
}

// interrupted returns the error for a body that could not be read to its end.
func interrupted(ctx context.Context, url string) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return problem.New(problem.NavigationFailed, "the answer from %.300s broke off", url).Try("try again")
}

// resolve returns link as an absolute URL, relative to base.
func resolve(base, link string) string {
	from, err := url.Parse(base)
	if err != nil {
		return link
	}
	return (&dom.Page{Base: from}).Resolve(link)
}
