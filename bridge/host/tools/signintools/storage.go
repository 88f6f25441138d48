package signintools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/vault"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/storage"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// cookies gets, sets or clears the cookies of one site, which is the tab's unless the call names another.
func (t *Tools) cookies(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.CookiesArgs,
) (_ *catalog.CookieList, err error) {
	url := tab.URL()
	if given := cmp.Or(args.URL, strings.TrimPrefix(args.Domain, ".")); given != "" {
		url, err = t.Access.URL(call, given)
		if err != nil {
			return nil, err
		}
	}
	host := urlmatch.Host(url)
	if host == "" && !args.All {
		return nil, problem.New(problem.BadRequest, "%.100s is no site, and has no cookies", url).
			Try("give a url, or all")
	}
	if args.Action == "set" {
		return setCookie(ctx, tab, host, args)
	}
	found, err := storage.Cookies(ctx, tab.Tab)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(c catalog.Cookie) bool {
		otherSite := !args.All && storage.Site(c.Domain) != storage.Site(host)
		otherName := args.Name != "" && c.Name != args.Name
		return t.isDenied(c) || otherSite || otherName
	})
	if args.Action == "get" {
		return &catalog.CookieList{Cookies: found}, nil
	}
	if err := storage.DeleteCookies(ctx, tab.Tab, found); err != nil {
		return nil, err
	}
	return &catalog.CookieList{
		MessageResult: catalog.MessageResult{Message: "cleared " + textfmt.Count(len(found), "cookie")},
	}, nil
}

// isDenied reports whether a cookie belongs to a site that the person's domain rules keep tools away from.
func (t *Tools) isDenied(cookie catalog.Cookie) bool {
	return t.Policy.Config().Domains.BlocksCookieDomain(cookie.Domain)
}

func setCookie(
	ctx context.Context,
	tab *session.Tab,
	host string,
	args catalog.CookiesArgs,
) (*catalog.CookieList, error) {
	cookie := catalog.Cookie{
		Name:     args.Name,
		Value:    string(*args.Value),
		Domain:   cmp.Or(args.Domain, host),
		Path:     cmp.Or(args.Path, "/"),
		Expires:  args.Expires,
		HTTPOnly: args.HTTPOnly,
		Secure:   args.Secure,
		SameSite: args.SameSite,
	}
	refused, err := storage.SetCookies(ctx, tab.Tab, []catalog.Cookie{cookie})
	if err != nil {
		return nil, err
	}
	if len(refused) > 0 {
		const hint = "it must not have expired, hold a semicolon or be over 4096 bytes, " +
			"and needs secure for same_site None or a name that begins __Secure- or __Host-"
		return nil, problem.New(problem.BadRequest, "the browser does not take the cookie %.60q", args.Name).Try(hint)
	}
	return &catalog.CookieList{
		MessageResult: catalog.MessageResult{Message: fmt.Sprintf("set %s for %s", args.Name, cookie.Domain)},
	}, nil
}

// webStorage gets, sets or clears items in the page's localStorage or sessionStorage.
func webStorage(
	ctx context.Context,
	_ tools.Call,
	tab *session.Tab,
	args catalog.StorageArgs,
) (*catalog.StorageResult, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	area := cmp.Or(args.Area, storage.Local)
	result := &catalog.StorageResult{Origin: urlmatch.Origin(tab.URL())}
	switch args.Action {
	case "set":
		item := vault.Item{
			Name:  json.RawMessage(textfmt.Quote(args.Name)),
			Value: json.RawMessage(textfmt.Quote(string(*args.Value))),
		}
		err = storage.Write(ctx, top, area, []vault.Item{item})
		result.Message = fmt.Sprintf("set %s in %sStorage", args.Name, area)
	case "clear":
		var cleared int
		cleared, err = page.Call[int](ctx, top, "clearStorage", area, args.Name)
		result.Message = fmt.Sprintf("cleared %s from %sStorage", textfmt.Count(cleared, "item"), area)
	default:
		var items []vault.Item
		items, err = storage.Read(ctx, top, area)
		result.Items = decodeItems(items, args.Name)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// decodeItems returns storage items as a map. If onlyName is not "", it returns only the item with that name.
func decodeItems(items []vault.Item, onlyName string) map[string]string {
	decoded := map[string]string{}
	for _, item := range items {
		var name, value string
		if json.Unmarshal(item.Name, &name) != nil || json.Unmarshal(item.Value, &value) != nil {
			continue
		}
		if onlyName == "" || name == onlyName {
			decoded[name] = value
		}
	}
	return decoded
}

func recordCookies(_ tools.Call, args catalog.CookiesArgs, _ *catalog.CookieList) tools.Recorded {
	return omitChange(args.KeyValueArgs)
}

func recordStorage(_ tools.Call, args catalog.StorageArgs, _ *catalog.StorageResult) tools.Recorded {
	return omitChange(args.KeyValueArgs)
}

// omitChange makes a recipe mention a call that has set or cleared entries.
func omitChange(args catalog.KeyValueArgs) tools.Recorded {
	if args.Value != nil || args.Action == "clear" {
		return tools.OmittedAsCredentials
	}
	return tools.Recorded{}
}
