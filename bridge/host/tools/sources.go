package tools

import (
	"context"
	"os"
	"strings"
	"time"

	"gateway/bridge/extract/document"
	"gateway/bridge/extract/web"
	"gateway/bridge/session"
	"gateway/bridge/tab/capture"
	"gateway/bridge/tab/source"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// sourceFetchTimeout is how long a server gets to send a source map or a source.
const sourceFetchTimeout = 8 * time.Second

// NewSourceResolver returns a resolver for positions in a tab's scripts and style sheets. The caller need not hold the
// tab's queue, and must close the resolver.
func NewSourceResolver(call Call, tab *session.Tab) *source.Resolver {
	return source.NewResolver(&sourceFiles{
		ScriptReader: tab.Capture.NewScriptReader(tab.Session),
		session:      call.Session,
		visitor:      web.Visitor{Open: call.Session.OpenBackgroundTab},
		isLocalPage:  strings.HasPrefix(tab.URL(), "file:"),
	}, tab.URL())
}

// sourceFiles implements source.Files. It fetches in a background tab, because the browser's own command for that,
// Network.loadNetworkResource, follows redirects past the person's limits.
type sourceFiles struct {
	*capture.ScriptReader
	session     *session.Session
	visitor     web.Visitor
	isLocalPage bool
}

func (f *sourceFiles) Close() {
	f.ScriptReader.Close()
	f.visitor.Close()
}

// Fetch reads only what the session's pages would be allowed to load themselves.
func (f *sourceFiles) Fetch(ctx context.Context, url string) ([]byte, error) {
	path, isFile := home.FilePath(url)
	isWeb := strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
	if !isWeb && (!isFile || !f.isLocalPage) {
		return nil, problem.New(problem.Forbidden, "it is not on the web")
	}
	if err := f.session.CheckLoad(url); err != nil {
		return nil, err
	}
	if isFile {
		return readSourceFile(path)
	}
	tooSlow := problem.New(problem.Timeout, "it did not arrive in %v", sourceFetchTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, sourceFetchTimeout, tooSlow)
	defer cancel()
	response, err := f.visitor.Visit(ctx, web.Request{URL: url, Accept: "*/*", Raw: true, Allow: f.session.CheckLoad})
	if err != nil {
		return nil, err
	}
	if response.Failure() != nil {
		return nil, problem.New(problem.NotFound, "the server answers %d", response.Status)
	}
	return response.Body, nil
}

func readSourceFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > document.MaxFileMiB<<20 {
		return nil, problem.New(problem.NotFound, "there is no such file of up to %d MiB", document.MaxFileMiB)
	}
	return os.ReadFile(path)
}
