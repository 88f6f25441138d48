package page

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
)

// DocumentScript is a script that the browser runs in each new document of a DevTools session, before the page's own.
type DocumentScript struct {
	session *cdp.Session
	added   *cdp.Pending
}

// AddDocumentScript adds a script without waiting for the browser.
func AddDocumentScript(session *cdp.Session, params page.AddScriptToEvaluateOnNewDocumentParams) DocumentScript {
	return DocumentScript{session: session, added: cdp.Post(session, page.AddScriptToEvaluateOnNewDocument, params)}
}

// RemoveDocumentScripts keeps scripts from running in later documents. Each script may be removed only once. The
// removal goes on in the background, however long a page stays busy, and the returned function waits for it.
func RemoveDocumentScripts(scripts ...DocumentScript) (wait func(context.Context) error) {
	results := make(chan error, len(scripts))
	for _, script := range scripts {
		go func() { results <- script.remove() }()
	}
	return func(ctx context.Context) error {
		for range scripts {
			select {
			case err := <-results:
				if err != nil && !errors.Is(err, cdp.ErrDetached) {
					return err
				}
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		return nil
	}
}

// remove ends at the latest when the script's session does.
func (s DocumentScript) remove() error {
	var added page.AddScriptToEvaluateOnNewDocumentResult
	if err := s.added.Wait(context.Background(), &added); err != nil {
		return err
	}
	params := page.RemoveScriptToEvaluateOnNewDocumentParams(added)
	return cdp.Post(s.session, page.RemoveScriptToEvaluateOnNewDocument, params).Wait(context.Background(), nil)
}
