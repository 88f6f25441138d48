// Package storage reads and writes the data that sites keep in the browser: cookies, localStorage and sessionStorage.
package storage

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"golang.org/x/net/publicsuffix"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// longExpired is an expiry time in 1970. Setting a cookie with it deletes the cookie.
const longExpired = 1

// Site returns the registrable domain of a host name or of a cookie's domain, such as "example.co.uk" for
// ".www.example.co.uk". An IP address, or a name without such a domain, is its own site.
func Site(host string) string {
	host = strings.Trim(host, ".[]")
	site, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil || net.ParseIP(host) != nil {
		return host
	}
	return site
}

// Cookies returns the cookies that the tab's browser context has for the given sites, or for all sites if none is
// given. They are sorted by domain, name and path.
func Cookies(ctx context.Context, tab *page.Tab, sites ...string) ([]catalog.Cookie, error) {
	return readCookies(ctx, tab.Session.Browser(), tab.Partition, sites)
}

// ProfileCookies returns all the cookies of the browser's profile, which excludes those of isolated sessions.
// root is the browser's DevTools session.
func ProfileCookies(ctx context.Context, root *cdp.Session) ([]catalog.Cookie, error) {
	return readCookies(ctx, root, "", nil)
}

// RestoreProfileCookies replaces all the profile's cookies with the wanted cookies. It skips cookies that have expired
// or that the browser rejects.
func RestoreProfileCookies(ctx context.Context, root *cdp.Session, wanted []catalog.Cookie) error {
	current, err := ProfileCookies(ctx, root)
	if err != nil {
		return err
	}
	changes := map[string]catalog.Cookie{}
	for _, c := range current {
		c.Expires = longExpired
		changes[fmt.Sprint(identityParams(c))] = c
	}
	for _, c := range wanted {
		changes[fmt.Sprint(identityParams(c))] = c
	}
	// Each cookie gets its own command, because the browser rejects a whole list if it rejects one cookie in the list.
	var last *cdp.Pending
	for _, c := range changes {
		last = root.Start(storage.SetCookies.Method, map[string]any{"cookies": []any{setParams(c)}})
	}
	if last != nil {
		_ = last.Wait(ctx, nil) // A rejected cookie is not an error.
	}
	return context.Cause(ctx)
}

func readCookies(
	ctx context.Context,
	root *cdp.Session,
	partition protocol.BrowserContextID,
	sites []string,
) ([]catalog.Cookie, error) {
	got, err := cdp.Call(ctx, root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: partition})
	cookies := []catalog.Cookie{}
	for _, c := range got.Cookies {
		isWanted := len(sites) == 0 || slices.Contains(sites, Site(c.Domain))
		// A cookie with an opaque partition key could not be set again.
		if isWanted && !c.PartitionKeyOpaque {
			cookies = append(cookies, fromProtocol(c))
		}
	}
	slices.SortFunc(cookies, func(a, b catalog.Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return cookies, err
}

func fromProtocol(c *network.Cookie) catalog.Cookie {
	cookie := catalog.Cookie{
		Name:     c.Name,
		Value:    c.Value,
		Domain:   c.Domain,
		Path:     c.Path,
		Expires:  c.Expires,
		HTTPOnly: c.HTTPOnly,
		Secure:   c.Secure,
		SameSite: string(c.SameSite),
	}
	if key := c.PartitionKey; key != nil {
		cookie.PartitionKey = key.TopLevelSite
		cookie.CrossSiteAncestor = &key.HasCrossSiteAncestor
	}
	return cookie
}

// identityParams returns the protocol's parameters that distinguish a cookie from all others. A domain without a
// leading dot makes the cookie host-only.
func identityParams(c catalog.Cookie) map[string]any {
	params := map[string]any{"name": c.Name, "domain": c.Domain, "path": c.Path}
	if c.PartitionKey != "" {
		params["partitionKey"] = network.CookiePartitionKey{
			TopLevelSite:         c.PartitionKey,
			HasCrossSiteAncestor: c.CrossSiteAncestor == nil || *c.CrossSiteAncestor,
		}
	}
	return params
}

// setParams returns the protocol's parameters for setting a cookie.
func setParams(c catalog.Cookie) map[string]any {
	params := identityParams(c)
	params["value"] = c.Value
	params["httpOnly"] = c.HTTPOnly
	params["secure"] = c.Secure
	if c.SameSite != "" {
		params["sameSite"] = c.SameSite
	}
	if c.Expires > 0 {
		params["expires"] = c.Expires
	}
	return params
}

// SetCookies sets cookies in the tab's browser context. It returns the cookies that it skipped, because they have
// expired or the browser rejected them.
func SetCookies(ctx context.Context, tab *page.Tab, cookies []catalog.Cookie) (skipped []catalog.Cookie, err error) {
	for _, c := range cookies {
		// Setting an expired cookie would delete a live cookie of the same name.
		hasExpired := c.Expires > 0 && c.Expires < float64(time.Now().Unix())
		if hasExpired || !setCookie(ctx, tab, c) {
			skipped = append(skipped, c)
		}
	}
	return skipped, context.Cause(ctx)
}

// setCookie reports whether the browser accepted the cookie.
func setCookie(ctx context.Context, tab *page.Tab, c catalog.Cookie) bool {
	var result struct {
		Success bool `json:"success"`
	}
	err := tab.Session.Start(network.SetCookie.Method, setParams(c)).Wait(ctx, &result)
	return err == nil && result.Success
}

// DeleteCookies deletes the given cookies from the tab's browser context.
func DeleteCookies(ctx context.Context, tab *page.Tab, cookies []catalog.Cookie) error {
	for _, c := range cookies {
		if err := tab.Session.Start(network.DeleteCookies.Method, identityParams(c)).Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
