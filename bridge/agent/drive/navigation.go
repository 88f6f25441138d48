package drive

import (
	"net/url"
	"slices"
	"strings"
)

// This file has the evidence that an attempt has led to another address.

// linkFollowed requires the link's own address, since a redirect may lead to a sign-in form or back with an error.
func (a *attempt) linkFollowed(now *Scene) string {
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
	// A link to a mere fragment often stands in for a button. One that begins with "/" or "!" is a route.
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

// pathOf returns an address without its query, and without its fragment unless that is a route.
func pathOf(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	route, _, _ := strings.Cut(fragment, "?")
	if !strings.HasPrefix(route, "/") && !strings.HasPrefix(route, "!") {
		route = ""
	}
	return strings.TrimRight(address, "/") + route
}

// pageLeft is not satisfied by a page that shows the same form or button again.
func (a *attempt) pageLeft(now *Scene) string {
	isSameAgain := a.On != nil && a.On.Href == "" && now.hasLike(a.On) || slices.ContainsFunc(a.fields(), now.hasLike)
	if isSameAgain || pathOf(now.At.URL) == pathOf(a.before.At.URL) {
		return ""
	}
	return "it has led to another page"
}
