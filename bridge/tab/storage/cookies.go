// Package storage reads and writes what sites keep in the browser: cookies and web storage.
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

// Site returns the domain that someone registered, for a host name or a cookie's domain.
func Site(host string) string {
	host = strings.Trim(host, ".[]")
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return host
}

// Cookies returns the cookies of some sites, or with none named of all.
func Cookies(ctx context.Context, tab *page.Tab, sites ...string) ([]catalog.Cookie, error) {
	return cookiesIn(ctx, tab.Session.Browser(), tab.Partition, sites)
}

// ProfileCookies returns all that are not an isolated session's.
func ProfileCookies(ctx context.Context, root *cdp.Session) ([]catalog.Cookie, error) {
	return cookiesIn(ctx, root, "", nil)
}

// RestoreProfileCookies makes the profile's cookies exactly these, as far as they have not expired.
func RestoreProfileCookies(ctx context.Context, root *cdp.Session, wanted []catalog.Cookie) error {
	held, err := ProfileCookies(ctx, root)
	if err != nil {
		return err
	}
	changes := map[string]map[string]any{}
	for _, c := range held {
		c.Expires = 1
		changes[fmt.Sprint(identify(c))] = settable(c)
	}
	for _, c := range wanted {
		changes[fmt.Sprint(identify(c))] = settable(c)
	}
	// One at a time, since the browser refuses a whole list for one that it will not take.
	var last *cdp.Pending
	for _, params := range changes {
		last = root.Start(storage.SetCookies.Method, map[string]any{"cookies": []any{params}})
	}
	if last != nil {
		_ = last.Wait(ctx, nil) // As above.
	}
	return context.Cause(ctx)
}

func cookiesIn(
	ctx context.Context,
	root *cdp.Session,
	partition protocol.BrowserContextID,
	sites []string,
) ([]catalog.Cookie, error) {
	got, err := cdp.Call(ctx, root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: partition})
	cookies := []catalog.Cookie{}
	for _, c := range got.Cookies {
		if c.PartitionKeyOpaque || len(sites) > 0 && !slices.Contains(sites, Site(c.Domain)) {
			continue
		}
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
		cookies = append(cookies, cookie)
	}
	slices.SortFunc(cookies, func(a, b catalog.Cookie) int {
		return cmp.Or(
			strings.Compare(a.Domain, b.Domain),
			strings.Compare(a.Name, b.Name),
			strings.Compare(a.Path, b.Path),
		)
	})
	return cookies, err
}

// identify returns the fields that tell a cookie from all others. A domain without a leading dot is for that host alone.
func identify(c catalog.Cookie) map[string]any {
	params := map[string]any{"name": c.Name, "domain": c.Domain, "path": c.Path}
	if c.PartitionKey != "" {
		params["partitionKey"] = network.CookiePartitionKey{
			TopLevelSite:         c.PartitionKey,
			HasCrossSiteAncestor: c.CrossSiteAncestor == nil || *c.CrossSiteAncestor,
		}
	}
	return params
}

func settable(c catalog.Cookie) map[string]any {
	params := identify(c)
	params["value"], params["httpOnly"], params["secure"] = c.Value, c.HTTPOnly, c.Secure
	if c.SameSite != "" {
		params["sameSite"] = c.SameSite
	}
	if c.Expires > 0 {
		params["expires"] = c.Expires
	}
	return params
}

// SetCookies returns those that the browser would not take, or that have expired.
func SetCookies(ctx context.Context, tab *page.Tab, cookies []catalog.Cookie) (left []catalog.Cookie, err error) {
	for _, c := range cookies {
		// Setting one that has expired would delete a live one.
		var set struct {
			Success bool `json:"success"`
		}
		if c.Expires > 0 && c.Expires < float64(time.Now().Unix()) ||
			tab.Session.Start(network.SetCookie.Method, settable(c)).Wait(ctx, &set) != nil ||
			!set.Success {
			left = append(left, c)
		}
	}
	return left, context.Cause(ctx)
}

// DeleteCookies removes exactly these.
func DeleteCookies(ctx context.Context, tab *page.Tab, cookies []catalog.Cookie) error {
	for _, c := range cookies {
		if err := tab.Session.Start(network.DeleteCookies.Method, identify(c)).Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
