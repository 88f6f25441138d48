package drive

import (
	"net/url"
	"slices"
	"strings"
)

// This file has the checks for evidence that an attempt has led to another page.

// linkFollowed checks that a link has led to its own URL. Any other URL is not evidence, since a redirect may lead to a
// sign-in form or back to an error.
func (a *attempt) linkFollowed(now *PageState) string {
	if a.On == nil || a.On.Href == "" {
		return ""
	}
	base, err := url.Parse(a.before.At.URL)
	if err != nil {
		return ""
	}
	target, err := base.Parse(a.On.Href)
	if err != nil || !sameAddress(target.String(), now.At.URL) {
		return ""
	}
	hasMoved := !sameAddress(a.before.At.URL, now.At.URL)
	hasReloaded := a.acted.View != nil
	// A link to a fragment often serves as a button, so reaching the fragment does not show that the action worked.
	isAnchor := pathOf(a.before.At.URL) == pathOf(now.At.URL) && target.RawQuery == base.RawQuery && !hasReloaded
	hasArrived := hasMoved && !isAnchor
	if a.Literal {
		hasArrived = hasMoved || hasReloaded
	}
	if !hasArrived {
		return ""
	}
	return "the link has led to its address"
}

func sameAddress(a, b string) bool { return strings.TrimRight(a, "/#") == strings.TrimRight(b, "/#") }

// pathOf returns a URL without its query and its fragment. A fragment that begins with "/" or "!" is a single-page
// app's route, and stays.
func pathOf(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	route, _, _ := strings.Cut(fragment, "?")
	if !strings.HasPrefix(route, "/") && !strings.HasPrefix(route, "!") {
		route = ""
	}
	return strings.TrimRight(address, "/") + route
}

// pageLeft checks that the path has changed, and that the new page does not show the same button or fields again.
func (a *attempt) pageLeft(now *PageState) string {
	showsSameButton := a.On != nil && a.On.Href == "" && now.hasLike(a.On)
	showsSameFields := slices.ContainsFunc(a.fields(), now.hasLike)
	if showsSameButton || showsSameFields || pathOf(now.At.URL) == pathOf(a.before.At.URL) {
		return ""
	}
	return "it has led to another page"
}
