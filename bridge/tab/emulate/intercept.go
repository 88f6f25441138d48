package emulate

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
)

// This file answers the requests and the authentication challenges that the browser has paused.

const maxAnsweredChallenges = 100

// onRequestPaused handles a request that has yet to be sent: first the person's limits apply, and then the rules.
// The tab itself handles the requests that are paused at their response.
func (w *Watcher) onRequestPaused(session *cdp.Session, paused fetch.EventRequestPaused) {
	if !page.IsUnsent(paused) || paused.Request == nil {
		return
	}
	if w.Screener != nil && !w.Screener.RequestPaused(paused) {
		failRequest(session, paused, "Aborted")
		return
	}
	w.applyRules(session, paused)
}

// applyRules blocks a paused request, mocks it, or sends it with the rules' headers added.
func (w *Watcher) applyRules(session *cdp.Session, paused fetch.EventRequestPaused) {
	rules := w.currentSetup().Rules
	isPage := paused.ResourceType == "Document" && w.isMainFrame(paused.FrameID)
	if isPage {
		rules.bindOrigin(paused.Request.URL)
	}
	headers := map[string]string{}
	for name, value := range paused.Request.Headers {
		headers[http.CanonicalHeaderKey(name)] = fmt.Sprint(value)
	}
	r := rules.findBlockOrMock(paused.Request.URL)
	if r == nil {
		w.continueRequest(session, paused, rules, headers)
		return
	}
	r.hits.Add(1)
	if r.Block {
		failRequest(session, paused, "BlockedByClient")
		return
	}
	w.noteMockedCode(paused, isPage, r)
	w.tab.NoteMocked(paused)
	r.fulfil(session, paused, headers)
}

func failRequest(session *cdp.Session, paused fetch.EventRequestPaused, reason network.ErrorReason) {
	cdp.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: reason})
}

// fulfil answers a request with the rule's mock. It also permits cross-origin access and answers CORS preflights,
// because a mock of another origin is useless unless the page may read it.
func (r rule) fulfil(session *cdp.Session, paused fetch.EventRequestPaused, requestHeaders map[string]string) {
	status := r.HTTPStatus
	body := []byte(*r.Body)
	headers := map[string]string{
		"Content-Type":                     r.ContentType,
		"Access-Control-Allow-Origin":      cmp.Or(requestHeaders["Origin"], "*"),
		"Access-Control-Allow-Credentials": "true",
	}
	preflightMethod := requestHeaders["Access-Control-Request-Method"]
	if preflightMethod != "" {
		status = http.StatusNoContent
		body = []byte{}
		headers["Access-Control-Allow-Methods"] = preflightMethod
		headers["Access-Control-Allow-Headers"] = requestHeaders["Access-Control-Request-Headers"]
	}
	session.Start(fetch.FulfillRequest.Method, object{
		"requestId":       paused.RequestID,
		"responseCode":    status,
		"responsePhrase":  cmp.Or(http.StatusText(status), "Mocked"),
		"responseHeaders": headerEntries(headers),
		"body":            body,
	})
}

// headerEntries converts headers to the protocol's form, sorted by name.
func headerEntries(headers map[string]string) []*fetch.HeaderEntry {
	var entries []*fetch.HeaderEntry
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: headers[name]})
	}
	return entries
}

// onAuthRequired answers an HTTP authentication challenge. Each request gets credentials only once, so that wrong
// credentials are not sent for ever. Without credentials, a visible browser asks the person.
func (w *Watcher) onAuthRequired(session *cdp.Session, event fetch.EventAuthRequired) {
	if event.AuthChallenge == nil || event.Request == nil {
		return
	}
	username, password := w.credentialsFor(event)
	challenge := fmt.Sprint(event.RequestID, event.AuthChallenge.Source)

	w.mu.Lock()
	defer w.mu.Unlock()
	wasRejected := slices.Contains(w.answeredChallenges, challenge)
	nobodyToAsk := username == "" && w.tab.Headless
	response := &fetch.AuthChallengeResponse{Response: "Default", Username: username, Password: password}
	if wasRejected || nobodyToAsk {
		response = &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	} else if username != "" {
		response.Response = "ProvideCredentials"
		excess := max(0, len(w.answeredChallenges)-maxAnsweredChallenges)
		w.answeredChallenges = append(w.answeredChallenges[excess:], challenge)
	}
	cdp.Post(session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{
		RequestID:             event.RequestID,
		AuthChallengeResponse: response,
	})
}

// credentialsFor returns the proxy's account for a challenge from the proxy, and otherwise the credentials of the
// newest matching rule. The username is "" if there are none.
func (w *Watcher) credentialsFor(event fetch.EventAuthRequired) (username, password string) {
	if event.AuthChallenge.Source == "Proxy" {
		if account := w.proxy.Account; account != nil {
			username = account.Username()
			password, _ = account.Password()
		}
		return username, password
	}
	for _, r := range w.currentSetup().Rules {
		if r.Username != "" && r.matches(event.Request.URL) {
			r.hits.Add(1)
			username = r.Username
			password = r.Password
		}
	}
	return username, password
}
