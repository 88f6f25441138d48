package page

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/script"
	"gateway/libs/problem"
)

// This file gets the bytes of a PDF that a tab shows. They come from the browser, and never from a second request,
// because the link may have worked only once, or the PDF may be the answer to a form.

const (
	pdfPollInterval = 50 * time.Millisecond
	// pdfViewerTimeout is how long the viewer's frame may take to appear after the PDF's document has loaded.
	pdfViewerTimeout = 5 * time.Second
)

// isPDFType reports whether the browser shows a document of a media type in its PDF viewer.
func isPDFType(mediaType string) bool {
	return mediaType == "application/pdf" || mediaType == "text/pdf"
}

// pdfAnswer is the result of script/pdf.js.
type pdfAnswer struct {
	// State is ready, loading, encrypted, damaged, large or unavailable. A frame that is not the viewer says elsewhere.
	State string `json:"state"`
	Data  []byte `json:"base64"`
}

// IsPDF reports whether the document is the top one, and stands for a PDF in the browser's viewer.
func (d *Doc) IsPDF() bool {
	return locked(d.Tab, func() bool { return d.Tab.mainFrame().doc == d && d.Tab.mainFrame().isPDF })
}

// PDFBytes waits until the PDF has arrived, and returns it. The caller need not hold the tab's queue.
func (d *Doc) PDFBytes(ctx context.Context, maxMiB int) ([]byte, error) {
	loadingSeenAt := time.Now()
	for !d.Gone() {
		if d.Tab.Loading() {
			loadingSeenAt = time.Now()
		}
		answer, err := d.askForPDF(ctx, maxMiB<<20, time.Since(loadingSeenAt) < pdfViewerTimeout)
		// The viewer's frame changes its document as it starts.
		if err != nil && !errors.Is(err, ErrGone) {
			return nil, err
		}
		switch answer.State {
		case "ready":
			return answer.Data, nil
		case "encrypted":
			return nil, problem.New(problem.Unreadable, "the tab has an encrypted PDF").
				Try("with its password filled in, screenshots show its pages")
		case "damaged":
			return nil, problem.New(problem.Unreadable, "the tab has a damaged PDF, which the browser cannot show").
				Try("get the file again")
		case "large":
			return nil, problem.New(problem.BadRequest, "the tab's PDF is over the limit of %d MiB", maxMiB).
				Try("choose a page in the viewer, and take a screenshot")
		case "unavailable":
			return nil, problem.New(problem.NotSupported, "this browser does not hand over the PDF that it shows").
				Try("read_url requests it again; or take a screenshot")
		}
		if err := Sleep(ctx, pdfPollInterval); err != nil {
			return nil, err
		}
	}
	return nil, ErrGone
}

// askForPDF asks the viewer, or else the top document. In older browsers, the viewer is out of reach or keeps its
// copy to itself.
func (d *Doc) askForPDF(ctx context.Context, maxBytes int, expectsViewer bool) (pdfAnswer, error) {
	params := returnByValue()
	params.FunctionDeclaration = script.ReadPDF
	params.Arguments = Arguments(maxBytes)
	call := func(session *cdp.Session) (pdfAnswer, error) {
		reply := Reply{doc: d, pending: cdp.Post(session, runtime.CallFunctionOn, params)}
		object, err := awaitResult[valueObject[pdfAnswer]](ctx, reply)
		return object.Value, err
	}
	isViewerFound := false
	for _, frame := range d.childSessions() {
		global, err := cdp.Call(ctx, frame, runtime.Evaluate, runtime.EvaluateParams{Expression: "globalThis"})
		if err != nil {
			return pdfAnswer{}, goneIfRejected(err)
		}
		params.ObjectID = global.Result.ObjectID
		answer, err := call(frame)
		if answer.State != "unavailable" && answer.State != "elsewhere" {
			return answer, err
		}
		isViewerFound = isViewerFound || answer.State == "unavailable"
	}
	if expectsViewer && !isViewerFound {
		return pdfAnswer{State: "loading"}, nil
	}
	// The cache may have another PDF under the URL of a form's answer.
	wasFetchedByGet := locked(d.Tab, func() bool { return d.Tab.mainFrame().method == http.MethodGet })
	if !wasFetchedByGet && !strings.HasPrefix(d.URL(), "blob:") {
		return pdfAnswer{State: "unavailable"}, nil
	}
	params.ObjectID = ""
	params.UniqueContextID = d.uniqueID
	return call(d.session)
}

// childSessions returns the DevTools sessions of the document's out-of-process frames. A frame's URL does not tell which
// is the viewer, because it is not known if the frame was attached late.
func (d *Doc) childSessions() (sessions []*cdp.Session) {
	for _, id := range d.childFrames() {
		if _, session := d.Tab.lookUpFrame(id); session != nil && session != d.session {
			sessions = append(sessions, session)
		}
	}
	return sessions
}
