package web

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/problem"
)

// RedirectError stops a visit at a redirect, so that the target can be checked like any link. Its value is the target.
type RedirectError string

func (r RedirectError) Error() string { return "it leads to " + string(r) }

// StopAtRedirect is a Request.Allow that ends the visit with a RedirectError.
func StopAtRedirect(url string) error { return RedirectError(url) }

// Resolve returns the URL to which a search engine's redirect leads. It does not request that URL, unless only a script
// names it.
func (v *Visitor) Resolve(ctx context.Context, redirect string) (string, error) {
	request := Request{URL: redirect, Raw: true, Allow: StopAtRedirect}
	response, err := v.Visit(ctx, request)
	if err == nil && response.Failure() == nil && response.IsHTML() && sameURL(response.URL, redirect) {
		if target := response.refreshTarget(); target != "" {
			return target, nil
		}
		request.Raw = false
		response, err = v.Visit(ctx, request)
	}
	if target, isRedirect := errors.AsType[RedirectError](err); isRedirect {
		if urlmatch.Canonical(string(target)) == "" {
			return "", problem.New(problem.NavigationFailed, "%.300v", target).Try("choose another result")
		}
		return string(target), nil
	}
	if err != nil {
		return "", err
	}
	if !sameURL(response.URL, redirect) {
		// The interceptor does not see a page that a mock has supplied.
		return response.URL, nil
	}
	if err := response.Failure(); err != nil {
		return "", err
	}
	reasons := append([]string{"the search engine's link leads to no page"}, response.loadNotes...)
	return "", problem.New(problem.NavigationFailed, "%s", strings.Join(reasons, ": ")).
		Try("it may have expired: search again")
}

// refreshContent captures the URL in the content of a meta refresh, such as "0;url='/next'".
var refreshContent = regexp.MustCompile(`(?i)^[\d.\s]*[;,]\s*(?:url\s*=\s*)?(.+)`)

// refreshTarget returns the web address to which a meta refresh in an HTML body leads, even inside noscript, or "".
func (r *Response) refreshTarget() string {
	root, err := html.ParseWithOptions(strings.NewReader(r.Text()), html.ParseOptionEnableScripting(false))
	if err != nil {
		return ""
	}
	for _, meta := range dom.All(root, dom.Tagged("meta")) {
		found := refreshContent.FindStringSubmatch(dom.Attr(meta, "content"))
		if found == nil || !strings.EqualFold(dom.Attr(meta, "http-equiv"), "refresh") {
			continue
		}
		target := resolve(r.URL, strings.Trim(found[1], `'" `))
		// A refresh within the engine leads to its advice for browsers without scripts.
		if urlmatch.Canonical(target) != "" && urlmatch.Origin(target) != urlmatch.Origin(r.URL) {
			return target
		}
	}
	return ""
}
