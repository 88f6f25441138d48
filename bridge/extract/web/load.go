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

const chunk = 1 << 20

// load is one Visit on its way.
type load struct {
	Request
	session *cdp.Session

	mu     sync.Mutex
	latest Response
	// taken is set once a response has been kept from becoming the page, and refusal says why if that is a failure.
	taken   bool
	refusal error
	shown   bool
}

// hold lets a page load, and takes the body of anything else, so that nothing becomes a download.
func (l *load) hold(ctx context.Context, paused fetch.EventRequestPaused) {
	got := Response{URL: paused.Request.URL, Status: int(paused.ResponseStatusCode), Header: http.Header{}}
	for _, header := range paused.ResponseHeaders {
		got.Header.Add(header.Name, header.Value)
	}
	got.Type, _, _ = mime.ParseMediaType(got.Header.Get("Content-Type")) // A body with no type is told by its content.
	disposition, _, _ := mime.ParseMediaType(got.Header.Get("Content-Disposition"))
	var refusal error
	taken := l.Raw || !got.IsHTML() || disposition == "attachment"
	l.mu.Lock()
	defer l.mu.Unlock()
	switch next := got.Header.Get("Location"); {
	case got.Status/100 == 3 && next != "":
		if l.Allow != nil {
			refusal = l.Allow(resolve(got.URL, next))
		}
		taken = refusal != nil
		l.shown = l.shown && refusal == nil
	case !taken && l.shown && l.Allow != nil && urlmatch.Canonical(got.URL) != urlmatch.Canonical(l.latest.URL):
		// The page has gone on by itself, which is a redirect too.
		refusal = l.Allow(got.URL)
		taken = refusal != nil
		l.shown = refusal == nil
	case !taken:
		l.latest, l.shown = got, true
	case !l.shown:
		got.Body, refusal = l.body(ctx, paused, got)
	}
	// A file that a page goes on to start is not what was asked for.
	if !l.shown {
		l.latest = got
		l.taken = taken
		l.refusal = refusal
	}
	if taken {
		cdp.Post(
			l.session,
			fetch.FailRequest,
			fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"},
		)
	} else {
		cdp.Post(l.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
	}
}

func (l *load) body(ctx context.Context, paused fetch.EventRequestPaused, head Response) (body []byte, err error) {
	tooLarge := problem.New(problem.BadRequest, "%.300s is over the limit of %d MiB", head.URL, document.MaxFileMiB).
		Try("open it in a tab to download it")
	if l.Most == 0 && head.Size() > document.MaxFileMiB<<20 {
		return nil, tooLarge
	}
	stream, err := cdp.Call(
		ctx,
		l.session,
		fetch.TakeResponseBodyAsStream,
		fetch.TakeResponseBodyAsStreamParams{RequestID: paused.RequestID},
	)
	if err != nil {
		return nil, brokeOff(ctx, head.URL)
	}
	defer cdp.Post(l.session, iodomain.Close, iodomain.CloseParams{Handle: stream.Stream})
	for l.Most == 0 || len(body) < l.Most {
		var read struct {
			Data    string `json:"data"`
			Encoded bool   `json:"base64Encoded"`
			EOF     bool   `json:"eof"`
		}
		if l.session.Start(iodomain.Read.Method, map[string]any{"handle": stream.Stream, "size": cmp.Or(l.Most, chunk)}).
			Wait(ctx, &read) !=
			nil {
			return nil, brokeOff(ctx, head.URL)
		}
		if !read.Encoded {
			body = append(body, read.Data...)
		} else if body, err = base64.StdEncoding.AppendDecode(body, []byte(read.Data)); err != nil {
			return nil, err
		}
		switch {
		case len(body) > document.MaxFileMiB<<20:
			return nil, tooLarge
		case read.EOF && len(body) < head.Size() && head.Header.Get("Content-Encoding") == "":
			return nil, brokeOff(ctx, head.URL)
		case read.EOF:
			return body, nil
		}
	}
	return body, nil
}

func brokeOff(ctx context.Context, url string) error {
	return cmp.Or[error](
		context.Cause(ctx),
		problem.New(problem.NavigationFailed, "the answer from %.300s broke off", url).Try("try again"),
	)
}

func resolve(base, link string) string {
	from, err := url.Parse(base)
	if err != nil {
		return link
	}
	return (&dom.Page{Base: from}).Resolve(link)
}
